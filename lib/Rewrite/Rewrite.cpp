// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Rewrite/Rewrite.h"

#include "Capabilities.h"
#include "Constants/Freeze.h"
#include "Limits.h"
#include "Memory/WorkgroupMemory.h"
#include "Rewriter.h"
#include "spvfit/SPIRV/Parse.h"
#include "spvfit/SPIRV/Tools.h"

#include <algorithm>
#include <stdexcept>

namespace spvfit {
namespace {

using spirv::BlockLayout;

uint32_t swapBytes(uint32_t word) {
  return word << 24 | (word & 0xFF00) << 8 | (word >> 8 & 0xFF00) | word >> 24;
}

spirv::Words inHostOrder(spirv::Words words) {
  if (!words.empty() && swapBytes(words.front()) == spv::MagicNumber)
    std::ranges::transform(words, words.begin(), swapBytes);
  return words;
}

Status checkVersion(const spirv::Module &module, const Target &target) {
  const Environment &environment = target.environment();
  if (module.minorVersion <= environment.spirvMinor)
    return Success{};
  return Diagnostic{"the module is SPIR-V 1." + std::to_string(module.minorVersion) + ", and " +
                    std::string(environment.name) + " takes at most 1." +
                    std::to_string(environment.spirvMinor) + "; choose a newer --target-env"};
}

/// The layout rules under which the module is valid.
Result<BlockLayout> validateInput(const spirv::Words &words, const Target &target) {
  if (spirv::validate(words, target))
    return BlockLayout::Standard;
  if (const Status valid = spirv::validate(words, target, BlockLayout::Scalar); !valid)
    return Diagnostic{"the module is invalid: " + valid.error().message};
  return BlockLayout::Scalar;
}

/// For what should happen only to an invalid module. The validator says whose fault it is.
Diagnostic blame(Diagnostic failure, const spirv::Words &words, const Target &target) {
  const Result<spirv::Parsed> parsed = spirv::parse(words);
  if (!parsed || parsed->hasExtendedTypes)
    failure.message = "the module is invalid: " + failure.message;
  else if (const Result<BlockLayout> valid = validateInput(words, target); !valid)
    return valid.error();
  else
    failure.message =
        "a valid module could not be rewritten, which is a fault in spvfit: " + failure.message;
  return failure;
}

Status validateOutput(const spirv::Words &words, const rewriter::Input &input, bool isExtended,
                      const Target &target, BlockLayout layout) {
  const Status valid = spirv::validate(words, target, layout);
  if (valid)
    return Success{};
  // Only the output of an extended module can be validated, and freezing may spoil any.
  const bool isInputsFault =
      isExtended || !spirv::validate(input.module.serialize(), target, layout);
  return Diagnostic{(isInputsFault ? "the module is invalid once it is rewritten: "
                                   : "the output failed validation, which is a fault in spvfit: ") +
                    valid.error().message};
}

Result<Rewritten> rewriteChecked(const spirv::Words &original, const RewriteOptions &options) {
  const spirv::Words words = inHostOrder(original);
  const Target &target = options.target;
  Result<spirv::Parsed> parsed = spirv::parse(words);
  if (!parsed)
    return Diagnostic{"the module is invalid: " + parsed.error().message};
  if (const Status status = checkVersion(parsed->module, target); !status)
    return status.error();
  if (const Status status = rewriter::checkTypeExtents(parsed->module); !status)
    return status.error();

  // Not every validator knows extended types, so then only the output is checked.
  const bool isExtended = parsed->hasExtendedTypes;
  const Result<BlockLayout> layout = isExtended || options.validation == Validation::None
                                         ? BlockLayout::Scalar
                                         : validateInput(words, target);
  if (!layout)
    return layout.error();
  if (const Status status = rewriter::freezeConstants(parsed->module, options); !status)
    return status.error();

  rewriter::Input input(std::move(parsed->module));
  rewriter::Job job(input, target);
  rewriter::Scope functions(job, {});
  rewriter::Rewriter host(functions);
  const bool fits = !isExtended && host.fits();
  if (Report *report = options.report) {
    *report = {.target = target, .hasForeignTypes = isExtended, .isCounted = fits};
    if (!fits)
      host.reportTo(*report);
  }
  const bool isUnchanged = fits && options.frozenConstants.empty() && !options.freezesDefaults;
  Result<Rewritten> rewritten =
      fits ? Rewritten{isUnchanged ? original : input.module.serialize()} : host.run();
  if (!rewritten)
    return job.output.isMalformed ? blame(rewritten.error(), words, target) : rewritten;
  if (!isUnchanged && (options.validation == Validation::InputAndOutput || isExtended))
    if (const Status valid = validateOutput(rewritten->words, input, isExtended, target, *layout);
        !valid)
      return valid.error();
  if (const Status room =
          rewriter::checkWorkgroupMemory(fits ? input.module : job.output.module, target);
      !room)
    return room.error();
  return rewritten;
}

} // namespace

bool needsRewriting(const spirv::Words &words, const Target &target) {
  constexpr size_t headerWords = 5;
  const spirv::Words ordered = inHostOrder(words);
  if (ordered.size() < headerWords || ordered.front() != spv::MagicNumber)
    return true;
  if (Result<spirv::Parsed> parsed = spirv::parse(ordered)) {
    try {
      if (!rewriter::checkTypeExtents(parsed->module))
        return true;
      rewriter::Input input(std::move(parsed->module));
      rewriter::Job job(input, target);
      rewriter::Scope functions(job, {});
      return parsed->hasExtendedTypes || !rewriter::Rewriter(functions).fits();
    } catch (const std::out_of_range &) {
      return true;
    }
  }
  // It may only be newer than SPIRV-Tools. Its capabilities can still be read.
  spirv::Module head;
  constexpr uint32_t capability = 2U << spv::WordCountShift | spv::OpCapability;
  for (size_t at = headerWords; at + 1 < ordered.size() && ordered[at] == capability; at += 2)
    head.capabilities.push_back({spv::OpCapability, {}, {}, {ordered[at + 1]}});
  return !rewriter::declaredAndLacking(head, target).empty();
}

Result<Rewritten> rewrite(const spirv::Words &words, const RewriteOptions &options) {
  if (options.target.api() != Api::Vulkan)
    return Diagnostic{"a SPIR-V input must be a shader for Vulkan; choose a Vulkan --target-env"};
  try {
    return rewriteChecked(words, options);
  } catch (const std::out_of_range &) {
    return blame({"an operand is missing, undefined or of the wrong kind"}, inHostOrder(words),
                 options.target);
  }
}

} // namespace spvfit

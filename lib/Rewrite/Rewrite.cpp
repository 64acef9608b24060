// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Rewrite/Rewrite.h"

#include "Capabilities.h"
#include "Constants/Freeze.h"
#include "Limits.h"
#include "Memory/WorkgroupMemory.h"
#include "Rewrite/Checks.h"
#include "Rewrite/Values/FloatModes.h"
#include "Rewriter.h"
#include "spvfit/SPIRV/Parse.h"

#include <algorithm>
#include <stdexcept>

namespace spvfit {
namespace {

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

Result<Rewritten> rewriteChecked(const spirv::Words &original, const RewriteOptions &options) {
  const spirv::Words words = inHostOrder(original);
  const Target &target = options.target;
  Result<spirv::Parsed> parsed = spirv::parse(words);
  if (!parsed)
    return parsed.error();
  if (const Status status = checkVersion(parsed->module, target); !status)
    return status.error();
  if (const Status status = rewriter::checkTypeExtents(parsed->module); !status)
    return status.error();

  // Not every validator knows extended types, so then only the output is checked.
  const bool isExtended = parsed->hasExtendedTypes;
  rewriter::Checks checks(target);
  if (!isExtended && options.validation != Validation::None)
    if (const Status valid = checks.checkInput(words); !valid)
      return valid.error();
  if (const Status status = rewriter::freezeConstants(parsed->module, options); !status)
    return status.error();

  rewriter::Input input(std::move(parsed->module));
  Target asAllowed = target;
  if (rewriter::demandsExactHalves(input))
    asAllowed.floats = Floats::Exact;
  rewriter::Job job(input, asAllowed);
  rewriter::Scope functions(job, graphTraitsFor(asAllowed));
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
    return job.output.isMalformed ? checks.blame(rewritten.error(), words) : rewritten;
  if (!isUnchanged && (options.validation == Validation::InputAndOutput || isExtended))
    if (const Status valid =
            checks.checkOutput(rewritten->words, isExtended ? nullptr : &input.module);
        !valid)
      return valid.error();
  if (const Status room =
          rewriter::checkWorkgroupMemory(fits ? input.module : job.output.module, target);
      !room)
    return room.error();
  if (checks.warning)
    rewritten->warnings.push_back(*checks.warning);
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
  // It may only be newer than the grammar. Its capabilities can still be read.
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
    return rewriter::Checks(options.target)
        .blame({"an operand is missing, undefined or of the wrong kind"}, inHostOrder(words));
  }
}

} // namespace spvfit

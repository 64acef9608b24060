// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Rewrite/Rewrite.h"

#include "Capabilities.h"
#include "Constants/Freeze.h"
#include "Limits.h"
#include "Memory/WorkgroupMemory.h"
#include "Rewrite/Checks.h"
#include "Rewrite/Values/FloatModes.h"
#include "Rewriter.h"
#include "WebGpu/Conform.h"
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
  if (module.minorVersion <= environment.spirvMinor || target.api() == Api::WebGPU)
    return Success{};
  return Diagnostic{"the module is SPIR-V 1." + std::to_string(module.minorVersion) + ", and " +
                    std::string(environment.name) + " takes at most 1." +
                    std::to_string(environment.spirvMinor) + "; choose a newer --target-env"};
}

Result<spirv::Parsed> parseForTarget(const spirv::Words &words, const Target &target) {
  Result<spirv::Parsed> parsed = spirv::parse(words);
  if (!parsed)
    return parsed;
  if (const Status status = checkVersion(parsed->module, target); !status)
    return status.error();
  if (const Status status = rewriter::checkTypeExtents(parsed->module); !status)
    return status.error();
  return parsed;
}

Target withFloatsAsAllowed(Target target, const rewriter::Input &input) {
  if (rewriter::demandsExactHalves(input))
    target.floats = Floats::Exact;
  return target;
}

void startReport(Report &report, Report known, rewriter::Rewriter &host) {
  report = std::move(known);
  if (!report.isCounted)
    host.reportTo(report);
}

Result<Rewritten> rewriteChecked(const spirv::Words &original, const RewriteOptions &options) {
  const spirv::Words words = inHostOrder(original);
  const Target &target = options.target;
  Result<spirv::Parsed> parsed = parseForTarget(words, target);
  if (!parsed)
    return parsed.error();

  // Not every validator knows extended types, so then only the output is checked.
  const bool isExtended = parsed->hasExtendedTypes;
  rewriter::Checks checks(target);
  const bool checksInput = !isExtended && options.validation != Validation::None;
  if (const Status valid = checksInput ? checks.checkInput(words) : Success{}; !valid)
    return valid.error();
  if (const Status status = rewriter::freezeConstants(parsed->module, options); !status)
    return status.error();

  rewriter::Input input(std::move(parsed->module));
  const Target asAllowed = withFloatsAsAllowed(target, input);
  rewriter::Job job(input, asAllowed);
  rewriter::Scope functions(job, graphTraitsFor(asAllowed));
  rewriter::Rewriter host(functions);
  const bool fits = !isExtended && host.fits();
  if (options.report != nullptr)
    startReport(*options.report,
                {.target = target, .hasForeignTypes = isExtended, .isCounted = fits}, host);
  const bool isForWebGpu = target.api() == Api::WebGPU;
  const bool isUnchanged =
      fits && options.frozenConstants.empty() && !options.freezesDefaults && !isForWebGpu;
  Result<Rewritten> rewritten =
      fits ? Rewritten{isUnchanged ? original : input.module.serialize()} : host.run();
  if (!rewritten)
    return job.output.isMalformed ? checks.blame(rewritten.error(), words) : rewritten;
  if (const Status status =
          isForWebGpu ? rewriter::conformToWebGpu(*rewritten, options) : Success{};
      !status)
    return status.error();
  const bool checksOutput =
      !isUnchanged && (options.validation == Validation::InputAndOutput || isExtended);
  const spirv::Module *validInput = isExtended ? nullptr : &input.module;
  if (const Status valid =
          checksOutput ? checks.checkOutput(rewritten->words, validInput) : Success{};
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

Result<Rewritten> rewriteWithFixedSizes(const spirv::Words &words, RewriteOptions options) {
  Result<Rewritten> rewritten = rewriteChecked(words, options);
  if (!rewritten)
    return rewritten;
  std::string ids;
  for (const auto &[id, value] : rewriter::constantsInSizes(rewritten->words)) {
    ids += " " + std::to_string(id);
    options.frozenConstants[id] = value;
  }
  if (ids.empty())
    return rewritten;
  rewritten = rewriteChecked(words, options);
  if (rewritten)
    rewritten->warnings.push_back(
        {"wgpu cannot specialize a size in SPIR-V, so these constants keep their defaults:" + ids +
             "; set them with --spec, or use WGSL",
         {},
         /*isWarning=*/true});
  return rewritten;
}

} // namespace

bool needsRewriting(const spirv::Words &words, const Target &target) {
  if (target.api() == Api::WebGPU) // Hardly a shader has its types and signs just as wgpu wants.
    return true;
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
  if (!options.target.traits().hasDescriptors)
    return Diagnostic{"a SPIR-V input must be a shader for Vulkan; choose a Vulkan --target-env"};
  if (const Status status = options.target.checkCapabilities(); !status)
    return status.error();
  try {
    return options.target.api() == Api::WebGPU && !options.keepsSizesOpen
               ? rewriteWithFixedSizes(words, options)
               : rewriteChecked(words, options);
  } catch (const std::out_of_range &) {
    return rewriter::Checks(options.target)
        .blame({"an operand is missing, undefined or of the wrong kind"}, inHostOrder(words));
  }
}

} // namespace spvfit

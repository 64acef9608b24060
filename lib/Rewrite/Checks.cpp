// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Rewrite/Checks.h"

#include "Rewrite/Values/Decode.h"
#include "SPIRV/Decoder.h"
#include "SPIRV/Validator.h"
#include "spvfit/SPIRV/Parse.h"

namespace spvfit::rewriter {
namespace {

/// Compilers write bit instructions at widths that Vulkan forbids, and spvfit legalizes them.
/// Gives the module with an OpUndef for each, if it has any.
std::optional<spirv::Words> withoutWideBitInstructions(const spirv::Words &words) try {
  Result<spirv::Parsed> parsed = spirv::parse(words);
  if (!parsed)
    return std::nullopt;
  const Input input(parsed->module);
  if (!lacksAnyInstruction(input, Target()))
    return std::nullopt;
  parsed->module.forEachInstruction([&](Instruction &instruction) {
    if (needsWordOperands(input, instruction) && decodeOperation(input, instruction))
      instruction = {spv::OpUndef, instruction.type, instruction.result, {}};
  });
  return parsed->module.serialize();
} catch (const std::out_of_range &) {
  return std::nullopt; // The validator has the better message.
}

} // namespace

Status Checks::validate(const spirv::Words &words) {
  layout = spirv::BlockLayout::Standard;
  if (spirv::validate(words, target, layout))
    return Success{};
  if (const std::optional<spirv::Words> rest = withoutWideBitInstructions(words);
      rest && *rest != words)
    return validate(*rest);
  layout = spirv::BlockLayout::Scalar;
  return spirv::validate(words, target, layout);
}

bool Checks::excuses(const spirv::Words &words) {
  const std::optional<std::string> reason = spirv::whyNotValidated(words);
  if (reason)
    warning = {"the module was not validated, as " + *reason, {}, /*isWarning=*/true};
  return reason.has_value();
}

Status Checks::checkInput(const spirv::Words &words) {
  const Status valid = validate(words);
  if (valid || excuses(words))
    return Success{};
  return spirv::invalidModule(valid.error().message);
}

Status Checks::checkOutput(const spirv::Words &words, const spirv::Module *frozen) {
  const Status valid = spirv::validate(words, target, layout);
  const bool wasExcused = warning.has_value();
  if (valid || excuses(words))
    return Success{};
  const std::string &complaint = valid.error().message;
  if (wasExcused)
    return Diagnostic{"the output failed validation, and the input is too new to be validated: " +
                      complaint};
  // Freezing may spoil any module.
  if (frozen == nullptr || !validate(frozen->serialize()))
    return Diagnostic{"the module is invalid once it is rewritten: " + complaint};
  return Diagnostic{"the output failed validation, which is a fault in spvfit: " + complaint};
}

Diagnostic Checks::blame(const Diagnostic &failure, const spirv::Words &input) {
  auto saying = [&](const std::string &verdict) {
    return Diagnostic{verdict + ": " + failure.message, failure.location};
  };
  const Result<spirv::Parsed> parsed = spirv::parse(input);
  if (!parsed || parsed->hasExtendedTypes)
    return saying("the module is invalid");
  if (const Status valid = checkInput(input); !valid)
    return valid.error();
  return saying(warning ? "a module that could not be validated could not be rewritten either"
                        : "a valid module could not be rewritten, which is a fault in spvfit");
}

} // namespace spvfit::rewriter

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Only the C interface is used, so SPIRV-Tools may have been built with another C++ library.

#include "spvfit/SPIRV/Tools.h"

#include "SPIRV/Validator.h"
#include "spvfit/SPIRV/Parse.h"

#include <spirv-tools/libspirv.h>

#include <algorithm>
#include <array>
#include <memory>

namespace spvfit::spirv {
namespace {

spv_target_env environmentOf(const Target &target) {
  if (target.api() == Api::WebGPU)
    return SPV_ENV_VULKAN_1_1;
  const std::string name(target.environment().name);
  spv_target_env environment = SPV_ENV_UNIVERSAL_1_0;
  // Not every SPIRV-Tools has the newest environments.
  if (!spvParseTargetEnv(name.c_str(), &environment))
    return target.api() == Api::Vulkan ? SPV_ENV_VULKAN_1_3 : SPV_ENV_OPENCL_2_1;
  return environment;
}

/// The validator allows OpenCL neither cl_khr_fp16, the 64-bit atomics nor the subgroup extensions
/// of SPIR-V 1.3, so a module that has them is held to the rules of SPIR-V alone.
spv_target_env environmentToValidate(const Words &words, const Target &target) {
  constexpr uint32_t version13 = 0x10300;
  // WebGPU has no SPIR-V version of its own, so a shader keeps the one that it came with.
  if (target.api() == Api::WebGPU && words.size() > 1 && words[1] > version13)
    return SPV_ENV_VULKAN_1_3;
  if (target.api() == Api::OpenCL && words.size() > 1 && words[1] == version13)
    return SPV_ENV_UNIVERSAL_1_3;
  for (uint32_t capability : {spv::CapabilityFloat16, spv::CapabilityInt64Atomics}) {
    const std::array declaration{2U << spv::WordCountShift | spv::OpCapability, capability};
    if (target.api() == Api::OpenCL && !std::ranges::search(words, declaration).empty())
      return SPV_ENV_UNIVERSAL_1_2;
  }
  return environmentOf(target);
}

template <typename Object, auto Destroy>
using Owned = std::unique_ptr<Object, decltype([](Object *object) { Destroy(object); })>;

/// One call to SPIRV-Tools, and its last complaint.
struct Call {
  explicit Call(spv_target_env environment) : context(spvContextCreate(environment)) {}
  Call(const Call &) = delete;
  Call &operator=(const Call &) = delete;
  ~Call() {
    spvDiagnosticDestroy(complaint);
    spvContextDestroy(context);
  }

  std::string message() const { return complaint != nullptr ? complaint->error : ""; }

  spv_context context;
  spv_diagnostic complaint = nullptr;
};

/// The validator warns of an extension that it does not know, and then says no more.
bool isKnownToValidator(const Instruction &extension) {
  Module probe;
  probe.capabilities = {{spv::OpCapability, {}, {}, {spv::CapabilityShader}},
                        {spv::OpCapability, {}, {}, {spv::CapabilityLinkage}}};
  probe.extensions = {extension};
  probe.memoryModel = {
      {spv::OpMemoryModel, {}, {}, {spv::AddressingModelLogical, spv::MemoryModelGLSL450}}};
  const Words words = probe.serialize();
  Call call(SPV_ENV_UNIVERSAL_1_6);
  return spvValidateBinary(call.context, words.data(), words.size(), &call.complaint) !=
             SPV_SUCCESS ||
         call.complaint == nullptr;
}

} // namespace

bool hasValidator() { return true; }

std::optional<std::string> whyNotValidated(const Words &words) {
  std::string reason =
      "it is newer than the validator of SPIRV-Tools " + std::string(spvSoftwareVersionString());
  if (const Call call(SPV_ENV_UNIVERSAL_1_6);
      spvBinaryParse(call.context, nullptr, words.data(), words.size(), nullptr, nullptr,
                     nullptr) != SPV_SUCCESS)
    return reason;
  if (const Result<Parsed> parsed = parse(words))
    for (const Instruction &extension : parsed->module.extensions)
      if (!isKnownToValidator(extension))
        return reason + ", which does not know " + readString(extension.operands);
  return std::nullopt;
}

Status validate(const Words &words, const Target &target, BlockLayout layout) {
  const Owned<spv_validator_options_t, spvValidatorOptionsDestroy> options(
      spvValidatorOptionsCreate());
  spvValidatorOptionsSetScalarBlockLayout(options.get(), layout == BlockLayout::Scalar);
  spvValidatorOptionsSetWorkgroupScalarBlockLayout(options.get(), layout == BlockLayout::Scalar);
  auto attempt = [&](bool namesIds) -> Status {
    spvValidatorOptionsSetFriendlyNames(options.get(), namesIds);
    Call call(environmentToValidate(words, target));
    spv_const_binary_t binary{words.data(), words.size()};
    if (spvValidateWithOptions(call.context, options.get(), &binary, &call.complaint) ==
        SPV_SUCCESS)
      return Success{};
    return Diagnostic{call.message()};
  };
  // Only a message needs names for the ids, and making them is slow.
  return attempt(false) ? Success{} : attempt(true);
}

Result<Words> assemble(const std::string &text, const Target &target) {
  Call call(environmentOf(target));
  spv_binary binary = nullptr;
  const spv_result_t result =
      spvTextToBinary(call.context, text.data(), text.size(), &binary, &call.complaint);
  const Owned<spv_binary_t, spvBinaryDestroy> owner(binary);
  if (result == SPV_SUCCESS)
    return Words(binary->code, binary->code + binary->wordCount);
  const spv_position_t at = call.complaint != nullptr ? call.complaint->position : spv_position_t();
  return Diagnostic{call.message(),
                    {{}, static_cast<unsigned>(at.line + 1), static_cast<unsigned>(at.column + 1)}};
}

Result<std::string> disassemble(const Words &words, const Target &target) {
  Call call(environmentOf(target));
  spv_text text = nullptr;
  const spv_result_t result =
      spvBinaryToText(call.context, words.data(), words.size(),
                      SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT,
                      &text, &call.complaint);
  const Owned<spv_text_t, spvTextDestroy> owner(text);
  if (result == SPV_SUCCESS)
    return std::string(text->str, text->length);
  if (const std::optional<std::string> reason = whyNotValidated(words))
    return Diagnostic{"the output cannot be written as assembly, as " + *reason};
  return Diagnostic{call.message()};
}

} // namespace spvfit::spirv

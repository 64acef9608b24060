// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/SPIRV/Tools.h"

#include <spirv-tools/libspirv.hpp>

#include <algorithm>
#include <array>

namespace spvfit::spirv {
namespace {

spv_target_env environmentOf(const Target &target) {
  // These two add no rule that matters here, and not every SPIRV-Tools has them.
  std::string name(target.environment().name);
  if (name == "vulkan1.4")
    name = "vulkan1.3";
  if (name == "opencl3.0")
    name = "opencl2.1";
  spv_target_env environment = SPV_ENV_UNIVERSAL_1_0;
  spvParseTargetEnv(name.c_str(), &environment);
  return environment;
}

/// The validator allows OpenCL neither cl_khr_fp16 nor the 64-bit atomics, so a module that has
/// them is held to the rules of SPIR-V alone.
spv_target_env environmentToValidate(const Words &words, const Target &target) {
  for (uint32_t capability : {spv::CapabilityFloat16, spv::CapabilityInt64Atomics}) {
    const std::array declaration{2U << spv::WordCountShift | spv::OpCapability, capability};
    if (target.api() == Api::OpenCL && !std::ranges::search(words, declaration).empty())
      return SPV_ENV_UNIVERSAL_1_2;
  }
  return environmentOf(target);
}

/// SPIRV-Tools, keeping its first complaint.
struct Tools {
  explicit Tools(spv_target_env environment) : tools(environment) {
    tools.SetMessageConsumer([this](spv_message_level_t level, const char *,
                                    const spv_position_t &at, const char *text) {
      if (level > SPV_MSG_ERROR || !error.message.empty())
        return;
      error.message = text;
      place = {{}, static_cast<unsigned>(at.line + 1), static_cast<unsigned>(at.column + 1)};
    });
  }

  spvtools::SpirvTools tools;
  Diagnostic error;
  /// Meaningful only in assembly text.
  Location place;
};

} // namespace

Status validate(const Words &words, const Target &target, BlockLayout layout) {
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(layout == BlockLayout::Scalar);
  options.SetWorkgroupScalarBlockLayout(layout == BlockLayout::Scalar);
  // Only a message needs names for the ids, and making them is slow.
  options.SetFriendlyNames(false);
  const spv_target_env environment = environmentToValidate(words, target);
  if (Tools(environment).tools.Validate(words.data(), words.size(), options))
    return Success{};
  options.SetFriendlyNames(true);
  const Tools tools(environment);
  tools.tools.Validate(words.data(), words.size(), options);
  return tools.error;
}

Result<Words> assemble(const std::string &text, const Target &target) {
  Tools tools(environmentOf(target));
  Words words;
  if (tools.tools.Assemble(text, &words))
    return words;
  tools.error.location = tools.place;
  return tools.error;
}

std::string opcodeName(spv::Op opcode) { return std::string("Op") + spvOpcodeString(opcode); }

Result<std::string> disassemble(const Words &words, const Target &target) {
  const Tools tools(environmentOf(target));
  std::string text;
  if (!tools.tools.Disassemble(words, &text,
                               SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES |
                                   SPV_BINARY_TO_TEXT_OPTION_INDENT))
    return tools.error;
  return text;
}

} // namespace spvfit::spirv

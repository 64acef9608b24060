// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The C library, through its shared object.

#include "spvfit.hpp"
#include "spvfit/SPIRV/Tools.h"
#include "spvfit_vulkan.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <future>

namespace spvfit {
namespace {

spirv::Words shader(const std::string &extraCapability = "") {
  return *spirv::assemble("OpCapability Shader\nOpCapability Int64\n" + extraCapability + R"(
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %divisor SpecId 4
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %long = OpTypeInt 64 0
    %pair = OpTypeVector %long 2
    %pointer = OpTypePointer Private %pair
    %variable = OpVariable %pointer Private
    %divisor = OpSpecConstant %long 7
    %main = OpFunction %void None %signature
    %entry = OpLabel
    %old = OpLoad %pair %variable
    %first = OpCompositeExtract %long %old 0
    %quotient = OpUDiv %long %first %divisor
    %new = OpCompositeInsert %pair %quotient %old 1
    OpStore %variable %new
    OpReturn
    OpFunctionEnd)",
                          Target());
}

spirv::Words wordsOf(const api::Result &result) {
  return {result.words().begin(), result.words().end()};
}

TEST(Api, RewritesOnlyWhatTheTargetLacks) {
  api::Options options;
  EXPECT_TRUE(options.needsRewriting(shader()));
  const api::Result result = options.rewrite(shader());
  ASSERT_TRUE(result);
  EXPECT_FALSE(options.needsRewriting(result.words()));
  EXPECT_TRUE(result.reflection().find("wordSpecIds") != std::string::npos);

  ASSERT_TRUE(options.enableCapability("Int64"));
  ASSERT_TRUE(options.setEnvironment("vulkan1.2"));
  EXPECT_TRUE(options.hasCapability("Int64"));
  EXPECT_EQ(wordsOf(options.rewrite(shader())), shader());
}

TEST(Api, FrozenConstantsMustHaveTheirSize) {
  api::Options options;
  const std::array<std::byte, 8> value{std::byte{3}};
  options.freezeConstant(4, value);
  options.freezeConstant(99, value);
  const api::Result frozen = options.rewrite(shader());
  ASSERT_TRUE(frozen);
  EXPECT_TRUE(frozen.reflection().find("wordSpecIds") == std::string::npos);

  options.freezeConstant(4, std::span(value).first(4));
  const api::Result refused = options.rewrite(shader());
  EXPECT_FALSE(refused);
  ASSERT_EQ(refused.diagnostics().size(), 1U);
  EXPECT_TRUE(refused.diagnostics()[0].ends_with("does not fit its type, i64"));
}

TEST(Api, DeviceFloatsLeaveOutTheRounding) {
  const spirv::Words cube = *spirv::assemble(R"(
    OpCapability Shader
    OpCapability Float16
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %half = OpTypeFloat 16
    %pointer = OpTypePointer Workgroup %half
    %variable = OpVariable %pointer Workgroup
    %main = OpFunction %void None %signature
    %entry = OpLabel
    %old = OpLoad %half %variable
    %square = OpFMul %half %old %old
    %cube = OpFMul %half %square %old
    OpStore %variable %cube
    OpReturn
    OpFunctionEnd)",
                                             Target());
  api::Options options;
  const spirv::Words exact = wordsOf(options.rewrite(cube));
  ASSERT_TRUE(options.setFloats(SPVFIT_FLOATS_DEVICE));
  const api::Result onDevice = options.rewrite(cube);
  ASSERT_TRUE(onDevice);
  EXPECT_LT(onDevice.words().size(), exact.size() / 2);
  ASSERT_TRUE(options.setFloats(SPVFIT_FLOATS_EXACT));
  EXPECT_EQ(wordsOf(options.rewrite(cube)), exact);
}

TEST(Api, WritesWgslOnlyForWebGpu) {
  api::Options options;
  ASSERT_TRUE(options.setOutput(SPVFIT_OUTPUT_WGSL));
  EXPECT_FALSE(options.rewrite(shader()));

  ASSERT_TRUE(options.setEnvironment("webgpu"));
  const api::Result result = options.rewrite(shader());
  ASSERT_TRUE(result);
  EXPECT_NE(result.wgsl().find("@compute"), std::string::npos);
  EXPECT_NE(result.reflection().find("wgslName"), std::string::npos);

  ASSERT_TRUE(options.setOutput(SPVFIT_OUTPUT_SPIRV));
  EXPECT_TRUE(options.rewrite(shader()).wgsl().empty());
}

TEST(Api, RejectsBadArguments) {
  api::Options options;
  EXPECT_FALSE(options.setEnvironment("opencl2.2"));
  EXPECT_FALSE(options.enableCapability("Int7"));
  EXPECT_FALSE(options.enableCapability(nullptr));
  EXPECT_FALSE(options.rewrite({}));
  SpvfitResult *result = nullptr;
  EXPECT_EQ(spvfitRewrite(nullptr, nullptr, 0, &result), SPVFIT_INVALID_ARGUMENT);
  EXPECT_EQ(spvfitGetDiagnostic(result, 0), nullptr);
}

TEST(Api, ReadsEitherByteOrderAndNothingElse) {
  spirv::Words swapped = shader();
  for (uint32_t &word : swapped)
    std::ranges::reverse(std::as_writable_bytes(std::span(&word, 1)));
  api::Options options;
  EXPECT_TRUE(options.needsRewriting(swapped));
  options.enableCapability("Int64");
  EXPECT_FALSE(options.needsRewriting(swapped));
  EXPECT_TRUE(options.needsRewriting(spirv::Words(8)));
  EXPECT_TRUE(options.needsRewriting(spirv::Words{spv::MagicNumber}));
}

TEST(Api, ValidatesWhatItIsAskedTo) {
  // Only the validator minds that Vulkan has no such capability.
  const std::string invalid = "OpCapability Linkage\n";
  const spirv::Words emptyOnceFrozen = *spirv::assemble(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %length SpecId 0
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %word = OpTypeInt 32 0
    %length = OpSpecConstant %word 1
    %array = OpTypeArray %word %length
    %main = OpFunction %void None %signature
    %entry = OpLabel
    OpReturn
    OpFunctionEnd)",
                                                        Target());
  const spirv::Words expected = wordsOf(api::Options().rewrite(shader()));
  for (SpvfitValidation validation :
       {SPVFIT_VALIDATE_INPUT_AND_OUTPUT, SPVFIT_VALIDATE_INPUT, SPVFIT_VALIDATE_NOTHING}) {
    api::Options options;
    ASSERT_TRUE(options.setValidation(validation));
    options.freezeConstant(0, std::array<std::byte, 4>{});
    EXPECT_EQ(wordsOf(options.rewrite(shader())), expected);
    EXPECT_EQ(!options.rewrite(emptyOnceFrozen), validation == SPVFIT_VALIDATE_INPUT_AND_OUTPUT);
    EXPECT_EQ(!options.rewrite(shader(invalid)), validation != SPVFIT_VALIDATE_NOTHING);
    EXPECT_FALSE(options.rewrite(shader(invalid + "OpCapability Vector16")));
  }
}

TEST(Api, NoExceptionReachesTheCaller) {
  api::Options options;
  const auto throws = [](VkInstance, const char *) -> PFN_vkVoidFunction {
    throw std::runtime_error("no function");
  };
  int handle = 0;
  EXPECT_EQ(spvfitSetTargetFromDevice(options.get(), throws, reinterpret_cast<VkInstance>(&handle),
                                      VK_API_VERSION_1_1,
                                      reinterpret_cast<VkPhysicalDevice>(&handle)),
            SPVFIT_INTERNAL_ERROR);
}

TEST(Api, ThreadsMayShareOptions) {
  const api::Options options;
  const spirv::Words words = shader();
  std::array<std::future<spirv::Words>, 8> results;
  for (auto &result : results)
    result = std::async(std::launch::async, [&] { return wordsOf(options.rewrite(words)); });
  for (auto &result : results)
    EXPECT_EQ(result.get(), wordsOf(options.rewrite(words)));
}

/// With Vector16 the rewriter sees the module before any validator has.
TEST(Api, DamagedModulesGetWordsOrAReason) {
  const api::Options options;
  const spirv::Words intact = shader("OpCapability Vector16");
  for (size_t at = 0; at < intact.size(); ++at)
    for (uint32_t change = 1; change < 32; ++change) {
      spirv::Words words = intact;
      words[at] ^= change;
      const api::Result result = options.rewrite(words);
      EXPECT_TRUE(result || result.diagnostics().size() == 1) << at << " " << change;
    }
}

} // namespace
} // namespace spvfit

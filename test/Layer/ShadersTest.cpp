// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FakeDriver.h"

#include "Layer/NewerVulkan.h"
#include "spvfit/Rewrite/Rewrite.h"
#include "spvfit/SPIRV/Tools.h"

#include <gmock/gmock.h>

#include <algorithm>

namespace {

using namespace spvfit;

Target vulkan13() { return *Target::forEnvironment("vulkan1.3"); }

/// Stores the length of an array of bytes, and a specialization constant that is a byte.
spirv::Words rayShader() {
  return *spirv::assemble(R"(
    OpCapability RayTracingKHR
    OpCapability Int8
    OpCapability StorageBuffer8BitAccess
    OpExtension "SPV_KHR_ray_tracing"
    OpMemoryModel Logical GLSL450
    OpEntryPoint RayGenerationKHR %main "main" %buffer
    OpDecorate %given SpecId 3
    OpDecorate %bytes ArrayStride 1
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpMemberDecorate %block 1 Offset 4
    OpDecorate %buffer DescriptorSet 2
    OpDecorate %buffer Binding 5
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %u8 = OpTypeInt 8 0
    %u32 = OpTypeInt 32 0
    %zero = OpConstant %u32 0
    %given = OpSpecConstant %u8 1
    %bytes = OpTypeRuntimeArray %u8
    %block = OpTypeStruct %u32 %bytes
    %toBlock = OpTypePointer StorageBuffer %block
    %toWord = OpTypePointer StorageBuffer %u32
    %buffer = OpVariable %toBlock StorageBuffer
    %main = OpFunction %void None %signature
    %entry = OpLabel
    %length = OpArrayLength %u32 %buffer 1
    %wide = OpUConvert %u32 %given
    %sum = OpIAdd %u32 %length %wide
    %word = OpAccessChain %toWord %buffer %zero
    OpStore %word %sum
    OpReturn
    OpFunctionEnd)",
                          vulkan13());
}

class Shaders : public LayerOnFakeDriver {
protected:
  using CreateShaders = VkResult (*)(VkDevice, uint32_t, const layer::ShaderCreateInfo *,
                                     const VkAllocationCallbacks *, VkShaderModule *);

  void SetUp() override {
    DRIVER(vkCreateShaderModule, [&](auto, auto *info, auto, auto *module) {
      *module = newHandle<VkShaderModule>();
      modules[*module].assign(info->pCode, info->pCode + info->codeSize / 4);
      return VK_SUCCESS;
    });
    DRIVER(vkDestroyShaderModule, [&](auto, auto module, auto) { modules.erase(module); });
    auto noteStage = [&](auto, auto, auto, auto *info, auto...) {
      return note(modules.at(info->pStages->module));
    };
    DRIVER(vkCreateRayTracingPipelinesNV, noteStage);
    DRIVER(vkCreateRayTracingPipelinesKHR,
           [&, noteStage](auto handle, auto deferred, auto... rest) {
             noteStage(handle, rest...);
             return deferred != VK_NULL_HANDLE ? VK_OPERATION_DEFERRED_KHR : VK_SUCCESS;
           });
    DRIVER(vkCreateGraphicsPipelines, [&](auto, auto, auto, auto *info, auto...) {
      return note(
          modules.at(static_cast<const VkGraphicsPipelineShaderGroupsCreateInfoNV *>(info->pNext)
                         ->pGroups->pStages->module));
    });
    give("vkCreateShadersEXT", CreateShaders(), [&](auto, auto, auto *info, auto...) {
      const auto *words = static_cast<const uint32_t *>(info->code);
      return note({words, words + info->codeSize / 4});
    });
    createDeviceWith(&VkPhysicalDeviceVulkan12Features::shaderInt8);
  }

  VkResult note(spirv::Words words) {
    seen = std::move(words);
    return VK_SUCCESS;
  }

  VkPipelineShaderStageCreateInfo stageOf(const spirv::Words &words) {
    const VkShaderModuleCreateInfo info{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                        words.size() * 4, words.data()};
    // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the layer reads no stage.
    VkPipelineShaderStageCreateInfo stage{};
    CALL(vkCreateShaderModule)(device, &info, nullptr, &stage.module);
    stage.pName = "main";
    stage.pSpecializationInfo = &constants;
    return stage;
  }

  /// What the library makes of the shader, with the constant frozen.
  static spirv::Words expected() {
    return rewrite(rayShader(), {.target = vulkan13(), .frozenConstants = {{3, "200"}}})->words;
  }

  const uint8_t value = 200;
  const VkSpecializationMapEntry entry{3, 0, 1};
  const VkSpecializationInfo constants{1, &entry, 1, &value};
  std::map<VkShaderModule, spirv::Words> modules;
  spirv::Words seen;
  VkPipeline pipeline = VK_NULL_HANDLE;
};

TEST_F(Shaders, RewritesRayTracingAtOnceAndWarnsOnce) {
  VkPipelineShaderStageCreateInfo stage = stageOf(rayShader());
  VkRayTracingPipelineCreateInfoKHR info{};
  info.stageCount = 1;
  info.pStages = &stage;
  auto create = [&](VkDeferredOperationKHR deferred) {
    return CALL(vkCreateRayTracingPipelinesKHR)(device, deferred, {}, 1, &info, nullptr, &pipeline);
  };
  testing::internal::CaptureStderr();
  EXPECT_EQ(create({}), VK_SUCCESS);
  EXPECT_EQ(create(newHandle<VkDeferredOperationKHR>()), VK_OPERATION_NOT_DEFERRED_KHR);
  const std::string log = testing::internal::GetCapturedStderr();
  EXPECT_EQ(seen, expected());
  EXPECT_EQ(modules.size(), 1U);
  EXPECT_THAT(log, testing::HasSubstr("(set 2, binding 5)"));
  EXPECT_EQ(std::ranges::count(log, '\n'), 1);

  stage = stageOf(expected());
  EXPECT_EQ(create(newHandle<VkDeferredOperationKHR>()), VK_OPERATION_DEFERRED_KHR);
}

TEST_F(Shaders, RewritesNvidiasRayTracing) {
  const VkPipelineShaderStageCreateInfo stage = stageOf(rayShader());
  VkRayTracingPipelineCreateInfoNV info{};
  info.stageCount = 1;
  info.pStages = &stage;
  EXPECT_EQ(CALL(vkCreateRayTracingPipelinesNV)(device, {}, 1, &info, nullptr, &pipeline),
            VK_SUCCESS);
  EXPECT_EQ(seen, expected());
}

TEST_F(Shaders, RewritesShaderGroups) {
  const VkPipelineShaderStageCreateInfo stage = stageOf(rayShader());
  const VkGraphicsShaderGroupCreateInfoNV group{{}, nullptr, 1, &stage, nullptr, nullptr};
  const VkGraphicsPipelineShaderGroupsCreateInfoNV groups{
      VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_SHADER_GROUPS_CREATE_INFO_NV,
      nullptr,
      1,
      &group,
      0,
      nullptr};
  const auto info = structure<VkGraphicsPipelineCreateInfo>({}, &groups);
  EXPECT_EQ(CALL(vkCreateGraphicsPipelines)(device, {}, 1, &info, nullptr, &pipeline), VK_SUCCESS);
  EXPECT_EQ(seen, expected());
}

TEST_F(Shaders, RewritesShaderObjectsButNotBinaries) {
  const spirv::Words words = rayShader();
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the layer reads no stage.
  layer::ShaderCreateInfo info{};
  info.code = words.data();
  info.codeSize = words.size() * 4;
  info.name = "main";
  info.specialization = &constants;
  auto *shader = newHandle<VkShaderModule>();
  auto create = [&] {
    return lookUp<CreateShaders>("vkCreateShadersEXT")(device, 1, &info, nullptr, &shader);
  };
  EXPECT_EQ(create(), VK_SUCCESS);
  EXPECT_EQ(seen, words);

  info.codeType = layer::ShaderCreateInfo::spirv;
  EXPECT_EQ(create(), VK_SUCCESS);
  EXPECT_EQ(seen, expected());

  info.codeSize -= 8;
  EXPECT_EQ(create(), VK_ERROR_UNKNOWN);
  EXPECT_EQ(shader, VK_NULL_HANDLE);
}

} // namespace

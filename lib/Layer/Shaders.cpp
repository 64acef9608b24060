// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Holds back the shader modules that the driver cannot take, and rewrites them
// when a pipeline is made, since only then are their constants known.

#include "Chain.h"
#include "Layer.h"
#include "NewerVulkan.h"
#include "Rewriting.h"

#include <algorithm>
#include <array>
#include <list>

namespace spvfit::layer {
namespace {

Code codeOf(const VkShaderModuleCreateInfo &info) { return {info.pCode, info.codeSize / 4}; }

VkShaderModuleCreateInfo moduleInfoFor(Code code) {
  return {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, code.size_bytes(), code.data()};
}

/// Owns what the stages of one call to the driver point to.
class StageRewriter {
public:
  explicit StageRewriter(VkDevice handle) : handle(handle), device(deviceOf(handle)) {}
  StageRewriter(const StageRewriter &) = delete;
  StageRewriter &operator=(const StageRewriter &) = delete;
  ~StageRewriter() {
    for (VkShaderModule module : modules)
      SPVFIT_NEXT(device, vkDestroyShaderModule)(handle, module, nullptr);
  }

  VkResult rewrite(VkComputePipelineCreateInfo &info) { return rewrite(info.stage); }

  VkResult rewrite(VkGraphicsPipelineCreateInfo &info) {
    // A library without shader state may leave its stages dangling.
    const auto *library = findInChain<VkGraphicsPipelineLibraryCreateInfoEXT>(
        info.pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    constexpr VkFlags withShaders = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                                    VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT;
    if (library != nullptr && (library->flags & withShaders) == 0)
      return VK_SUCCESS;
    VkResult result = rewriteStages(info);
    info.pNext =
        chains
            .emplace_back(
                info.pNext,
                [&](VkBaseOutStructure &link) {
                  if (link.sType ==
                          VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_SHADER_GROUPS_CREATE_INFO_NV &&
                      result == VK_SUCCESS)
                    result = rewriteGroups(
                        reinterpret_cast<VkGraphicsPipelineShaderGroupsCreateInfoNV &>(link));
                  return true;
                })
            .get();
    return result;
  }

  VkResult rewrite(VkRayTracingPipelineCreateInfoKHR &info) { return rewriteStages(info); }
  VkResult rewrite(VkRayTracingPipelineCreateInfoNV &info) { return rewriteStages(info); }

  VkResult rewrite(ShaderCreateInfo &info) {
    const Code code(static_cast<const uint32_t *>(info.code), info.codeSize / 4);
    if (info.codeType != ShaderCreateInfo::spirv || !needsRewriting(device, code))
      return VK_SUCCESS;
    std::optional<spirv::Words> words = rewriteShader(device, code, info.name, info.specialization);
    if (!words)
      return VK_ERROR_UNKNOWN;
    info.codeSize = words->size() * 4;
    info.code = codes.emplace_back(std::move(*words)).data();
    info.specialization = nullptr;
    return VK_SUCCESS;
  }

  /// Calls `create` with rewritten copies. If one is refused, nothing is made.
  template <typename Info, typename Handle, typename Create>
  VkResult createAll(std::span<const Info> infos, Handle *handles, Create create) {
    std::vector<Info> copies(infos.begin(), infos.end());
    for (Info &info : copies)
      if (const VkResult result = rewrite(info); result != VK_SUCCESS) {
        std::fill_n(handles, infos.size(), Handle());
        return result;
      }
    return create(copies.data());
  }

  bool hasRewrittenModules() const { return !modules.empty(); }

private:
  template <typename Info> VkResult rewriteStages(Info &info) {
    auto &copies = stages.emplace_back(info.pStages, info.pStages + info.stageCount);
    info.pStages = copies.data();
    for (VkPipelineShaderStageCreateInfo &stage : copies)
      if (const VkResult result = rewrite(stage); result != VK_SUCCESS)
        return result;
    return VK_SUCCESS;
  }

  VkResult rewriteGroups(VkGraphicsPipelineShaderGroupsCreateInfoNV &info) {
    auto &copies = groups.emplace_back(info.pGroups, info.pGroups + info.groupCount);
    info.pGroups = copies.data();
    for (VkGraphicsShaderGroupCreateInfoNV &group : copies)
      if (const VkResult result = rewriteStages(group); result != VK_SUCCESS)
        return result;
    return VK_SUCCESS;
  }

  VkResult rewrite(VkPipelineShaderStageCreateInfo &stage) {
    constexpr VkStructureType moduleType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO;
    const auto held = device.heldBack.find(stage.module);
    const auto *inlined = findInChain<VkShaderModuleCreateInfo>(stage.pNext, moduleType);
    if (!held && (stage.module != VK_NULL_HANDLE || inlined == nullptr ||
                  !needsRewriting(device, codeOf(*inlined))))
      return VK_SUCCESS;
    const std::optional<spirv::Words> words = rewriteShader(device, held ? *held : codeOf(*inlined),
                                                            stage.pName, stage.pSpecializationInfo);
    if (!words)
      return VK_ERROR_UNKNOWN;
    const VkShaderModuleCreateInfo info = moduleInfoFor(*words);
    const VkResult result =
        SPVFIT_NEXT(device, vkCreateShaderModule)(handle, &info, nullptr, &stage.module);
    if (result != VK_SUCCESS)
      return result;
    modules.push_back(stage.module);
    stage.pSpecializationInfo = nullptr;
    stage.pNext =
        chains
            .emplace_back(stage.pNext,
                          [](VkBaseOutStructure &link) { return link.sType != moduleType; })
            .get();
    return VK_SUCCESS;
  }

  VkDevice handle;
  Device &device;
  std::vector<VkShaderModule> modules;
  std::list<std::vector<VkPipelineShaderStageCreateInfo>> stages;
  std::list<std::vector<VkGraphicsShaderGroupCreateInfoNV>> groups;
  std::list<spirv::Words> codes;
  std::list<Chain> chains;
};

constexpr const char *creatorOf(const VkComputePipelineCreateInfo *) {
  return "vkCreateComputePipelines";
}
constexpr const char *creatorOf(const VkGraphicsPipelineCreateInfo *) {
  return "vkCreateGraphicsPipelines";
}
constexpr const char *creatorOf(const VkRayTracingPipelineCreateInfoNV *) {
  return "vkCreateRayTracingPipelinesNV";
}

template <typename Info>
VKAPI_ATTR VkResult VKAPI_CALL createPipelines(VkDevice handle, VkPipelineCache cache,
                                               uint32_t count, const Info *infos,
                                               const VkAllocationCallbacks *allocator,
                                               VkPipeline *pipelines) {
  const auto create = deviceOf(handle).next<decltype(&createPipelines<Info>)>(creatorOf(infos));
  return StageRewriter(handle).createAll(
      std::span(infos, count), pipelines, [&](const Info *copies) {
        return create(handle, cache, count, copies, allocator, pipelines);
      });
}

VKAPI_ATTR VkResult VKAPI_CALL
createRayTracingPipelines(VkDevice handle, VkDeferredOperationKHR deferred, VkPipelineCache cache,
                          uint32_t count, const VkRayTracingPipelineCreateInfoKHR *infos,
                          const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
  const auto create = SPVFIT_NEXT(deviceOf(handle), vkCreateRayTracingPipelinesKHR);
  StageRewriter rewriter(handle);
  return rewriter.createAll(std::span(infos, count), pipelines, [&](const auto *copies) {
    if (!rewriter.hasRewrittenModules())
      return create(handle, deferred, cache, count, infos, allocator, pipelines);
    // The copies last only for this call, and Vulkan lets any operation be done at once.
    const VkResult result =
        create(handle, VK_NULL_HANDLE, cache, count, copies, allocator, pipelines);
    return result == VK_SUCCESS && deferred != VK_NULL_HANDLE ? VK_OPERATION_NOT_DEFERRED_KHR
                                                              : result;
  });
}

/// A shader object is a handle of the same kind as a module.
VKAPI_ATTR VkResult VKAPI_CALL createShaders(VkDevice handle, uint32_t count,
                                             const ShaderCreateInfo *infos,
                                             const VkAllocationCallbacks *allocator,
                                             VkShaderModule *shaders) {
  const auto create = deviceOf(handle).next<decltype(&createShaders)>("vkCreateShadersEXT");
  return StageRewriter(handle).createAll(std::span(infos, count), shaders, [&](const auto *copies) {
    return create(handle, count, copies, allocator, shaders);
  });
}

VKAPI_ATTR VkResult VKAPI_CALL createShaderModule(VkDevice handle,
                                                  const VkShaderModuleCreateInfo *info,
                                                  const VkAllocationCallbacks *allocator,
                                                  VkShaderModule *module) {
  Device &device = deviceOf(handle);
  const auto create = SPVFIT_NEXT(device, vkCreateShaderModule);
  const Code code = codeOf(*info);
  if (!needsRewriting(device, code))
    return create(handle, info, allocator, module);
  const spirv::Words placeholder = placeholderFor(code);
  const VkShaderModuleCreateInfo substitute = moduleInfoFor(placeholder);
  const VkResult result = create(handle, &substitute, allocator, module);
  if (result == VK_SUCCESS)
    device.heldBack.add(*module, std::make_shared<spirv::Words>(code.begin(), code.end()));
  return result;
}

VKAPI_ATTR void VKAPI_CALL destroyShaderModule(VkDevice handle, VkShaderModule module,
                                               const VkAllocationCallbacks *allocator) {
  Device &device = deviceOf(handle);
  device.heldBack.remove(module);
  SPVFIT_NEXT(device, vkDestroyShaderModule)(handle, module, allocator);
}

} // namespace

std::span<const Hook> shaderHooks() {
  static const std::array hooks{
      Hook("vkCreateShaderModule", createShaderModule),
      Hook("vkDestroyShaderModule", destroyShaderModule),
      Hook("vkCreateComputePipelines", createPipelines<VkComputePipelineCreateInfo>),
      Hook("vkCreateGraphicsPipelines", createPipelines<VkGraphicsPipelineCreateInfo>),
      Hook("vkCreateRayTracingPipelinesNV", createPipelines<VkRayTracingPipelineCreateInfoNV>),
      Hook("vkCreateRayTracingPipelinesKHR", createRayTracingPipelines),
      Hook("vkCreateShadersEXT", createShaders)};
  return hooks;
}

} // namespace spvfit::layer

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Holds back the shader modules that the driver cannot take, and rewrites them
// when a pipeline is made, since only then are their constants known.

#include "CApi/Options.h"
#include "Chain.h"
#include "Layer.h"
#include "spvfit.hpp"
#include "spvfit/SPIRV/Builder.h"

#include <algorithm>
#include <array>
#include <list>

namespace spvfit::layer {
namespace {

using Code = std::span<const uint32_t>;

Code codeOf(const VkShaderModuleCreateInfo &info) { return {info.pCode, info.codeSize / 4}; }

std::string_view asText(Code code) {
  return {reinterpret_cast<const char *>(code.data()), code.size_bytes()};
}

VkShaderModuleCreateInfo moduleInfoFor(Code code) {
  return {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, code.size_bytes(), code.data()};
}

constexpr const char *buildIdentity =
#include "BuildIdentity.inc"
    ;

/// A request to the library, and the cache key that describes it.
struct Request {
  explicit Request(const Target &target) : key(spvfitVersion()) {
    options.get()->options.target = target;
    options.freezeDefaults();
    key.append(" ").append(buildIdentity).append(" ").append(target.environment().name);
    for (Capability capability : allCapabilities())
      if (target.has(capability))
        key.append(" ").append(capabilityName(capability));
    key.append(" " + std::to_string(target.limits.workgroupBytes) +
               (target.hasDeviceScope ? "" : " no-device-scope"));
  }

  void specialize(const VkSpecializationInfo &info) {
    for (const VkSpecializationMapEntry &entry : std::span(info.pMapEntries, info.mapEntryCount)) {
      const std::string_view value(static_cast<const char *>(info.pData) + entry.offset,
                                   entry.size);
      options.freezeConstant(entry.constantID, std::as_bytes(std::span(value)));
      key.append(" " + std::to_string(entry.constantID) + ":" + std::to_string(entry.size) + "=")
          .append(value);
    }
  }

  api::Options options;
  std::string key;
};

/// An empty shader. The hash keeps apart the identifiers that drivers give modules.
spirv::Words placeholderFor(Code code) {
  spirv::Module module;
  spirv::Builder builder(module);
  builder.requireCapability(spv::CapabilityShader);
  module.memoryModel = {
      {spv::OpMemoryModel, {}, {}, {spv::AddressingModelLogical, spv::MemoryModelGLSL450}}};
  const spirv::Id main = module.newId();
  module.entryPoints = {{spv::OpEntryPoint, {}, {}, {spv::ExecutionModelGLCompute, main}}};
  spirv::appendString(module.entryPoints[0].operands,
                      "spvfit." + std::to_string(stableHash(asText(code))));
  module.executionModes = {
      {spv::OpExecutionMode, {}, {}, {main, spv::ExecutionModeLocalSize, 1U, 1U, 1U}}};
  const spirv::Id nothing = builder.declare(spv::OpTypeVoid, {}, {});
  const spirv::Id signature = builder.declare(spv::OpTypeFunction, {}, {nothing});
  module.functions = {{{{spv::OpFunction, nothing, main, {0U, signature}}},
                       {{module.newId(), {{spv::OpReturn, {}, {}, {}}}}}}};
  return module.serialize();
}

std::optional<CachedShader> rewriteCached(Device &device, Code code,
                                          const VkPipelineShaderStageCreateInfo &stage) {
  Request request(device.target);
  if (stage.pSpecializationInfo != nullptr)
    request.specialize(*stage.pSpecializationInfo);
  request.key.append("\n").append(asText(code));
  if (std::optional<CachedShader> cached = device.cache.find(request.key))
    return cached;

  const api::Result result = request.options.rewrite(code);
  CachedShader shader{{result.words().begin(), result.words().end()}, {}};
  for (std::string_view diagnostic : result.diagnostics())
    shader.warnings.append(shader.warnings.empty() ? "" : "\n").append(diagnostic);
  if (!result) {
    log(std::string("cannot make a pipeline from shader '") + stage.pName +
        "': " + shader.warnings);
    return std::nullopt;
  }
  device.cache.add(request.key, shader);
  return shader;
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
    auto &copies = stages.emplace_back(info.pStages, info.pStages + info.stageCount);
    info.pStages = copies.data();
    for (VkPipelineShaderStageCreateInfo &stage : copies)
      if (const VkResult result = rewrite(stage); result != VK_SUCCESS)
        return result;
    return VK_SUCCESS;
  }

private:
  VkResult rewrite(VkPipelineShaderStageCreateInfo &stage) {
    constexpr VkStructureType moduleType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO;
    const auto held = device.heldBack.find(stage.module);
    const auto *inlined = findInChain<VkShaderModuleCreateInfo>(stage.pNext, moduleType);
    if (!held && (stage.module != VK_NULL_HANDLE || inlined == nullptr ||
                  !Request(device.target).options.needsRewriting(codeOf(*inlined))))
      return VK_SUCCESS;
    const std::optional<CachedShader> shader =
        rewriteCached(device, held ? *held : codeOf(*inlined), stage);
    if (!shader)
      return VK_ERROR_UNKNOWN;
    if (!shader->warnings.empty())
      log(shader->warnings);

    const VkShaderModuleCreateInfo info = moduleInfoFor(shader->words);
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
  std::list<Chain> chains;
};

template <typename Info>
VKAPI_ATTR VkResult VKAPI_CALL createPipelines(VkDevice handle, VkPipelineCache cache,
                                               uint32_t count, const Info *infos,
                                               const VkAllocationCallbacks *allocator,
                                               VkPipeline *pipelines) {
  StageRewriter rewriter(handle);
  std::vector<Info> copies(infos, infos + count);
  for (Info &info : copies)
    if (const VkResult result = rewriter.rewrite(info); result != VK_SUCCESS) {
      std::fill_n(pipelines, count, VK_NULL_HANDLE);
      return result;
    }
  constexpr bool isCompute = std::is_same_v<Info, VkComputePipelineCreateInfo>;
  const auto create = deviceOf(handle).next<decltype(&createPipelines<Info>)>(
      isCompute ? "vkCreateComputePipelines" : "vkCreateGraphicsPipelines");
  return create(handle, cache, count, copies.data(), allocator, pipelines);
}

VKAPI_ATTR VkResult VKAPI_CALL createShaderModule(VkDevice handle,
                                                  const VkShaderModuleCreateInfo *info,
                                                  const VkAllocationCallbacks *allocator,
                                                  VkShaderModule *module) {
  Device &device = deviceOf(handle);
  const auto create = SPVFIT_NEXT(device, vkCreateShaderModule);
  const Code code = codeOf(*info);
  if (!Request(device.target).options.needsRewriting(code))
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
      Hook("vkCreateGraphicsPipelines", createPipelines<VkGraphicsPipelineCreateInfo>)};
  return hooks;
}

} // namespace spvfit::layer

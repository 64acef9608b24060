// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reports the emulated features and extensions, and hides them from the driver.

#include "Chain.h"
#include "Core/Target/Capabilities.h"
#include "Layer.h"
#include "spvfit/Runtime/VulkanFeatures.h"

#include <algorithm>
#include <array>

namespace spvfit::layer {
namespace {

using Extensions = std::vector<VkExtensionProperties>;

constexpr auto offered = std::to_array<VkExtensionProperties>({
    {VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME, VK_KHR_SHADER_FLOAT16_INT8_SPEC_VERSION},
    {VK_KHR_8BIT_STORAGE_EXTENSION_NAME, VK_KHR_8BIT_STORAGE_SPEC_VERSION},
    {VK_KHR_16BIT_STORAGE_EXTENSION_NAME, VK_KHR_16BIT_STORAGE_SPEC_VERSION},
});

/// With these, shaders or buffer ranges would reach the driver past the layer.
constexpr auto bypasses =
    std::to_array<std::string_view>({"VK_KHR_ray_tracing_pipeline", "VK_NV_ray_tracing",
                                     "VK_EXT_shader_object", "VK_EXT_descriptor_buffer"});

bool canEmulate(Capability capability) {
  switch (factsOf(capability).subject.kind) {
  case Subject::Kind::Arithmetic:
    return capability != Capability::Float64;
  case Subject::Kind::Storage:
    return true;
  case Subject::Kind::Atomics:
  case Subject::Kind::Subgroups:
    break;
  }
  return false;
}

void claim(Capability capability, VkBool32 &field) {
  if (canEmulate(capability))
    field = VK_TRUE;
}

bool lists(std::span<const VkExtensionProperties> extensions, std::string_view name) {
  return std::ranges::any_of(extensions, [&](const VkExtensionProperties &listed) {
    return name == listed.extensionName;
  });
}

Extensions driverExtensions(VkPhysicalDevice physical) {
  const auto enumerate = SPVFIT_NEXT(instanceOf(physical), vkEnumerateDeviceExtensionProperties);
  uint32_t count = 0;
  enumerate(physical, nullptr, &count, nullptr);
  Extensions extensions(count);
  enumerate(physical, nullptr, &count, extensions.data());
  extensions.resize(count);
  return extensions;
}

VKAPI_ATTR VkResult VKAPI_CALL enumerateExtensions(VkPhysicalDevice physical, const char *layerName,
                                                   uint32_t *count,
                                                   VkExtensionProperties *properties) {
  const bool isForAll = layerName == nullptr || *layerName == 0;
  if (!isForAll && std::string_view(layerName) != "VK_LAYER_SPVFIT_types")
    return SPVFIT_NEXT(instanceOf(physical), vkEnumerateDeviceExtensionProperties)(
        physical, layerName, count, properties);
  Extensions extensions = isForAll ? driverExtensions(physical) : Extensions();
  for (const VkExtensionProperties &extension : offered)
    if (!lists(extensions, extension.extensionName))
      extensions.push_back(extension);

  const auto total = static_cast<uint32_t>(extensions.size());
  *count = properties != nullptr ? std::min(*count, total) : total;
  if (properties != nullptr)
    std::copy_n(extensions.begin(), *count, properties);
  return *count < total ? VK_INCOMPLETE : VK_SUCCESS;
}

VKAPI_ATTR void VKAPI_CALL getFeatures(VkPhysicalDevice physical,
                                       VkPhysicalDeviceFeatures *features) {
  SPVFIT_NEXT(instanceOf(physical), vkGetPhysicalDeviceFeatures)(physical, features);
  forEachFeature(*features, claim);
}

VKAPI_ATTR void VKAPI_CALL getFeatures2(VkPhysicalDevice physical,
                                        VkPhysicalDeviceFeatures2 *features) {
  SPVFIT_NEXT(instanceOf(physical), vkGetPhysicalDeviceFeatures2)(physical, features);
  for (auto *link = reinterpret_cast<VkBaseOutStructure *>(features); link != nullptr;
       link = link->pNext)
    forEachFeature(*link, claim);
}

/// These belong to the offered extensions, which the driver may not know.
bool isExtensionStructure(VkStructureType type) {
  return type == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES ||
         type == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES ||
         type == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES;
}

/// Rewritten shaders have atomics of Device scope, which needs a feature of its own once the
/// program enables Vulkan's memory model.
void allowDeviceScope(VkBaseOutStructure &structure, VkBool32 isOffered, Target &target) {
  auto allow = [&](auto &features) {
    if (features.vulkanMemoryModel == VK_TRUE) {
      features.vulkanMemoryModelDeviceScope |= isOffered;
      target.hasDeviceScope = isOffered == VK_TRUE;
    }
  };
  if (structure.sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES)
    allow(reinterpret_cast<VkPhysicalDeviceVulkanMemoryModelFeatures &>(structure));
  else if (structure.sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES)
    allow(reinterpret_cast<VkPhysicalDeviceVulkan12Features &>(structure));
}

Target environmentOf(VkPhysicalDevice physical) {
  const Instance &instance = instanceOf(physical);
  VkPhysicalDeviceProperties properties{};
  SPVFIT_NEXT(instance, vkGetPhysicalDeviceProperties)(physical, &properties);
  const uint32_t version = std::min(instance.apiVersion, properties.apiVersion);
  // Whether VK_KHR_spirv_1_4 is enabled is the program's affair.
  Target target = VK_API_VERSION_MINOR(version) == 1 ? *Target::forEnvironment("vulkan1.1spv1.4")
                                                     : targetForVersion(version);
  target.limits = limitsOf(properties.limits);
  target.isDevice = true;
  return target;
}

} // namespace

std::span<const Hook> featureHooks() {
  static const std::array hooks{Hook("vkEnumerateDeviceExtensionProperties", enumerateExtensions),
                                Hook("vkGetPhysicalDeviceFeatures", getFeatures),
                                Hook("vkGetPhysicalDeviceFeatures2", getFeatures2),
                                Hook("vkGetPhysicalDeviceFeatures2KHR", getFeatures2)};
  return hooks;
}

VkResult createHidingFeatures(VkPhysicalDevice physical, const VkDeviceCreateInfo &info,
                              Device &device,
                              const std::function<VkResult(const VkDeviceCreateInfo &)> &create) {
  VulkanFeatures native;
  VkPhysicalDeviceVulkanMemoryModelFeatures memoryModel{};
  memoryModel.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES;
  memoryModel.pNext = std::exchange(native.chain().pNext, &memoryModel);
  SPVFIT_NEXT(instanceOf(physical), vkGetPhysicalDeviceFeatures2)(physical, &native.chain());
  device.target = environmentOf(physical);
  bool isAnyLeft = false;
  const FeatureVisitor hide = [&](Capability capability, VkBool32 &field) {
    if (field == VK_FALSE)
      return;
    if (canEmulate(capability) && native[capability] == VK_FALSE) {
      device.emulated.insert(capability);
      field = VK_FALSE;
    } else {
      device.target.enable(capability);
      isAnyLeft = true;
    }
  };

  VkDeviceCreateInfo hidden = info;
  VkPhysicalDeviceFeatures core{};
  if (info.pEnabledFeatures != nullptr) {
    core = *info.pEnabledFeatures;
    forEachFeature(core, hide);
    hidden.pEnabledFeatures = &core;
  }
  const Chain chain(info.pNext, [&](VkBaseOutStructure &structure) {
    isAnyLeft = false;
    forEachFeatureField(structure, hide);
    allowDeviceScope(structure, memoryModel.vulkanMemoryModelDeviceScope, device.target);
    return isAnyLeft || !isExtensionStructure(structure.sType);
  });
  hidden.pNext = chain.get();

  const Extensions known = driverExtensions(physical);
  std::vector<const char *> extensions;
  for (const char *name : std::span(info.ppEnabledExtensionNames, info.enabledExtensionCount)) {
    if (!device.emulated.empty() && std::ranges::count(bypasses, name) != 0) {
      log(std::string("error: emulated types cannot be used together with ") + name);
      return VK_ERROR_FEATURE_NOT_PRESENT;
    }
    if (lists(known, name) || !lists(offered, name))
      extensions.push_back(name);
  }
  hidden.enabledExtensionCount = static_cast<uint32_t>(extensions.size());
  hidden.ppEnabledExtensionNames = extensions.data();
  return create(hidden);
}

} // namespace spvfit::layer

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reports the emulated features and extensions, and hides them from the driver.

#include "Chain.h"
#include "Layer.h"
#include "Offer.h"
#include "spvfit/Runtime/VulkanFeatures.h"

#include <algorithm>
#include <array>

namespace spvfit::layer {
namespace {

Extensions driverExtensions(VkPhysicalDevice physical) {
  return extensionsOf(physical,
                      SPVFIT_NEXT(instanceOf(physical), vkEnumerateDeviceExtensionProperties));
}

Offer offerOn(VkPhysicalDevice physical) {
  const Instance &instance = instanceOf(physical);
  VulkanFeatures features;
  features.linkExtensions(driverExtensions(physical));
  SPVFIT_NEXT(instance, vkGetPhysicalDeviceFeatures2)(physical, &features.chain());
  Capabilities ofDriver;
  for (auto *link = reinterpret_cast<VkBaseOutStructure *>(&features.chain()); link != nullptr;
       link = link->pNext)
    forEachFeatureField(*link, [&](Capability capability, VkBool32 &field) {
      if (field == VK_TRUE)
        ofDriver.insert(capability);
    });
  return {instance.settings, std::move(ofDriver)};
}

FeatureVisitor reporterOf(const Offer &offer) {
  return [offer](Capability capability, VkBool32 &field) {
    field = offer.has(capability) ? VK_TRUE : VK_FALSE;
  };
}

VKAPI_ATTR void VKAPI_CALL getFeatures(VkPhysicalDevice physical,
                                       VkPhysicalDeviceFeatures *features) {
  SPVFIT_NEXT(instanceOf(physical), vkGetPhysicalDeviceFeatures)(physical, features);
  forEachFeature(*features, reporterOf(offerOn(physical)));
}

VKAPI_ATTR void VKAPI_CALL getFeatures2(VkPhysicalDevice physical,
                                        VkPhysicalDeviceFeatures2 *features) {
  SPVFIT_NEXT(instanceOf(physical), vkGetPhysicalDeviceFeatures2)(physical, features);
  const Offer offer = offerOn(physical);
  for (auto *link = reinterpret_cast<VkBaseOutStructure *>(features); link != nullptr;
       link = link->pNext) {
    forEachFeatureField(*link, reporterOf(offer));
    if (link->sType == BFloat16Features::type && !offer.isNative(Capability::BFloat16TypeKHR)) {
      auto &emulated = reinterpret_cast<BFloat16Features &>(*link);
      emulated.shaderBFloat16DotProduct = emulated.shaderBFloat16Type;
      emulated.shaderBFloat16CooperativeMatrix = VK_FALSE;
    }
    if (link->sType == Float8Features::type && !offer.isNative(Capability::Float8EXT))
      reinterpret_cast<Float8Features &>(*link).shaderFloat8CooperativeMatrix = VK_FALSE;
  }
}

/// These belong to the offered extensions, which the driver may not know.
bool isExtensionStructure(VkStructureType type) {
  return type == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES ||
         type == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES ||
         type == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES ||
         type == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES ||
         type == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES ||
         type == BFloat16Features::type || type == Float8Features::type;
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

VkBool32 offersDeviceScope(VkPhysicalDevice physical) {
  VkPhysicalDeviceVulkanMemoryModelFeatures model{};
  model.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES;
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &model, {}};
  SPVFIT_NEXT(instanceOf(physical), vkGetPhysicalDeviceFeatures2)(physical, &features);
  return model.vulkanMemoryModelDeviceScope;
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
  target.floats = instance.settings.floats;
  VulkanFeatures features;
  features.linkExtensions(driverExtensions(physical));
  features.readProperties(physical, SPVFIT_NEXT(instance, vkGetPhysicalDeviceProperties2));
  if (features[Capability::SignedZeroInfNanPreserve] == VK_TRUE)
    target.enable(Capability::SignedZeroInfNanPreserve);
  return target;
}

} // namespace

VKAPI_ATTR VkResult VKAPI_CALL enumerateDeviceExtensions(VkPhysicalDevice physical,
                                                         const char *layer, uint32_t *count,
                                                         VkExtensionProperties *properties) {
  const bool isForAll = layer == nullptr || *layer == 0;
  const bool isForThis = !isForAll && layer == layerName;
  // Android's loader asks about the layer before there is a device.
  if (physical == nullptr)
    return isForThis ? answer(emulatedExtensions(), count, properties) : VK_ERROR_LAYER_NOT_PRESENT;
  if (!isForAll && !isForThis)
    return SPVFIT_NEXT(instanceOf(physical),
                       vkEnumerateDeviceExtensionProperties)(physical, layer, count, properties);
  return answer(offerOn(physical).extensions(isForAll ? driverExtensions(physical) : Extensions()),
                count, properties);
}

std::span<const Hook> featureHooks() {
  static const std::array hooks{
      Hook("vkEnumerateDeviceExtensionProperties", enumerateDeviceExtensions),
      Hook("vkGetPhysicalDeviceFeatures", getFeatures),
      Hook("vkGetPhysicalDeviceFeatures2", getFeatures2),
      Hook("vkGetPhysicalDeviceFeatures2KHR", getFeatures2)};
  return hooks;
}

VkResult createHidingFeatures(VkPhysicalDevice physical, const VkDeviceCreateInfo &info,
                              Device &device,
                              const std::function<VkResult(const VkDeviceCreateInfo &)> &create) {
  const Offer offer = offerOn(physical);
  const VkBool32 hasDeviceScope = offersDeviceScope(physical);
  device.target = environmentOf(physical);

  bool isAnyLeft = false;
  std::string missing;
  const FeatureVisitor hide = [&](Capability capability, VkBool32 &field) {
    if (field == VK_FALSE)
      return;
    if (!offer.has(capability)) {
      missing.append(" ").append(capabilityName(capability));
    } else if (offer.isNative(capability)) {
      device.target.enable(capability);
      isAnyLeft = true;
    } else {
      device.emulated.insert(capability);
      field = VK_FALSE;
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
    allowDeviceScope(structure, hasDeviceScope, device.target);
    return isAnyLeft || !isExtensionStructure(structure.sType);
  });
  hidden.pNext = chain.get();
  if (!missing.empty()) {
    log(Severity::Error, "error: the program enables features that are not offered:" + missing);
    return VK_ERROR_FEATURE_NOT_PRESENT;
  }

  const Extensions known = driverExtensions(physical);
  const Extensions emulated = emulatedExtensions();
  std::vector<const char *> extensions;
  for (const char *name : std::span(info.ppEnabledExtensionNames, info.enabledExtensionCount))
    if (lists(known, name) || !lists(emulated, name))
      extensions.push_back(name);
  hidden.enabledExtensionCount = static_cast<uint32_t>(extensions.size());
  hidden.ppEnabledExtensionNames = extensions.data();
  return create(hidden);
}

} // namespace spvfit::layer

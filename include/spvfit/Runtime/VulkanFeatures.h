// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Which Vulkan feature and extension stands behind each capability.

#ifndef SPVFIT_RUNTIME_VULKANFEATURES_H
#define SPVFIT_RUNTIME_VULKANFEATURES_H

#include "spvfit/Core/Target.h"

#include <vulkan/vulkan_core.h>

#include <functional>
#include <vector>

namespace spvfit {

/// VkPhysicalDeviceShaderBfloat16FeaturesKHR, which the oldest supported headers lack.
struct BFloat16Features {
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): the registry's number.
  static constexpr auto type = static_cast<VkStructureType>(1000141000);

  VkStructureType sType = type;
  void *pNext = nullptr;
  VkBool32 shaderBFloat16Type = VK_FALSE;
  VkBool32 shaderBFloat16DotProduct = VK_FALSE;
  VkBool32 shaderBFloat16CooperativeMatrix = VK_FALSE;
};

/// VkPhysicalDeviceShaderFloat8FeaturesEXT, likewise.
struct Float8Features {
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): the registry's number.
  static constexpr auto type = static_cast<VkStructureType>(1000567000);
  VkStructureType sType = type;
  void *pNext = nullptr;
  VkBool32 shaderFloat8 = VK_FALSE;
  VkBool32 shaderFloat8CooperativeMatrix = VK_FALSE;
};

using FeatureVisitor = std::function<void(Capability, VkBool32 &)>;
/// Visits each field that stands for a capability, in a structure of any type.
void forEachFeatureField(VkBaseOutStructure &structure, const FeatureVisitor &visit);
/// The same for SPIR-V's capabilities alone: both fields for 64-bit atomics come as Int64Atomics.
void forEachFeature(VkBaseOutStructure &structure, const FeatureVisitor &visit);
void forEachFeature(VkPhysicalDeviceFeatures &features, const FeatureVisitor &visit);

/// The newest environment of a Vulkan version, with no optional capability.
Target targetForVersion(uint32_t apiVersion);
/// Int64Atomics among the features is the one for buffers. The flag is the one for workgroups.
void enableFeatures(Target &target, std::span<const Capability> features,
                    bool hasWorkgroupInt64Atomics);
DeviceLimits limitsOf(const VkPhysicalDeviceLimits &limits);
/// None if `enumerate` is null.
std::vector<VkExtensionProperties> extensionsOf(VkPhysicalDevice device,
                                                PFN_vkEnumerateDeviceExtensionProperties enumerate);

/// A chain of feature structures, all off, to query or to create a device with.
class VulkanFeatures {
public:
  VulkanFeatures();
  VulkanFeatures(const VulkanFeatures &) = delete;
  VulkanFeatures &operator=(const VulkanFeatures &) = delete;

  VkPhysicalDeviceFeatures2 &chain() { return core; }
  /// Adds the structures of those of a device's extensions that no version of Vulkan includes.
  void linkExtensions(std::span<const VkExtensionProperties> listed);
  /// Reads the capability that is a property, and so needs no enabling. Call linkExtensions first.
  void readProperties(VkPhysicalDevice device, PFN_vkGetPhysicalDeviceProperties2 getProperties);
  VkBool32 &operator[](Capability capability);
  /// Int64Atomics is two features: the one above for buffers, and this.
  VkBool32 &workgroupInt64Atomics() { return atomic64.shaderSharedInt64Atomics; }
  /// Those for which operator[] is true.
  std::vector<Capability> enabled();
  /// Takes the structures in which nothing is on out of the chain, as a device to be created
  /// must not be given those of extensions that it does not enable.
  void unlinkUnused();
  /// Null if Vulkan 1.1 needs none.
  static const char *extensionFor(Capability capability);

private:
  VkPhysicalDeviceFeatures2 core{};
  VkPhysicalDeviceShaderFloat16Int8Features small{};
  VkPhysicalDevice8BitStorageFeatures storage8{};
  VkPhysicalDevice16BitStorageFeatures storage16{};
  VkPhysicalDeviceShaderAtomicInt64Features atomic64{};
  VkPhysicalDeviceShaderSubgroupExtendedTypesFeatures subgroupTypes{};
  BFloat16Features bfloat16;
  Float8Features float8;
  VkPhysicalDeviceFloatControlsProperties floatControls{};
};

} // namespace spvfit

#endif // SPVFIT_RUNTIME_VULKANFEATURES_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Runtime/VulkanFeatures.h"

#include <algorithm>

namespace spvfit {
namespace {

// Vulkan 1.2's summary structures repeat the names of these fields.

void visitSmallTypes(auto &features, const FeatureVisitor &visit) {
  visit(Capability::Float16, features.shaderFloat16);
  visit(Capability::Int8, features.shaderInt8);
}

void visitStorage8(auto &features, const FeatureVisitor &visit) {
  visit(Capability::StorageBuffer8BitAccess, features.storageBuffer8BitAccess);
  visit(Capability::UniformAndStorageBuffer8BitAccess, features.uniformAndStorageBuffer8BitAccess);
  visit(Capability::StoragePushConstant8, features.storagePushConstant8);
}

void visitStorage16(auto &features, const FeatureVisitor &visit) {
  visit(Capability::StorageBuffer16BitAccess, features.storageBuffer16BitAccess);
  visit(Capability::UniformAndStorageBuffer16BitAccess,
        features.uniformAndStorageBuffer16BitAccess);
  visit(Capability::StoragePushConstant16, features.storagePushConstant16);
  visit(Capability::StorageInputOutput16, features.storageInputOutput16);
}

void visitAtomics(auto &features, const FeatureVisitor &visit) {
  visit(Capability::Int64Atomics, features.shaderBufferInt64Atomics);
  visit(Capability::Int64Atomics, features.shaderSharedInt64Atomics);
}

template <typename Structure> Structure &as(VkBaseOutStructure &structure) {
  return reinterpret_cast<Structure &>(structure);
}

} // namespace

void forEachFeature(VkPhysicalDeviceFeatures &features, const FeatureVisitor &visit) {
  visit(Capability::Int16, features.shaderInt16);
  visit(Capability::Int64, features.shaderInt64);
  visit(Capability::Float64, features.shaderFloat64);
}

void forEachFeature(VkBaseOutStructure &structure, const FeatureVisitor &visit) {
  switch (structure.sType) {
  case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2:
    forEachFeature(as<VkPhysicalDeviceFeatures2>(structure).features, visit);
    break;
  case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES:
    visitSmallTypes(as<VkPhysicalDeviceShaderFloat16Int8Features>(structure), visit);
    break;
  case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES:
    visitStorage8(as<VkPhysicalDevice8BitStorageFeatures>(structure), visit);
    break;
  case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES:
    visitStorage16(as<VkPhysicalDevice16BitStorageFeatures>(structure), visit);
    break;
  case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES:
    visitAtomics(as<VkPhysicalDeviceShaderAtomicInt64Features>(structure), visit);
    break;
  case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES:
    visitStorage16(as<VkPhysicalDeviceVulkan11Features>(structure), visit);
    break;
  case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES:
    visitSmallTypes(as<VkPhysicalDeviceVulkan12Features>(structure), visit);
    visitStorage8(as<VkPhysicalDeviceVulkan12Features>(structure), visit);
    visitAtomics(as<VkPhysicalDeviceVulkan12Features>(structure), visit);
    break;
  default:
    break;
  }
}

Target targetForVersion(uint32_t apiVersion) {
  constexpr uint32_t newestMinor = 4;
  return *Target::forEnvironment(
      "vulkan1." + std::to_string(std::min(VK_API_VERSION_MINOR(apiVersion), newestMinor)));
}

void enableFeatures(Target &target, std::span<const Capability> features,
                    bool hasWorkgroupInt64Atomics) {
  for (Capability feature : features)
    if (feature != Capability::Int64Atomics || hasWorkgroupInt64Atomics)
      target.enable(feature);
}

DeviceLimits limitsOf(const VkPhysicalDeviceLimits &limits) {
  return {limits.maxComputeSharedMemorySize, limits.maxComputeWorkGroupInvocations,
          std::to_array(limits.maxComputeWorkGroupSize),
          limits.maxPerStageDescriptorStorageBuffers};
}

VulkanFeatures::VulkanFeatures() {
  core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
  core.pNext = &small;
  small.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES;
  small.pNext = &storage8;
  storage8.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES;
  storage8.pNext = &storage16;
  storage16.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES;
  storage16.pNext = &atomic64;
  atomic64.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES;
}

VkBool32 &VulkanFeatures::operator[](Capability capability) {
  VkBool32 *found = &atomic64.shaderBufferInt64Atomics;
  for (auto *link = reinterpret_cast<VkBaseOutStructure *>(&core); link != nullptr;
       link = link->pNext)
    forEachFeature(*link, [&](Capability visited, VkBool32 &field) {
      if (visited == capability && capability != Capability::Int64Atomics)
        found = &field;
    });
  return *found;
}

std::vector<Capability> VulkanFeatures::enabled() {
  std::vector<Capability> found;
  for (Capability capability : allCapabilities())
    if ((*this)[capability] == VK_TRUE)
      found.push_back(capability);
  return found;
}

const char *VulkanFeatures::extensionFor(Capability capability) {
  switch (capability) {
  case Capability::Int8:
  case Capability::Float16:
    return VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME;
  case Capability::Int64Atomics:
    return VK_KHR_SHADER_ATOMIC_INT64_EXTENSION_NAME;
  case Capability::StorageBuffer8BitAccess:
  case Capability::UniformAndStorageBuffer8BitAccess:
  case Capability::StoragePushConstant8:
    return VK_KHR_8BIT_STORAGE_EXTENSION_NAME;
  default:
    return nullptr;
  }
}

} // namespace spvfit

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Runtime/VulkanFeatures.h"

namespace spvfit {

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
  switch (capability) {
  case Capability::Int8:
    return small.shaderInt8;
  case Capability::Int16:
    return core.features.shaderInt16;
  case Capability::Int64:
    return core.features.shaderInt64;
  case Capability::Float16:
    return small.shaderFloat16;
  case Capability::Float64:
    return core.features.shaderFloat64;
  case Capability::Int64Atomics:
    return atomic64.shaderBufferInt64Atomics;
  case Capability::StorageBuffer8BitAccess:
    return storage8.storageBuffer8BitAccess;
  case Capability::UniformAndStorageBuffer8BitAccess:
    return storage8.uniformAndStorageBuffer8BitAccess;
  case Capability::StoragePushConstant8:
    return storage8.storagePushConstant8;
  case Capability::StorageBuffer16BitAccess:
    return storage16.storageBuffer16BitAccess;
  case Capability::UniformAndStorageBuffer16BitAccess:
    return storage16.uniformAndStorageBuffer16BitAccess;
  case Capability::StoragePushConstant16:
    return storage16.storagePushConstant16;
  case Capability::StorageInputOutput16:
    break;
  }
  return storage16.storageInputOutput16;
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

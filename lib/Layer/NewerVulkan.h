// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The structures that the layer reads and the oldest supported headers, of January 2023, lack.
// The layer must see these calls whatever it was built with.

#ifndef SPVFIT_LIB_LAYER_NEWERVULKAN_H
#define SPVFIT_LIB_LAYER_NEWERVULKAN_H

#include <vulkan/vulkan_core.h>

#include <cstddef>

namespace spvfit::layer {

// NOLINTBEGIN(clang-analyzer-optin.core.EnumCastOutOfRange): the registry's numbers.
constexpr auto bufferUsageType = static_cast<VkStructureType>(1000470006);
constexpr auto layerSettingsType = static_cast<VkStructureType>(1000496000);
// NOLINTEND(clang-analyzer-optin.core.EnumCastOutOfRange)

struct BufferUsageFlags2CreateInfo {
  VkBaseInStructure base;
  VkFlags64 usage;
};

struct PushDescriptorSetInfo {
  VkBaseInStructure base;
  VkShaderStageFlags stages;
  VkPipelineLayout layout;
  uint32_t set;
  uint32_t count;
  const VkWriteDescriptorSet *writes;
};

struct PushDescriptorSetWithTemplateInfo {
  VkBaseInStructure base;
  VkDescriptorUpdateTemplate update;
  VkPipelineLayout layout;
  uint32_t set;
  const void *data;
};

struct DeviceAddressRange {
  VkDeviceAddress address;
  VkDeviceSize size;
};

struct ResourceDescriptorInfo {
  VkBaseInStructure base;
  VkDescriptorType type;
  /// For a buffer. It is one member of a union of pointers.
  const DeviceAddressRange *range;
};

struct ShaderCreateInfo {
  static constexpr uint32_t spirv = 1;

  VkBaseInStructure base;
  VkFlags flags;
  VkShaderStageFlagBits stage;
  VkShaderStageFlags nextStage;
  uint32_t codeType;
  size_t codeSize;
  const void *code;
  const char *name;
  uint32_t setLayoutCount;
  const VkDescriptorSetLayout *setLayouts;
  uint32_t pushConstantRangeCount;
  const VkPushConstantRange *pushConstantRanges;
  const VkSpecializationInfo *specialization;
};

struct LayerSetting {
  static constexpr uint32_t strings = 7;

  const char *layer;
  const char *name;
  uint32_t type;
  uint32_t count;
  const void *values;
};

struct LayerSettingsCreateInfo {
  VkBaseInStructure base;
  uint32_t count;
  const LayerSetting *settings;
};

#ifdef VK_EXT_descriptor_heap
static_assert(bufferUsageType == VK_STRUCTURE_TYPE_BUFFER_USAGE_FLAGS_2_CREATE_INFO &&
              layerSettingsType == VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT &&
              ShaderCreateInfo::spirv == VK_SHADER_CODE_TYPE_SPIRV_EXT &&
              LayerSetting::strings == VK_LAYER_SETTING_TYPE_STRING_EXT);
static_assert(sizeof(BufferUsageFlags2CreateInfo) == sizeof(VkBufferUsageFlags2CreateInfo) &&
              sizeof(PushDescriptorSetInfo) == sizeof(VkPushDescriptorSetInfo) &&
              sizeof(PushDescriptorSetWithTemplateInfo) ==
                  sizeof(VkPushDescriptorSetWithTemplateInfo) &&
              sizeof(DeviceAddressRange) == sizeof(VkDeviceAddressRangeEXT) &&
              sizeof(ResourceDescriptorInfo) == sizeof(VkResourceDescriptorInfoEXT) &&
              sizeof(ShaderCreateInfo) == sizeof(VkShaderCreateInfoEXT) &&
              sizeof(LayerSetting) == sizeof(VkLayerSettingEXT) &&
              sizeof(LayerSettingsCreateInfo) == sizeof(VkLayerSettingsCreateInfoEXT));
#endif

} // namespace spvfit::layer

#endif

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Pads descriptor ranges to whole words. A rewritten shader reaches
// the last bytes of a range through a word, all of which must be in bounds.

#include "Layer.h"
#include "NewerVulkan.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <list>

namespace spvfit::layer {
namespace {

using Entries = std::vector<VkDescriptorUpdateTemplateEntry>;

bool isUniform(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER ||
         type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
}

bool isStorage(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER ||
         type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

bool isBuffer(VkDescriptorType type) { return isUniform(type) || isStorage(type); }

bool pads(const Device &device, VkDescriptorType type) {
  return isUniform(type) || (isStorage(type) && device.padsStorage());
}

void fit(const Device &device, VkDescriptorType type, VkDescriptorBufferInfo &info) {
  const bool isWhole = info.range == VK_WHOLE_SIZE;
  if (isWhole == pads(device, type) || (!isWhole && info.range % 4 == 0))
    return;
  const auto size = device.bufferSizes.find(info.buffer);
  if (!size || info.offset >= size->asked)
    return;
  // The buffer may have been padded for another of its uses.
  if (isWhole && size->asked != size->padded)
    info.range = size->asked - info.offset;
  else if (!isWhole && info.range <= size->asked - info.offset)
    info.range = std::min(wholeWords(info.range), size->padded - info.offset);
}

/// Buffers start and end on words, so a range that starts on one can grow to end on one.
VkDeviceSize paddedRange(VkDeviceAddress address, VkDeviceSize range) {
  return address % 4 == 0 && range != VK_WHOLE_SIZE ? wholeWords(range) : range;
}

struct PaddedWrites {
  PaddedWrites(Device &device, std::span<const VkWriteDescriptorSet> original)
      : writes(original.begin(), original.end()) {
    for (VkWriteDescriptorSet &write : writes) {
      if (!isBuffer(write.descriptorType))
        continue;
      auto &copies =
          ranges.emplace_back(write.pBufferInfo, write.pBufferInfo + write.descriptorCount);
      for (VkDescriptorBufferInfo &info : copies)
        fit(device, write.descriptorType, info);
      write.pBufferInfo = copies.data();
    }
  }

  std::vector<VkWriteDescriptorSet> writes;
  std::list<std::vector<VkDescriptorBufferInfo>> ranges;
};

size_t elementSize(VkDescriptorType type) {
  if (isBuffer(type))
    return sizeof(VkDescriptorBufferInfo);
  const bool isImage = type <= VK_DESCRIPTOR_TYPE_STORAGE_IMAGE ||
                       type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT ||
                       type == VK_DESCRIPTOR_TYPE_SAMPLE_WEIGHT_IMAGE_QCOM ||
                       type == VK_DESCRIPTOR_TYPE_BLOCK_MATCH_IMAGE_QCOM;
  return isImage ? sizeof(VkDescriptorImageInfo) : sizeof(VkBufferView);
}

/// A copy of what the template reads, at the same offsets.
std::vector<char> paddedData(Device &device, VkDescriptorUpdateTemplate update, const void *data) {
  std::vector<char> copy;
  auto take = [&](size_t offset, size_t size) {
    copy.resize(std::max(copy.size(), offset + size));
    std::memcpy(&copy[offset], static_cast<const char *>(data) + offset, size);
  };
  for (const VkDescriptorUpdateTemplateEntry &entry : *device.templates.find(update)) {
    if (entry.descriptorType == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK) {
      take(entry.offset, entry.descriptorCount);
      continue;
    }
    for (size_t i = 0; i < entry.descriptorCount; ++i) {
      const size_t offset = entry.offset + i * entry.stride;
      take(offset, elementSize(entry.descriptorType));
      if (!isBuffer(entry.descriptorType))
        continue;
      VkDescriptorBufferInfo info;
      std::memcpy(&info, &copy[offset], sizeof info);
      fit(device, entry.descriptorType, info);
      std::memcpy(&copy[offset], &info, sizeof info);
    }
  }
  return copy;
}

VKAPI_ATTR void VKAPI_CALL updateSets(VkDevice handle, uint32_t count,
                                      const VkWriteDescriptorSet *writes, uint32_t copyCount,
                                      const VkCopyDescriptorSet *copies) {
  Device &device = deviceOf(handle);
  const PaddedWrites larger(device, {writes, count});
  SPVFIT_NEXT(device, vkUpdateDescriptorSets)(handle, count, larger.writes.data(), copyCount,
                                              copies);
}

VKAPI_ATTR void VKAPI_CALL pushSet(VkCommandBuffer commands, VkPipelineBindPoint bindPoint,
                                   VkPipelineLayout layout, uint32_t set, uint32_t count,
                                   const VkWriteDescriptorSet *writes) {
  Device &device = deviceOf(commands);
  const PaddedWrites larger(device, {writes, count});
  device.next<decltype(&pushSet)>("vkCmdPushDescriptorSet")(commands, bindPoint, layout, set, count,
                                                            larger.writes.data());
}

VKAPI_ATTR void VKAPI_CALL pushSet2(VkCommandBuffer commands, const PushDescriptorSetInfo *info) {
  Device &device = deviceOf(commands);
  const PaddedWrites larger(device, {info->writes, info->count});
  PushDescriptorSetInfo copy = *info;
  copy.writes = larger.writes.data();
  device.next<decltype(&pushSet2)>("vkCmdPushDescriptorSet2")(commands, &copy);
}

VKAPI_ATTR VkResult VKAPI_CALL createTemplate(VkDevice handle,
                                              const VkDescriptorUpdateTemplateCreateInfo *info,
                                              const VkAllocationCallbacks *allocator,
                                              VkDescriptorUpdateTemplate *update) {
  Device &device = deviceOf(handle);
  const VkResult result =
      SPVFIT_NEXT(device, vkCreateDescriptorUpdateTemplate)(handle, info, allocator, update);
  const std::span entries(info->pDescriptorUpdateEntries, info->descriptorUpdateEntryCount);
  if (result == VK_SUCCESS)
    device.templates.add(*update, std::make_shared<Entries>(entries.begin(), entries.end()));
  return result;
}

VKAPI_ATTR void VKAPI_CALL destroyTemplate(VkDevice handle, VkDescriptorUpdateTemplate update,
                                           const VkAllocationCallbacks *allocator) {
  Device &device = deviceOf(handle);
  device.templates.remove(update);
  SPVFIT_NEXT(device, vkDestroyDescriptorUpdateTemplate)(handle, update, allocator);
}

VKAPI_ATTR void VKAPI_CALL updateWithTemplate(VkDevice handle, VkDescriptorSet set,
                                              VkDescriptorUpdateTemplate update, const void *data) {
  Device &device = deviceOf(handle);
  SPVFIT_NEXT(device, vkUpdateDescriptorSetWithTemplate)(handle, set, update,
                                                         paddedData(device, update, data).data());
}

VKAPI_ATTR void VKAPI_CALL pushWithTemplate(VkCommandBuffer commands,
                                            VkDescriptorUpdateTemplate update,
                                            VkPipelineLayout layout, uint32_t set,
                                            const void *data) {
  Device &device = deviceOf(commands);
  device.next<decltype(&pushWithTemplate)>("vkCmdPushDescriptorSetWithTemplate")(
      commands, update, layout, set, paddedData(device, update, data).data());
}

VKAPI_ATTR void VKAPI_CALL pushWithTemplate2(VkCommandBuffer commands,
                                             const PushDescriptorSetWithTemplateInfo *info) {
  Device &device = deviceOf(commands);
  const std::vector<char> data = paddedData(device, info->update, info->data);
  PushDescriptorSetWithTemplateInfo copy = *info;
  copy.data = data.data();
  device.next<decltype(&pushWithTemplate2)>("vkCmdPushDescriptorSetWithTemplate2")(commands, &copy);
}

VKAPI_ATTR void VKAPI_CALL getDescriptor(VkDevice handle, const VkDescriptorGetInfoEXT *info,
                                         size_t size, void *descriptor) {
  const Device &device = deviceOf(handle);
  VkDescriptorGetInfoEXT copy = *info;
  const VkDescriptorAddressInfoEXT *&buffer =
      isUniform(copy.type) ? copy.data.pUniformBuffer : copy.data.pStorageBuffer;
  VkDescriptorAddressInfoEXT larger{};
  if (pads(device, copy.type) && buffer != nullptr) {
    larger = *buffer;
    larger.range = paddedRange(larger.address, larger.range);
    buffer = &larger;
  }
  SPVFIT_NEXT(device, vkGetDescriptorEXT)(handle, &copy, size, descriptor);
}

VKAPI_ATTR VkResult VKAPI_CALL writeHeapDescriptors(VkDevice handle, uint32_t count,
                                                    const ResourceDescriptorInfo *resources,
                                                    const void *descriptors) {
  const Device &device = deviceOf(handle);
  std::vector<ResourceDescriptorInfo> copies(resources, resources + count);
  std::list<DeviceAddressRange> ranges;
  for (ResourceDescriptorInfo &copy : copies)
    if (pads(device, copy.type) && copy.range != nullptr) {
      ranges.push_back({copy.range->address, paddedRange(copy.range->address, copy.range->size)});
      copy.range = &ranges.back();
    }
  return device.next<decltype(&writeHeapDescriptors)>("vkWriteResourceDescriptorsEXT")(
      handle, count, copies.data(), descriptors);
}

} // namespace

std::span<const Hook> descriptorHooks() {
  static const std::array hooks{Hook("vkGetDescriptorEXT", getDescriptor),
                                Hook("vkWriteResourceDescriptorsEXT", writeHeapDescriptors),
                                Hook("vkUpdateDescriptorSets", updateSets),
                                Hook("vkCmdPushDescriptorSet", pushSet),
                                Hook("vkCmdPushDescriptorSetKHR", pushSet),
                                Hook("vkCmdPushDescriptorSet2", pushSet2),
                                Hook("vkCmdPushDescriptorSet2KHR", pushSet2),
                                Hook("vkCreateDescriptorUpdateTemplate", createTemplate),
                                Hook("vkCreateDescriptorUpdateTemplateKHR", createTemplate),
                                Hook("vkDestroyDescriptorUpdateTemplate", destroyTemplate),
                                Hook("vkDestroyDescriptorUpdateTemplateKHR", destroyTemplate),
                                Hook("vkUpdateDescriptorSetWithTemplate", updateWithTemplate),
                                Hook("vkUpdateDescriptorSetWithTemplateKHR", updateWithTemplate),
                                Hook("vkCmdPushDescriptorSetWithTemplate", pushWithTemplate),
                                Hook("vkCmdPushDescriptorSetWithTemplateKHR", pushWithTemplate),
                                Hook("vkCmdPushDescriptorSetWithTemplate2", pushWithTemplate2),
                                Hook("vkCmdPushDescriptorSetWithTemplate2KHR", pushWithTemplate2)};
  return hooks;
}

} // namespace spvfit::layer

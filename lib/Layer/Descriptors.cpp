// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Pads buffers and descriptor ranges to whole words. A rewritten shader reaches
// the last bytes of a range through a word, all of which must be in bounds.

#include "Layer.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <list>

namespace spvfit::layer {
namespace {

using Entries = std::vector<VkDescriptorUpdateTemplateEntry>;

// Vulkan 1.4's VkPushDescriptorSetInfo and VkPushDescriptorSetWithTemplateInfo, which are newer
// than some supported headers.
struct PushInfo {
  VkStructureType type;
  const void *next;
  VkShaderStageFlags stages;
  VkPipelineLayout layout;
  uint32_t set;
  uint32_t count;
  const VkWriteDescriptorSet *writes;
};
struct TemplatePushInfo {
  VkStructureType type;
  const void *next;
  VkDescriptorUpdateTemplate update;
  VkPipelineLayout layout;
  uint32_t set;
  const void *data;
};

VkDeviceSize wholeWords(VkDeviceSize bytes) { return (bytes + 3) / 4 * 4; }

/// With the driver's own narrow storage, storage buffers keep their exact lengths.
bool padsStorage(const Device &device) {
  using enum Capability;
  return device.emulated.contains(StorageBuffer8BitAccess) ||
         device.emulated.contains(StorageBuffer16BitAccess) ||
         device.emulated.contains(UniformAndStorageBuffer8BitAccess);
}

bool isUniform(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER ||
         type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
}

bool isStorage(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER ||
         type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

bool pads(const Device &device, VkDescriptorType type) {
  return isUniform(type) || (isStorage(type) && padsStorage(device));
}

void logPadding(Device &device) {
  std::call_once(device.hasLoggedPadding, [] {
    log("note: padding buffers and descriptor ranges to multiples of 4 bytes; a run-time array "
        "of 8- or 16-bit values may look longer to its shader");
  });
}

VkBufferCreateInfo padded(Device &device, VkBufferCreateInfo info) {
  constexpr VkFlags storage =
      VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  // No usage here means that it is in a chained structure.
  const VkFlags usage = info.usage != 0 ? info.usage : ~0U;
  if (info.size % 4 != 0 &&
      (usage & (VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | (padsStorage(device) ? storage : 0))) != 0) {
    info.size = wholeWords(info.size);
    logPadding(device);
  }
  return info;
}

void pad(Device &device, VkDescriptorBufferInfo &info) {
  if (info.range == VK_WHOLE_SIZE || info.range % 4 == 0)
    return;
  if (const auto size = device.bufferSizes.find(info.buffer);
      size && info.offset + info.range <= *size) {
    info.range = std::min(wholeWords(info.range), *size - info.offset);
    logPadding(device);
  }
}

struct PaddedWrites {
  PaddedWrites(Device &device, std::span<const VkWriteDescriptorSet> original)
      : writes(original.begin(), original.end()) {
    for (VkWriteDescriptorSet &write : writes) {
      if (!pads(device, write.descriptorType))
        continue;
      auto &copies =
          ranges.emplace_back(write.pBufferInfo, write.pBufferInfo + write.descriptorCount);
      for (VkDescriptorBufferInfo &info : copies)
        pad(device, info);
      write.pBufferInfo = copies.data();
    }
  }

  std::vector<VkWriteDescriptorSet> writes;
  std::list<std::vector<VkDescriptorBufferInfo>> ranges;
};

size_t elementSize(VkDescriptorType type) {
  if (isUniform(type) || isStorage(type))
    return sizeof(VkDescriptorBufferInfo);
  const bool isImage =
      type <= VK_DESCRIPTOR_TYPE_STORAGE_IMAGE || type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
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
      if (!pads(device, entry.descriptorType))
        continue;
      VkDescriptorBufferInfo info;
      std::memcpy(&info, &copy[offset], sizeof info);
      pad(device, info);
      std::memcpy(&copy[offset], &info, sizeof info);
    }
  }
  return copy;
}

VKAPI_ATTR VkResult VKAPI_CALL createBuffer(VkDevice handle, const VkBufferCreateInfo *info,
                                            const VkAllocationCallbacks *allocator,
                                            VkBuffer *buffer) {
  Device &device = deviceOf(handle);
  const VkBufferCreateInfo larger = padded(device, *info);
  const VkResult result = SPVFIT_NEXT(device, vkCreateBuffer)(handle, &larger, allocator, buffer);
  if (result == VK_SUCCESS)
    device.bufferSizes.add(*buffer, std::make_shared<VkDeviceSize>(larger.size));
  return result;
}

VKAPI_ATTR void VKAPI_CALL destroyBuffer(VkDevice handle, VkBuffer buffer,
                                         const VkAllocationCallbacks *allocator) {
  Device &device = deviceOf(handle);
  device.bufferSizes.remove(buffer);
  SPVFIT_NEXT(device, vkDestroyBuffer)(handle, buffer, allocator);
}

VKAPI_ATTR void VKAPI_CALL getBufferRequirements(VkDevice handle,
                                                 const VkDeviceBufferMemoryRequirements *query,
                                                 VkMemoryRequirements2 *requirements) {
  Device &device = deviceOf(handle);
  const VkBufferCreateInfo larger = padded(device, *query->pCreateInfo);
  const VkDeviceBufferMemoryRequirements copy{query->sType, query->pNext, &larger};
  SPVFIT_NEXT(device, vkGetDeviceBufferMemoryRequirements)(handle, &copy, requirements);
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

VKAPI_ATTR void VKAPI_CALL pushSet2(VkCommandBuffer commands, const PushInfo *info) {
  Device &device = deviceOf(commands);
  const PaddedWrites larger(device, {info->writes, info->count});
  PushInfo copy = *info;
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
                                             const TemplatePushInfo *info) {
  Device &device = deviceOf(commands);
  const std::vector<char> data = paddedData(device, info->update, info->data);
  TemplatePushInfo copy = *info;
  copy.data = data.data();
  device.next<decltype(&pushWithTemplate2)>("vkCmdPushDescriptorSetWithTemplate2")(commands, &copy);
}

} // namespace

std::span<const Hook> descriptorHooks() {
  static const std::array hooks{
      Hook("vkCreateBuffer", createBuffer),
      Hook("vkDestroyBuffer", destroyBuffer),
      Hook("vkGetDeviceBufferMemoryRequirements", getBufferRequirements),
      Hook("vkGetDeviceBufferMemoryRequirementsKHR", getBufferRequirements),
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

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Pads buffers to whole words, and keeps the padding from commands that take VK_WHOLE_SIZE.

#include "Chain.h"
#include "Layer.h"
#include "NewerVulkan.h"

// A format that the header does not know must not end the program.
#define VULKAN_HPP_ASSERT(condition) static_cast<void>(0)
#include <vulkan/vulkan_format_traits.hpp>

#include <array>

namespace spvfit::layer {
namespace {

VkBufferCreateInfo padded(const Device &device, VkBufferCreateInfo info) {
  constexpr VkFlags storage =
      VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  const auto *chained = findInChain<BufferUsageFlags2CreateInfo>(info.pNext, bufferUsageType);
  const VkFlags64 usage = chained != nullptr ? chained->usage : info.usage;
  if ((usage & (VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | (device.padsStorage() ? storage : 0))) != 0)
    info.size = wholeWords(info.size);
  return info;
}

/// What `size` would mean without the padding. VK_WHOLE_SIZE takes as many whole units as fit.
VkDeviceSize unpadded(const Device &device, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size,
                      VkDeviceSize unit = 1) {
  const auto whole = size == VK_WHOLE_SIZE ? device.bufferSizes.find(buffer) : nullptr;
  if (!whole || whole->asked == whole->padded || offset > whole->asked)
    return size;
  return (whole->asked - offset) / unit * unit;
}

VKAPI_ATTR VkResult VKAPI_CALL createBuffer(VkDevice handle, const VkBufferCreateInfo *info,
                                            const VkAllocationCallbacks *allocator,
                                            VkBuffer *buffer) {
  Device &device = deviceOf(handle);
  const VkBufferCreateInfo larger = padded(device, *info);
  const VkResult result = SPVFIT_NEXT(device, vkCreateBuffer)(handle, &larger, allocator, buffer);
  if (result == VK_SUCCESS)
    device.bufferSizes.add(*buffer,
                           std::make_shared<BufferSize>(BufferSize{info->size, larger.size}));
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
  const Device &device = deviceOf(handle);
  const VkBufferCreateInfo larger = padded(device, *query->pCreateInfo);
  const VkDeviceBufferMemoryRequirements copy{query->sType, query->pNext, &larger};
  SPVFIT_NEXT(device, vkGetDeviceBufferMemoryRequirements)(handle, &copy, requirements);
}

VKAPI_ATTR VkResult VKAPI_CALL createBufferView(VkDevice handle, const VkBufferViewCreateInfo *info,
                                                const VkAllocationCallbacks *allocator,
                                                VkBufferView *view) {
  const Device &device = deviceOf(handle);
  VkBufferViewCreateInfo copy = *info;
  // A view cannot be given a range of zero, and a format that is newer than the headers has no
  // size.
  if (const uint8_t texel = vk::blockSize(static_cast<vk::Format>(copy.format)))
    if (const VkDeviceSize range = unpadded(device, copy.buffer, copy.offset, copy.range, texel))
      copy.range = range;
  return SPVFIT_NEXT(device, vkCreateBufferView)(handle, &copy, allocator, view);
}

VKAPI_ATTR void VKAPI_CALL fillBuffer(VkCommandBuffer commands, VkBuffer buffer,
                                      VkDeviceSize offset, VkDeviceSize size, uint32_t word) {
  const Device &device = deviceOf(commands);
  if (const VkDeviceSize bytes = unpadded(device, buffer, offset, size, sizeof word))
    SPVFIT_NEXT(device, vkCmdFillBuffer)(commands, buffer, offset, bytes, word);
}

VKAPI_ATTR void VKAPI_CALL bindIndexBuffer2(VkCommandBuffer commands, VkBuffer buffer,
                                            VkDeviceSize offset, VkDeviceSize size,
                                            VkIndexType type) {
  const Device &device = deviceOf(commands);
  VkDeviceSize indexBytes = type == VK_INDEX_TYPE_UINT32 ? 4 : 2;
  if (type == VK_INDEX_TYPE_UINT8_EXT)
    indexBytes = 1;
  device.next<decltype(&bindIndexBuffer2)>("vkCmdBindIndexBuffer2")(
      commands, buffer, offset, unpadded(device, buffer, offset, size, indexBytes), type);
}

VKAPI_ATTR void VKAPI_CALL bindVertexBuffers2(VkCommandBuffer commands, uint32_t first,
                                              uint32_t count, const VkBuffer *buffers,
                                              const VkDeviceSize *offsets,
                                              const VkDeviceSize *sizes,
                                              const VkDeviceSize *strides) {
  const Device &device = deviceOf(commands);
  const auto bind = SPVFIT_NEXT(device, vkCmdBindVertexBuffers2);
  // Before VK_KHR_maintenance5 only null says "whole" here, and it says so of all the buffers.
  for (uint32_t i = 0; i < count; ++i) {
    const VkDeviceSize size =
        unpadded(device, buffers[i], offsets[i], sizes != nullptr ? sizes[i] : VK_WHOLE_SIZE);
    bind(commands, first + i, 1, &buffers[i], &offsets[i], size != VK_WHOLE_SIZE ? &size : nullptr,
         strides != nullptr ? &strides[i] : nullptr);
  }
}

VKAPI_ATTR void VKAPI_CALL bindFeedbackBuffers(VkCommandBuffer commands, uint32_t first,
                                               uint32_t count, const VkBuffer *buffers,
                                               const VkDeviceSize *offsets,
                                               const VkDeviceSize *sizes) {
  const Device &device = deviceOf(commands);
  std::vector<VkDeviceSize> exact(count);
  for (uint32_t i = 0; i < count; ++i)
    exact[i] =
        unpadded(device, buffers[i], offsets[i], sizes != nullptr ? sizes[i] : VK_WHOLE_SIZE);
  SPVFIT_NEXT(device, vkCmdBindTransformFeedbackBuffersEXT)(commands, first, count, buffers,
                                                            offsets, exact.data());
}

} // namespace

std::span<const Hook> bufferHooks() {
  static const std::array hooks{
      Hook("vkCreateBuffer", createBuffer),
      Hook("vkDestroyBuffer", destroyBuffer),
      Hook("vkGetDeviceBufferMemoryRequirements", getBufferRequirements),
      Hook("vkGetDeviceBufferMemoryRequirementsKHR", getBufferRequirements),
      Hook("vkCreateBufferView", createBufferView),
      Hook("vkCmdFillBuffer", fillBuffer),
      Hook("vkCmdBindIndexBuffer2", bindIndexBuffer2),
      Hook("vkCmdBindIndexBuffer2KHR", bindIndexBuffer2),
      Hook("vkCmdBindVertexBuffers2", bindVertexBuffers2),
      Hook("vkCmdBindVertexBuffers2EXT", bindVertexBuffers2),
      Hook("vkCmdBindTransformFeedbackBuffersEXT", bindFeedbackBuffers)};
  return hooks;
}

} // namespace spvfit::layer

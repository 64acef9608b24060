// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FakeDriver.h"

#include "Layer/NewerVulkan.h"

#include <array>
#include <utility>

namespace {

using namespace spvfit::layer;
using Sizes = std::vector<VkDeviceSize>;
constexpr VkBufferUsageFlags uniform = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;

class Padding : public LayerOnFakeDriver {
protected:
  void start() { createDeviceWith(&VkPhysicalDeviceVulkan12Features::storageBuffer8BitAccess); }

  /// What the driver was given.
  Sizes seen;
};

TEST_F(Padding, GoesByTheChainedUsage) {
  start();
  createBuffer(5, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
  EXPECT_EQ(createdSize, 5U);
  const BufferUsageFlags2CreateInfo usage{{bufferUsageType, nullptr}, uniform};
  auto info = structure<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, &usage);
  info.size = 5;
  info.usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;
  VkBuffer buffer = VK_NULL_HANDLE;
  CALL(vkCreateBuffer)(device, &info, nullptr, &buffer);
  EXPECT_EQ(createdSize, 8U);
}

TEST_F(Padding, IsNotFilled) {
  DRIVER(vkCmdFillBuffer, [&](auto, auto, auto, auto size, auto) { seen.push_back(size); });
  start();
  VkBuffer buffer = createBuffer(11, uniform);
  for (VkDeviceSize offset : {0, 4, 8})
    CALL(vkCmdFillBuffer)(commands, buffer, offset, VK_WHOLE_SIZE, 0);
  CALL(vkCmdFillBuffer)(commands, buffer, 0, 4, 0);
  EXPECT_EQ(seen, (Sizes{8, 4, 4}));
}

TEST_F(Padding, IsNotInAView) {
  DRIVER(vkCreateBufferView, [&](auto, auto *info, auto...) {
    seen.push_back(info->range);
    return VK_SUCCESS;
  });
  start();
  auto info = structure<VkBufferViewCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO);
  info.buffer = createBuffer(29, uniform);
  info.offset = 16;
  info.range = VK_WHOLE_SIZE;
  for (VkFormat format :
       {VK_FORMAT_R8_UINT, VK_FORMAT_R16_UINT, VK_FORMAT_R16G16B16_UINT, VK_FORMAT_R32G32_UINT}) {
    info.format = format;
    CALL(vkCreateBufferView)(device, &info, nullptr, nullptr);
  }
  EXPECT_EQ(seen, (Sizes{13, 12, 12, 8}));
}

TEST_F(Padding, IsNotBoundForDrawing) {
  using BindIndices = void (*)(VkCommandBuffer, VkBuffer, VkDeviceSize, VkDeviceSize, VkIndexType);
  give("vkCmdBindIndexBuffer2KHR", BindIndices(),
       [&](auto, auto, auto, auto size, auto) { seen.push_back(size); });
  DRIVER(vkCmdBindVertexBuffers2EXT, [&](auto, auto first, auto count, auto, auto, auto *sizes,
                                         auto *strides) {
    for (uint32_t i = 0; i < count; ++i)
      seen.insert(seen.end(), {first + i, sizes != nullptr ? sizes[i] : VK_WHOLE_SIZE, strides[i]});
  });
  DRIVER(
      vkCmdBindTransformFeedbackBuffersEXT,
      [&](auto, auto, auto count, auto, auto, auto *sizes) { seen.assign(sizes, sizes + count); });
  start();
  const std::array buffers{createBuffer(16, uniform), createBuffer(15, uniform)};
  const std::array<VkDeviceSize, 2> offsets{0, 4};
  const std::array<VkDeviceSize, 2> strides{2, 3};

  for (VkIndexType type : {VK_INDEX_TYPE_UINT8_EXT, VK_INDEX_TYPE_UINT16, VK_INDEX_TYPE_UINT32})
    lookUp<BindIndices>("vkCmdBindIndexBuffer2KHR")(commands, buffers[1], 0, VK_WHOLE_SIZE, type);
  EXPECT_EQ(std::exchange(seen, {}), (Sizes{15, 14, 12}));
  CALL(vkCmdBindVertexBuffers2EXT)(commands, 5, 2, buffers.data(), offsets.data(), nullptr,
                                   strides.data());
  EXPECT_EQ(seen, (Sizes{5, VK_WHOLE_SIZE, 2, 6, 11, 3}));
  CALL(vkCmdBindTransformFeedbackBuffersEXT)(commands, 0, 2, buffers.data(), offsets.data(),
                                             nullptr);
  EXPECT_EQ(seen, (Sizes{VK_WHOLE_SIZE, 11}));
}

TEST_F(Padding, IsNotInAStorageRangeThatTheDriverReadsByBytes) {
  DRIVER(vkUpdateDescriptorSets,
         [&](auto, auto, auto *writes, auto...) { seen.push_back(writes->pBufferInfo->range); });
  createDeviceWith(&VkPhysicalDeviceVulkan12Features::shaderInt8);
  const VkDescriptorBufferInfo whole{createBuffer(7, uniform | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT),
                                     0, VK_WHOLE_SIZE};
  VkWriteDescriptorSet write{};
  write.descriptorCount = 1;
  write.pBufferInfo = &whole;
  for (VkDescriptorType type :
       {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER}) {
    write.descriptorType = type;
    CALL(vkUpdateDescriptorSets)(device, 1, &write, 0, nullptr);
  }
  EXPECT_EQ(seen, (Sizes{7, VK_WHOLE_SIZE}));
}

TEST_F(Padding, ReachesDescriptorBuffersAndHeaps) {
  using WriteHeap = VkResult (*)(VkDevice, uint32_t, const ResourceDescriptorInfo *, const void *);
  give("vkWriteResourceDescriptorsEXT", WriteHeap(), [&](auto, auto, auto *resources, auto) {
    seen.push_back(resources->range->size);
    return VK_SUCCESS;
  });
  DRIVER(vkGetDescriptorEXT, [&](auto, auto *info, auto...) {
    seen.push_back(info->data.pStorageBuffer != nullptr ? info->data.pStorageBuffer->range : 0);
  });
  start();
  VkDescriptorAddressInfoEXT address{};
  address.address = 256;
  address.range = 6;
  VkDescriptorGetInfoEXT info{};
  info.data.pStorageBuffer = &address;
  for (VkDescriptorType type :
       {VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
        VK_DESCRIPTOR_TYPE_STORAGE_BUFFER}) {
    info.type = type;
    CALL(vkGetDescriptorEXT)(device, &info, 0, nullptr);
  }
  info.data.pStorageBuffer = nullptr;
  CALL(vkGetDescriptorEXT)(device, &info, 0, nullptr);
  const DeviceAddressRange range{256, 9};
  const ResourceDescriptorInfo resource{{}, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, &range};
  lookUp<WriteHeap>("vkWriteResourceDescriptorsEXT")(device, 1, &resource, nullptr);
  EXPECT_EQ(seen, (Sizes{6, 8, 8, 0, 12}));
  EXPECT_EQ(address.range, 6U);
}

TEST_F(Padding, ReachesPushedDescriptors) {
  using Push2 = void (*)(VkCommandBuffer, const PushDescriptorSetInfo *);
  using PushTemplate2 = void (*)(VkCommandBuffer, const PushDescriptorSetWithTemplateInfo *);
  const PFN_vkCmdPushDescriptorSetKHR push = nullptr;
  const PFN_vkCmdPushDescriptorSetWithTemplateKHR pushTemplate = nullptr;
  auto note = [&](const void *data) {
    seen.push_back(static_cast<const VkDescriptorBufferInfo *>(data)->range);
  };
  DRIVER(vkCreateDescriptorUpdateTemplate, [](auto...) { return VK_SUCCESS; });

  for (const std::string suffix : {"", "KHR"}) {
    std::erase_if(functions,
                  [](const auto &entry) { return entry.first.starts_with("vkCmdPush"); });
    auto name = [&](const char *middle) {
      return std::string("vkCmdPushDescriptorSet") + middle + suffix;
    };
    give(name(""), push,
         [&](auto, auto, auto, auto, auto, auto *writes) { note(writes->pBufferInfo); });
    give(name("WithTemplate"), pushTemplate,
         [&](auto, auto, auto, auto, auto *data) { note(data); });
    give(name("2"), Push2(), [&](auto, auto *info) { note(info->writes->pBufferInfo); });
    give(name("WithTemplate2"), PushTemplate2(), [&](auto, auto *info) { note(info->data); });
    start();

    const VkDescriptorBufferInfo range{createBuffer(64, uniform), 0, 6};
    VkWriteDescriptorSet write{};
    write.descriptorCount = 1;
    write.descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    write.pBufferInfo = &range;
    const VkDescriptorUpdateTemplateEntry entry{0, 0, 1, write.descriptorType, 0, 0};
    VkDescriptorUpdateTemplateCreateInfo templateInfo{};
    templateInfo.descriptorUpdateEntryCount = 1;
    templateInfo.pDescriptorUpdateEntries = &entry;
    auto *update = newHandle<VkDescriptorUpdateTemplate>();
    CALL(vkCreateDescriptorUpdateTemplate)(device, &templateInfo, nullptr, &update);

    const PushDescriptorSetInfo pushInfo{{}, 0, {}, 0, 1, &write};
    const PushDescriptorSetWithTemplateInfo templatePushInfo{{}, update, {}, 0, &range};
    lookUp<decltype(push)>(name(""))(commands, VK_PIPELINE_BIND_POINT_COMPUTE, {}, 0, 1, &write);
    lookUp<decltype(pushTemplate)>(name("WithTemplate"))(commands, update, {}, 0, &range);
    lookUp<Push2>(name("2"))(commands, &pushInfo);
    lookUp<PushTemplate2>(name("WithTemplate2"))(commands, &templatePushInfo);
    EXPECT_EQ(std::exchange(seen, {}), Sizes(4, 8)) << suffix;
  }
}

} // namespace

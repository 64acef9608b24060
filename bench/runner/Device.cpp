// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Device.h"

#include <algorithm>
#include <chrono>
#include <ctime>

namespace spvfit::bench {

Device::Device(vk::PhysicalDevice physical)
    : physical(physical), properties(physical.getProperties()) {
  const auto families = physical.getQueueFamilyProperties();
  while (!(families.at(queueFamily).queueFlags & vk::QueueFlagBits::eCompute))
    ++queueFamily;
  timestampBits = families[queueFamily].timestampValidBits;

  createDevice();
  commandPool = device->createCommandPoolUnique({{}, queueFamily});
  if (!isCpu() && timestampBits != 0)
    timestamps = device->createQueryPoolUnique({{}, vk::QueryType::eTimestamp, 2});
}

void Device::createDevice() {
  using Storage8 = vk::PhysicalDevice8BitStorageFeatures;
  using Storage16 = vk::PhysicalDevice16BitStorageFeatures;
  using Int8 = vk::PhysicalDeviceShaderFloat16Int8Features;
  vk::StructureChain<vk::PhysicalDeviceFeatures2, Storage16, Storage8, Int8> chain;

  const auto offered = physical.enumerateDeviceExtensionProperties();
  std::vector<const char *> extensions;
  auto enable = [&](std::string_view name) {
    const bool found = std::ranges::any_of(
        offered, [&](const auto &extension) { return name == extension.extensionName.data(); });
    if (found)
      extensions.push_back(name.data()); // NOLINT(*-stringview-data-usage): it is a literal.
    return found;
  };
  if (!enable(VK_KHR_8BIT_STORAGE_EXTENSION_NAME))
    chain.unlink<Storage8>();
  if (!enable(VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME))
    chain.unlink<Int8>();
  physical.getFeatures2(&chain.get());

  // Other core features stay off: robust buffer access would add to every time.
  vk::PhysicalDeviceFeatures &core = chain.get().features;
  core = vk::PhysicalDeviceFeatures()
             .setShaderInt64(core.shaderInt64)
             .setShaderInt16(core.shaderInt16);
  for (const auto &[name, supported] :
       {std::pair{"Int64", core.shaderInt64},
        {"Int16", core.shaderInt16},
        {"Int8", chain.get<Int8>().shaderInt8},
        {"StorageBuffer8BitAccess", chain.get<Storage8>().storageBuffer8BitAccess},
        {"StorageBuffer16BitAccess", chain.get<Storage16>().storageBuffer16BitAccess}})
    if (supported == VK_TRUE)
      capabilities.insert(name);

  const float priority = 1;
  const vk::DeviceQueueCreateInfo queue({}, queueFamily, 1, &priority);
  device = physical.createDeviceUnique(
      vk::DeviceCreateInfo({}, queue, {}, extensions).setPNext(&chain.get()));
}

const char *Device::clockName() const {
  if (isCpu())
    return "process CPU time";
  return timestamps ? "device timestamps" : "wall time";
}

Buffer Device::allocate(vk::DeviceSize size, vk::MemoryPropertyFlags flags) const {
  using enum vk::BufferUsageFlagBits;
  vk::UniqueBuffer buffer =
      device->createBufferUnique({{}, size, eStorageBuffer | eTransferSrc | eTransferDst});
  const vk::MemoryRequirements needs = device->getBufferMemoryRequirements(*buffer);
  const vk::PhysicalDeviceMemoryProperties kinds = physical.getMemoryProperties();
  for (uint32_t type = 0; type < kinds.memoryTypeCount; ++type) {
    if ((needs.memoryTypeBits >> type & 1) == 0 ||
        (kinds.memoryTypes[type].propertyFlags & flags) != flags)
      continue;
    vk::UniqueDeviceMemory memory = device->allocateMemoryUnique({needs.size, type});
    device->bindBufferMemory(*buffer, *memory, 0);
    return {std::move(memory), std::move(buffer), size};
  }
  throw std::runtime_error("the device has no memory that is " + vk::to_string(flags));
}

void Device::barrier(vk::CommandBuffer commands) {
  using enum vk::AccessFlagBits;
  using Stage = vk::PipelineStageFlagBits;
  commands.pipelineBarrier(Stage::eAllCommands, Stage::eAllCommands | Stage::eHost, {},
                           vk::MemoryBarrier(eMemoryWrite, eMemoryRead | eMemoryWrite | eHostRead),
                           {}, {});
}

double Device::readTimestamps() const {
  const auto ticks = device->getQueryPoolResult<std::array<uint64_t, 2>>(
      *timestamps, 0, 2, sizeof(uint64_t),
      vk::QueryResultFlagBits::e64 | vk::QueryResultFlagBits::eWait);
  const uint64_t elapsed = (ticks.value[1] - ticks.value[0]) & UINT64_MAX >> (64 - timestampBits);
  return static_cast<double>(elapsed) * limits().timestampPeriod * 1e-9;
}

double Device::run(const Commands &commands) const {
  const auto buffers =
      device->allocateCommandBuffersUnique({*commandPool, vk::CommandBufferLevel::ePrimary, 1});
  const vk::CommandBuffer buffer = *buffers[0];
  buffer.begin({vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
  if (timestamps) {
    buffer.resetQueryPool(*timestamps, 0, 2);
    buffer.writeTimestamp(vk::PipelineStageFlagBits::eBottomOfPipe, *timestamps, 0);
  }
  commands(buffer);
  if (timestamps)
    buffer.writeTimestamp(vk::PipelineStageFlagBits::eBottomOfPipe, *timestamps, 1);
  barrier(buffer);
  buffer.end();

  const vk::Queue queue = device->getQueue(queueFamily, 0);
  const auto wallStart = std::chrono::steady_clock::now();
  const std::clock_t cpuStart = std::clock();
  queue.submit(vk::SubmitInfo().setCommandBuffers(buffer));
  queue.waitIdle();
  // A CPU driver's threads are this process's, so other processes stay out of their time.
  if (isCpu())
    return static_cast<double>(std::clock() - cpuStart) / CLOCKS_PER_SEC;
  if (timestamps)
    return readTimestamps();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - wallStart).count();
}

} // namespace spvfit::bench

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Workload.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace spvfit::bench {
namespace {

constexpr auto storageBuffer = vk::DescriptorType::eStorageBuffer;
constexpr auto compute = vk::ShaderStageFlagBits::eCompute;
constexpr auto mappable =
    vk::MemoryPropertyFlagBits::eHostVisible | vk::MemoryPropertyFlagBits::eHostCoherent;

/// A kernel from MLIR declares its memrefs' sizes, though none of these kernels reads them.
constexpr std::array<uint32_t, 32> unusedSizes{};
/// Well past a GPU's caches.
constexpr uint32_t maxBufferBytes = 256 << 20;

} // namespace

Workload::Workload(const Device &device, Tile tile) : device(device), tile(std::move(tile)) {
  std::vector<vk::DescriptorSetLayoutBinding> bindings;
  for (uint32_t i = 0; i <= this->tile.inputs.size(); ++i)
    bindings.emplace_back(i, storageBuffer, 1, compute);
  const vk::Device handle = device.handle();
  setLayout = handle.createDescriptorSetLayoutUnique({{}, bindings});
  const vk::PushConstantRange range(compute, 0, sizeof(unusedSizes));
  layout = handle.createPipelineLayoutUnique({{}, *setLayout, range});
  const vk::DescriptorPoolSize size(storageBuffer, bindings.size());
  pool = handle.createDescriptorPoolUnique({{}, 1, size});
  set = handle.allocateDescriptorSets({*pool, *setLayout})[0];
  resize(1);
}

vk::UniquePipeline Workload::compile(const Bytes &spirv) const {
  const vk::UniqueShaderModule module = device.handle().createShaderModuleUnique(
      {{}, spirv.size(), reinterpret_cast<const uint32_t *>(spirv.data())});
  const vk::ComputePipelineCreateInfo info({}, {{}, compute, *module, "k"}, *layout);
  return device.handle().createComputePipelineUnique({}, info).value;
}

Buffer Workload::upload(const Bytes &bytes, uint32_t copies) const {
  const Buffer staging = device.allocate(bytes.size(), mappable);
  std::memcpy(device.handle().mapMemory(*staging.memory, 0, VK_WHOLE_SIZE), bytes.data(),
              bytes.size());
  Buffer buffer = device.allocate(bytes.size() * copies, vk::MemoryPropertyFlagBits::eDeviceLocal);
  std::vector<vk::BufferCopy> regions;
  regions.reserve(copies);
  for (uint32_t i = 0; i < copies; ++i)
    regions.emplace_back(0, i * bytes.size(), bytes.size());
  device.run([&](vk::CommandBuffer commands) {
    commands.copyBuffer(*staging.handle, *buffer.handle, regions);
  });
  return buffer;
}

void Workload::resize(uint32_t count) {
  tiles = count;
  buffers.clear();
  for (const Tile::Input &input : tile.inputs)
    buffers.push_back(upload(input.bytes, input.shared ? 1 : tiles));
  buffers.push_back(
      device.allocate(tile.expected.size() * tiles, vk::MemoryPropertyFlagBits::eDeviceLocal));
  for (uint32_t i = 0; i < buffers.size(); ++i) {
    const vk::DescriptorBufferInfo whole(*buffers[i].handle, 0, VK_WHOLE_SIZE);
    device.handle().updateDescriptorSets(
        vk::WriteDescriptorSet(set, i, 0, storageBuffer, {}, whole), {});
  }
}

uint32_t Workload::maxTiles() const {
  size_t largest = tile.expected.size();
  for (const Tile::Input &input : tile.inputs)
    if (!input.shared)
      largest = std::max(largest, input.bytes.size());
  const vk::PhysicalDeviceLimits &limits = device.limits();
  return std::min<uint32_t>(std::min(maxBufferBytes, limits.maxStorageBufferRange) / largest,
                            limits.maxComputeWorkGroupCount[0] / tile.workgroups);
}

void Workload::growTo(double seconds, vk::Pipeline pipeline) {
  // A GPU that is not yet full takes no longer for more work, so this needs several steps.
  while (true) {
    // A run may be slow because it maps new pages, compiles the shader or is interrupted.
    const double shortfall = seconds / std::min({time(pipeline), time(pipeline), time(pipeline)});
    if (shortfall < 1.25)
      return;
    const double factor = std::min(shortfall, 64.0);
    if (tiles < maxTiles())
      resize(std::min<uint32_t>(maxTiles(), std::ceil(tiles * factor)));
    else
      dispatches = std::ceil(dispatches * factor);
  }
}

double Workload::time(vk::Pipeline pipeline) const {
  return device.run([&](vk::CommandBuffer commands) {
    commands.bindPipeline(vk::PipelineBindPoint::eCompute, pipeline);
    commands.bindDescriptorSets(vk::PipelineBindPoint::eCompute, *layout, 0, set, {});
    commands.pushConstants<uint32_t>(*layout, compute, 0, unusedSizes);
    for (uint32_t i = 0; i < dispatches; ++i) {
      if (i != 0)
        Device::barrier(commands);
      commands.dispatch(tile.workgroups * tiles, 1, 1);
    }
  });
}

bool Workload::check(vk::Pipeline pipeline) const {
  const Buffer &output = buffers.back();
  // What the last variant wrote must not pass for this one's.
  device.run([&](vk::CommandBuffer commands) {
    commands.fillBuffer(*output.handle, 0, VK_WHOLE_SIZE, 0xa5c3'5a3c);
  });
  time(pipeline);

  const Buffer staging = device.allocate(output.size, mappable);
  device.run([&](vk::CommandBuffer commands) {
    commands.copyBuffer(*output.handle, *staging.handle, vk::BufferCopy(0, 0, output.size));
  });
  const auto *got =
      static_cast<const char *>(device.handle().mapMemory(*staging.memory, 0, VK_WHOLE_SIZE));
  for (size_t offset = 0; offset < output.size; offset += tile.expected.size())
    if (std::memcmp(got + offset, tile.expected.data(), tile.expected.size()) != 0)
      return false;
  return true;
}

} // namespace spvfit::bench

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A Vulkan device with every optional integer type that it has, and a clock that suits it.

#ifndef SPVFIT_BENCH_DEVICE_H
#define SPVFIT_BENCH_DEVICE_H

#include <vulkan/vulkan.hpp>

#include <functional>
#include <set>
#include <string>

namespace spvfit::bench {

struct Buffer {
  vk::UniqueDeviceMemory memory;
  vk::UniqueBuffer handle;
  vk::DeviceSize size = 0;
};

class Device {
public:
  using Commands = std::function<void(vk::CommandBuffer)>;

  explicit Device(vk::PhysicalDevice physical);

  vk::Device handle() const { return *device; }
  const vk::PhysicalDeviceLimits &limits() const { return properties.limits; }
  bool isCpu() const { return properties.deviceType == vk::PhysicalDeviceType::eCpu; }
  /// Takes SPIR-V's name of a capability.
  bool has(const std::string &capability) const { return capabilities.contains(capability); }
  const char *clockName() const;

  Buffer allocate(vk::DeviceSize size, vk::MemoryPropertyFlags flags) const;
  /// Runs the commands, after all earlier ones, and returns the seconds that they took.
  double run(const Commands &commands) const;
  /// Makes all earlier writes visible to later commands, and to the host.
  static void barrier(vk::CommandBuffer commands);

private:
  void createDevice();
  double readTimestamps() const;

  vk::PhysicalDevice physical;
  vk::PhysicalDeviceProperties properties;
  std::set<std::string> capabilities{"Shader", "Matrix"};
  uint32_t queueFamily = 0;
  uint32_t timestampBits = 0;
  vk::UniqueDevice device;
  vk::UniqueCommandPool commandPool;
  /// Null where another clock is used.
  vk::UniqueQueryPool timestamps;
};

} // namespace spvfit::bench

#endif // SPVFIT_BENCH_DEVICE_H

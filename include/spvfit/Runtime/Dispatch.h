// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Requests to a device, and their encoding between processes. Drivers bring
// their own LLVM and may crash, so they run in spvfit-runner, never in spvfit.

#ifndef SPVFIT_RUNTIME_DISPATCH_H
#define SPVFIT_RUNTIME_DISPATCH_H

#include "spvfit/Core/Target.h"
#include "spvfit/SPIRV/Reflection.h"

#include <array>
#include <map>
#include <set>
#include <vector>

namespace spvfit {

using Bytes = std::vector<uint8_t>;

struct DeviceInfo {
  std::string name;
  /// A Vulkan device has version 1.vulkanMinor.
  unsigned vulkanMinor = 0;
  bool isCpu = false;
  std::vector<Capability> capabilities;

  // For Vulkan, where Int64Atomics above is the feature for buffers alone.
  bool hasWorkgroupInt64Atomics = false;
  uint32_t pushConstantBytes = 0;
  DeviceLimits limits = {};

  /// All that a Vulkan device has.
  Target target() const;
};

/// All that a device of either API has. For OpenCL the environment is only the least.
Target targetOf(const DeviceInfo &device, Api api);

/// As OpenCL numbers them.
enum class ChannelType : uint16_t {
  Snorm8 = 0x10D0,
  Snorm16 = 0x10D1,
  Unorm8 = 0x10D2,
  Unorm16 = 0x10D3,
  Signed8 = 0x10D7,
  Signed16 = 0x10D8,
  Signed32 = 0x10D9,
  Unsigned8 = 0x10DA,
  Unsigned16 = 0x10DB,
  Unsigned32 = 0x10DC,
  Half = 0x10DD,
  Float = 0x10DE
};

/// How an image's bytes are laid out: channel after channel, without padding.
struct Texels {
  /// As OpenCL numbers it.
  uint32_t channelOrder() const;
  uint32_t bytesPerTexel() const;
  bool areIntegers() const {
    return type >= ChannelType::Signed8 && type <= ChannelType::Unsigned32;
  }

  ChannelType type = ChannelType::Float;
  /// 1, 2 or 4.
  uint32_t numChannels = 4;
  std::array<uint32_t, 3> extent{1, 1, 1};
  uint32_t numLayers = 1;
};

/// What one of a dispatch's buffers is, and where it is bound. A sampler's bytes are its flags.
struct Descriptor {
  uint32_t set = 0;
  uint32_t binding = 0;
  ArgumentKind kind = ArgumentKind::Buffer;
  ImageInfo image = {};
  Texels texels = {};
};

/// One run of one compute entry point.
struct Dispatch {
  /// A position in the device list, or part of a name in any letter case. If
  /// empty, the first device that fits the target, a GPU before a CPU.
  std::string device;
  Api api = Api::Vulkan;
  /// Only these are enabled.
  unsigned vulkanMinor = 1;
  std::vector<Capability> capabilities;

  Bytes module;
  std::string entryPoint;
  std::array<uint32_t, 3> workgroupSize{1, 1, 1};
  std::array<uint32_t, 3> workgroups{1, 1, 1};
  /// In argument order. On Vulkan, that is by binding in set 0.
  std::vector<Bytes> buffers;

  // For Vulkan.
  std::map<uint32_t, uint32_t> specialization;
  Bytes pushConstants;
  /// The buffers that are not storage buffers.
  std::set<uint32_t> uniformBindings;
  /// What the entry point takes under this specialization, if that is known.
  uint64_t workgroupBytes = 0;

  // For OpenCL.
  unsigned dimensions = 1;
  std::array<uint32_t, 3> globalOffset{};
  /// The bytes are a value's, or give the size of a local argument.
  std::vector<std::pair<ArgumentKind, Bytes>> arguments;

  /// For a position in `buffers`, an earlier one whose memory is bound there too. Both give the
  /// same result.
  std::map<uint32_t, uint32_t> sharedBuffers;

  /// By position in `buffers`. One that has none is a buffer in set 0, bound at that position.
  std::map<uint32_t, Descriptor> descriptors;
  /// For Vulkan. 0 leaves it to the device.
  uint32_t subgroupSize = 0;

  void setTarget(const Target &target);
  Descriptor descriptorAt(uint32_t position) const;
};

/// The position of the device that the dispatch asks for.
Result<size_t> chooseDevice(const std::vector<DeviceInfo> &devices, const Dispatch &dispatch);

/// For Dispatch, std::vector<DeviceInfo> and std::vector<Bytes>.
template <typename Message> Bytes encode(const Message &message);
template <typename Message> Result<Message> decode(std::string_view bytes);

} // namespace spvfit

#endif // SPVFIT_RUNTIME_DISPATCH_H

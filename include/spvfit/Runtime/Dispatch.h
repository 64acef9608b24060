// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Requests to a device, and their encoding between processes. Drivers bring
// their own LLVM and may crash, so they run in spvfit-runner, never in spvfit.

#ifndef SPVFIT_RUNTIME_DISPATCH_H
#define SPVFIT_RUNTIME_DISPATCH_H

#include "spvfit/Core/Target.h"

#include <array>
#include <map>
#include <vector>

namespace spvfit {

using Bytes = std::vector<uint8_t>;

struct DeviceInfo {
  std::string name;
  /// The device has Vulkan 1.vulkanMinor.
  unsigned vulkanMinor = 0;
  bool isCpu = false;
  std::vector<Capability> capabilities;
};

/// One run of one compute entry point.
struct Dispatch {
  /// A position in the device list, or part of a name in any letter case. If
  /// empty, the first device that fits the target, a GPU before a CPU.
  std::string device;
  /// Only these are enabled.
  unsigned vulkanMinor = 1;
  std::vector<Capability> capabilities;

  Bytes module;
  std::string entryPoint;
  std::array<uint32_t, 3> workgroupSize{1, 1, 1};
  std::array<uint32_t, 3> workgroups{1, 1, 1};
  std::map<uint32_t, uint32_t> specialization;
  Bytes pushConstants;
  /// Storage buffers of set 0, by binding.
  std::vector<Bytes> buffers;

  void setTarget(const Target &target);
};

/// For Dispatch, std::vector<DeviceInfo> and std::vector<Bytes>.
template <typename Message> Bytes encode(const Message &message);
template <typename Message> Result<Message> decode(std::string_view bytes);

} // namespace spvfit

#endif // SPVFIT_RUNTIME_DISPATCH_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The choices in how a host passes things to a kernel on Vulkan.

#ifndef SPVFIT_LLVM_INTERFACE_H
#define SPVFIT_LLVM_INTERFACE_H

#include <array>
#include <cstdint>

namespace spvfit {

/// Up to this size a constant table stays in the shader, where a driver can fold its loads.
inline constexpr uint64_t largestSmallTable = 256;

struct InterfaceOptions {
  /// Larger constant tables go in one buffer, and not in each invocation's private memory.
  bool hasTableBuffer = false;
  /// clspv's order of descriptor sets, and its sizes for the elements of `local` arguments.
  bool followsClspv = false;
  /// Push constants give the global offset.
  bool pushesOffset = false;
  /// The host may cut a range into several dispatches, some with smaller workgroups. Push
  /// constants describe the whole range, and the place of this part.
  bool pushesRegions = false;
  /// Where nothing is pushed, the offset is compiled in.
  std::array<uint32_t, 3> globalOffset{};
};

} // namespace spvfit

#endif // SPVFIT_LLVM_INTERFACE_H

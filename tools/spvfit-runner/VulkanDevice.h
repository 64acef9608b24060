// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Lists Vulkan devices and runs compute kernels on them.

#ifndef SPVFIT_TOOLS_SPVFIT_RUNNER_VULKANDEVICE_H
#define SPVFIT_TOOLS_SPVFIT_RUNNER_VULKANDEVICE_H

#include "spvfit/Runtime/Dispatch.h"

namespace spvfit {

Result<std::vector<DeviceInfo>> listVulkanDevices();

/// Returns the buffers as the kernel left them.
Result<std::vector<Bytes>> runOnVulkan(const Dispatch &dispatch);

} // namespace spvfit

#endif // SPVFIT_TOOLS_SPVFIT_RUNNER_VULKANDEVICE_H

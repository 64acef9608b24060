// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Lists devices and runs kernels on them. A run returns the buffers as the
// kernel left them.

#ifndef SPVFIT_TOOLS_SPVFIT_RUNNER_DEVICES_H
#define SPVFIT_TOOLS_SPVFIT_RUNNER_DEVICES_H

#include "spvfit/Runtime/Dispatch.h"

namespace spvfit {

Result<std::vector<DeviceInfo>> listVulkanDevices();
Result<std::vector<Bytes>> runOnVulkan(const Dispatch &dispatch);

Result<std::vector<DeviceInfo>> listOpenCLDevices();
Result<std::vector<Bytes>> runOnOpenCL(const Dispatch &dispatch);

} // namespace spvfit

#endif // SPVFIT_TOOLS_SPVFIT_RUNNER_DEVICES_H

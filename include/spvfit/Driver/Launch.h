// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs a compiled kernel on a device, through spvfit-runner.

#ifndef SPVFIT_DRIVER_LAUNCH_H
#define SPVFIT_DRIVER_LAUNCH_H

#include "spvfit/Driver/Compile.h"
#include "spvfit/Runtime/Dispatch.h"

namespace spvfit {

struct Launch {
  /// One for each argument of the kernel. Only the size of a local one counts.
  std::vector<Bytes> arguments;
  /// Invocations along one to three axes.
  std::vector<uint32_t> globalSize;
  /// If empty, the kernel's required size, or one that divides the global size.
  std::vector<uint32_t> localSize;
  /// See Dispatch::device.
  std::string device;
  /// By the position of the argument.
  std::map<size_t, Texels> images = {};
};

/// An empty name stands for the only kernel.
Result<const KernelInfo *> findKernel(const Reflection &reflection, std::string_view name);

/// Lays the arguments out as the reflection says.
Result<Dispatch> prepareDispatch(const Compiled &compiled, const KernelInfo &kernel,
                                 const Target &target, const Launch &launch);

/// These two start the spvfit-runner that lies beside the running program.
Result<std::vector<Bytes>> runDispatch(const Dispatch &dispatch);
Result<std::vector<DeviceInfo>> listDevices(Api api);

} // namespace spvfit

#endif // SPVFIT_DRIVER_LAUNCH_H

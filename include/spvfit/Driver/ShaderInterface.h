// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reads the interface of a finished compute shader, so that it can be run like a kernel.

#ifndef SPVFIT_DRIVER_SHADERINTERFACE_H
#define SPVFIT_DRIVER_SHADERINTERFACE_H

#include "spvfit/Driver/Compile.h"

#include <set>

namespace spvfit {

struct ShaderInterface {
  /// Each compute entry point takes the module's buffers, by binding, and then the
  /// members of its push constants.
  std::vector<KernelInfo> kernels;
  /// The buffers that are not storage buffers.
  std::set<uint32_t> uniformBindings;
};

/// The arguments come from the source, which still has their types, and the workgroup
/// size from the binary that it was compiled to, in which constants may be frozen.
Result<ShaderInterface> readShaderInterface(const Source &source, const Compiled &compiled,
                                            const Target &target);

} // namespace spvfit

#endif // SPVFIT_DRIVER_SHADERINTERFACE_H

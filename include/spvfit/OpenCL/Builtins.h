// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// OpenCL C's builtin functions, as plain LLVM IR.

#ifndef SPVFIT_OPENCL_BUILTINS_H
#define SPVFIT_OPENCL_BUILTINS_H

#include "spvfit/Core/Target.h"
#include "spvfit/LLVM/Interface.h"

#include <llvm/IR/Module.h>

namespace spvfit {

/// Replaces calls to builtins by instructions of the same types, which legalization
/// then handles like any others. Calls that it does not know stay, and on OpenCL
/// so do the work-item functions and the math that the device has.
/// A Vulkan dispatch has no global offset, so one can only be compiled in.
void lowerOpenCLBuiltins(llvm::Module &module, const Target &target,
                         std::array<uint32_t, 3> globalOffset = {});
/// The same, where the host may push the range.
void lowerOpenCLBuiltinsFor(llvm::Module &module, const Target &target,
                            const InterfaceOptions &interface);

} // namespace spvfit

#endif // SPVFIT_OPENCL_BUILTINS_H

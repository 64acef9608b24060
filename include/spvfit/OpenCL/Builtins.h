// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// OpenCL C's builtin functions, as plain LLVM IR.

#ifndef SPVFIT_OPENCL_BUILTINS_H
#define SPVFIT_OPENCL_BUILTINS_H

#include <llvm/IR/Module.h>

namespace spvfit {

/// Replaces each call to a builtin that it knows by instructions of the same
/// types, which legalization then handles like any others. Other calls stay.
void lowerOpenCLBuiltins(llvm::Module &module);

} // namespace spvfit

#endif // SPVFIT_OPENCL_BUILTINS_H

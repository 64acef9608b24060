// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What other compilers write, in the terms that legalization takes.

#ifndef SPVFIT_LLVM_IMPORT_H
#define SPVFIT_LLVM_IMPORT_H

#include "spvfit/Core/Diagnostic.h"

#include <llvm/IR/Module.h>

namespace spvfit {

/// Whether it is for nvptx64 or amdgcn.
bool isForOtherGpu(const llvm::Module &module);

/// Makes such a module one for spir64, with OpenCL's address spaces and builtins. Its types keep
/// their layout.
Status importFromOtherGpu(llvm::Module &module);

/// Makes a trap return from every function up to the kernel.
Status lowerTraps(llvm::Module &module);

} // namespace spvfit

#endif // SPVFIT_LLVM_IMPORT_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The steps that take a module from nvptx64 or amdgcn to spir64, in order.

#ifndef SPVFIT_LIB_LLVM_IMPORT_OTHERGPU_H
#define SPVFIT_LIB_LLVM_IMPORT_OTHERGPU_H

#include "spvfit/Core/Diagnostic.h"

#include <llvm/IR/Module.h>

namespace spvfit {

/// The two targets number them alike. The last is only amdgcn's place for variables.
enum GpuSpace : uint8_t {
  GpuGeneric = 0,
  GpuGlobal = 1,
  GpuShared = 3,
  GpuConstant = 4,
  GpuPrivate = 5
};

/// Replaces the target's intrinsics, and calls to its device library, by OpenCL's builtins. Those
/// that it does not know stay, and are refused by name if a kernel reaches them.
Status lowerGpuIntrinsics(llvm::Module &module);

/// Gives every pointer OpenCL's address space, and the module spir64's pointers.
Status renumberAddressSpaces(llvm::Module &module);

} // namespace spvfit

#endif // SPVFIT_LIB_LLVM_IMPORT_OTHERGPU_H

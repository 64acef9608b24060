// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// An HLSL entry point is legalized as a kernel whose arguments are its buffers. These are the
// steps to that form and back.

#ifndef SPVFIT_LIB_LLVM_HLSL_HLSL_H
#define SPVFIT_LIB_LLVM_HLSL_HLSL_H

#include "spvfit/Core/Target.h"

#include <llvm/IR/IRBuilder.h>

namespace spvfit::hlsl {

/// The address spaces of LLVM's back end for Vulkan that a kernel does not have.
enum Space : uint8_t { Input = 7, Output = 8, Static = 10, Storage = 11, Uniform = 12 };

/// What one argument of the kernel stands for.
struct Resource {
  /// Storage, Uniform or PushConstantSpace.
  unsigned space;
  bool isWritable;
  /// For all but storage buffers.
  uint64_t bytes;
  std::string name;
  /// The intrinsic that makes its handle, and that one's operands before the name.
  llvm::Intrinsic::ID binder = llvm::Intrinsic::not_intrinsic;
  llvm::SmallVector<llvm::Value *, 4> binding = {};
};

/// Replaces the entry point by a kernel with the same name.
Result<std::vector<Resource>> makeKernel(llvm::Function &entry);
/// Makes the accesses to a legal kernel's arguments and variables those that the back end takes.
void restoreMemory(llvm::Function &kernel, llvm::ArrayRef<Resource> resources);

/// Writes HLSL's intrinsics on types that the target lacks as plain IR and device calls.
void expandIntrinsics(llvm::Function &entry, const Target &target);
/// The other way, for the device calls that legalization leaves, and for llvm.ctlz.
Status restoreDeviceCalls(llvm::Function &kernel);

} // namespace spvfit::hlsl

#endif // SPVFIT_LIB_LLVM_HLSL_HLSL_H

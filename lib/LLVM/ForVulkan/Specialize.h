// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Vulkan has no pointer that can cross a call. So a function that takes pointers is copied for each
// choice of roots that they point into, and the copy takes those roots and an offset for each.
//
//   f(p + i, q)   becomes   f.1(p, q, i, 0)
//
// A root is a kernel's argument or a private array. A global needs no parameter. Private arrays of
// one size share a copy. Where a call's roots are not known, it is inlined.

#ifndef SPVFIT_LIB_LLVM_FORVULKAN_SPECIALIZE_H
#define SPVFIT_LIB_LLVM_FORVULKAN_SPECIALIZE_H

#include "spvfit/Core/Target.h"

#include <llvm/IR/Instructions.h>

namespace spvfit {

/// Takes kernels that have their interface, and that nothing calls. Afterwards the only pointer
/// parameters are roots, which come first, and no function takes an image or a sampler.
Status specializeFunctions(llvm::Module &module, const Target &target);

/// The kernel that the function is, or was copied for. Null for one that any kernel may call.
llvm::Function *kernelOf(llvm::Function &function);

/// The kernel's argument that the value is, or stands for in a copy. Otherwise null.
llvm::Argument *kernelArgumentOf(llvm::Value &value);

/// Whether it calls a copy, which keeps none of the pointers that it is given.
bool takesRoots(const llvm::Instruction &instruction);

/// For a call that gives a pointer's distance from its root: the bytes that it counts as 1.
std::optional<unsigned> offsetUnitOf(const llvm::Instruction &instruction);

} // namespace spvfit

#endif // SPVFIT_LIB_LLVM_FORVULKAN_SPECIALIZE_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Gives any control flow, irreducible included, the nesting that SPIR-V wants.

#ifndef SPVFIT_LIB_VULKAN_STRUCTURIZE_H
#define SPVFIT_LIB_VULKAN_STRUCTURIZE_H

#include "spvfit/Core/Diagnostic.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Function.h>

namespace spvfit {

/// What a header block declares. Only a loop has a continue target.
struct Construct {
  llvm::BasicBlock *merge = nullptr;
  llvm::BasicBlock *continueTarget = nullptr;
};
using Constructs = llvm::DenseMap<const llvm::BasicBlock *, Construct>;

/// The function has no switch and no unreachable block. No block is copied, so
/// a barrier stays one barrier. Afterwards the blocks are in SPIR-V's order.
Result<Constructs> structurize(llvm::Function &function);

} // namespace spvfit

#endif // SPVFIT_LIB_VULKAN_STRUCTURIZE_H

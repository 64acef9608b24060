// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Which functions must be inlined, or are not worth a call, where pointers cannot cross one.

#ifndef SPVFIT_LIB_LLVM_PREPARE_INLINE_H
#define SPVFIT_LIB_LLVM_PREPARE_INLINE_H

#include "spvfit/Core/Target.h"

#include <llvm/IR/Instructions.h>

namespace spvfit {

using FunctionSet = llvm::SmallPtrSet<const llvm::Function *, 16>;

struct InliningPlan {
  FunctionSet inlined;
  /// Those whose meaning depends on the kernel that runs them.
  FunctionSet needingKernel;
  /// About how many instructions each becomes, with what is inlined into it.
  llvm::DenseMap<const llvm::Function *, uint64_t> sizes;
};

/// Makes all but the kernels internal, and deletes what they do not reach.
void keepOnlyKernels(llvm::Module &module);

/// Refuses a plan that would pass the limit on size.
Result<InliningPlan> planInlining(llvm::Module &module, const Target &target,
                                  bool inlinesAllPointers);

llvm::SmallVector<llvm::CallInst *> callsToDefinitions(llvm::Function &function);

/// Appends the calls to definitions that this uncovers.
Status inlineCall(llvm::CallInst &call, llvm::SmallVectorImpl<llvm::CallInst *> &uncovered);

/// Inlines those of the calls that are to `callees`, at any depth. Afterwards `calls` has the
/// others.
Status inlineCalls(llvm::SmallVectorImpl<llvm::CallInst *> &calls, const FunctionSet &callees);

} // namespace spvfit

#endif // SPVFIT_LIB_LLVM_PREPARE_INLINE_H

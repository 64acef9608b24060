// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Keeps LLVM 22's optimizer from what it gets wrong, which is lanes of odd widths.

#ifndef SPVFIT_LIB_LLVM_PREPARE_OPTIMIZERFAULTS_H
#define SPVFIT_LIB_LLVM_PREPARE_OPTIMIZERFAULTS_H

#include <llvm/ADT/Any.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ValueHandle.h>

namespace spvfit {

/// It folds a bitcast wrongly unless the one lane width divides the other, and makes such a cast
/// of any two. So casts with odd lanes become calls to the functions that this returns.
std::vector<llvm::WeakVH> hideRaggedCasts(llvm::Module &module);
void restoreRaggedCasts(llvm::ArrayRef<llvm::WeakVH> hidden);

/// VectorCombine addresses a lane as an element of an array, which pads i24 to 4 bytes.
bool isSafeToRun(llvm::StringRef pass, const llvm::Any &unit);

} // namespace spvfit

#endif // SPVFIT_LIB_LLVM_PREPARE_OPTIMIZERFAULTS_H

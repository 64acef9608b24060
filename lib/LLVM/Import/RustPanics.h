// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reduces a panic of rustc's to one call that does not return.

#ifndef SPVFIT_LIB_LLVM_IMPORT_RUSTPANICS_H
#define SPVFIT_LIB_LLVM_IMPORT_RUSTPANICS_H

#include <llvm/IR/Module.h>

namespace spvfit {

/// Leaves the panics as declarations, unless the crate's handler does more than spin or trap.
void dropRustPanicMessages(llvm::Module &module);

/// For a declaration.
bool isRustPanic(const llvm::Function &function);

} // namespace spvfit

#endif // SPVFIT_LIB_LLVM_IMPORT_RUSTPANICS_H

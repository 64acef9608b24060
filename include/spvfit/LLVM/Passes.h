// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM's own passes, as spvfit runs them.

#ifndef SPVFIT_LLVM_PASSES_H
#define SPVFIT_LLVM_PASSES_H

#include <llvm/IR/Module.h>

namespace spvfit {

/// Makes all but the kernels internal, so that what they do not reach can go.
void internalize(llvm::Module &module);

/// The -O2 pipeline, with the vectorizers, as Clang sets it up.
void optimize(llvm::Module &module);

/// Where a pointer was cast into the space `wide`, accesses use it as it was before.
void inferAddressSpaces(llvm::Module &module, unsigned wide);

/// Runs a pipeline in the syntax of opt's -passes. It must be well formed.
void runPipeline(llvm::Module &module, llvm::StringRef pipeline);

} // namespace spvfit

#endif // SPVFIT_LLVM_PASSES_H

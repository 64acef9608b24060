// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Clang's HLSL modules, between its optimizer and LLVM's SPIR-V back end.

#ifndef SPVFIT_LLVM_HLSL_H
#define SPVFIT_LLVM_HLSL_H

#include "spvfit/Core/Target.h"

#include <llvm/IR/Module.h>

namespace spvfit {

bool hasHlslEntryPoint(const llvm::Module &module);

/// Leaves the same entry points and bindings, with only the target's types. Each buffer becomes
/// an array of words with the same bytes. On failure the module is fit only to be destroyed.
Status legalizeHlsl(llvm::Module &module, const Target &target);

} // namespace spvfit

#endif // SPVFIT_LLVM_HLSL_H

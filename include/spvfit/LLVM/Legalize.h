// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The LLVM host: rewrites a module until only the target's types are left.

#ifndef SPVFIT_LLVM_LEGALIZE_H
#define SPVFIT_LLVM_LEGALIZE_H

#include "spvfit/Core/Target.h"
#include "spvfit/LLVM/Interface.h"
#include "spvfit/SPIRV/Reflection.h"

#include <llvm/IR/Module.h>

namespace spvfit {

/// The definitions that kernels can reach, callees before their callers.
Result<std::vector<llvm::Function *>> functionsBottomUp(llvm::Module &module);

/// Refuses what no target can run: recursion, indirect calls, types past the
/// limits, IR for another kind of machine. Call it before optimizing, so that
/// neither what the optimizer removes nor what it widens changes the answer.
Status checkInput(llvm::Module &module);

/// Takes a module that passed checkInput. Afterwards:
///  - a kernel's parameters are its buffers and local arguments, in order, then
///    a pointer to its by-value arguments if it has any;
///  - the only other pointers are globals and allocas, which are arrays of
///    cells, and a getelementptr of one cell from any of these;
///  - another function's pointer parameters stand for such objects, or the kernel's parameters;
///  - only a call's results form a struct;
///  - every call is to a definition, a DeviceCall or an element-wise intrinsic.
/// Run nothing like InstCombine on the result: it recreates illegal types.
/// On failure the module is fit only to be destroyed.
Result<Reflection> legalizeForVulkan(llvm::Module &module, const Target &target,
                                     const InterfaceOptions &interface = {});

/// The same for OpenCL, where what is legal stays as it is: pointers, calls to
/// builtins, and kernels' arguments. The result suits LLVM's SPIR-V back end and
/// SPIRV-LLVM-Translator.
Result<Reflection> legalizeForOpenCL(llvm::Module &module, const Target &target);

} // namespace spvfit

#endif // SPVFIT_LLVM_LEGALIZE_H

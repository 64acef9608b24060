// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The way through LLVM IR, which every source but SPIR-V takes.

#ifndef SPVFIT_LIB_DRIVER_COMPILE_LLVMROUTE_H
#define SPVFIT_LIB_DRIVER_COMPILE_LLVMROUTE_H

#include "spvfit/Driver/Compile.h"

#include <llvm/IR/Module.h>

namespace spvfit {

/// Text or bitcode. Text without debug information gets some, so that
/// diagnostics can name its own lines.
Result<std::unique_ptr<llvm::Module>> readLlvmIr(llvm::LLVMContext &context, const Source &source);

/// Marks the module's debug information as spvfit's own, to be left out of --emit llvm.
void markDebugInfoTemporary(llvm::Module &module);

/// The module may call OpenCL C's builtins. With a report this stops after legalization,
/// and gives no output. A report that has entries already comes with a marked module.
Result<Compiled> compileModule(llvm::Module &module, const CompileOptions &options,
                               bool shouldOptimize, Report *report = nullptr);

} // namespace spvfit

#endif // SPVFIT_LIB_DRIVER_COMPILE_LLVMROUTE_H

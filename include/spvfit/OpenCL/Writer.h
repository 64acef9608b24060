// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Legal LLVM IR to SPIR-V for OpenCL, through LLVM's back end.

#ifndef SPVFIT_OPENCL_WRITER_H
#define SPVFIT_OPENCL_WRITER_H

#include "spvfit/Core/Target.h"
#include "spvfit/SPIRV/Module.h"

#include <llvm/IR/Module.h>

namespace spvfit {

/// The back end ends the process when it fails, and can take any amount of
/// memory, so it runs in a forked child with a limit.
Result<spirv::Words> writeOpenCLSpirv(llvm::Module &module, const Target &target);

} // namespace spvfit

#endif // SPVFIT_OPENCL_WRITER_H

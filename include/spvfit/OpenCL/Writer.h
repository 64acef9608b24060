// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Legal LLVM IR to SPIR-V for OpenCL.

#ifndef SPVFIT_OPENCL_WRITER_H
#define SPVFIT_OPENCL_WRITER_H

#include "spvfit/Core/Target.h"
#include "spvfit/SPIRV/Module.h"

#include <llvm/IR/Module.h>

namespace spvfit {

/// Takes the module that legalizeForOpenCL left, and changes it on the way.
Result<spirv::Words> writeOpenCLSpirv(llvm::Module &module, const Target &target);

} // namespace spvfit

#endif // SPVFIT_OPENCL_WRITER_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a kernel needs on its way to WebGPU, before and after it is written as for Vulkan.

#ifndef SPVFIT_LIB_DRIVER_COMPILE_WEBGPUROUTE_H
#define SPVFIT_LIB_DRIVER_COMPILE_WEBGPUROUTE_H

#include "spvfit/Driver/Compile.h"
#include "spvfit/SPIRV/Module.h"

#include <llvm/IR/Module.h>

namespace spvfit {

/// Gives each kernel a required size, where the output cannot leave that to the host.
Status fixWorkgroupSizes(llvm::Module &module, const CompileOptions &options);

/// Has the SPIR-V host apply WebGPU's rules. Adds to the reflection and to the warnings.
Result<std::string> finishForWebGpu(const spirv::Words &words, const std::string &path,
                                    CompileOptions options, Compiled &compiled);

} // namespace spvfit

#endif // SPVFIT_LIB_DRIVER_COMPILE_WEBGPUROUTE_H

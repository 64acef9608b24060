// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Legal LLVM IR to SPIR-V for Vulkan.

#ifndef SPVFIT_VULKAN_WRITER_H
#define SPVFIT_VULKAN_WRITER_H

#include "spvfit/Core/Target.h"
#include "spvfit/SPIRV/Module.h"
#include "spvfit/SPIRV/Reflection.h"

#include <llvm/IR/Module.h>

namespace spvfit {

/// Takes the module and the reflection that legalizeForVulkan left, and
/// rewrites the module's control flow on the way.
Result<spirv::Words> writeVulkanSpirv(llvm::Module &module, const Reflection &reflection,
                                      const Target &target);

} // namespace spvfit

#endif // SPVFIT_VULKAN_WRITER_H

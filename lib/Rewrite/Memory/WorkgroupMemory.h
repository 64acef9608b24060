// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How much workgroup memory a module takes, and what must be packed so that it does not grow.

#ifndef SPVFIT_LIB_REWRITE_MEMORY_WORKGROUPMEMORY_H
#define SPVFIT_LIB_REWRITE_MEMORY_WORKGROUPMEMORY_H

#include "Origins.h"
#include "spvfit/Core/Target.h"

namespace spvfit::rewriter {

/// A word for each narrow number is faster, so that stays while it is sure to fit.
std::set<Id> chooseWhatToPack(const Input &input, const Target &target, const Origins &origins);

/// WebGPU counts each variable as a multiple of this.
constexpr uint32_t webGpuGranule = 16;

/// By the names of the entry points, as Vulkan counts it against maxComputeSharedMemorySize.
/// The constants that `specialization` does not set have their default values.
std::map<std::string, uint64_t>
measureWorkgroupMemory(spirv::Module module,
                       const std::map<uint32_t, uint32_t> &specialization = {},
                       uint32_t granule = 1);

/// Refuses a module that takes more than the target's device has.
Status checkWorkgroupMemory(const spirv::Module &module, const Target &target);

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_MEMORY_WORKGROUPMEMORY_H

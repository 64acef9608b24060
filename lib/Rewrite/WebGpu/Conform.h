// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Brings a shader whose types are legal to the part of SPIR-V that WebGPU has. wgpu loads the
// result, and the WGSL writer takes nothing else.

#ifndef SPVFIT_LIB_REWRITE_WEBGPU_CONFORM_H
#define SPVFIT_LIB_REWRITE_WEBGPU_CONFORM_H

#include "spvfit/Rewrite/Rewrite.h"

namespace spvfit::rewriter {

/// Replaces the words, and adds to the reflection. A report gets what had to change.
Status conformToWebGpu(Rewritten &shader, const RewriteOptions &options);

/// In a shader that conforms: the specialization constants from which a size or an initial value
/// follows, with their default values.
std::map<uint32_t, ConstantValue> constantsInSizes(const spirv::Words &words);

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_WEBGPU_CONFORM_H

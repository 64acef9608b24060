// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes a shader for WebGPU as WGSL. It links no LLVM.

#ifndef SPVFIT_WGSL_WRITER_H
#define SPVFIT_WGSL_WRITER_H

#include "spvfit/Rewrite/Rewrite.h"

namespace spvfit {

/// Takes what rewrite() gave for the environment "webgpu". Adds the entry points' names in WGSL to
/// its reflection, and may add warnings.
Result<std::string> writeWgsl(Rewritten &shader, const Target &target);

} // namespace spvfit

#endif // SPVFIT_WGSL_WRITER_H

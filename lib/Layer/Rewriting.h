// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Has the library rewrite one shader for a device, through the cache.

#ifndef SPVFIT_LIB_LAYER_REWRITING_H
#define SPVFIT_LIB_LAYER_REWRITING_H

#include "Layer.h"
#include "spvfit/SPIRV/Module.h"

namespace spvfit::layer {

using Code = std::span<const uint32_t>;

bool needsRewriting(const Device &device, Code code);

/// The constants, which may be null, are frozen. Logs warnings, and why there is no result.
std::optional<spirv::Words> rewriteShader(Device &device, Code code, const char *entryPoint,
                                          const VkSpecializationInfo *constants);

/// An empty shader. Its name has a hash of the code, which keeps apart the identifiers that drivers
/// give modules.
spirv::Words placeholderFor(Code code);

} // namespace spvfit::layer

#endif

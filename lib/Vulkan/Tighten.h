// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The structurizer makes every header, merge and continue block afresh. This
// removes those that SPIR-V does not need, which leaves loops in the two shapes
// that drivers know best: tested in the header, or in the continue block.

#ifndef SPVFIT_LIB_VULKAN_TIGHTEN_H
#define SPVFIT_LIB_VULKAN_TIGHTEN_H

#include "Structurize.h"

namespace spvfit {

void tighten(llvm::Function &function, Constructs &constructs);

} // namespace spvfit

#endif // SPVFIT_LIB_VULKAN_TIGHTEN_H

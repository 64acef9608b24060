// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds the pointers that may have been made from the host's data alone.
//
// Such a pointer holds an address of the host's choosing. Read as a tag and an offset, it would
// land in some object of the kernel, so an access through it is refused.

#ifndef SPVFIT_LIB_LLVM_FORVULKAN_HOSTPOINTERS_H
#define SPVFIT_LIB_LLVM_FORVULKAN_HOSTPOINTERS_H

#include "LLVM/Legalize/PointerAnalysis.h"

namespace spvfit {

llvm::SmallPtrSet<const llvm::Value *, 8> findHostPointers(llvm::Function &function,
                                                           PointerAnalysis &pointers);

} // namespace spvfit

#endif // SPVFIT_LIB_LLVM_FORVULKAN_HOSTPOINTERS_H

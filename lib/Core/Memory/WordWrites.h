// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// An atomic on a word writes all of it, and so races with a plain store to a narrow cell of the
// same word. Memory that gets the one must not get the other, through any binding.

#ifndef SPVFIT_LIB_CORE_MEMORY_WORDWRITES_H
#define SPVFIT_LIB_CORE_MEMORY_WORDWRITES_H

#include "spvfit/Core/Target.h"
#include "spvfit/Core/TypePlan.h"

namespace spvfit {

/// Whether a write to a buffer reaches its neighbours' bits through an atomic on their word.
/// `unitBits` divides both its size and its position.
inline bool writesWholeWord(unsigned cellSizes, unsigned unitBits, bool isAtomic) {
  return unitBits < hostWordBits && (isAtomic || (cellSizes & (2 * unitBits - 1)) == 0);
}

/// The cell sizes for whatever may be the same memory as the target of such a write.
inline unsigned withoutNarrowCells(unsigned cellSizes) { return cellSizes & ~(hostWordBits - 1); }

} // namespace spvfit

#endif // SPVFIT_LIB_CORE_MEMORY_WORDWRITES_H

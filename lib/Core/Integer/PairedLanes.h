// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPVFIT_LIB_CORE_INTEGER_PAIREDLANES_H
#define SPVFIT_LIB_CORE_INTEGER_PAIREDLANES_H

#include "spvfit/Core/Integer.h"

namespace spvfit {

/// The word of the first four fields, if each is a quarter of it and it is cheaper to compute
/// them two at a time. Otherwise no node.
Node computeInPairs(std::span<const Integer> fields);

} // namespace spvfit

#endif // SPVFIT_LIB_CORE_INTEGER_PAIREDLANES_H

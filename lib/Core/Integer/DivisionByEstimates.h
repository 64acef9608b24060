// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPVFIT_LIB_CORE_INTEGER_DIVISIONBYESTIMATES_H
#define SPVFIT_LIB_CORE_INTEGER_DIVISIONBYESTIMATES_H

#include "spvfit/Core/Recipes.h"

namespace spvfit {

/// Unsigned, on two words of 32 bits.
Division divideByEstimates(const Integer &a, const Integer &b);

} // namespace spvfit

#endif // SPVFIT_LIB_CORE_INTEGER_DIVISIONBYESTIMATES_H

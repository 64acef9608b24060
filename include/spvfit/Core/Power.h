// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Integer powers.

#ifndef SPVFIT_CORE_POWER_H
#define SPVFIT_CORE_POWER_H

#include "spvfit/Core/Integer.h"

namespace spvfit {

/// The most multiplications that one power writes out.
constexpr unsigned maxProductsInPower = 6;

/// Signed and wrapping; the operands have equal widths. A negative exponent
/// gives the reciprocal, rounded toward zero, so the base is then not zero.
Integer power(const Integer &base, const Integer &exponent);

} // namespace spvfit

#endif // SPVFIT_CORE_POWER_H

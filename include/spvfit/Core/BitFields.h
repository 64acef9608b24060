// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Bit fields at run-time positions, bit searches and integer dot products.

#ifndef SPVFIT_CORE_BITFIELDS_H
#define SPVFIT_CORE_BITFIELDS_H

#include "spvfit/Core/Integer.h"

namespace spvfit {

// A field lies inside its value. It may be empty, and then start at the very end.

Integer insertField(const Integer &base, const Integer &field, Node offset, Node count);
Integer extractField(const Integer &base, Node offset, Node count, Signedness signedness);

// Positions of bits, or -1 if there is no such bit.

Integer findLowestOne(const Integer &a);
/// Signed, it looks for the highest bit that differs from the sign.
Integer findHighestBit(const Integer &a, Signedness signedness);

struct DotOperand {
  Lanes lanes;
  Signedness signedness;
};
/// The low `width` bits of the sum of the products.
Integer dotProduct(const DotOperand &a, const DotOperand &b, unsigned width);

} // namespace spvfit

#endif // SPVFIT_CORE_BITFIELDS_H

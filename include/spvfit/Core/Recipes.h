// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One function for each integer operation, at any width. Operands have equal
// widths, and the result has that width too, unless a comment says otherwise.

#ifndef SPVFIT_CORE_RECIPES_H
#define SPVFIT_CORE_RECIPES_H

#include "spvfit/Core/Integer.h"

namespace spvfit {

// Bitwise operations and comparisons. Comparisons give a flag.

Integer operator&(const Integer &a, const Integer &b);
Integer operator|(const Integer &a, const Integer &b);
Integer operator^(const Integer &a, const Integer &b);
Integer operator~(const Integer &a);
Integer select(Node flag, const Integer &a, const Integer &b);
Node isZero(const Integer &a);
Node isNegative(const Integer &a);
Node equal(const Integer &a, const Integer &b);
Node less(const Integer &a, const Integer &b, Signedness signedness = Signedness::Unsigned);
Integer minimum(const Integer &a, const Integer &b, Signedness signedness = Signedness::Unsigned);
Integer maximum(const Integer &a, const Integer &b, Signedness signedness = Signedness::Unsigned);
/// -1, 0 or 1, in `width` bits.
Integer compareThreeWay(const Integer &a, const Integer &b, Signedness signedness, unsigned width);

// Wrapping arithmetic.

Integer operator+(const Integer &a, const Integer &b);
Integer operator-(const Integer &a, const Integer &b);
Integer operator*(const Integer &a, const Integer &b);
Integer operator-(const Integer &a);
/// Negates where `signWord` is all ones; it is zero otherwise.
Integer negateIf(Node signWord, const Integer &a);
Integer absolute(const Integer &a);
/// The whole product, twice as wide.
Integer multiplyExtended(const Integer &a, const Integer &b, Signedness signedness);
Integer multiplyHigh(const Integer &a, const Integer &b, Signedness signedness);

// Overflow and saturation.

struct Checked {
  Integer wrapped;
  Node overflow;
};
Checked addChecked(const Integer &a, const Integer &b, Signedness signedness);
Checked subtractChecked(const Integer &a, const Integer &b, Signedness signedness);
Checked multiplyChecked(const Integer &a, const Integer &b, Signedness signedness);
Integer addSaturating(const Integer &a, const Integer &b, Signedness signedness);
Integer subtractSaturating(const Integer &a, const Integer &b, Signedness signedness);
Integer shiftLeftSaturating(const Integer &a, Node amount, Signedness signedness);

// Division. The divisor is not zero, and a signed quotient does not overflow.

struct Division {
  Integer quotient;
  Integer remainder;
};
/// Rounds toward zero, so the remainder has the dividend's sign.
Division divide(const Integer &a, const Integer &b, Signedness signedness);
/// Signed; the remainder has the divisor's sign.
Division divideFloor(const Integer &a, const Integer &b);
Integer divideCeiling(const Integer &a, const Integer &b, Signedness signedness);

// Shifts. An amount of the width or more gives some value, never an invalid
// shift in the graph.

Integer shiftLeft(const Integer &a, Node amount);
Integer shiftRight(const Integer &a, Node amount, Signedness signedness = Signedness::Unsigned);
/// The high half of high:low shifted left by `amount` modulo the width.
Integer funnelShiftLeft(const Integer &high, const Integer &low, const Integer &amount);
/// The low half of high:low shifted right by `amount` modulo the width.
Integer funnelShiftRight(const Integer &high, const Integer &low, const Integer &amount);

struct Normalized {
  /// Whole words, shifted left until the top bit is set.
  Integer value;
  /// Where the highest one was, and how far it moved. Arbitrary for zero.
  Node highestBit;
  Node shift;
};
Normalized normalize(const Integer &a);

// Bit counts and permutations. The counts of zero are the width.

Integer countOnes(const Integer &a);
Integer countLeadingZeros(const Integer &a);
Integer countTrailingZeros(const Integer &a);
Integer reverseBits(const Integer &a);
Integer reverseBytes(const Integer &a);

} // namespace spvfit

#endif // SPVFIT_CORE_RECIPES_H

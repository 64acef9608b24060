// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The fields of a float, and rounding, for the float recipes.

#ifndef SPVFIT_LIB_CORE_FLOAT_FLOATPARTS_H
#define SPVFIT_LIB_CORE_FLOAT_FLOATPARTS_H

#include "spvfit/Core/Recipes.h"

namespace spvfit {

/// Every Integer here is as wide as the format. What is not a number is as in IEEE 754.
struct FloatParts {
  FloatParts(Integer bits, Scalar format) : bits(std::move(bits)), format(format) {}

  Integer sign() const { return bits & bits.mask(format.width - 1, 1); }
  Integer magnitude() const { return bits & bits.mask(0, format.width - 1); }
  Integer fraction() const { return bits & bits.mask(0, format.fractionBits()); }
  /// The fraction with the leading one of a normal number.
  Integer significand() const { return fraction() | smallestNormal(); }
  /// The biased exponent.
  Node exponent() const {
    return extractBits(bits, format.fractionBits(), format.exponentBits).lowWord();
  }

  Node isNan() const { return less(infinity(), magnitude()); }
  Node isFinite() const { return less(magnitude(), infinity()); }

  Integer smallestNormal() const { return bits.mask(format.fractionBits(), 1); }
  Integer infinity() const { return bits.mask(format.fractionBits(), format.exponentBits); }
  Integer quietBit() const { return bits.mask(format.fractionBits() - 1, 1); }
  Integer nan() const { return infinity() | quietBit(); }
  Integer one() const { return bits.constant(uint64_t{format.bias()} << format.fractionBits()); }

  Integer bits;
  Scalar format;
};

/// `field` moved up to bit `position` of a `width`-bit integer.
inline Integer placed(const Integer &field, unsigned position, unsigned width) {
  return shiftLeft(resize(field, width), field.graph().word(position));
}

/// The exponent field of `format`, in a `width`-bit integer.
inline Integer placedExponent(Node exponent, Scalar format, unsigned width) {
  return placed(Integer(exponent), format.fractionBits(), width);
}

constexpr bool isNearest(Rounding rounding) {
  return rounding == Rounding::NearestEven || rounding == Rounding::NearestAway;
}

/// For the directed modes: whether an inexact magnitude grows.
inline Node roundsAway(Rounding rounding, Node isNegative) {
  if (rounding == Rounding::TowardZero)
    return isNegative.constant(0);
  return rounding == Rounding::Down ? isNegative : ~isNegative;
}

/// magnitude / 2^shift, rounded. The top bit must be clear, and the shift at
/// least 1 and below the width.
inline Integer shiftRightRounding(const Integer &magnitude, Node shift, Rounding rounding,
                                  Node isNegative) {
  const Integer one = magnitude.constant(1);
  const Integer lost = shiftLeft(one, shift) - one;
  // The kept lowest bit breaks a tie. Among the lost bits, it need not be added.
  if (rounding == Rounding::NearestEven && shift.min() > 1)
    return shiftRight((magnitude | (shiftRight(magnitude, shift) & one)) +
                          shiftRight(lost, shift.constant(1)),
                      shift);
  Integer nudge = select(roundsAway(rounding, isNegative), lost, magnitude.constant(0));
  if (isNearest(rounding))
    nudge = shiftRight(lost, shift.constant(1)) +
            (rounding == Rounding::NearestEven ? shiftRight(magnitude, shift) & one : one);
  return shiftRight(magnitude + nudge, shift);
}

/// The magnitude that a finite value too large for the format rounds to.
inline Integer overflowMagnitude(Scalar format, Rounding rounding, Node isNegative) {
  Integer infinity =
      Integer::mask(isNegative.graph(), format.width, format.fractionBits(), format.exponentBits);
  if (isNearest(rounding))
    return infinity;
  return select(roundsAway(rounding, isNegative), infinity, infinity - infinity.constant(1));
}

template <typename Word> Node minimumWord(Node a, Word b) { return select(below(a, b), a, b); }
template <typename Word> Node maximumWord(Node a, Word b) { return select(below(a, b), b, a); }

} // namespace spvfit

#endif // SPVFIT_LIB_CORE_FLOAT_FLOATPARTS_H

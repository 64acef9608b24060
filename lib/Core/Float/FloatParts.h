// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The fields of a float, and rounding, for the float recipes.

#ifndef SPVFIT_LIB_CORE_FLOAT_FLOATPARTS_H
#define SPVFIT_LIB_CORE_FLOAT_FLOATPARTS_H

#include "spvfit/Core/Recipes.h"

namespace spvfit {

/// Every Integer here is as wide as the format.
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
  const Integer nudge =
      rounding == Rounding::NearestEven
          ? shiftRight(lost, shift.constant(1)) + (shiftRight(magnitude, shift) & one)
          : select(roundsAway(rounding, isNegative), lost, magnitude.constant(0));
  return shiftRight(magnitude + nudge, shift);
}

inline Node minimumWord(Node a, uint32_t b) { return select(below(a, b), a, b); }

} // namespace spvfit

#endif // SPVFIT_LIB_CORE_FLOAT_FLOATPARTS_H

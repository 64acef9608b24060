// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Operations on the bits of floats. They use integer arithmetic wherever a
// device could round or flush, so the results are the same everywhere. The one
// exception is arithmetic on subnormal bf16, which is as the device's f32.

#ifndef SPVFIT_CORE_FLOATRECIPES_H
#define SPVFIT_CORE_FLOATRECIPES_H

#include "spvfit/Core/Integer.h"

namespace spvfit {

// Conversions. Each rounds once.

Integer integerToFloat(const Integer &value, Signedness signedness, Scalar format,
                       Rounding rounding = Rounding::NearestEven);
/// Toward zero. A value out of range gives an arbitrary result.
Integer floatToInteger(const Integer &bits, Scalar format, unsigned width, Signedness signedness);
/// Toward zero and clamped to the range; a NaN gives 0.
Integer floatToIntegerSaturating(const Integer &bits, Scalar format, unsigned width,
                                 Signedness signedness);
Integer convertFloat(const Integer &bits, Scalar from, Scalar to,
                     Rounding rounding = Rounding::NearestEven);

/// Clamps to the finite range of `to`, which must be smaller. A NaN stays.
Integer clampToFormat(const Integer &bits, Scalar format, Scalar to);

// Signs, classes and exponents.

Integer negateFloat(const Integer &bits);
Integer absoluteFloat(const Integer &bits);
Integer copySign(const Integer &magnitude, const Integer &sign);

/// Whether the value is in one of the `classes`, a mask in the order of IEEE
/// 754: signalling NaN, quiet NaN, -infinity, -normal, -subnormal, -0, +0,
/// +subnormal, +normal, +infinity.
Node isInFloatClass(const Integer &bits, Scalar format, unsigned classes);

struct SplitFloat {
  Integer fraction;
  /// One signed word.
  Node exponent;
};
/// C's frexp.
SplitFloat splitExponent(const Integer &bits, Scalar format);
/// C's ldexp, for a signed exponent of any width.
Integer scaleByPowerOfTwo(const Integer &bits, Scalar format, const Integer &exponent);

// Arithmetic.

/// These five round once, with subnormals, in integers. A NaN result may be any NaN.
Integer addFloats(const Integer &a, const Integer &b, Scalar format, Rounding rounding);
Integer multiplyFloats(const Integer &a, const Integer &b, Scalar format, Rounding rounding);
Integer fusedMultiplyAdd(const Integer &a, const Integer &b, const Integer &c, Scalar format,
                         Rounding rounding);
Integer divideFloats(const Integer &a, const Integer &b, Scalar format, Rounding rounding);
Integer squareRootOfDouble(const Integer &a, Rounding rounding);
/// To nearest even.
Integer squareRootOfFloat(const Integer &a);

Integer roundToWhole(const Integer &bits, Scalar format, Rounding rounding);

/// `relations` is a mask of FloatRelation.
Node compareFloats(const Integer &a, const Integer &b, Scalar format, unsigned relations);

/// With -0 below +0. If one operand is a NaN, the result is that one or the other, as asked.
Integer extremeFloat(const Integer &a, const Integer &b, Scalar format, bool isMaximum,
                     bool passesNan);

/// C's fmod, which never rounds.
Integer floatRemainder(const Integer &dividend, const Integer &divisor, Scalar format);

} // namespace spvfit

#endif // SPVFIT_CORE_FLOATRECIPES_H

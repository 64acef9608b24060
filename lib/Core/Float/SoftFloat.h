// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The steps that the operations in software share. Rare cases are behind branches.

#ifndef SPVFIT_LIB_CORE_FLOAT_SOFTFLOAT_H
#define SPVFIT_LIB_CORE_FLOAT_SOFTFLOAT_H

#include "FloatParts.h"

#include <functional>
#include <string>

namespace spvfit {

using LanesBody = std::function<Integer(const Lanes &)>;

/// Graph::call on integers. The result is as wide as the first operand.
Integer outOfLine(const std::string &name, const Lanes &operands, const LanesBody &body);

/// Graph::callIf on integers.
Lanes updateIf(Node flag, const std::string &name, const Lanes &state,
               const std::function<Lanes(const Lanes &)> &body);

/// Runs one of two routines on the same operands, as an if and its else.
Integer eitherOf(Node isOrdinary, const std::string &name, const Lanes &operands,
                 const LanesBody &ordinary, const LanesBody &special);

/// Such as "add.f64", or "add.f64.up".
std::string routineName(const char *operation, Scalar format, Rounding rounding);

/// Tells the special values apart by one word.
struct Classified : FloatParts {
  Classified(const Integer &bits, Scalar format);

  Node isZero() const { return equal(summary, 0); }
  Node isInfinite() const { return equal(summary, ofInfinity); }
  Node isNotANumber() const { return below(ofInfinity, summary); }
  /// Finite, and not zero.
  Node isOrdinary() const { return below(summary - 1, ofInfinity - 1); }

  /// The magnitude's top word, with its lowest bit set if any bit below it is.
  Node summary;
  Node ofInfinity;
};

/// Only the sign bit.
inline Integer signOfProduct(const FloatParts &a, const FloatParts &b) {
  return FloatParts(a.bits ^ b.bits, a.format).sign();
}

/// The results for operands that are not all ordinary.
Integer specialQuotient(const Classified &a, const Classified &b);
Integer specialRoot(const Classified &a);

/// The width in which significands are computed: whole words, with bits to spare.
constexpr unsigned workWidth(Scalar format) { return divideCeil(format.width, 32) * 32; }

/// An ordinary magnitude, with a leading one even if it is subnormal.
struct Unpacked {
  /// In the work width, with its leading one just above the fraction's bits.
  Integer significand;
  /// Biased and signed.
  Node exponent;
};

Unpacked unpack(const FloatParts &value);
Unpacked normalizeSubnormal(const FloatParts &value);
/// A finite magnitude as it is stored, in the width of its precision: a subnormal has the exponent
/// 1 and no leading one.
Unpacked unpackPlainly(const FloatParts &value);

/// Sets the lowest bit if any bit is shifted out. The amount is below the width, of whole words.
Integer shiftRightSticky(const Integer &value, Node amount);

/// Moves bit `leading` to the second highest of the work width, likewise.
Integer alignSticky(const Integer &value, unsigned leading, Scalar format);

/// Takes a significand that is aligned so. One with the exponent 1 may be subnormal. The result is
/// a magnitude, which is infinite if rounding overflows.
Integer roundInRange(const Integer &significand, Node exponent, Scalar format, Rounding rounding,
                     Node isNegative);

/// The same for a normal significand with any exponent.
Integer roundMagnitude(const Integer &significand, Node exponent, Scalar format, Rounding rounding,
                       Node isNegative);

/// `sign` has only the sign bit.
inline Integer roundAndPack(const Integer &sign, const Integer &significand, Node exponent,
                            Scalar format, Rounding rounding) {
  return sign | roundMagnitude(significand, exponent, format, rounding, isNegative(sign));
}

} // namespace spvfit

#endif // SPVFIT_LIB_CORE_FLOAT_SOFTFLOAT_H

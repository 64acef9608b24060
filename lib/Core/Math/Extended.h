// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The numbers that math functions compute with. They are made of integers, so no device can round
// them badly, and f64 costs a small part of what IEEE 754 in software would.

#ifndef SPVFIT_LIB_CORE_MATH_EXTENDED_H
#define SPVFIT_LIB_CORE_MATH_EXTENDED_H

#include "Coefficients.h"
#include "spvfit/Core/Recipes.h"

namespace spvfit::math {

/// significand * 2^exponent, with a significand in [1/2, 1) that has 8 bits more than f32's, or 11
/// more than f64's. An operation is as wide as its wider operand, and errs in its last few bits.
///
/// The exponent has a word, so nothing overflows. Zero is 2^-(2^20) and infinity 2^(2^20), which
/// gives most functions their special values as limits: atan(infinity) needs no code.
struct Extended {
  static Extended unpack(const Integer &bits, Scalar format);
  /// Rounds to nearest.
  Integer pack() const;

  // These make another number for the same format, as wide as this one.
  Extended number(double value) const;
  Extended number(const Constant &value) const;
  Extended infinity() const;
  Extended fromSigned(const Integer &value) const;
  /// From an unsigned integer of whole words, with the point above its top bit.
  Extended fromFraction(const Integer &fraction) const;

  /// The magnitude times 2^(width - wholeBits). It must be below 2^wholeBits.
  Integer toFixed(int wholeBits, unsigned width) const;
  /// The magnitude modulo 2, with one whole bit. It is exact for an operand of at least 2^-7.
  Integer moduloTwo() const;

  Graph &graph() const { return exponent.graph(); }
  unsigned width() const { return significand.width(); }
  /// With one more word. An exponential needs that of its operand, whose whole part uses up bits.
  Extended widened() const;
  /// Back to the format's own width.
  Extended narrowed() const;

  Node isZero() const;
  Node isInfinite() const;
  /// False for -0.
  Node isBelowZero() const { return isNegative & ~isZero(); }
  /// Whether the magnitude is below 2^power.
  Node isWithin(int power) const { return lessSigned(exponent, power + 1); }
  Node isWhole() const;
  Node isOdd() const;

  Extended withSign(Node negative) const;
  Extended abs() const { return withSign(isNegative.constant(0)); }
  Extended negatedIf(Node flag) const { return withSign(isNegative ^ flag); }
  Extended operator-() const { return withSign(~isNegative); }
  Extended timesPowerOfTwo(Node power) const;
  Extended timesPowerOfTwo(int power) const { return timesPowerOfTwo(exponent.constant(power)); }
  Extended orNanIf(Node flag) const;

  Scalar format;
  Node isNan;
  Node isNegative;
  Node exponent;
  Integer significand;
};

Extended choose(Node flag, const Extended &a, const Extended &b);
inline Extended choose(Node flag, double a, const Extended &b) {
  return choose(flag, b.number(a), b);
}

Node hasLessMagnitude(const Extended &a, const Extended &b);

/// An exact cancellation gives +0.
Extended operator+(const Extended &a, const Extended &b);
inline Extended operator-(const Extended &a, const Extended &b) { return a + -b; }
Extended operator*(const Extended &a, const Extended &b);
/// Always a little too near zero.
Extended operator/(const Extended &a, const Extended &b);
Extended squareRoot(const Extended &x);

inline Extended operator+(const Extended &a, double b) { return a + a.number(b); }
inline Extended operator-(const Extended &a, double b) { return a + a.number(-b); }
inline Extended operator-(double a, const Extended &b) { return b.number(a) - b; }
inline Extended operator/(double a, const Extended &b) { return b.number(a) / b; }
inline Extended operator*(const Extended &a, const Constant &b) { return a * a.number(b); }

/// Outside the table's range the result is some positive number.
Extended polynomial(const Approximation &table, const Extended &z);
/// For a table on [0, 1], and a z that is a fraction already. `like` gives the format.
Extended polynomialOfFraction(const Approximation &table, const Integer &z, const Extended &like);

} // namespace spvfit::math

#endif // SPVFIT_LIB_CORE_MATH_EXTENDED_H

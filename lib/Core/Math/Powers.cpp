// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Powers and roots.

#include "Functions.h"

namespace spvfit::math {
namespace {

/// Of the magnitude, and precise enough to be multiplied and raised again.
Extended wideLog2(const Extended &x) { return log2(x.abs().widened()); }

Node hasMagnitudeOne(const Extended &x) {
  return equal(x.exponent, 1) & equal(x.significand, x.number(1).significand);
}

} // namespace

Extended pow(const Extended &x, const Extended &y) {
  const Node isUnit = hasMagnitudeOne(x);
  const Extended magnitude = choose(isUnit, 1, exp2(y * wideLog2(x)));
  const Node isComplex = x.isBelowZero() & ~x.isInfinite() & ~y.isWhole();
  return choose(y.isZero() | (isUnit & ~x.isNegative), 1,
                magnitude.withSign(x.isNegative & y.isOdd()).orNanIf(y.isNan | isComplex));
}

Extended powr(const Extended &x, const Extended &y) {
  const Node hasNoLimit =
      ((x.isZero() | x.isInfinite()) & y.isZero()) | (hasMagnitudeOne(x) & y.isInfinite());
  return exp2(y * wideLog2(x)).orNanIf(x.isBelowZero() | hasNoLimit);
}

Extended pown(const Extended &x, const Integer &n) {
  return choose(isZero(n), 1,
                exp2(x.fromSigned(n) * wideLog2(x)).withSign(x.isNegative & n.bit(0)));
}

Extended rootn(const Extended &x, const Integer &n) {
  return exp2(wideLog2(x) / x.fromSigned(n))
      .withSign(x.isNegative & n.bit(0))
      .orNanIf(isZero(n) | (x.isBelowZero() & ~n.bit(0)));
}

Extended cbrt(const Extended &x) {
  return exp2(wideLog2(x) * constants::third).withSign(x.isNegative);
}

Extended rsqrt(const Extended &x) { return 1 / squareRoot(x); }

Extended hypot(const Extended &x, const Extended &y) {
  return choose((x.isInfinite() & ~x.isNan) | (y.isInfinite() & ~y.isNan), x.infinity(),
                squareRoot((x * x).abs() + (y * y).abs()));
}

} // namespace spvfit::math

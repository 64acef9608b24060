// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The error functions and the gamma functions.

#include "Functions.h"

namespace spvfit::math {
namespace {

/// erfc of the magnitude. The polynomial's range ends where the result underflows.
Extended upperTail(const Extended &x) {
  const Extended v = 3 / (x.abs() + 3);
  return exp(-(x.widened() * x)) * v * polynomial(in_integers::erfc, v - 0.5);
}

Node isPole(const Extended &x) { return x.isZero() | (x.isNegative & x.isWhole()); }

/// Stirling's series converges quickly from 4 on, so with a = |x|
///
///   gamma(a) = gamma(a + 4) / (a (a + 1) (a + 2) (a + 3)),
///   gamma(-a) = -pi / (a sin(pi a) gamma(a)).
///
/// The result is widened. Its error is absolute, as an exponential needs it.
Extended logGamma(const Extended &x) {
  const Extended a = x.abs().widened();
  const Extended y = a + 4;
  const Extended inverse = 1 / y.narrowed();
  const Extended correction = inverse * polynomial(in_integers::stirling, inverse * inverse);
  const Extended shifted =
      (y - 0.5).abs() * log(y).abs() - y + (a.number(constants::stirlingOffset) + correction);

  const Extended outerFactors = a * (a + 3);
  const Extended factors = outerFactors * (outerFactors + 2);
  const Extended reflected = factors * constants::pi / (x * sinPi(x)).abs();
  return (shifted - log(choose(x.isNegative, reflected, factors))).negatedIf(x.isNegative);
}

} // namespace

Extended erf(const Extended &x) {
  const Extended small = x * polynomial(in_integers::erf, (x * x).abs());
  return choose(x.isWithin(0), small, 1 - upperTail(x)).withSign(x.isNegative);
}

Extended erfc(const Extended &x) {
  const Extended tail = upperTail(x);
  return choose(x.isNegative, 2 - tail, tail);
}

Extended lgamma(const Extended &x) {
  const Extended fromOne = x - 1;
  const Extended fromTwo = x - 2;
  const Extended nearOne = -fromOne * polynomial(in_integers::lgammaNearOne, fromOne);
  const Extended nearTwo = fromTwo * polynomial(in_integers::lgammaNearTwo, fromTwo);
  const Extended finite = choose(fromOne.isWithin(-4), choose(fromOne.isZero(), 0, nearOne),
                                 choose(fromTwo.isWithin(-4), nearTwo, logGamma(x).narrowed()));
  return choose(x.isInfinite(), x.abs(), finite);
}

Extended tgamma(const Extended &x) {
  return exp(logGamma(x))
      .withSign(x.isNegative & sinPi(x).isNegative)
      .orNanIf(isPole(x) & ~x.isZero());
}

Extended gammaSign(const Extended &x) {
  // A negative operand's floor is odd where its magnitude's is even.
  return choose(isPole(x) | x.isNan, 0,
                x.number(1).withSign(x.isNegative & ~isNegative(x.moduloTwo())));
}

} // namespace spvfit::math

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Exponentials, logarithms, and the hyperbolic functions that are made of them.

#include "Core/Float/SoftFloat.h"
#include "Functions.h"

namespace spvfit::math {
namespace {

/// x = (1 + fraction) * 2^power, where 1 + fraction is between sqrt(1/2) and sqrt(2).
struct Reduced {
  Node power;
  Extended fraction;
};

Reduced reduce(const Extended &x) {
  constexpr uint32_t rootOfHalf = 0xB504F333;
  const Node isLow = below(x.significand.dirtyWords().back(), rootOfHalf);
  // Modulo 1, these are 2s - 1 and 1 - s.
  const Integer distance = select(isLow, placed(x.significand, 1, x.width()), -x.significand);
  return {x.exponent - select(isLow, 1, 0), x.fromFraction(distance).withSign(~isLow)};
}

Extended log2OfReduced(const Extended &x, const Reduced &reduced) {
  const Extended &f = reduced.fraction;
  const Extended finite =
      x.fromSigned(Integer(reduced.power)) + f * polynomial(in_integers::log2, f);
  return choose(x.isZero() | x.isInfinite(), x.infinity().withSign(x.isZero()), finite)
      .orNanIf(x.isNan | x.isBelowZero());
}

} // namespace

Extended exp2(const Extended &x) {
  // Any operand past 2^13 overflows or underflows, in every formula that uses the result.
  constexpr int largestExponent = 13;
  Extended limited = x;
  limited.exponent = select(x.isWithin(largestExponent), x.exponent, largestExponent);
  const unsigned width = workWidth(x.format);
  const Integer fixed = negateIf(select(x.isNegative, ~0U, 0), limited.toFixed(32, width + 32));
  return polynomialOfFraction(in_integers::exp2, resize(fixed, width), x.narrowed())
      .timesPowerOfTwo(fixed.dirtyWords().back());
}

Extended exp(const Extended &x) { return exp2(x.widened() * constants::log2OfE); }
Extended exp10(const Extended &x) { return exp2(x.widened() * constants::log2Of10); }

Extended expm1(const Extended &x) {
  return choose(x.isWithin(-1), x * polynomial(in_integers::expm1, x), exp(x) - 1);
}

Extended log2(const Extended &x) { return log2OfReduced(x, reduce(x)); }
Extended log(const Extended &x) { return log2(x) * constants::ln2; }
Extended log10(const Extended &x) { return log2(x) * constants::log10Of2; }

Extended log1p(const Extended &x) {
  const Extended sum = x + 1;
  Reduced reduced = reduce(sum);
  // Near 1 the sum has lost bits that x still has.
  reduced.fraction = choose(equal(reduced.power, 0), x, reduced.fraction);
  return choose(x.isZero(), x, log2OfReduced(sum, reduced) * constants::ln2);
}

Extended sinh(const Extended &x) {
  const Extended e = expm1(x.abs()).abs();
  return (e + e / (e + 1)).timesPowerOfTwo(-1).withSign(x.isNegative);
}

Extended cosh(const Extended &x) {
  const Extended e = exp(x.abs());
  return (e + 1 / e).timesPowerOfTwo(-1);
}

Extended tanh(const Extended &x) {
  const Extended e = expm1(x.abs().timesPowerOfTwo(1)).abs();
  return (e / (e + 2)).withSign(x.isNegative);
}

Extended asinh(const Extended &x) {
  const Extended square = (x * x).abs();
  return log1p(x.abs() + square / (squareRoot(square + 1) + 1)).withSign(x.isNegative);
}

Extended acosh(const Extended &x) {
  const Extended excess = (x.abs() - 1).abs();
  return log1p(excess + squareRoot(excess * (excess + 2))).orNanIf(x.isNegative | x.isWithin(0));
}

Extended atanh(const Extended &x) {
  const Extended a = x.abs();
  return log1p(a.timesPowerOfTwo(1) / (1 - a)).timesPowerOfTwo(-1).withSign(x.isNegative);
}

} // namespace spvfit::math

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The trigonometric functions and their inverses. Angles are counted in half turns, where taking
// off whole periods is exact.

#include "Core/Float/SoftFloat.h"
#include "Functions.h"

namespace spvfit::math {
namespace {

/// The magnitude of an operand, in half turns.
struct Angle {
  /// Modulo 2, with one whole bit.
  Integer fixed;
  /// Not reduced. For a small angle it has the bits that `fixed` lacks.
  Extended floating;
};

Angle fromHalfTurns(const Extended &x) { return {x.moduloTwo(), x.abs()}; }

/// Payne and Hanek's reduction. The bits of 1 / pi above a window only add whole turns, and those
/// below it are too small to matter. The result has twice the usual width, since no f32 is nearer
/// to a multiple of pi / 2 than 2^-30, and no f64 nearer than 2^-61.
Angle fromRadians(const Extended &x) {
  const unsigned width = x.width();
  const int largestExponent = static_cast<int>(x.format.bias()) + 1;
  Nodes words;
  for (uint32_t word : std::span(constants::inversePi).first((largestExponent + 2 * width) / 32))
    words.insert(words.begin(), x.graph().word(word));
  const Integer inversePi(words);
  // An operand below 2^-width counts as that much, which no cosine can show.
  const Node skipped = minimumWord(largestExponent - x.exponent, largestExponent + width) + 1;
  const Integer window = resize(shiftRight(inversePi, skipped), 3 * width);
  return {extractBits(window * resize(x.significand, 3 * width), width, 2 * width),
          x.abs() * x.fromFraction(Integer(Nodes(words.end() - 3, words.end())))};
}

/// The sine as that of at most a quarter turn, which is +0 for a whole number of half turns.
Extended folded(const Integer &fixed, const Extended &like) {
  const Integer distance = absolute(placed(fixed, 1, fixed.width()));
  return like.fromFraction(distance)
      .withSign(isNegative(fixed) & ~isZero(distance))
      .orNanIf(like.isNan | like.isInfinite());
}

Extended sineOfFolded(const Extended &t) {
  return t * polynomial(in_integers::sinPi, (t * t).abs());
}

Extended sine(const Angle &angle) {
  return sineOfFolded(
      choose(angle.floating.isWithin(-2), angle.floating, folded(angle.fixed, angle.floating)));
}

Extended cosine(const Angle &angle) {
  const Integer quarterTurn = angle.fixed.mask(angle.fixed.width() - 2, 1);
  return sineOfFolded(folded(angle.fixed + quarterTurn, angle.floating));
}

Extended tangent(const Angle &angle) { return sine(angle) / cosine(angle); }

/// sqrt(1 - x^2), without cancellation.
Extended otherLeg(const Extended &x) { return squareRoot((1 - x.abs()) * (x.abs() + 1)); }

} // namespace

Extended sin(const Extended &x) { return sine(fromRadians(x)).negatedIf(x.isNegative); }
Extended cos(const Extended &x) { return cosine(fromRadians(x)); }
Extended tan(const Extended &x) { return tangent(fromRadians(x)).negatedIf(x.isNegative); }
Extended sinPi(const Extended &x) { return sine(fromHalfTurns(x)).negatedIf(x.isNegative); }
Extended cosPi(const Extended &x) { return cosine(fromHalfTurns(x)); }
Extended tanPi(const Extended &x) { return tangent(fromHalfTurns(x)).negatedIf(x.isNegative); }

Extended atan2Pi(const Extended &y, const Extended &x) {
  // Of two zeros, y's counts as far the smaller.
  const Extended rise = y.abs().timesPowerOfTwo(select(y.isZero(), y.exponent, 0));
  const Extended run = x.abs();
  const Node isSteep = hasLessMagnitude(run, rise);
  const Extended ratio = choose(isSteep, run, rise) / choose(isSteep, rise, run);
  const Extended offAxis = ratio * polynomial(in_integers::atanPi, ratio * ratio);
  const Extended axis = choose(isSteep, 0.5, choose(x.isNegative, 1, x.number(0)));
  return (axis + offAxis.negatedIf(isSteep ^ x.isNegative)).withSign(y.isNegative);
}

Extended atanPi(const Extended &x) { return atan2Pi(x, x.number(1)); }
Extended asinPi(const Extended &x) { return atan2Pi(x, otherLeg(x).abs()); }
Extended acosPi(const Extended &x) { return atan2Pi(otherLeg(x).abs(), x); }

} // namespace spvfit::math

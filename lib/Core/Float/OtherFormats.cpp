// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Conversions of the formats that lack infinities, NaNs, -0 or a sign.
//
// A value that is too large becomes a NaN, or the largest one where the format has no NaN or the
// rounding is toward it. Powers of two ignore the sign, and take the smallest for zero.

#include "F32.h"
#include "FloatConversion.h"
#include "spvfit/Core/FloatRecipes.h"

namespace spvfit {
namespace {

Node isNanIn(const Integer &bits, Scalar format) {
  switch (format.kind) {
  case FloatKind::NanOnly:
    return equal(FloatParts(bits, format).magnitude(), bits.mask(0, format.width - 1));
  case FloatKind::NoNegativeZero:
    return equal(bits, bits.mask(format.width - 1, 1));
  case FloatKind::ExponentOnly:
    return equal(bits, bits.mask(0, format.width));
  case FloatKind::Ieee:
  case FloatKind::FiniteOnly:
    break;
  }
  return bits.graph().flag(false);
}

/// The biased exponent of the power of two that a finite value rounds to. A tie goes up.
Node nearestExponent(const FloatParts &source, Scalar to, Rounding rounding) {
  const auto [fraction, exponent] = splitExponent(source.bits, source.format);
  const Node grows = isNearest(rounding)
                         ? fraction.bit(source.format.fractionBits() - 1)
                         : roundsAway(rounding, isNegative(source.bits)) &
                               ~isZero(FloatParts(fraction, source.format).fraction());
  const Node biased = exponent + select(grows, to.bias(), to.bias() - 1);
  return select(lessSigned(biased, 0) | isZero(source.magnitude()), 0, biased);
}

} // namespace

uint64_t largestFinite(Scalar format) {
  const uint64_t allOnes = (uint64_t{1} << (format.exponentBits + format.fractionBits())) - 1;
  if (format.kind == FloatKind::Ieee)
    return allOnes - (uint64_t{1} << format.fractionBits());
  const bool endsInNan =
      format.kind == FloatKind::NanOnly || format.kind == FloatKind::ExponentOnly;
  return endsInNan ? allOnes - 1 : allOnes;
}

Integer otherFormatToF32(const Integer &bits, Scalar format) {
  Graph &graph = bits.graph();
  Integer number;
  if (format.kind == FloatKind::ExponentOnly) // The smallest is subnormal in f32.
    number =
        Integer(maximumWord(bits.lowWord() << f32.fractionBits(), 1U << (f32.fractionBits() - 1)));
  else
    number = widenFloat({bits, format}, f32, graph.flag(true));
  return select(isNanIn(bits, format), FloatParts(number, f32).nan(), number);
}

Integer narrowToOtherFormat(const FloatParts &source, Scalar to, Rounding rounding) {
  const bool isPower = to.kind == FloatKind::ExponentOnly;
  const Integer unbounded = isPower ? Integer(nearestExponent(source, to, rounding))
                                    : narrowedMagnitude(source, to, rounding);
  const Integer largest = unbounded.constant(largestFinite(to));
  const Node fits = source.isFinite() & ~less(largest, unbounded);
  const Integer magnitude = resize(select(fits, unbounded, largest), to.width);
  const Node negative = isNegative(source.bits);
  const Integer signBit = magnitude.mask(to.width - 1, 1);

  Node hasSign = isPower ? negative.constant(0) : negative;
  Integer nan = magnitude.mask(0, to.width);
  if (to.kind == FloatKind::NoNegativeZero) {
    hasSign = negative & ~isZero(magnitude);
    nan = signBit;
  }
  Integer number = select(hasSign, magnitude | signBit, magnitude);
  if (to.kind == FloatKind::FiniteOnly)
    return number;
  const Node isClamped =
      isNearest(rounding) ? fits.constant(0) : source.isFinite() & ~roundsAway(rounding, negative);
  // The magnitude of all ones keeps the sign of what overflowed.
  if (to.kind == FloatKind::NanOnly)
    nan = number | magnitude.mask(0, to.width - 1);
  return select(fits | isClamped, number, nan);
}

} // namespace spvfit

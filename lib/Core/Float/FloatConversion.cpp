// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Conversions between integers and floats, and between float formats.

#include "FloatConversion.h"

#include "F32.h"
#include "SmallFloats.h"
#include "spvfit/Core/FloatRecipes.h"

#include <algorithm>

namespace spvfit {
namespace {

Integer magnitudeToFloat(const Integer &magnitude, Node isNegative, Scalar format,
                         Rounding rounding) {
  const unsigned significant = magnitude.significantBits(Signedness::Unsigned);
  const Normalized normalized = normalize(resize(magnitude, std::max(significant, format.width)));
  const Integer &value = normalized.value;
  const unsigned precision = format.fractionBits() + 1;
  const unsigned lost = value.width() - precision;

  Node increment;
  if (rounding == Rounding::NearestEven) {
    // Half a unit rounds up if there is more below it, or the result is odd.
    const Node isTieToKeep = isZero(value & (value.mask(0, lost - 1) | value.mask(lost, 1)));
    increment = extractBits(value, lost - 1, 1).dirtyWords().front() & select(isTieToKeep, 0, 1);
  } else if (rounding == Rounding::NearestAway) {
    increment = extractBits(value, lost - 1, 1).lowWord();
  } else {
    increment = select(roundsAway(rounding, isNegative) & ~isZero(resize(value, lost)), 1, 0);
  }

  // The leading one adds 1 to the exponent, and so may the rounding's carry.
  const unsigned width = value.width();
  const Integer rounded =
      resize(extractBits(value, lost, precision), width) + resize(Integer(increment), width);
  Integer bits =
      resize(placedExponent(normalized.highestBit + (format.bias() - 1), format, width) + rounded,
             format.width);
  if (significant > format.bias() + 1)
    bits = select(below(format.bias(), normalized.highestBit),
                  overflowMagnitude(format, rounding, isNegative), bits);
  return select(value.bit(width - 1), bits, bits.constant(0));
}

Integer narrowFloat(const FloatParts &source, Scalar to, Rounding rounding) {
  const Scalar from = source.format;
  Integer magnitude = narrowedMagnitude(source, to, rounding);
  if (from.exponentBits != to.exponentBits)
    magnitude = minimum(
        magnitude, resize(overflowMagnitude(to, rounding, isNegative(source.bits)), from.width));

  const FloatParts result(resize(magnitude, to.width), to);
  Integer bits = result.bits;
  if (!isNearest(rounding))
    bits = select(source.isFinite(), bits, result.infinity());
  const unsigned lost = from.fractionBits() - to.fractionBits();
  const Integer nan = result.nan() | extractBits(source.fraction(), lost, to.width);
  return select(source.isNan(), nan, bits) |
         extractBits(source.sign(), from.width - to.width, to.width);
}

/// The magnitude rounded toward zero, if it fits in `width` bits.
Integer truncatedMagnitude(const FloatParts &source, unsigned width) {
  const Scalar format = source.format;
  const unsigned wordBits = source.bits.graph().wordBits();
  const unsigned room = divideCeil(std::max(width, format.width), wordBits) * wordBits;
  Integer aligned = placed(resize(source.bits, format.fractionBits() + 1),
                           room - 1 - format.fractionBits(), room);
  aligned = aligned | aligned.mask(room - 1, 1);
  const Integer whole = shiftRight(aligned, (format.bias() + room - 1) - source.exponent());
  return resize(select(below(source.exponent(), format.bias()), whole.constant(0), whole), width);
}

} // namespace

Integer widenFloat(const FloatParts &source, Scalar to, Node isFinite) {
  const Scalar from = source.format;
  const unsigned gained = to.fractionBits() - from.fractionBits();
  if (from.exponentBits == to.exponentBits)
    return placed(source.bits, gained, to.width);

  Graph &graph = source.bits.graph();
  const Node exponent = source.exponent();
  const uint32_t specialRebias = lowMask(to.exponentBits) - lowMask(from.exponentBits);
  const Node rebias = select(isFinite, to.bias() - from.bias(), specialRebias);
  const Integer normal =
      placed(source.magnitude(), gained, to.width) + placedExponent(rebias, to, to.width);

  // A subnormal is its fraction, read as an integer, times a power of two.
  const Integer whole = integerToFloat(source.fraction(), Signedness::Unsigned, to);
  const Node scale = graph.word(from.bias() + from.fractionBits() - 1);
  const Integer subnormal = select(isZero(source.fraction()), whole.constant(0),
                                   whole - placedExponent(scale, to, to.width));
  return select(equal(exponent, 0), subnormal, normal) |
         placed(source.sign(), to.width - from.width, to.width);
}

Integer narrowedMagnitude(const FloatParts &source, Scalar to, Rounding rounding) {
  const Scalar from = source.format;
  Graph &graph = source.bits.graph();
  const Node negative = isNegative(source.bits);
  const unsigned lost = from.fractionBits() - to.fractionBits();
  if (from.exponentBits == to.exponentBits)
    return shiftRightRounding(source.magnitude(), graph.word(lost), rounding, negative);

  // Below the result's normal range the significand shifts further, by at
  // most what leaves it under a quarter of the last place.
  const uint32_t rebias = from.bias() - to.bias();
  const Node isNormal = below(rebias, source.exponent());
  const Node tinyShift =
      minimumWord((rebias + 1 + lost) - source.exponent(), from.fractionBits() + 3);
  Integer tiny = source.significand();
  if (!isNearest(rounding))
    tiny = select(isZero(source.magnitude()), tiny.constant(0), tiny);
  const Integer rebiased =
      source.magnitude() - placedExponent(graph.word(rebias), from, from.width);
  return shiftRightRounding(select(isNormal, rebiased, tiny), select(isNormal, lost, tinyShift),
                            rounding, negative);
}

Integer integerToFloat(const Integer &value, Signedness signedness, Scalar format,
                       Rounding rounding) {
  Graph &graph = value.graph();
  const bool isSigned = signedness == Signedness::Signed;
  if (const Node exact = format.width <= f32.width ? asExactF32(value, signedness, format) : Node())
    return convertFloat(Integer(exact), f32, format, rounding);
  // Bits past f32's cannot decide between two values of these formats, unless the mode is directed.
  if (format.kind != FloatKind::Ieee)
    return convertFloat(integerToFloat(value, signedness, f32,
                                       isNearest(rounding) ? Rounding::TowardZero : rounding),
                        f32, format, rounding);
  if (!isSigned)
    return magnitudeToFloat(value, graph.flag(false), format, rounding);
  const Integer bits = magnitudeToFloat(absolute(value), isNegative(value), format, rounding);
  return bits | (resize(Integer(value.signWord()), format.width, signedness) &
                 bits.mask(format.width - 1, 1));
}

Integer floatToInteger(const Integer &bits, Scalar format, unsigned width, Signedness signedness) {
  if (format.kind != FloatKind::Ieee)
    return floatToInteger(convertFloat(bits, format, f32), f32, width, signedness);
  const bool isSigned = signedness == Signedness::Signed;
  const bool fitsSignedWord = width < 32 || (width == 32 && isSigned) || format == Scalar::f16();
  if (format.width <= f32.width && fitsSignedWord) {
    const Node word = convertFloat(bits, format, f32).lowWord();
    return resize(Integer(bits.graph().create(Opcode::FloatToInt, word)), width, signedness);
  }
  const Integer magnitude = truncatedMagnitude({bits, format}, width);
  return isSigned ? negateIf(bits.signWord(), magnitude) : magnitude;
}

Integer floatToIntegerSaturating(const Integer &bits, Scalar format, unsigned width,
                                 Signedness signedness) {
  if (format.kind != FloatKind::Ieee)
    return floatToIntegerSaturating(convertFloat(bits, format, f32), f32, width, signedness);
  const FloatParts source(bits, format);
  const bool isSigned = signedness == Signedness::Signed;
  const unsigned valueBits = isSigned ? width - 1 : width;
  const Node fits =
      below(source.exponent(), std::min(format.bias() + valueBits, lowMask(format.exponentBits)));
  const Integer magnitude = truncatedMagnitude(source, width);
  const Integer largest = magnitude.mask(0, valueBits);
  const Integer zero = magnitude.constant(0);
  if (!isSigned)
    return select(source.isNan() | isNegative(bits), zero, select(fits, magnitude, largest));
  return select(source.isNan(), zero,
                select(fits, negateIf(bits.signWord(), magnitude),
                       select(isNegative(bits), ~largest, largest)));
}

Integer convertBits(const Integer &bits, Scalar from, Scalar to, Rounding rounding) {
  if (from.kind != FloatKind::Ieee)
    return otherFormatToF32(bits, from);
  const FloatParts source(bits, from);
  if (to.kind != FloatKind::Ieee)
    return narrowToOtherFormat(source, to, rounding);
  return from.width > to.width ? narrowFloat(source, to, rounding)
                               : widenFloat(source, to, source.isFinite());
}

Integer convertFloat(const Integer &bits, Scalar from, Scalar to, Rounding rounding) {
  if (from == to)
    return bits;
  if (isSmallFloat(from)) // Widening to f32 is exact.
    return convertFloat(Integer(widenExactly(bits, from)), f32, to, rounding);
  if (from == f32 && isSmallFloat(to) && rounding == Rounding::NearestEven)
    return narrowExactly(bits.lowWord(), to, Origin::Anything);
  return convertBits(bits, from, to, rounding);
}

Integer clampToFormat(const Integer &bits, Scalar format, Scalar to) {
  const FloatParts source(bits, format);
  const Integer largest =
      convertFloat(Integer::constant(bits.graph(), to.width, largestFinite(to)), to, format);
  return select(source.isNan(), bits, minimum(source.magnitude(), largest) | source.sign());
}

} // namespace spvfit

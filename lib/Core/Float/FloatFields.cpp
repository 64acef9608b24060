// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Operations on the sign, class and exponent of a float.

#include "FloatParts.h"
#include "spvfit/Core/FloatRecipes.h"

namespace spvfit {
namespace {

Integer signBitOf(const Integer &bits) { return bits.mask(bits.width() - 1, 1); }

/// A finite, non-zero value written with a leading one even if it is subnormal,
/// so that the biased exponent may be zero or negative.
struct Unbounded {
  Integer fraction;
  Node exponent;
};

Unbounded unbounded(const FloatParts &source) {
  const Scalar format = source.format;
  const Normalized normalized = normalize(source.fraction());
  const Integer shifted =
      extractBits(normalized.value, normalized.value.width() - 1 - format.fractionBits(),
                  format.fractionBits());
  const Node isSubnormal = equal(source.exponent(), 0);
  return {
      select(isSubnormal, resize(shifted, format.width), source.fraction()),
      select(isSubnormal, normalized.highestBit - (format.fractionBits() - 1), source.exponent())};
}

Node hasExponent(const FloatParts &source) {
  return source.isFinite() & ~isZero(source.magnitude());
}

} // namespace

Integer negateFloat(const Integer &bits) { return bits ^ signBitOf(bits); }
Integer absoluteFloat(const Integer &bits) { return bits & ~signBitOf(bits); }

Integer copySign(const Integer &magnitude, const Integer &sign) {
  return absoluteFloat(magnitude) | (sign & signBitOf(sign));
}

Node isInFloatClass(const Integer &bits, Scalar format, unsigned classes) {
  const FloatParts source(bits, format);
  const Integer magnitude = source.magnitude();
  const Node isQuiet = bits.bit(format.fractionBits() - 1);
  const Node isTiny = less(magnitude, source.smallestNormal());
  auto wanted = [&](unsigned position) {
    return bits.graph().flag((classes >> position & 1) != 0);
  };

  Node result = source.isNan() & select(isQuiet, wanted(1), wanted(0));
  const std::array byMagnitude{equal(magnitude, source.infinity()), source.isFinite() & ~isTiny,
                               isTiny & ~isZero(magnitude), isZero(magnitude)};
  for (unsigned i = 0; i < byMagnitude.size(); ++i)
    result = result | (byMagnitude[i] & select(isNegative(bits), wanted(2 + i), wanted(9 - i)));
  return result;
}

SplitFloat splitExponent(const Integer &bits, Scalar format) {
  const FloatParts source(bits, format);
  const auto [fraction, exponent] = unbounded(source);
  const uint32_t ofOneHalf = format.bias() - 1;
  const Integer scaled =
      source.sign() | placedExponent(exponent.constant(ofOneHalf), format, format.width) | fraction;
  const Node isOrdinary = hasExponent(source);
  return {select(isOrdinary, scaled, bits), select(isOrdinary, exponent - ofOneHalf, 0)};
}

Integer scaleByPowerOfTwo(const Integer &bits, Scalar format, const Integer &exponent) {
  const FloatParts source(bits, format);
  const Unbounded value = unbounded(source);

  // Far enough to cross the whole range, near enough not to wrap.
  constexpr Signedness isSigned = Signedness::Signed;
  const Integer wide = resize(exponent, std::max(exponent.width(), 32U), isSigned);
  const Integer reach = wide.constant(uint64_t{4} * format.bias());
  const Node scaled =
      value.exponent + maximum(minimum(wide, reach, isSigned), -reach, isSigned).lowWord();

  const Node tinyShift = minimumWord(1 - scaled, format.fractionBits() + 3);
  const Integer tiny = shiftRightRounding(value.fraction | source.smallestNormal(), tinyShift,
                                          Rounding::NearestEven, isNegative(bits));
  const Integer large =
      select(lessSigned(scaled, lowMask(format.exponentBits)),
             placedExponent(scaled, format, format.width) | value.fraction, source.infinity());
  return select(hasExponent(source), source.sign() | select(lessSigned(0, scaled), large, tiny),
                bits);
}

} // namespace spvfit

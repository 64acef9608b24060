// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Sums and products in integers, for any format of IEEE 754's kind.

#include "SoftFloat.h"
#include "spvfit/Core/FloatRecipes.h"

namespace spvfit {
namespace {

Node areFinite(const Lanes &two, Scalar format) {
  return below(
      maximumWord(FloatParts(two[0], format).exponent(), FloatParts(two[1], format).exponent()),
      lowMask(format.exponentBits));
}

/// Of a sum that is zero. The operands have only their sign bits.
Integer signOfZero(const Integer &a, const Integer &b, Rounding rounding) {
  return rounding == Rounding::Down ? a | b : a & b;
}

/// All ones if the two signs differ.
Node differenceOfSigns(const Integer &a, const Integer &b) { return (a ^ b).signWord(); }

/// For operands of which one is not finite, or is zero.
Integer specialSum(const Classified &a, const Classified &b, Rounding rounding) {
  const Node cancels = a.isInfinite() & b.isInfinite() & isNegative(a.bits ^ b.bits);
  const Integer larger = select(below(a.summary, b.summary), b.bits, a.bits);
  return select(a.isNotANumber() | b.isNotANumber() | cancels, a.nan(),
                select(a.isZero() & b.isZero(), signOfZero(a.bits, b.bits, rounding), larger));
}

Integer finiteSum(const FloatParts &a, const FloatParts &b, Rounding rounding) {
  const Scalar format = a.format;
  const unsigned width = workWidth(format);
  const Node isSwapped = less(a.magnitude(), b.magnitude());
  const FloatParts larger(select(isSwapped, b.bits, a.bits), format);
  const Unpacked x = unpackPlainly(larger);
  const Unpacked y = unpackPlainly({select(isSwapped, a.bits, b.bits), format});

  // One bit lower than rounding wants them, so that a carry fits.
  const unsigned position = width - 3 - format.fractionBits();
  const Integer addend = shiftRightSticky(placed(y.significand, position, width),
                                          minimumWord(x.exponent - y.exponent, width - 1));
  const Integer sum =
      placed(x.significand, position, width) + negateIf(differenceOfSigns(a.bits, b.bits), addend);

  const Node shift = minimumWord(normalize(sum).shift - 1, x.exponent);
  const Node exponent = x.exponent + 1 - shift;
  const Node negative = isNegative(larger.bits);
  const Integer magnitude =
      select(below(2 * format.bias(), exponent), overflowMagnitude(format, rounding, negative),
             roundInRange(shiftLeft(sum, shift), exponent, format, rounding, negative));
  return select(isZero(sum), signOfZero(a.sign(), b.sign(), rounding), magnitude | larger.sign());
}

/// Tells the special products apart by two words.
struct Factors {
  Factors(const Classified &a, const Classified &b)
      : smaller(minimumWord(a.summary, b.summary)), larger(maximumWord(a.summary, b.summary)),
        first(a) {}

  Node areFinite() const { return below(larger, first.ofInfinity); }
  Node areOrdinary() const { return areFinite() & nonZero(smaller); }
  /// Or a zero.
  Node hasSubnormal() const { return below(smaller, first.smallestNormal().dirtyWords().back()); }
  /// The product's magnitude, or zero if both are finite.
  Integer specialMagnitude() const {
    const Node isNan = below(first.ofInfinity, larger) | equal(smaller, 0);
    // Otherwise the larger is an infinity already, and a GPU need not load a second constant.
    Nodes infinite = first.infinity().dirtyWords();
    infinite.back() = larger;
    return select(areFinite(), first.bits.constant(0),
                  select(isNan, first.nan(), Integer(first.bits.width(), infinite)));
  }

private:
  Node smaller;
  Node larger;
  Classified first;
};

/// Biased and signed, for significands whose product is below 2.
Node exponentOfProduct(const FloatParts &a, const FloatParts &b) {
  return a.exponent() + b.exponent() - a.format.bias();
}

/// The magnitude, for ordinary factors of which at most one is subnormal.
Integer roundedProduct(const Classified &a, const Classified &b, Rounding rounding) {
  const Scalar format = a.format;
  const unsigned width = workWidth(format);
  auto normalizeOne = [&](const Lanes &in) {
    const Node isFirst = equal(FloatParts(in[0], format).exponent(), 0);
    const Unpacked normal = normalizeSubnormal({select(isFirst, in[0], in[1]), format});
    return Lanes{resize(normal.significand, format.width), select(isFirst, in[1], in[0]),
                 in[2] + Integer(normal.exponent)};
  };
  const Lanes state = updateIf(Factors(a, b).hasSubnormal(), "normalize.factor." + format.name(),
                               {a.bits, b.bits, Integer(exponentOfProduct(a, b))}, normalizeOne);
  auto significandOf = [&](const Integer &bits) {
    return resize(FloatParts(bits, format).significand(), width);
  };
  const Integer product =
      multiplyExtended(significandOf(state[0]), significandOf(state[1]), Signedness::Unsigned);

  // One shift takes the leading one from either of its two places to where rounding wants it.
  const unsigned lower = 2 * format.fractionBits();
  const unsigned raised = std::max(lower, width - 2);
  const Node isLower = isZero(shiftRight(product, a.bits.graph().word(lower + 1)));
  const Integer top = shiftRightSticky(placed(product, raised - lower, 2 * width),
                                       select(isLower, raised - width + 2, raised - width + 3));
  const Node exponent = state[2].lowWord() - select(isLower, 1, 0) + 1;
  return roundMagnitude(resize(top, width), exponent, format, rounding,
                        isNegative(a.bits ^ b.bits));
}

Integer productOf(const Classified &a, const Classified &b, Rounding rounding) {
  const Scalar format = a.format;
  const std::string name = routineName("multiply", format, rounding);
  const Integer sign = signOfProduct(a, b);
  // All that stays of so small a product is a sticky bit. Any two subnormals give one.
  const Node exponent = exponentOfProduct(a, b);
  const Node vanishes = lessSigned(exponent, -(format.fractionBits() + 1));
  const Integer vanished = roundInRange(Integer::constant(sign.graph(), workWidth(format), 1),
                                        exponent.constant(1), format, rounding, isNegative(sign));
  auto magnitudeOf = [&](const Lanes &state) {
    const Factors factors({state[1], format}, {state[2], format});
    return updateIf(factors.areOrdinary(), name + ".ordinary",
                    {factors.specialMagnitude(), state[1], state[2]}, [&](const Lanes &in) {
                      return Lanes{roundedProduct({in[1], format}, {in[2], format}, rounding)};
                    });
  };
  return sign |
         updateIf(~vanishes, name + ".magnitude",
                  {select(a.isZero() | b.isZero(), sign.constant(0), vanished), a.bits, b.bits},
                  magnitudeOf)[0];
}

/// For ordinary factors and a finite addend. Bits are only shifted out of a term that is so much
/// the smaller that at most two bits cancel.
Integer ordinaryFused(const FloatParts &a, const FloatParts &b, const FloatParts &c,
                      Rounding rounding) {
  const Scalar format = a.format;
  const unsigned width = 2 * workWidth(format);
  const unsigned leading = width - 3;
  const Unpacked x = unpack(a);
  const Unpacked y = unpack(b);
  // The exponent is that of bit 2 * fractionBits + 1, which is the leading one or just above it.
  const Unpacked product{multiplyExtended(x.significand, y.significand, Signedness::Unsigned),
                         x.exponent + y.exponent - (format.bias() - 1)};
  const Unpacked addend = unpackPlainly(c);
  const Integer productSign = signOfProduct(a, b);
  const Integer p = placed(product.significand, leading - 2 * format.fractionBits() - 1, width);
  const Integer q = placed(addend.significand, leading - format.fractionBits(), width);

  const Node gap = product.exponent - addend.exponent;
  const Node addendStays = lessSigned(gap, 0);
  const Integer moved = shiftRightSticky(select(addendStays, p, q),
                                         minimumWord(select(addendStays, 0 - gap, gap), width - 1));
  const Integer sum =
      select(addendStays, q, p) + negateIf(differenceOfSigns(productSign, c.bits), moved);

  const Normalized normalized = normalize(negateIf(sum.signWord(), sum));
  const Integer signBit = productSign.mask(format.width - 1, 1);
  const Integer sign = select(addendStays, c.sign(), productSign) ^
                       select(isNegative(sum), signBit, signBit.constant(0));
  const Node exponent =
      select(addendStays, addend.exponent, product.exponent) + normalized.highestBit - leading;
  return select(isZero(sum), signOfZero(productSign, c.sign(), rounding),
                roundAndPack(sign, alignSticky(normalized.value, width - 1, format), exponent,
                             format, rounding));
}

} // namespace

Integer addFloats(const Integer &a, const Integer &b, Scalar format, Rounding rounding) {
  const std::string name = routineName("add", format, rounding);
  return outOfLine(name, {a, b}, [&](const Lanes &operands) {
    return eitherOf(
        areFinite(operands, format), name, operands,
        [&](const Lanes &in) { return finiteSum({in[0], format}, {in[1], format}, rounding); },
        [&](const Lanes &in) { return specialSum({in[0], format}, {in[1], format}, rounding); });
  });
}

Integer multiplyFloats(const Integer &a, const Integer &b, Scalar format, Rounding rounding) {
  return outOfLine(routineName("multiply", format, rounding), {a, b}, [&](const Lanes &in) {
    return productOf({in[0], format}, {in[1], format}, rounding);
  });
}

Integer fusedMultiplyAdd(const Integer &a, const Integer &b, const Integer &c, Scalar format,
                         Rounding rounding) {
  const std::string name = routineName("fma", format, rounding);
  auto ordinary = [&](const Lanes &in) {
    return ordinaryFused({in[0], format}, {in[1], format}, {in[2], format}, rounding);
  };
  auto special = [&](const Lanes &in) {
    const Classified x(in[0], format);
    const Classified y(in[1], format);
    return specialSum({Factors(x, y).specialMagnitude() | signOfProduct(x, y), format},
                      {in[2], format}, rounding);
  };
  return outOfLine(name, {a, b, c}, [&](const Lanes &operands) {
    return eitherOf(
        Factors({operands[0], format}, {operands[1], format}).areOrdinary() &
            below(FloatParts(operands[2], format).exponent(), lowMask(format.exponentBits)),
        name, operands, ordinary, special);
  });
}

} // namespace spvfit

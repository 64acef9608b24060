// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Quotients and square roots in integers. Each round estimates the next 14 bits or so in f32, never
// too high, and takes them off the rest exactly. The result is then at most 1 too low.
//
// The rest always fits the work width, so what is shifted out of its top cancels.

#include "F32.h"
#include "SoftFloat.h"
#include "spvfit/Core/FloatRecipes.h"

#include <array>

namespace spvfit {
namespace {

/// Outweighs the errors of the float operations and the truncations that lead to an estimate, which
/// come to less than 2^-18. So an estimate is too low by less than 2^-16 of itself.
constexpr float bias = 1 - 0x1p-17F;

/// The bits from `first` on, which must be at most 24.
Node topAsFloat(const Integer &value, unsigned first, unsigned end) {
  return value.graph().create(Opcode::IntToFloat, extractBits(value, first, end - first).lowWord());
}

/// floor(a * b * 2^exponent), or a little less. It is below 2^16.
Integer estimateDigit(Node a, Node b, int exponent, unsigned width) {
  const Node scaled = estimateProduct(a, b + exponent * unitOfExponent);
  return resize(Integer(16, {a.graph().create(Opcode::FloatToInt, scaled)}), width);
}

Integer withSticky(const Integer &value, Node isInexact) {
  return value | resize(Integer::fromFlag(isInexact), value.width());
}

Integer ordinaryQuotient(const FloatParts &a, const FloatParts &b, Rounding rounding) {
  constexpr unsigned digitBits = 14;
  const Scalar format = a.format;
  const unsigned width = workWidth(format);
  const Unpacked x = unpack(a);
  const Unpacked y = unpack(b);
  const Integer &divisor = y.significand;

  // The rest stays below twice the divisor, of which 21 bits or all are read.
  const unsigned end = format.fractionBits() + 2;
  const unsigned first = std::max(end, 22U) - 22;
  const Node inverse =
      estimateQuotient(floatConstant(x.exponent, bias), topAsFloat(divisor, first, end));
  Integer rest = x.significand;
  Integer quotient = rest.constant(0);
  unsigned numBits = 0;
  for (; numBits < format.fractionBits() + 3; numBits += digitBits) {
    const Integer digit = estimateDigit(topAsFloat(rest, first, end), inverse, digitBits, width);
    rest = placed(rest, digitBits, width) - digit * divisor;
    quotient = placed(quotient, digitBits, width) + digit;
  }
  const Node isShort = ~less(rest, divisor);
  quotient = quotient + resize(Integer::fromFlag(isShort), width);

  const Node isBelowOne = less(x.significand, divisor);
  const Integer top = alignSticky(quotient, numBits, format);
  return roundAndPack(signOfProduct(a, b),
                      withSticky(select(isBelowOne, placed(top, 1, width), top),
                                 ~isZero(rest) & ~equal(rest, divisor)),
                      x.exponent - y.exponent +
                          select(isBelowOne, format.bias() - 1, format.bias()),
                      format, rounding);
}

/// With r at most sqrt(x), and rest = x - r^2, the root grows by at least rest / (2 sqrt(x)). That
/// misses by the square of r's own error, so each round leaves r less than 2 too low.
Integer ordinaryRoot(const FloatParts &a, Rounding rounding) {
  const Scalar format = a.format;
  const unsigned width = workWidth(format);
  const Unpacked x = unpack(a);
  // The true exponent is made even, which leaves a square from 2^52 to 2^54.
  const Node twice = x.exponent + format.bias();
  const Integer square = shiftLeft(x.significand, twice & 1);

  const Node scaledRoot = estimateRoot(topAsFloat(square, 32, 54)); // Over 2^16.
  const Node inverse = estimateQuotient(floatConstant(twice, bias), scaledRoot);
  Integer root = placed(estimateDigit(scaledRoot, floatConstant(twice, bias), 4, width), 12, width);
  Integer rest = square - root * root;

  struct Round {
    /// How many bits the root gains.
    unsigned shift;
    /// The rest is below 2 to this power.
    unsigned restBits;
  };
  unsigned gained = 0;
  for (const auto [shift, restBits] : {Round{1, 41}, Round{14, 30}, Round{13, 44}}) {
    const unsigned first = restBits - 24;
    const int exponent = static_cast<int>(first + shift) - static_cast<int>(gained + 16 + 1);
    const Integer digit =
        estimateDigit(topAsFloat(rest, first, restBits), inverse, exponent, width);
    root = placed(root, shift, width);
    rest = placed(rest, 2 * shift, width) - digit * (placed(root, 1, width) + digit);
    root = root + digit;
    gained += shift;
  }
  const Integer step = placed(root, 1, width) | root.constant(1);
  root = root + resize(Integer::fromFlag(~less(rest, step)), width);
  const Integer top = alignSticky(root, format.fractionBits() / 2 + gained, format);
  return roundInRange(withSticky(top, ~isZero(rest) & ~equal(rest, step)), twice >> 1, format,
                      rounding, a.bits.graph().flag(false));
}

} // namespace

Integer divideFloats(const Integer &a, const Integer &b, Scalar format, Rounding rounding) {
  const std::string name = routineName("divide", format, rounding);
  return outOfLine(name, {a, b}, [&](const Lanes &operands) {
    return eitherOf(
        Classified(operands[0], format).isOrdinary() & Classified(operands[1], format).isOrdinary(),
        name, operands,
        [&](const Lanes &in) {
          return ordinaryQuotient({in[0], format}, {in[1], format}, rounding);
        },
        [&](const Lanes &in) { return specialQuotient({in[0], format}, {in[1], format}); });
  });
}

Integer squareRootOfDouble(const Integer &a, Rounding rounding) {
  constexpr Scalar format = Scalar::f64();
  const std::string name = routineName("sqrt", format, rounding);
  return outOfLine(name, {a}, [&](const Lanes &operands) {
    return eitherOf(
        Classified(operands[0], format).isOrdinary() & ~isNegative(operands[0]), name, operands,
        [&](const Lanes &in) { return ordinaryRoot({in[0], format}, rounding); },
        [&](const Lanes &in) { return specialRoot({in[0], format}); });
  });
}

/// The estimate, as 24 bits, is made too low, so that what it lacks is positive. One step of
/// Newton's then gives the root's floor, or a neighbour where the root is all but whole.
Integer squareRootOfFloat(const Integer &a) {
  return outOfLine("sqrt.f32", {a}, [](const Lanes &operands) {
    const Node bits = operands[0].lowWord();
    const SplitSquare split(bits);
    auto scaled = [&](Node number, int exponent) {
      return bits.graph().create(Opcode::FloatToInt, number + exponent * unitOfExponent);
    };
    const Node square = scaled(split.reduced, 23) << 23; // Its lost bits cancel in each rest.
    const Node low = scaled(estimateProduct(split.reduced, split.inverseRoot), 23) - 32;
    const Node rest = bits.graph().create(Opcode::WordToFloat, square - low * low);
    const Node root = low + scaled(estimateProduct(rest, split.inverseRoot), -24);
    const Node rounded = root + select(lessSigned(root, square - root * root), 1, 0);
    return select(isPositiveAndFinite(bits),
                  Integer(rounded + powerOfTwo(bits, -1) + split.rootScale),
                  specialRoot({operands[0], f32}));
  });
}

} // namespace spvfit

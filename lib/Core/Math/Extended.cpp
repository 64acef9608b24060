// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Extended.h"

#include "Core/Float/F32.h"
#include "Core/Float/SoftFloat.h"

#include <cmath>

namespace spvfit::math {
namespace {

constexpr int exponentOfInfinity = 1 << 20;
/// Above any power of a finite operand that a function takes, and below a root of infinity.
constexpr int largestFiniteExponent = 1 << 16;
constexpr unsigned wordBits = 32;

/// A fraction at another width: it loses or gains low bits.
Integer atWidth(const Integer &fraction, unsigned width) {
  return width <= fraction.width() ? extractBits(fraction, fraction.width() - width, width)
                                   : placed(fraction, width - fraction.width(), width);
}

Integer fractionOf(Graph &graph, Fraction value, unsigned width) {
  const Nodes words{graph.word(value.low), graph.word(value.high), graph.word(value.high >> 32)};
  return atWidth(Integer(words), width);
}

Integer halved(const Integer &value) { return shiftRight(value, value.graph().word(1)); }
Integer doubled(const Integer &value) { return shiftLeft(value, value.graph().word(1)); }
Integer oneHalf(const Integer &like) { return like.mask(like.width() - 1, 1); }

/// Of fractions. It leaves out the word products that could only carry into the result.
Integer product(const Integer &a, const Integer &b) {
  const unsigned width = std::max(a.width(), b.width());
  const Nodes x = atWidth(a, width).dirtyWords();
  const Nodes y = atWidth(b, width).dirtyWords();
  const size_t count = x.size();
  Integer total = Integer::constant(a.graph(), width, 0);
  for (size_t i = 0; i < count; ++i)
    for (size_t j = count - 1 - i; j < count; ++j) {
      const size_t high = i + j + 1 - count;
      Nodes words(count, a.graph().word(0));
      words[high] = mulHigh(x[i], y[j]);
      if (high > 0)
        words[high - 1] = x[i] * y[j];
      total = total + Integer(words);
    }
  return total;
}

/// For a significand of at least 1/4.
Extended normalizedByOneBit(Extended x) {
  const Node isNormal = isNegative(x.significand);
  x.significand = select(isNormal, x.significand, doubled(x.significand));
  x.exponent = x.exponent - select(isNormal, 0, 1);
  return x;
}

/// The f32 of a fraction's top 24 bits, times 2^24.
Node topAsFloat(const Integer &fraction) {
  return fraction.graph().create(Opcode::IntToFloat, fraction.dirtyWords().back() >> 8);
}

/// numerator / denominator as a fraction of one word. It is too low, by less than 2^-18.
Integer lowEstimate(float numerator, Node denominator) {
  const Node scaled = floatConstant(denominator, numerator * 0x1p31F * (1 - 0x1p-19F));
  const Node quotient = estimateQuotient(scaled, denominator);
  return Integer(denominator.graph().create(Opcode::FloatToInt, quotient) << 1);
}

/// How often the error of that estimate must be squared.
unsigned refinementsFor(unsigned width) { return width / wordBits; }

/// Horner's rule on sums that are kept positive by adding 1/2. Only the last two steps use an extra
/// word of z, since the earlier ones count for little.
Extended horner(const Polynomial &table, const Integer &z, Node isNegative, const Extended &like) {
  const unsigned usual = workWidth(like.format);
  Graph &graph = z.graph();
  Integer sum = fractionOf(graph, table.coefficients.back(), usual);
  for (size_t power = table.coefficients.size() - 1; power-- > 0;) {
    const Integer factor = power < 2 ? z : atWidth(z, usual);
    const Integer sign(Nodes(factor.numWords(), select(isNegative, ~0U, 0)));
    sum = fractionOf(graph, table.coefficients[power], factor.width()) +
          ((product(sum, factor) - halved(factor)) ^ sign);
  }
  return like.fromFraction(sum).timesPowerOfTwo(table.valueExponent).orNanIf(like.isNan);
}

const Polynomial &variantFor(const Approximation &table, Scalar format) {
  return format == f32 ? table.forF32 : table.forF64;
}

} // namespace

Extended Extended::unpack(const Integer &bits, Scalar format) {
  const Classified parts(bits, format);
  const Node isSubnormal = equal(parts.exponent(), 0);
  const Normalized normalized =
      normalize(select(isSubnormal, doubled(parts.fraction()), parts.significand()));
  const Node finite =
      parts.exponent() + normalized.highestBit - (format.bias() + format.fractionBits() - 1);
  const Node extreme = select(parts.isZero(), -exponentOfInfinity, exponentOfInfinity);
  return {format, parts.isNotANumber(), spvfit::isNegative(bits),
          select(parts.isOrdinary(), finite, extreme), normalized.value | oneHalf(bits)};
}

Integer Extended::pack() const {
  const Integer top = halved(narrowed().significand);
  const Integer sign = select(isNegative, oneHalf(top), top.constant(0));
  return select(
      isNan, FloatParts(top, format).nan(),
      roundAndPack(sign, top, exponent + (format.bias() - 1), format, Rounding::NearestEven));
}

Extended Extended::number(const Constant &value) const {
  return {format, graph().flag(false), graph().flag(false), graph().word(value.exponent),
          fractionOf(graph(), value.significand, width())};
}

Extended Extended::number(double value) const {
  int power = 0;
  const auto top = static_cast<uint64_t>(std::ldexp(std::frexp(std::abs(value), &power), 64));
  const Constant zero{{uint64_t{1} << 63, 0}, -exponentOfInfinity};
  return number(value == 0 ? zero : Constant{{top, 0}, power}).withSign(graph().flag(value < 0));
}

Extended Extended::infinity() const { return number(0.5).timesPowerOfTwo(exponentOfInfinity); }

Extended Extended::fromSigned(const Integer &value) const {
  const Integer magnitude(absolute(value).extendedWords());
  return fromFraction(magnitude)
      .timesPowerOfTwo(static_cast<int>(magnitude.width()))
      .withSign(spvfit::isNegative(value));
}

Extended Extended::fromFraction(const Integer &fraction) const {
  const Normalized normalized = normalize(fraction);
  const Integer top = atWidth(normalized.value, width());
  return {format, graph().flag(false), graph().flag(false),
          select(spvfit::isZero(fraction), -exponentOfInfinity, 0 - normalized.shift),
          top | oneHalf(top)};
}

Integer Extended::toFixed(int wholeBits, unsigned width) const {
  return shiftRight(atWidth(significand, width), minimumWord(wholeBits - exponent, width - 1));
}

Integer Extended::moduloTwo() const {
  return select(isWithin(1), toFixed(1, width()),
                shiftLeft(significand, minimumWord(exponent - 1, width() - 1)));
}

Extended Extended::widened() const {
  return {format, isNan, isNegative, exponent, atWidth(significand, workWidth(format) + wordBits)};
}

Extended Extended::narrowed() const {
  return {format, isNan, isNegative, exponent, atWidth(significand, workWidth(format))};
}

Node Extended::isZero() const { return lessSigned(exponent, -largestFiniteExponent); }
Node Extended::isInfinite() const { return ~isWithin(largestFiniteExponent); }

Node Extended::isWhole() const {
  return isZero() | (~isWithin(0) & spvfit::isZero(doubled(moduloTwo())));
}

Node Extended::isOdd() const { return isWhole() & spvfit::isNegative(moduloTwo()); }

Extended Extended::withSign(Node negative) const {
  return {format, isNan, negative, exponent, significand};
}

Extended Extended::timesPowerOfTwo(Node power) const {
  return {format, isNan, isNegative, exponent + power, significand};
}

Extended Extended::orNanIf(Node flag) const {
  return {format, isNan | flag, isNegative, exponent, significand};
}

Extended choose(Node flag, const Extended &a, const Extended &b) {
  const unsigned width = std::max(a.width(), b.width());
  return {a.format, select(flag, a.isNan, b.isNan), select(flag, a.isNegative, b.isNegative),
          select(flag, a.exponent, b.exponent),
          select(flag, atWidth(a.significand, width), atWidth(b.significand, width))};
}

Node hasLessMagnitude(const Extended &a, const Extended &b) {
  const unsigned width = std::max(a.width(), b.width());
  return select(equal(a.exponent, b.exponent),
                less(atWidth(a.significand, width), atWidth(b.significand, width)),
                lessSigned(a.exponent, b.exponent));
}

Extended operator+(const Extended &a, const Extended &b) {
  const Node subtracts = a.isNegative ^ b.isNegative;
  const bool mayCancel = !subtracts.isConstant(0);
  const Node swaps = mayCancel ? hasLessMagnitude(a, b) : lessSigned(a.exponent, b.exponent);
  const Extended large = choose(swaps, b, a);
  const Extended small = choose(swaps, a, b);
  // One bit is kept free for the carry.
  const Node exponent = large.exponent + 1;
  const Integer aligned =
      shiftRight(small.significand, minimumWord(exponent - small.exponent, large.width() - 1));
  const Integer sum = halved(large.significand) + negateIf(select(subtracts, ~0U, 0), aligned);
  const Node isNan = a.isNan | b.isNan;
  if (!mayCancel)
    return normalizedByOneBit({a.format, isNan, a.isNegative, exponent, sum});
  return large.fromFraction(sum)
      .timesPowerOfTwo(exponent)
      .withSign(large.isNegative & ~isZero(sum))
      .orNanIf(isNan);
}

Extended operator*(const Extended &a, const Extended &b) {
  return normalizedByOneBit({a.format, a.isNan | b.isNan, a.isNegative ^ b.isNegative,
                             a.exponent + b.exponent, product(a.significand, b.significand)});
}

/// Goldschmidt's method. With r = (1 - e) / 2b, the quotient is 2 a r (1 + e) (1 + e^2) and so on.
Extended operator/(const Extended &a, const Extended &b) {
  const Extended &wider = a.width() < b.width() ? b : a;
  const Integer inverse = atWidth(lowEstimate(0x1p23F, topAsFloat(b.significand)), wider.width());
  Integer error = doubled(~product(b.significand, inverse));
  Integer quotient = product(a.significand, inverse);
  for (unsigned step = 0; step < refinementsFor(wider.width()); ++step) {
    quotient = quotient + product(quotient, error);
    error = product(error, error);
  }
  return wider.fromFraction(quotient)
      .timesPowerOfTwo(a.exponent - b.exponent + 1)
      .withSign(a.isNegative ^ b.isNegative)
      .orNanIf(a.isNan | b.isNan);
}

/// Goldschmidt's method again: the root approaches sqrt(x) / 2, and the inverse 1 / (2 sqrt(x)).
Extended squareRoot(const Extended &x) {
  const Integer square = select(nonZero(x.exponent & 1), halved(x.significand), x.significand);
  Integer inverse = lowEstimate(0x1p11F, estimateRoot(topAsFloat(square)));
  Integer root = product(square, inverse);
  for (unsigned step = 0; step < refinementsFor(x.width()); ++step) {
    const Integer error = oneHalf(root) - doubled(product(root, inverse));
    root = root + product(root, error);
    inverse = atWidth(inverse, x.width()) + product(inverse, error);
  }
  return x.fromFraction(root)
      .timesPowerOfTwo(shiftRightSigned(x.exponent + 1, 1) + 1)
      .withSign(x.isNegative)
      .orNanIf(x.isNan | x.isBelowZero());
}

Extended polynomial(const Approximation &table, const Extended &z) {
  const Polynomial &variant = variantFor(table, z.format);
  return horner(variant, z.toFixed(variant.rangeExponent, z.width()), z.isNegative, z);
}

Extended polynomialOfFraction(const Approximation &table, const Integer &z, const Extended &like) {
  return horner(variantFor(table, like.format), z, z.graph().flag(false), like);
}

} // namespace spvfit::math

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The commonest functions of f32, in the device's arithmetic. The bounds hold if each step rounds
// either way, fused or not. Infinities and NaNs only pass through integer instructions, since a
// driver may assume that floats have none.

#include "Core/Float/F32.h"
#include "Core/Float/SoftFloat.h"
#include "Functions.h"

#include <numbers>

namespace spvfit::math {
namespace {

/// The operators are never fused or reordered.
struct Float {
  Node bits;

  Float number(float value) const { return {floatConstant(bits, value)}; }
  Float operator+(Float other) const { return {roundedAdd(bits, other.bits)}; }
  Float operator+(float other) const { return *this + number(other); }
  Float operator*(Float other) const { return {roundedMul(bits, other.bits)}; }
  Float operator*(float other) const { return *this * number(other); }
  Float operator-(Float other) const { return *this + Float{other.bits ^ signBit}; }

  Float rounded() const { return {bits.graph().create(Opcode::RoundEven, bits)}; }
  Node toInteger() const { return bits.graph().create(Opcode::FloatToInt, bits); }
};

/// a * b + c, which the device may fuse.
Float multiplyAdd(Float a, Float b, Float c) {
  return {a.bits.graph().create(Opcode::MultiplyAdd, a.bits, b.bits, c.bits)};
}

Float horner(std::span<const float> coefficients, Float z) {
  Float sum = z.number(coefficients.back());
  for (size_t power = coefficients.size() - 1; power-- > 0;)
    sum = multiplyAdd(sum, z, z.number(coefficients[power]));
  return sum;
}

Node magnitudeOf(Node x) { return x & ~signBit; }
Node isNan(Node x) { return below(infinityBits, magnitudeOf(x)); }
Node isWithin(Node x, float limit) { return below(magnitudeOf(x), floatConstant(x, limit)); }

/// A NaN becomes the limit.
Float magnitudeUpTo(Node x, float limit) {
  return {minimumWord(magnitudeOf(x), floatConstant(x, limit))};
}

/// 2^power * base^rest, for a whole power, where the table has (base^rest - 1) / rest.
struct Exponential {
  Exponential(Float power, Float rest, std::span<const float> table)
      : bits(multiplyAdd(rest, horner(table, rest), rest.number(1)).bits +
             (power.toInteger() << f32.fractionBits())) {}

  /// Rounds a subnormal result, and limits a large one. `x` is the operand.
  Node overWholeRange(Node x) const {
    const Float small = Float{bits + 64 * unitOfExponent} * 0x1p-64F;
    return select(isNan(x), nanBits,
                  select(lessSigned(x, 0), small.bits, minimumWord(bits, infinityBits)));
  }

  /// With an exponent field that may have wrapped.
  Node bits;
};

Exponential powerOfE(Float x) {
  const Float power = (x * std::numbers::log2e_v<float>).rounded();
  const auto [high, low] = constants::ln2Pieces;
  return {power, x + power * -high + power * -low, in_floats::exp};
}

Exponential powerOf2(Float x) {
  const Float power = x.rounded();
  return {power, x - power, in_floats::exp2};
}

/// x = (1 + fraction) * 2^power, where 1 + fraction is between sqrt(1/2) and sqrt(2).
struct Logarithm {
  explicit Logarithm(Node x) : x(x) {
    const Node rootOfHalf = floatConstant(x, std::numbers::sqrt2_v<float> / 2);
    const Node distance = normalizedBits(x) - rootOfHalf;
    power = {x.graph().create(Opcode::IntToFloat, shiftRightSigned(distance, f32.fractionBits()))};
    fraction = Float{(distance & lowMask(f32.fractionBits())) + rootOfHalf} + -1;
  }

  Node overWholeRange(Float finite) const {
    const Node special = select(equal(magnitudeOf(x), 0), signBit | infinityBits,
                                select(equal(x, infinityBits), x, nanBits));
    return select(isPositiveAndFinite(x), finite.bits, special);
  }

  Node x;
  Float power;
  Float fraction;
};

/// Up to here a quarter turn's pieces times the number of them are exact.
constexpr float largestQuickAngle = 2048;

/// sin(|x| + quarterTurns * pi / 2), by Cody and Waite's reduction.
Node shiftedSine(Node x, unsigned quarterTurns) {
  const Float angle = magnitudeUpTo(x, largestQuickAngle);
  const Float count = (angle * (2 * std::numbers::inv_pi_v<float>)).rounded();
  const auto [first, second, third, fourth] = constants::halfPiPieces;
  const Float exact = angle + count * -first + count * -second;
  const Float high = exact + count * -third;
  const Float rest = high + (exact - high + count * -third + count * -fourth);

  const Float square = rest * rest;
  const Float sine = multiplyAdd(rest * square, horner(in_floats::sin, square), rest);
  const Float cosine = multiplyAdd(square, horner(in_floats::cos, square), rest.number(1));
  const Node quadrant = count.toInteger() + quarterTurns;
  return select(nonZero(quadrant & 1), cosine.bits, sine.bits) ^ (quadrant << 30 & signBit);
}

Node byAngle(const std::string &name, Node x, Node (*quick)(Node),
             Extended (*general)(const Extended &)) {
  return eitherOf(
             isWithin(x, largestQuickAngle), name, {Integer(x)},
             [&](const Lanes &in) { return Integer(quick(in[0].lowWord())); },
             [&](const Lanes &in) { return general(Extended::unpack(in[0], f32)).pack(); })
      .lowWord();
}

/// An odd function that is `small` below 1, `large` up to the limit, and 1 from there on.
Node saturating(Node x, Float small, Float large, float limit) {
  const Node beyond = select(isNan(x), nanBits, floatConstant(x, 1));
  return select(isWithin(x, 1), small.bits, select(isWithin(x, limit), large.bits, beyond)) |
         (x & signBit);
}

} // namespace

Node expInFloats(Node x) {
  return powerOfE({magnitudeUpTo(x, 105).bits | (x & signBit)}).overWholeRange(x);
}

Node exp2InFloats(Node x) {
  return powerOf2({magnitudeUpTo(x, 152).bits | (x & signBit)}).overWholeRange(x);
}

// In both logarithms the first sum is exact wherever the result is small.

Node logInFloats(Node x) {
  const Logarithm parts(x);
  const Float f = parts.fraction;
  const auto [high, low] = constants::ln2Pieces;
  return parts.overWholeRange(parts.power * high + f +
                              multiplyAdd(f * f, horner(in_floats::log, f), parts.power * low));
}

Node log2InFloats(Node x) {
  const Logarithm parts(x);
  const Float f = parts.fraction;
  return parts.overWholeRange(parts.power + f +
                              multiplyAdd(f, horner(in_floats::log2, f), f * 0.5));
}

Node sinInFloats(Node x) {
  return byAngle(
      "sin.f32", x, [](Node angle) { return shiftedSine(angle, 0) ^ (angle & signBit); }, sin);
}

Node cosInFloats(Node x) {
  return byAngle("cos.f32", x, [](Node angle) { return shiftedSine(angle, 1); }, cos);
}

Node tanhInFloats(Node x) {
  constexpr float limit = 10;
  const Float a = magnitudeUpTo(x, limit);
  const Float square = a * a;
  const Float divisor = Float{powerOfE(a + a).bits} + 1;
  return saturating(x, multiplyAdd(a * square, horner(in_floats::tanh, square), a),
                    a.number(1) - Float{estimateQuotient(floatConstant(x, 2), divisor.bits)},
                    limit);
}

Node erfInFloats(Node x) {
  constexpr float limit = 4;
  const Float a = magnitudeUpTo(x, limit);
  const Float tail{powerOf2(horner(in_floats::logErfc, a + -1)).bits};
  return saturating(x, a * horner(in_floats::erf, a * a), a.number(1) - tail, limit);
}

/// Vulkan's bound for this instruction is OpenCL's, so only the range needs care.
Node rsqrtInFloats(Node x) {
  const SplitSquare square(x);
  const Node special = select(equal(magnitudeOf(x), 0), x | infinityBits,
                              select(equal(x, infinityBits), 0, nanBits));
  return select(isPositiveAndFinite(x), square.inverseRoot - square.rootScale, special);
}

} // namespace spvfit::math

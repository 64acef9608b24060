// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Arithmetic in software and in f32, interpreted, against APFloat.

#include "FloatSupport.h"
#include "spvfit/Core/FloatRecipes.h"
#include "spvfit/Core/Operation.h"

#include <gtest/gtest.h>

#include <cfenv>
#include <cmath>

namespace spvfit::testing {
namespace {

using Numbers = std::vector<APFloat>;

APFloat converted(APFloat value, Scalar format, RoundingMode mode) {
  bool losesInformation = false;
  value.convert(semanticsOf(format), mode, &losesInformation);
  return value;
}

/// APFloat has none. A root is never a tie, and that of a smaller format may go through a double.
APFloat rootOf(const APFloat &x, Scalar format, RoundingMode mode) {
  const volatile double square = converted(x, Scalar::f64(), mode).convertToDouble();
  if (mode == RoundingMode::TowardPositive)
    std::fesetround(FE_UPWARD);
  else if (mode == RoundingMode::TowardZero || mode == RoundingMode::TowardNegative)
    std::fesetround(FE_DOWNWARD);
  const volatile double root = std::sqrt(square);
  std::fesetround(FE_TONEAREST);
  return converted(APFloat(root), format, mode);
}

APFloat reference(Op op, Numbers in, Scalar format, RoundingMode mode) {
  APFloat &x = in[0];
  switch (op) {
  case Op::FloatAdd:
    x.add(in[1], mode);
    return x;
  case Op::FloatSub:
    x.subtract(in[1], mode);
    return x;
  case Op::FloatMul:
    x.multiply(in[1], mode);
    return x;
  case Op::FloatDiv:
    x.divide(in[1], mode);
    return x;
  case Op::FloatFma:
    x.fusedMultiplyAdd(in[1], in[2], mode);
    return x;
  case Op::FloatSqrt:
    return rootOf(x, format, mode);
  case Op::RoundToWhole:
    x.roundToIntegral(mode);
    return x;
  case Op::FloatMinNumber:
    return llvm::minimumnum(x, in[1]);
  case Op::FloatMaxNumber:
    return llvm::maximumnum(x, in[1]);
  case Op::FloatMin:
    return llvm::minimum(x, in[1]);
  default:
    return llvm::maximum(x, in[1]);
  }
}

unsigned arityOf(Op op) {
  if (op == Op::FloatFma)
    return 3;
  return op == Op::FloatSqrt || op == Op::RoundToWhole ? 1 : 2;
}

class FloatArithmetic : public ::testing::Test {
protected:
  /// Often with an exponent at an end of the range, or near that of `beside`.
  APInt sample(Scalar format, const APInt &beside) {
    APInt bits = nearTie(sampler, format.width);
    const unsigned fraction = format.fractionBits();
    const auto near =
        static_cast<unsigned>(beside.extractBitsAsZExtValue(format.exponentBits, fraction));
    const unsigned largest = 2 * format.bias();
    const std::array exponents{0U,
                               1U,
                               largest,
                               near,
                               near + sampler.below(3) - 1,
                               near + sampler.below(4) - fraction - 3,
                               largest - near + sampler.below(3) - 1,
                               format.bias() - near + sampler.below(fraction + 4) - fraction - 1,
                               format.bias() + sampler.below(fraction + 4) - 2};
    if (const unsigned choice = sampler.below(12); choice < exponents.size())
      bits.insertBits(exponents[choice] & lowMask(format.exponentBits), fraction,
                      format.exponentBits);
    return bits;
  }

  std::vector<APInt> sampleOperands(Op op, Scalar format) {
    std::vector<APInt> values{sample(format, sampler.uniform(format.width))};
    values.push_back(sample(format, values[0]));
    const APFloat product =
        APFloat(semanticsOf(format), values[0]) * APFloat(semanticsOf(format), values[1]);
    const APInt cancelling = product.bitcastToAPInt() ^ APInt::getSignMask(format.width);
    values.push_back(sampler.below(3) == 0 ? cancelling + sampler.below(3) - 1
                                           : sample(format, cancelling));
    if (op == Op::FloatDiv && sampler.below(3) == 0) // Exact and nearly exact quotients.
      values[0] = product.bitcastToAPInt();
    values.resize(arityOf(op));
    return values;
  }

  /// Tries every input if there are at most `count`.
  void check(Op op, Scalar format, size_t roundingIndex, unsigned count, GraphTraits traits = {}) {
    const auto [rounding, mode] = roundings[roundingIndex];
    Graph graph(32, traits);
    Lanes inputs;
    while (inputs.size() < arityOf(op))
      inputs.push_back(Integer::input(graph, format.width));
    const Integer result = lower({op, {}, format, format, rounding}, inputs).at(0);

    const size_t inputBits = inputs.size() * format.width;
    const bool isComplete = inputBits < 32 && 1U << inputBits <= count;
    for (unsigned round = 0; round < (isComplete ? 1U << inputBits : count); ++round) {
      std::vector<APInt> values = sampleOperands(op, format);
      Numbers numbers;
      std::string shown;
      for (APInt &value : values) {
        if (isComplete)
          value = APInt(32, round).extractBits(format.width, numbers.size() * format.width);
        numbers.emplace_back(semanticsOf(format), value);
        shown += " " + show(value);
      }
      // In f64 the results for the smallest formats are exact, or far from a tie.
      const bool isTiny = format.width < 16;
      const Scalar computed = isTiny ? Scalar::f64() : format;
      for (APFloat &number : numbers)
        number = converted(number, computed, mode);
      const APFloat exact = reference(op, numbers, computed, mode);
      if (format.kind == FloatKind::FiniteOnly && !exact.isFinite())
        continue;
      const APFloat expected = converted(exact, format, mode);
      const std::optional<APInt> actual = run(inputs, values, result, sampler, device);
      ASSERT_TRUE(isSame(actual, expected))
          << "operation " << static_cast<int>(op) << " on " << format.name() << shown << ", "
          << spell(mode).str() << ", gives " << show(actual) << " for "
          << show(expected.bitcastToAPInt());
    }
  }

  Sampler sampler;
  Evaluator device;
};

constexpr std::array basicOperations{Op::FloatAdd, Op::FloatSub, Op::FloatMul,
                                     Op::FloatDiv, Op::FloatFma, Op::FloatSqrt};

TEST_F(FloatArithmetic, DoublesRoundOnceInEveryMode) {
  for (Op op : basicOperations)
    for (size_t rounding = 0; rounding < roundings.size(); ++rounding)
      check(op, Scalar::f64(), rounding, 20000);
}

TEST_F(FloatArithmetic, DoublesRoundToWholeNumbers) {
  for (size_t rounding = 0; rounding < roundings.size(); ++rounding)
    check(Op::RoundToWhole, Scalar::f64(), rounding, 20000);
}

TEST_F(FloatArithmetic, ExtremesOrderZerosAndNans) {
  for (Op op : {Op::FloatMinNumber, Op::FloatMaxNumber, Op::FloatMin, Op::FloatMax})
    check(op, Scalar::f64(), 0, 20000);
}

TEST_F(FloatArithmetic, DoublesCompare) {
  constexpr Scalar format = Scalar::f64();
  for (uint8_t relations = 0; relations < 16; ++relations) {
    Graph graph;
    const Lanes inputs{Integer::input(graph, 64), Integer::input(graph, 64)};
    const Integer result =
        lower({.op = Op::FloatCompare, .operand = format, .relations = relations}, inputs).at(0);
    for (unsigned round = 0; round < 5000; ++round) {
      std::vector<APInt> values = sampleOperands(Op::FloatAdd, format);
      if (round % 4 == 0)
        values[1] = values[0] ^ APInt::getOneBitSet(64, round % 8 == 0 ? 63 : sampler.below(64));
      if (round % 9 == 0)
        values[1] = values[0];
      const APFloat::cmpResult order =
          APFloat(semanticsOf(format), values[0]).compare(APFloat(semanticsOf(format), values[1]));
      const FloatRelation relation = std::array{IsLess, IsEqual, IsGreater, IsUnordered}[order];
      ASSERT_EQ(show(run(inputs, values, result, sampler)),
                show(APInt(1, (relations & relation) != 0 ? 1 : 0)))
          << show(values[0]) << " " << show(values[1]);
    }
  }
}

TEST_F(FloatArithmetic, SmallFloatsRoundOnce) {
  for (const auto &[name, format] : allFloatFormats())
    for (Op op : basicOperations)
      if (format.width < 32 && format.kind != FloatKind::ExponentOnly)
        check(op, format, 0, 65536);
  for (Op op : basicOperations)
    check(op, Scalar::f16(), 0, 65536, {.hasHalfPacking = true});
}

TEST_F(FloatArithmetic, TheDevicesErrorsDoNotShow) {
  device = sloppyDevice(1);
  for (Op op : basicOperations) {
    check(op, Scalar::f16(), 0, 50'000, {.hasHalfPacking = true});
    check(op, Scalar::f8E5M2(), 0, 65536);
  }
  check(Op::FloatDiv, Scalar::bf16(), 0, 65536);
  for (Op op : {Op::FloatDiv, Op::FloatSqrt})
    check(op, Scalar::f64(), 0, 20'000);
}

} // namespace
} // namespace spvfit::testing

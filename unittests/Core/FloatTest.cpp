// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The float recipes, interpreted, against APFloat.

#include "FloatSupport.h"
#include "spvfit/Core/FloatRecipes.h"

#include <gtest/gtest.h>
#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/APSInt.h>

namespace spvfit::testing {
namespace {

constexpr std::array formats{Scalar::f16(), Scalar::bf16(), Scalar::f32(), Scalar::f64()};
constexpr std::array widths{1U,  4U,  8U,  16U, 17U,  24U,  25U,  31U,
                            32U, 33U, 64U, 65U, 128U, 129U, 1024U};
constexpr std::array signednesses{Signedness::Unsigned, Signedness::Signed};

class FloatRecipes : public ::testing::Test {
protected:
  /// Every 16-bit value in turn; for wider formats, exponents near the middle.
  APInt floatBits(Scalar format, unsigned round) {
    if (format.width == 16)
      return {16, round * 40503 % 65536};
    APInt bits = nearTie(sampler, format.width);
    if (round % 3 != 0) {
      const unsigned spread = round % 3 == 1 ? 30 : std::min(format.bias(), 160U);
      bits.insertBits(format.bias() - spread + sampler.below(2 * spread), format.fractionBits(),
                      format.exponentBits);
    }
    return bits;
  }

  std::optional<APInt> run(const Integer &input, const APInt &value, const Integer &result) {
    return testing::run({&input, 1}, {&value, 1}, result, sampler);
  }

  Sampler sampler;
};

TEST_F(FloatRecipes, IntegersRoundOnce) {
  for (Scalar format : formats)
    for (unsigned width : widths)
      for (Signedness signedness : signednesses)
        for (auto [rounding, mode] : roundings) {
          Graph graph;
          const Integer input = Integer::input(graph, width);
          const Integer result = integerToFloat(input, signedness, format, rounding);
          for (unsigned round = 0; round < 500; ++round) {
            const APInt value =
                nearTie(sampler, width).ashr(sampler.below(2) * sampler.below(width));
            APFloat expected(semanticsOf(format));
            expected.convertFromAPInt(value, signedness == Signedness::Signed, mode);
            ASSERT_TRUE(isSame(run(input, value, result), expected))
                << "i" << width << " " << show(value) << " to " << format.name() << ", "
                << spell(mode).str();
          }
        }
}

TEST_F(FloatRecipes, FloatsTruncateAndSaturate) {
  for (Scalar format : formats)
    for (unsigned width : widths)
      for (Signedness signedness : signednesses) {
        Graph graph;
        const Integer input = Integer::input(graph, format.width);
        const Integer saturated = floatToIntegerSaturating(input, format, width, signedness);
        const Integer plain = floatToInteger(input, format, width, signedness);
        for (unsigned round = 0; round < 2000; ++round) {
          const APInt bits = floatBits(format, round);
          llvm::APSInt expected(width, signedness == Signedness::Unsigned);
          bool isExact = false;
          const auto status = APFloat(semanticsOf(format), bits)
                                  .convertToInteger(expected, RoundingMode::TowardZero, &isExact);
          SCOPED_TRACE(format.name() + " " + show(bits) + " to i" + std::to_string(width));
          ASSERT_EQ(show(run(input, bits, saturated)), show(expected));
          if (status != APFloat::opInvalidOp)
            ASSERT_EQ(show(run(input, bits, plain)), show(expected));
        }
      }
}

TEST_F(FloatRecipes, FormatsConvert) {
  for (Scalar from : formats)
    for (Scalar to : formats)
      for (auto [rounding, mode] : roundings) {
        Graph graph;
        const Integer input = Integer::input(graph, from.width);
        const Integer result = convertFloat(input, from, to, rounding);
        for (unsigned round = 0; round < 65536; ++round) {
          const APInt bits = floatBits(from, round);
          APFloat expected(semanticsOf(from), bits);
          bool losesInformation = false;
          expected.convert(semanticsOf(to), mode, &losesInformation);
          ASSERT_TRUE(isSame(run(input, bits, result), expected))
              << from.name() << " " << show(bits) << " to " << to.name() << ", "
              << spell(mode).str();
        }
      }
}

TEST_F(FloatRecipes, ExponentsSplit) {
  for (Scalar format : formats) {
    Graph graph;
    const Integer input = Integer::input(graph, format.width);
    const SplitFloat split = splitExponent(input, format);
    for (unsigned round = 0; round < 30000; ++round) {
      const APInt bits = floatBits(format, round);
      const APFloat value(semanticsOf(format), bits);
      int exponent = 0;
      const APFloat fraction = frexp(value, exponent, RoundingMode::NearestTiesToEven);
      ASSERT_TRUE(isSame(run(input, bits, split.fraction), fraction)) << show(bits);
      ASSERT_EQ(show(run(input, bits, Integer(split.exponent))),
                show(APInt(32, value.isFinite() ? exponent : 0, true)));
    }
  }
}

TEST_F(FloatRecipes, ExponentsScale) {
  for (Scalar format : formats) {
    Graph graph;
    const Integer input = Integer::input(graph, format.width);
    const Integer exponent = Integer::input(graph, 32);
    const Integer result = scaleByPowerOfTwo(input, format, exponent);
    for (unsigned round = 0; round < 30000; ++round) {
      const APInt bits = floatBits(format, round);
      const APInt power = round % 4 == 0
                              ? sampler.integer(32)
                              : APInt(32, sampler.below(5 * format.bias())) - 5 * format.bias() / 2;
      Interpreter interpreter;
      assign(interpreter, input, bits, sampler);
      assign(interpreter, exponent, power, sampler);
      const APFloat expected =
          scalbn(APFloat(semanticsOf(format), bits), static_cast<int>(power.getSExtValue()),
                 RoundingMode::NearestTiesToEven);
      ASSERT_TRUE(isSame(valueOf(interpreter, result), expected))
          << format.name() << " " << show(bits) << " by " << show(power);
    }
  }
}

TEST_F(FloatRecipes, RemaindersAreExact) {
  for (Scalar format : formats) {
    Graph graph;
    const Integer x = Integer::input(graph, format.width);
    const Integer y = Integer::input(graph, format.width);
    const Integer result = floatRemainder(x, y, format);
    auto check = [&](const APFloat &dividend, const APFloat &divisor) {
      Interpreter interpreter;
      assign(interpreter, x, dividend.bitcastToAPInt(), sampler);
      assign(interpreter, y, divisor.bitcastToAPInt(), sampler);
      APFloat expected = dividend;
      expected.mod(divisor);
      EXPECT_TRUE(isSame(valueOf(interpreter, result), expected))
          << format.name() << " " << show(dividend.bitcastToAPInt()) << " by "
          << show(divisor.bitcastToAPInt());
    };
    const llvm::fltSemantics &semantics = semanticsOf(format);
    const std::array edges{APFloat::getZero(semantics),
                           APFloat::getSmallest(semantics),
                           APFloat(semantics, APInt(format.width, 7)),
                           APFloat::getSmallestNormalized(semantics),
                           APFloat(semantics, 3),
                           APFloat::getLargest(semantics),
                           APFloat::getInf(semantics),
                           APFloat::getQNaN(semantics)};
    for (const APFloat &dividend : edges)
      for (const APFloat &divisor : edges) {
        check(dividend, -divisor);
        check(-dividend, divisor);
      }
    for (unsigned round = 0; round < 6000 && !HasFailure(); ++round) {
      const APFloat dividend(semantics, floatBits(format, round));
      check(dividend, APFloat(semantics, floatBits(format, sampler.below(65536))));
    }
  }
}

TEST_F(FloatRecipes, ClassesAndSigns) {
  for (Scalar format : formats)
    for (unsigned round = 0; round < 4000; ++round) {
      Graph graph;
      const Integer input = Integer::input(graph, format.width);
      const APInt bits = floatBits(format, round);
      const APFloat value(semanticsOf(format), bits);
      const unsigned classes = sampler.below(1024);
      ASSERT_EQ(show(run(input, bits, Integer::fromFlag(isInFloatClass(input, format, classes)))),
                show(APInt(1, (value.classify() & classes) != 0 ? 1 : 0)));
      ASSERT_TRUE(isSame(run(input, bits, negateFloat(input)), -value));
      ASSERT_TRUE(isSame(run(input, bits, absoluteFloat(input)), abs(value)));
      ASSERT_TRUE(isSame(run(input, bits, copySign(input, negateFloat(input))), -value));
    }
}

} // namespace
} // namespace spvfit::testing

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Every conversion from 16 bits or fewer, on every input, and those to the small formats.

#include "Core/Float/SmallFloats.h"
#include "FloatSupport.h"

#include <gtest/gtest.h>
#include <llvm/ADT/APSInt.h>

namespace spvfit::testing {
namespace {

constexpr Scalar f64 = Scalar::f64();

/// The values of a format of up to 8 bits that are numbers and not negative, in order.
std::vector<double> magnitudesOf(Scalar format) {
  std::vector<double> values;
  for (unsigned bits = 0; bits < 1U << (format.exponentBits + format.fractionBits()); ++bits)
    if (const APFloat value(semanticsOf(format), APInt(format.width, bits)); value.isFinite())
      values.push_back(value.convertToDouble());
  return values;
}

/// Which of the values a number rounds to. One past the last is an overflow.
size_t indexOfRounded(const std::vector<double> &values, double exact, Rounding rounding,
                      bool isPower) {
  const double size = std::abs(exact);
  if (!std::isfinite(size))
    return values.size();
  const size_t above = std::ranges::upper_bound(values, size) - values.begin();
  if (above == 0)
    return 0;
  const size_t below = above - 1;
  if (size == values[below])
    return below;
  if (rounding != Rounding::NearestEven && rounding != Rounding::NearestAway)
    return rounding == (std::signbit(exact) ? Rounding::Down : Rounding::Up) ? above : below;
  const double pastLast = 2 * values.back() - (isPower ? 0 : values[values.size() - 2]);
  const double middle = (values[below] + (above < values.size() ? values[above] : pastLast)) / 2;
  const bool tieGoesUp = rounding == Rounding::NearestAway || isPower || below % 2 != 0;
  return size > middle || (size == middle && tieGoesUp) ? above : below;
}

/// By looking for the two neighbours, since APFloat leaves parts of these formats undefined.
APFloat roundedBySearch(double exact, Scalar format, Rounding rounding, bool saturates) {
  static std::map<std::string, std::vector<double>> known;
  std::vector<double> &values = known[format.name()];
  if (values.empty())
    values = magnitudesOf(format);
  const bool isPower = format.kind == FloatKind::ExponentOnly;
  const bool hasNan = format.kind != FloatKind::FiniteOnly;
  const bool isNegative = std::signbit(exact);
  const size_t count = values.size();
  const size_t index = indexOfRounded(values, exact, rounding, isPower);
  const llvm::fltSemantics &semantics = semanticsOf(format);
  if (index == count && hasNan && (!saturates || std::isnan(exact)))
    return format.kind == FloatKind::Ieee && !std::isnan(exact)
               ? APFloat::getInf(semantics, isNegative)
               : APFloat::getNaN(semantics);
  APInt bits(format.width, std::min(index, count - 1));
  if (isNegative && !isPower && (index != 0 || format.kind != FloatKind::NoNegativeZero))
    bits.setSignBit();
  return {semantics, bits};
}

APFloat rounded(APFloat value, Scalar format, size_t roundingIndex, bool saturates = false) {
  const auto [rounding, mode] = roundings[roundingIndex];
  bool losesInformation = false;
  if (value.isNaN()) // APFloat would make an infinity of f8E8M0FNU's.
    value = APFloat::getNaN(semanticsOf(f64));
  value.convert(semanticsOf(f64), mode, &losesInformation);
  if (format.width <= 8)
    return roundedBySearch(value.convertToDouble(), format, rounding, saturates);
  value.convert(semanticsOf(format), mode, &losesInformation);
  return value;
}

class FloatFormats : public ::testing::Test {
protected:
  /// Calls `expect` with each input, or with `samples` of a wider one, and the result.
  template <typename Expect>
  void forEachInput(const Operation &operation, GraphTraits traits, Expect expect) {
    constexpr unsigned samples = 8000;
    const Scalar from = operation.operand;
    Graph graph(32, traits);
    const Integer input = Integer::input(graph, from.width);
    const Integer result = lower(operation, {&input, 1}).at(0);
    for (unsigned round = 0; round < (from.width <= 16 ? 1U << from.width : samples); ++round) {
      APInt bits = from.width <= 16 ? APInt(from.width, round) : nearTie(sampler, from.width);
      if (from.width > 16 && from.isFloat() && round % 4 != 0) {
        const unsigned spread = std::min(operation.result.bias() + 12, from.bias());
        bits.insertBits(from.bias() - spread + sampler.below(2 * spread), from.fractionBits(),
                        from.exponentBits);
      }
      const std::optional<APInt> actual = run({&input, 1}, {&bits, 1}, result, sampler);
      ASSERT_TRUE(expect(bits, actual))
          << from.name() << " " << show(bits) << " to " << operation.result.name() << ", mode "
          << static_cast<int>(operation.rounding) << ", gives " << show(actual);
    }
  }

  void checkConversion(Scalar from, Scalar to, size_t rounding, GraphTraits traits = {},
                       bool saturates = false) {
    Operation operation{Op::ConvertFloat, {}, from, to, roundings[rounding].first};
    operation.saturates = saturates;
    forEachInput(operation, traits, [&](const APInt &bits, const std::optional<APInt> &actual) {
      const APFloat value(semanticsOf(from), bits);
      // Such a format takes the largest value for a NaN, with whatever sign that has by then.
      if (value.isNaN() && to.kind == FloatKind::FiniteOnly)
        return actual && APFloat(semanticsOf(to), *actual).isLargest();
      return isSame(actual, rounded(value, to, rounding, saturates));
    });
  }

  Sampler sampler;
};

TEST_F(FloatFormats, EveryPairConverts) {
  for (const NamedFormat &from : allFloatFormats())
    for (const NamedFormat &to : allFloatFormats())
      for (size_t rounding = 0; rounding < roundings.size(); ++rounding)
        if (from.scalar != to.scalar)
          checkConversion(from.scalar, to.scalar, rounding);
}

TEST_F(FloatFormats, HalvesConvertWithAndWithoutTheDevice) {
  for (GraphTraits traits : {GraphTraits{.hasFloats = false}, GraphTraits{.hasHalfPacking = true},
                             GraphTraits{.hasHalfPacking = true, .floats = Floats::Device},
                             GraphTraits{.floats = Floats::Device}}) {
    checkConversion(Scalar::f16(), Scalar::f32(), 0, traits);
    checkConversion(Scalar::f32(), Scalar::f16(), 0, traits);
  }
}

TEST_F(FloatFormats, ConversionsSaturate) {
  for (Scalar from : {Scalar::f16(), Scalar::bf16(), Scalar::f32(), f64})
    for (Scalar to : {Scalar::f8E4M3FN(), Scalar::f8E5M2()})
      checkConversion(from, to, 0, {}, /*saturates=*/true);
}

TEST_F(FloatFormats, IntegersConvertToEveryFormat) {
  for (const NamedFormat &to : allFloatFormats())
    for (unsigned width : {8, 16, 32, 48})
      for (Signedness sign : {Signedness::Unsigned, Signedness::Signed})
        for (size_t rounding = 0; rounding < roundings.size(); ++rounding)
          forEachInput(
              {Op::IntToFloat, sign, Scalar::integer(width), to.scalar, roundings[rounding].first},
              {}, [&](const APInt &bits, const std::optional<APInt> &actual) {
                const APFloat exact(bits.roundToDouble(sign == Signedness::Signed));
                return isSame(actual, rounded(exact, to.scalar, rounding));
              });
}

TEST_F(FloatFormats, SmallFormatsConvertToIntegers) {
  for (const NamedFormat &from : allFloatFormats())
    for (unsigned width : {8, 32, 64})
      for (Signedness sign : {Signedness::Unsigned, Signedness::Signed})
        for (Op op : {Op::FloatToInt, Op::FloatToIntSaturating}) {
          if (from.scalar.width > 16)
            continue;
          forEachInput({op, sign, from.scalar, Scalar::integer(width)}, {},
                       [&](const APInt &bits, const std::optional<APInt> &actual) {
                         llvm::APSInt expected(width, sign == Signedness::Unsigned);
                         bool isExact = false;
                         const auto status =
                             rounded(APFloat(semanticsOf(from.scalar), bits), f64, 0)
                                 .convertToInteger(expected, RoundingMode::TowardZero, &isExact);
                         return (op == Op::FloatToInt && status == APFloat::opInvalidOp) ||
                                show(actual) == show(expected);
                       });
        }
}

TEST_F(FloatFormats, SmallFormatsHaveClasses) {
  for (const NamedFormat &format : allFloatFormats())
    for (unsigned classes : {llvm::fcNan, llvm::fcInf, llvm::fcFinite, llvm::fcNormal,
                             llvm::fcNegSubnormal, llvm::fcZero})
      if (format.scalar.width <= 8)
        forEachInput({Op::FloatClass, {}, format.scalar, Scalar::integer(1), {}, classes}, {},
                     [&](const APInt &bits, const std::optional<APInt> &actual) {
                       const APFloat value(semanticsOf(format.scalar), bits);
                       return actual == APInt(1, (value.classify() & classes) != 0 ? 1 : 0);
                     });
}

TEST_F(FloatFormats, EveryBitSurvivesAVariable) {
  for (Scalar format : {Scalar::f16(), Scalar::bf16()}) {
    Graph graph(32, {.hasHalfPacking = true});
    const Integer input = Integer::input(graph, format.width);
    const Integer result = fromCarrier(toCarrier(input, format), format);
    for (unsigned round = 0; round < 65536; ++round) {
      const APInt bits(16, round);
      ASSERT_EQ(show(run({&input, 1}, {&bits, 1}, result, sampler)), show(bits));
    }
  }
}

} // namespace
} // namespace spvfit::testing

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The table of math functions. Each becomes one routine for each format.

#include "spvfit/Core/Math.h"

#include "Core/Float/F32.h"
#include "Core/Float/SoftFloat.h"
#include "Functions.h"

#include <variant>

namespace spvfit {
namespace {

using math::Extended;
using OfOne = Extended (*)(const Extended &);
using OfTwo = Extended (*)(const Extended &, const Extended &);
using WithInteger = Extended (*)(const Extended &, const Integer &);

struct Row {
  std::string_view name;
  /// In the order of MathOperands.
  std::variant<OfOne, OfTwo, WithInteger> general;
  Node (*inFloats)(Node) = nullptr;
};

template <auto InHalfTurns, typename... Operands> Extended inRadians(const Operands &...operands) {
  return InHalfTurns(operands...) * math::constants::pi;
}

/// In the order of the enumerators.
constexpr std::array<Row, numMathFunctions> rows{{
    {"acos", inRadians<math::acosPi, Extended>},
    {"acosh", math::acosh},
    {"acospi", math::acosPi},
    {"asin", inRadians<math::asinPi, Extended>},
    {"asinh", math::asinh},
    {"asinpi", math::asinPi},
    {"atan", inRadians<math::atanPi, Extended>},
    {"atan2", inRadians<math::atan2Pi, Extended, Extended>},
    {"atan2pi", math::atan2Pi},
    {"atanh", math::atanh},
    {"atanpi", math::atanPi},
    {"cbrt", math::cbrt},
    {"cos", math::cos, math::cosInFloats},
    {"cosh", math::cosh},
    {"cospi", math::cosPi},
    {"erf", math::erf, math::erfInFloats},
    {"erfc", math::erfc},
    {"exp", math::exp, math::expInFloats},
    {"exp10", math::exp10},
    {"exp2", math::exp2, math::exp2InFloats},
    {"expm1", math::expm1},
    {"gamma.sign", math::gammaSign},
    {"hypot", math::hypot},
    {"lgamma", math::lgamma},
    {"log", math::log, math::logInFloats},
    {"log10", math::log10},
    {"log1p", math::log1p},
    {"log2", math::log2, math::log2InFloats},
    {"pow", math::pow},
    {"pown", math::pown},
    {"powr", math::powr},
    {"remainder.quotient", math::quotient},
    {"remainder", math::remainder},
    {"rootn", math::rootn},
    {"rsqrt", math::rsqrt, math::rsqrtInFloats},
    {"sin", math::sin, math::sinInFloats},
    {"sinh", math::sinh},
    {"sinpi", math::sinPi},
    {"tan", math::tan},
    {"tanh", math::tanh, math::tanhInFloats},
    {"tanpi", math::tanPi},
    {"tgamma", math::tgamma},
}};

const Row &rowOf(MathFunction function) { return rows[static_cast<size_t>(function)]; }

Integer compute(const Row &row, const Lanes &operands, Scalar format) {
  if (format == f32 && row.inFloats != nullptr)
    return Integer(row.inFloats(operands[0].lowWord()));
  const Extended x = Extended::unpack(operands[0], format);
  if (const auto *ofTwo = std::get_if<OfTwo>(&row.general))
    return (*ofTwo)(x, Extended::unpack(operands[1], format)).pack();
  if (const auto *withInteger = std::get_if<WithInteger>(&row.general))
    return (*withInteger)(x, operands[1]).pack();
  return std::get<OfOne>(row.general)(x).pack();
}

} // namespace

MathOperands operandsOf(MathFunction function) {
  return static_cast<MathOperands>(rowOf(function).general.index());
}

std::string_view nameOf(MathFunction function) { return rowOf(function).name; }

std::optional<MathFunction> mathFunctionNamed(std::string_view name) {
  const auto *row = std::ranges::find(rows, name, &Row::name);
  return row == rows.end() ? std::nullopt
                           : std::optional(static_cast<MathFunction>(row - rows.begin()));
}

Integer computeMathFunction(MathFunction function, std::span<const Integer> operands,
                            Scalar format) {
  std::string name = std::string(nameOf(function)) + "." + format.name();
  if (operandsOf(function) == MathOperands::FloatAndInteger)
    name += "." + Scalar::integer(operands.back().width()).name();
  return outOfLine(name, {operands.begin(), operands.end()},
                   [&](const Lanes &in) { return compute(rowOf(function), in, format); });
}

} // namespace spvfit

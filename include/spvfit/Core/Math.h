// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The math functions, under OpenCL C's names and within its error bounds.

#ifndef SPVFIT_CORE_MATH_H
#define SPVFIT_CORE_MATH_H

#include "spvfit/Core/Integer.h"

#include <optional>
#include <string_view>

namespace spvfit {

/// LLVM IR holds these numbers, so new ones go last.
enum class MathFunction : uint8_t {
  Acos,
  Acosh,
  AcosPi,
  Asin,
  Asinh,
  AsinPi,
  Atan,
  Atan2,
  Atan2Pi,
  Atanh,
  AtanPi,
  Cbrt,
  Cos,
  Cosh,
  CosPi,
  Erf,
  Erfc,
  Exp,
  Exp10,
  Exp2,
  Expm1,
  GammaSign, ///< What lgamma_r stores, as a float.
  Hypot,
  Lgamma,
  Log,
  Log10,
  Log1p,
  Log2,
  Pow,
  Pown,
  Powr,
  Quotient, ///< What remquo stores, as a float.
  Remainder,
  Rootn,
  Rsqrt,
  Sin,
  Sinh,
  SinPi,
  Tan,
  Tanh,
  TanPi,
  Tgamma,
};
constexpr unsigned numMathFunctions = static_cast<unsigned>(MathFunction::Tgamma) + 1;

enum class MathOperands : uint8_t { OneFloat, TwoFloats, FloatAndInteger };

MathOperands operandsOf(MathFunction function);
std::string_view nameOf(MathFunction function);
std::optional<MathFunction> mathFunctionNamed(std::string_view name);

/// For f32 and f64. An integer operand is signed, and may have any width.
Integer computeMathFunction(MathFunction function, std::span<const Integer> operands,
                            Scalar format);

/// A device may compute tanh as sinh / cosh, which overflows. From this magnitude on the result
/// is 1, so hosts that leave tanh to the device limit its operand.
constexpr double tanhLimit(Scalar format) { return format == Scalar::f16() ? 5 : 10; }

} // namespace spvfit

#endif // SPVFIT_CORE_MATH_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM's APFloat as the reference for floats, and samples that crowd the hard cases.

#ifndef SPVFIT_UNITTESTS_CORE_FLOATSUPPORT_H
#define SPVFIT_UNITTESTS_CORE_FLOATSUPPORT_H

#include "SloppyDevice.h"
#include "TestSupport.h"

#include <llvm/ADT/APFloat.h>

#include <map>

#include <cmath>

namespace spvfit::testing {

using llvm::APFloat;
using llvm::RoundingMode;

inline constexpr std::array<std::pair<Rounding, RoundingMode>, 5> roundings{{
    {Rounding::NearestEven, RoundingMode::NearestTiesToEven},
    {Rounding::TowardZero, RoundingMode::TowardZero},
    {Rounding::Up, RoundingMode::TowardPositive},
    {Rounding::Down, RoundingMode::TowardNegative},
    {Rounding::NearestAway, RoundingMode::NearestTiesToAway},
}};

inline const llvm::fltSemantics &semanticsOf(Scalar format) {
  static const std::map<std::string, APFloat::Semantics> byName{
      {"f16", APFloat::S_IEEEhalf},
      {"bf16", APFloat::S_BFloat},
      {"f32", APFloat::S_IEEEsingle},
      {"f64", APFloat::S_IEEEdouble},
      {"f8E5M2", APFloat::S_Float8E5M2},
      {"f8E4M3FN", APFloat::S_Float8E4M3FN},
      {"f8E5M2FNUZ", APFloat::S_Float8E5M2FNUZ},
      {"f8E4M3FNUZ", APFloat::S_Float8E4M3FNUZ},
      {"f4E2M1FN", APFloat::S_Float4E2M1FN},
      {"f8E8M0FNU", APFloat::S_Float8E8M0FNU}};
  return APFloat::EnumToSemantics(byName.at(format.name()));
}

/// Any NaN stands for any other.
inline bool isSame(const std::optional<APInt> &actual, const APFloat &expected) {
  return actual && (expected.isNaN() ? APFloat(expected.getSemantics(), *actual).isNaN()
                                     : *actual == expected.bitcastToAPInt());
}

/// At or beside a midpoint between two shorter numbers, half of the time.
inline APInt nearTie(Sampler &sampler, unsigned width) {
  APInt value = sampler.integer(width);
  if (sampler.below(2) != 0)
    return value;
  const unsigned position = sampler.below(width);
  value.clearLowBits(position);
  value.setBit(position);
  return value + sampler.below(3) - 1;
}

/// Runs a graph of these inputs.
inline std::optional<APInt> run(std::span<const Integer> inputs, std::span<const APInt> values,
                                const Integer &result, Sampler &sampler,
                                const Evaluator &device = {}) {
  Interpreter interpreter(device);
  for (size_t i = 0; i < inputs.size(); ++i)
    assign(interpreter, inputs[i], values[i], sampler);
  return valueOf(interpreter, result);
}

} // namespace spvfit::testing

#endif // SPVFIT_UNITTESTS_CORE_FLOATSUPPORT_H

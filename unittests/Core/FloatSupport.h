// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM's APFloat as the reference for floats, and samples that crowd the hard cases.

#ifndef SPVFIT_UNITTESTS_CORE_FLOATSUPPORT_H
#define SPVFIT_UNITTESTS_CORE_FLOATSUPPORT_H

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

/// As wrong as Vulkan allows: it rounds either way, flushes subnormals, and estimates badly.
inline Evaluator sloppyDevice(Sampler &sampler) {
  return [&sampler](Opcode opcode, std::array<uint32_t, 3> in) -> MaybeWord {
    auto flushed = [](uint32_t bits) {
      return (bits & 0x7F800000) == 0 ? bits & 0x80000000 : bits;
    };
    auto number = [&](size_t i) { return APFloat(std::bit_cast<float>(flushed(in[i]))); };
    const MaybeWord nearest = evaluate(opcode, 32, in);
    if (opcode == Opcode::RoundedAdd || opcode == Opcode::RoundedMul) {
      const RoundingMode mode = roundings[sampler.below(4)].second;
      APFloat result = number(0);
      opcode == Opcode::RoundedAdd ? result.add(number(1), mode) : result.multiply(number(1), mode);
      // Only an inexact result is the device's choice; an exact zero keeps its usual sign.
      return result.isZero() && nearest ? flushed(*nearest)
                                        : flushed(result.bitcastToAPInt().getZExtValue());
    }
    if (opcode == Opcode::UnpackHalf && ((in[1] != 0 ? in[0] >> 16 : in[0]) & 0x7C00) == 0 &&
        nearest)
      return *nearest & 0x80000000;
    const bool isEstimate = opcode >= Opcode::WordToFloat && opcode <= Opcode::FloatDiv;
    if (!nearest || !std::isnormal(std::bit_cast<float>(*nearest)) ||
        (!isEstimate && opcode != Opcode::FloatSqrt))
      return nearest;
    const unsigned ulps = isEstimate ? maxEstimateUlps : 2 * maxEstimateUlps;
    return *nearest + ulps * (sampler.below(3) - 1);
  };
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

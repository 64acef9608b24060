// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPVFIT_UNITTESTS_CORE_SLOPPYDEVICE_H
#define SPVFIT_UNITTESTS_CORE_SLOPPYDEVICE_H

#include "spvfit/Core/Interpreter.h"

#include <llvm/ADT/APFloat.h>

#include <bit>
#include <cmath>
#include <random>

namespace spvfit::testing {

inline unsigned ulpsAllowedFor(Opcode opcode) {
  if (opcode == Opcode::FloatSqrt)
    return 2 * maxEstimateUlps;
  // With the half that rounding adds, one more would be too much.
  if (opcode == Opcode::InverseSqrt)
    return 1;
  return opcode >= Opcode::WordToFloat && opcode <= Opcode::FloatDiv ? maxEstimateUlps : 0;
}

/// As wrong as Vulkan allows: it rounds either way, flushes subnormals, and estimates badly.
inline Evaluator sloppyDevice(uint32_t seed) {
  // Copies of the evaluator share the generator, or each would repeat its choices.
  return [random = std::make_shared<std::mt19937>(seed)](Opcode opcode,
                                                         std::array<uint32_t, 3> in) -> MaybeWord {
    auto flushed = [](uint32_t bits) {
      return (bits & 0x7F800000) == 0 ? bits & 0x80000000 : bits;
    };
    auto number = [&](uint32_t bits) { return llvm::APFloat(std::bit_cast<float>(flushed(bits))); };
    auto rounded = [&](Opcode step, uint32_t a, uint32_t b) {
      const auto mode = (*random)() % 2 == 0 ? llvm::RoundingMode::TowardPositive
                                             : llvm::RoundingMode::TowardNegative;
      llvm::APFloat result = number(a);
      step == Opcode::RoundedAdd ? result.add(number(b), mode) : result.multiply(number(b), mode);
      // Only an inexact result is the device's choice; an exact zero keeps its usual sign.
      return flushed(result.isZero() ? evaluate(step, 32, {flushed(a), flushed(b)}).value_or(0)
                                     : result.bitcastToAPInt().getZExtValue());
    };
    if (opcode == Opcode::RoundedAdd || opcode == Opcode::RoundedMul)
      return rounded(opcode, in[0], in[1]);
    if (opcode == Opcode::MultiplyAdd)
      return rounded(Opcode::RoundedAdd, rounded(Opcode::RoundedMul, in[0], in[1]), in[2]);

    const MaybeWord nearest = evaluate(opcode, 32, in);
    if (opcode == Opcode::UnpackHalf && ((in[1] != 0 ? in[0] >> 16 : in[0]) & 0x7C00) == 0 &&
        nearest)
      return *nearest & 0x80000000;
    const unsigned ulps = ulpsAllowedFor(opcode);
    if (ulps == 0 || !nearest || !std::isnormal(std::bit_cast<float>(*nearest)))
      return nearest;
    return *nearest + ulps * ((*random)() % 3 - 1);
  };
}

} // namespace spvfit::testing

#endif // SPVFIT_UNITTESTS_CORE_SLOPPYDEVICE_H

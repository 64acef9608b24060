// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Words that hold the bits of an f32, and the device's arithmetic on them.

#ifndef SPVFIT_LIB_CORE_FLOAT_F32_H
#define SPVFIT_LIB_CORE_FLOAT_F32_H

#include "spvfit/Core/Graph.h"

#include <bit>

namespace spvfit {

inline constexpr Scalar f32 = Scalar::f32();
inline constexpr uint32_t signBit = 0x80000000;
inline constexpr uint32_t infinityBits = 0x7F800000;
inline constexpr uint32_t nanBits = 0x7FC00000;
/// Adding it doubles a normal number.
inline constexpr uint32_t unitOfExponent = 0x00800000;

/// These two make a constant in the graph of `beside`.
inline Node floatConstant(Node beside, float value) {
  return beside.constant(std::bit_cast<uint32_t>(value));
}
inline Node powerOfTwo(Node beside, int exponent) {
  return beside.constant((f32.bias() + exponent) * unitOfExponent);
}

inline Node roundedAdd(Node a, Node b) { return a.graph().create(Opcode::RoundedAdd, a, b); }
inline Node roundedMul(Node a, Node b) { return a.graph().create(Opcode::RoundedMul, a, b); }
inline Node estimateProduct(Node a, Node b) { return a.graph().create(Opcode::FloatMul, a, b); }
inline Node estimateQuotient(Node a, Node b) { return a.graph().create(Opcode::FloatDiv, a, b); }
inline Node estimateRoot(Node a) { return a.graph().create(Opcode::FloatSqrt, a); }

} // namespace spvfit

#endif // SPVFIT_LIB_CORE_FLOAT_F32_H

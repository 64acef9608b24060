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

inline Node isPositiveAndFinite(Node bits) { return below(bits - 1, infinityBits - 1); }

/// A positive subnormal gets a leading one, and so an exponent field of zero or less.
inline Node normalizedBits(Node bits) {
  const Node asInteger =
      bits.graph().create(Opcode::IntToFloat, bits & lowMask(f32.fractionBits()));
  return select(below(bits, unitOfExponent),
                asInteger - (f32.bias() + f32.fractionBits() - 1) * unitOfExponent, bits);
}

/// A positive number as `reduced`, in [1, 4), times the square of a power of two.
struct SplitSquare {
  explicit SplitSquare(Node bits) {
    const Node one = powerOfTwo(bits, 0);
    const Node distance = normalizedBits(bits) - one;
    reduced = (distance & (2 * unitOfExponent - 1)) + one;
    inverseRoot = bits.graph().create(Opcode::InverseSqrt, reduced);
    rootScale = shiftRightSigned(distance, 1) & ~(unitOfExponent - 1);
  }

  Node reduced;
  Node inverseRoot;
  /// Adding it to the bits of a number multiplies that by the power.
  Node rootScale;
};

} // namespace spvfit

#endif // SPVFIT_LIB_CORE_FLOAT_F32_H

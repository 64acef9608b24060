// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Floats of fewer than 32 bits, which are computed with in f32.
//
// A recipe gives an f16 or a bf16 both as bits and as `Integer::wide`. The next one reads the f32,
// so the bits are only emitted where memory or a bitcast needs them.

#ifndef SPVFIT_LIB_CORE_FLOAT_SMALLFLOATS_H
#define SPVFIT_LIB_CORE_FLOAT_SMALLFLOATS_H

#include "spvfit/Core/Operation.h"

namespace spvfit {

constexpr bool isSmallFloat(Scalar type) { return type.isFloat() && type.width < 32; }
constexpr bool staysInF32(Scalar type) { return type.isFloat() && type.width == 16; }

/// Whether the value has an f32 beside its bits, and that stands for this format.
inline bool hasWide(const Integer &value, Scalar format) {
  return value.wide.bits && staysInF32(format) && value.wide.exponentBits == format.exponentBits;
}

// What a host keeps in a variable or a phi, for a format that stays in f32. With exact floats
// every bit survives the way there and back.

Node toCarrier(const Integer &value, Scalar format);
Integer fromCarrier(Node carrier, Scalar format);

/// A select, of any type, that keeps the f32 if either value has one.
Integer selectNumber(Node flag, const Integer &a, const Integer &b, Scalar type);

/// A signalling NaN may become quiet.
Node widenExactly(const Integer &value, Scalar format);

/// The more that is known of an f32, the cheaper it is to round.
enum class Origin : uint8_t {
  Anything,
  /// The device computed it, so a NaN is quiet.
  Arithmetic,
  /// Of two values of the format, so it is exact if it is subnormal there.
  Sum,
};

/// To nearest even.
Integer narrowExactly(Node wide, Scalar format, Origin origin);

// These two are exact too, unless the graph has Floats::Device.

Node widenAsAllowed(const Integer &value, Scalar format);
Integer narrowAsAllowed(Node wide, Scalar format, bool mayKeepPrecision);

/// An f32 that rounds to `format` as the integer does, if the device can convert to it exactly.
Node asExactF32(const Integer &value, Signedness signedness, Scalar format);

/// Basic arithmetic, rounded once to nearest even. See SmallArithmetic.cpp.
Integer computeInF32(Op op, std::span<const Integer> operands, Scalar format);

} // namespace spvfit

#endif // SPVFIT_LIB_CORE_FLOAT_SMALLFLOATS_H

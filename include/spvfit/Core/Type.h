// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Number types, as every host describes them to the core.

#ifndef SPVFIT_CORE_TYPE_H
#define SPVFIT_CORE_TYPE_H

#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace spvfit {

inline constexpr unsigned maxIntegerWidth = 1024;
inline constexpr unsigned maxVectorLanes = 1024;

/// Which values that are not numbers a float format has, and where.
enum class FloatKind : uint8_t {
  /// The largest exponent is for infinities and NaNs.
  Ieee,
  /// No infinity. The magnitude of all ones is a NaN.
  NanOnly,
  /// No infinity. The one NaN has the bits of -0, and the bias is one more.
  NoNegativeZero,
  /// Neither infinities nor NaNs.
  FiniteOnly,
  /// Powers of two, with no sign and no zero. All ones is a NaN.
  ExponentOnly,
};

/// An integer of any width, or a binary floating-point format.
struct Scalar {
  unsigned width = 0;
  /// Zero for an integer.
  unsigned exponentBits = 0;
  FloatKind kind = FloatKind::Ieee;

  static constexpr Scalar integer(unsigned width) { return {width, 0}; }
  static constexpr Scalar f16() { return {16, 5}; }
  static constexpr Scalar bf16() { return {16, 8}; }
  static constexpr Scalar f32() { return {32, 8}; }
  static constexpr Scalar f64() { return {64, 11}; }
  static constexpr Scalar f8E5M2() { return {8, 5}; }
  static constexpr Scalar f8E4M3FN() { return {8, 4, FloatKind::NanOnly}; }

  constexpr bool isFloat() const { return exponentBits != 0; }
  constexpr unsigned fractionBits() const {
    return width - exponentBits - (kind == FloatKind::ExponentOnly ? 0 : 1);
  }
  constexpr unsigned bias() const {
    return (1U << (exponentBits - 1)) - (kind == FloatKind::NoNegativeZero ? 0 : 1);
  }
  /// The next power of two, where a source's layout does not say otherwise.
  constexpr unsigned bytesInMemory() const { return std::bit_ceil((width + 7) / 8); }
  bool operator==(const Scalar &) const = default;

  /// "i33", "f16", "bf16".
  std::string name() const;
};

struct NamedFormat {
  std::string_view name;
  Scalar scalar;
};

/// Every float format that spvfit knows, by MLIR's name for it.
std::span<const NamedFormat> allFloatFormats();

enum class Rounding : uint8_t { NearestEven, TowardZero, Up, Down, NearestAway };

/// How emulated f16 and bf16 compute.
enum class Floats : uint8_t {
  /// Each operation rounds to nearest even, on every device.
  Exact,
  /// As Vulkan allows a device that has the type: f32 between operations, and its own conversions.
  Device,
};

constexpr unsigned divideCeil(unsigned dividend, unsigned divisor) {
  return (dividend + divisor - 1) / divisor;
}

} // namespace spvfit

#endif // SPVFIT_CORE_TYPE_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Number types, as every host describes them to the core.

#ifndef SPVFIT_CORE_TYPE_H
#define SPVFIT_CORE_TYPE_H

#include <bit>
#include <cstdint>
#include <string>

namespace spvfit {

inline constexpr unsigned maxIntegerWidth = 1024;
inline constexpr unsigned maxVectorLanes = 1024;

/// An integer of any width, or a binary floating-point format.
struct Scalar {
  unsigned width = 0;
  /// Zero for an integer.
  unsigned exponentBits = 0;

  static constexpr Scalar integer(unsigned width) { return {width, 0}; }
  static constexpr Scalar f16() { return {16, 5}; }
  static constexpr Scalar bf16() { return {16, 8}; }
  static constexpr Scalar f32() { return {32, 8}; }
  static constexpr Scalar f64() { return {64, 11}; }

  constexpr bool isFloat() const { return exponentBits != 0; }
  constexpr unsigned fractionBits() const { return width - exponentBits - 1; }
  constexpr unsigned bias() const { return (1U << (exponentBits - 1)) - 1; }
  /// The next power of two, where a source's layout does not say otherwise.
  constexpr unsigned bytesInMemory() const { return std::bit_ceil((width + 7) / 8); }
  bool operator==(const Scalar &) const = default;

  /// "i33", "f16", "bf16".
  std::string name() const;
};

enum class Rounding : uint8_t { NearestEven, TowardZero, Up, Down };

constexpr unsigned divideCeil(unsigned dividend, unsigned divisor) {
  return (dividend + divisor - 1) / divisor;
}

} // namespace spvfit

#endif // SPVFIT_CORE_TYPE_H

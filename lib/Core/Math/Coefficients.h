// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The types of the tables that write_coefficients.py makes.

#ifndef SPVFIT_LIB_CORE_MATH_COEFFICIENTS_H
#define SPVFIT_LIB_CORE_MATH_COEFFICIENTS_H

#include <array>
#include <cstdint>
#include <span>

namespace spvfit::math {

/// 96 bits after the point.
struct Fraction {
  uint64_t high;
  uint32_t low;
};

struct Constant {
  Fraction significand;
  int exponent;
};

/// 2^valueExponent times a polynomial in z / 2^rangeExponent, which is positive and below 1.
struct Polynomial {
  int rangeExponent;
  int valueExponent;
  /// From the lowest power up. All but the first have 1/2 added, so that none is negative.
  std::span<const Fraction> coefficients;
};

struct Approximation {
  Polynomial forF32;
  Polynomial forF64;
};

#include "Coefficients.inc"

} // namespace spvfit::math

#endif // SPVFIT_LIB_CORE_MATH_COEFFICIENTS_H

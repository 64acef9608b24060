// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The math functions that spvfit-ulps measures, their inputs, and their true values.

#ifndef SPVFIT_TEST_MATH_ULPS_H
#define SPVFIT_TEST_MATH_ULPS_H

#include "spvfit/Core/Type.h"

#include <mpfr.h>

#include <functional>
#include <string>
#include <vector>

namespace spvfit::ulps {

/// Each is a value of the format under test.
struct Operands {
  double a;
  double b;
  double c;
  int32_t n;
};

/// An MPFR number with far more precision than f64.
class Precise {
public:
  Precise(double value = 0) { mpfr_init2(number, 128), mpfr_set_d(number, value, MPFR_RNDN); }
  ~Precise() { mpfr_clear(number); }
  Precise(const Precise &) = delete;
  Precise &operator=(const Precise &) = delete;

  operator mpfr_ptr() { return number; }

private:
  mpfr_t number;
};

struct Function {
  std::string name;
  /// OpenCL C on a, b, c and n. It may use the variables `other` and `k`, and the type T.
  std::string source;
  std::function<void(mpfr_ptr, const Operands &, Scalar)> reference;
  /// In ULPs: what spvfit promises, which is never more than OpenCL allows.
  double bound;
  double boundForFloat = bound;
  /// The sign of a zero result is unspecified.
  bool allowsEitherZero = false;
};

std::vector<Function> allFunctions();

/// Every special value, alone and in pairs, and `count` samples. From 65,536 on, `a` is every half.
std::vector<Operands> makeOperands(Scalar format, size_t count);

uint64_t bitsOf(double value, Scalar format);
double valueOf(uint64_t bits, Scalar format);

/// Infinite if a NaN, an infinity, a zero or a special operand's exact result is wrong.
double errorOf(double actual, mpfr_ptr expected, const Function &function, const Operands &operands,
               Scalar format);

} // namespace spvfit::ulps

#endif // SPVFIT_TEST_MATH_ULPS_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Doubles.h"

#include <array>
#include <bit>
#include <cfenv>
#include <cmath>
#include <limits>

namespace spvfit::doubles {
namespace {

uint64_t bits(double value) {
  return std::isnan(value) ? ~uint64_t{0} : std::bit_cast<uint64_t>(value);
}
uint64_t bits(float value) {
  return std::isnan(value) ? ~uint64_t{0} : std::bit_cast<uint32_t>(value);
}

template <typename Whole> uint64_t saturated(double value) {
  using Limits = std::numeric_limits<Whole>;
  const double whole = std::isnan(value) ? 0 : std::nearbyint(value);
  if (whole >= std::ldexp(1.0, Limits::digits))
    return Limits::max();
  return whole < static_cast<double>(Limits::min()) ? Limits::min() : static_cast<Whole>(whole);
}

/// Adding a large power of two makes the CPU round at the half's last place.
double roundedToHalf(double value) {
  if (!std::isfinite(value) || value == 0)
    return value;
  const double size = std::min(std::abs(value), 0x1p17);
  const double large = std::copysign(std::ldexp(1.0, std::max(std::ilogb(size), -14) + 42), value);
  const double rounded = std::copysign(std::copysign(size, value) + large - large, value);
  const bool isTowardZero = std::fegetround() == FE_TOWARDZERO ||
                            std::fegetround() == (value < 0 ? FE_UPWARD : FE_DOWNWARD);
  if (std::abs(rounded) <= 65504)
    return rounded;
  return std::copysign(isTowardZero ? 65504 : INFINITY, value);
}

uint64_t exponentOf(double value) {
  int exponent = 0;
  std::ignore = std::frexp(value, &exponent);
  return exponent;
}

double fractionOf(double value) {
  int exponent = 0;
  return std::frexp(value, &exponent);
}

/// C leaves the order of the zeros open, and signalling NaNs too.
double least(double a, double b) {
  return std::isnan(b) || a < b || (a == b && std::signbit(a)) ? a : b;
}

} // namespace

#define EXPECTS(expression)                                                                        \
  [](const Operands &in) -> uint64_t {                                                             \
    [[maybe_unused]] const auto [a, b, c, n] = in;                                                 \
    return expression;                                                                             \
  }
// For what reads the same in OpenCL C and in C++.
#define SAME(expression) {"of_double(" #expression ")", EXPECTS(bits(expression)), FE_TONEAREST}

std::vector<Case> allCases() {
  std::vector<Case> cases{
      SAME(a + b),
      SAME(a - b),
      SAME(a * b),
      SAME(a / b),
      SAME(fma(a, b, c)),
      SAME(sqrt(a)),
      SAME(fmod(a, b)),
      SAME(floor(a)),
      SAME(ceil(a)),
      SAME(trunc(a)),
      SAME(rint(a)),
      SAME(round(a)),
      SAME(ldexp(a, (int)n)),
      {"of_double(fmin(a, b))", EXPECTS(bits(least(a, b))), FE_TONEAREST},
      {"of_double(fmax(a, b))", EXPECTS(bits(-least(-a, -b))), FE_TONEAREST},
      {"of_double(frexp(a, &exponent))", EXPECTS(bits(fractionOf(a))), FE_TONEAREST},
      {"(frexp(a, &exponent), exponent)", EXPECTS(exponentOf(a)), FE_TONEAREST},
      {"(a < b) + 2 * (a <= b) + 4 * (a == b) + 8 * (a != b) + 16 * (a >= b) + 32 * (a > b)",
       EXPECTS((a < b) + 2 * (a <= b) + 4 * (a == b) + 8 * (a != b) + 16 * (a >= b) + 32 * (a > b)),
       FE_TONEAREST},
      {"of_double(as_float((int)n))",
       EXPECTS(bits(double{std::bit_cast<float>(static_cast<int>(n))})), FE_TONEAREST},
      {"of_double((int)n)", EXPECTS(bits(static_cast<double>(static_cast<int>(n)))), FE_TONEAREST}};
  for (const auto &[mode, rounding] : {std::pair<std::string, int>("_rte", FE_TONEAREST),
                                       {"_rtz", FE_TOWARDZERO},
                                       {"_rtp", FE_UPWARD},
                                       {"_rtn", FE_DOWNWARD}})
    cases.insert(
        cases.end(),
        {{"of_float(convert_float" + mode + "(a))", EXPECTS(bits(static_cast<float>(a))), rounding},
         {"(vstore_half" + mode + "(a, 0, stored), of_float(vload_half(0, stored)))",
          EXPECTS(bits(static_cast<float>(roundedToHalf(a)))), rounding},
         {"convert_int_sat" + mode + "(a)", EXPECTS(saturated<int32_t>(a)), rounding},
         {"convert_long_sat" + mode + "(a)", EXPECTS(saturated<int64_t>(a)), rounding},
         {"convert_ulong_sat" + mode + "(a)", EXPECTS(saturated<uint64_t>(a)), rounding},
         {"of_double(convert_double" + mode + "(n))", EXPECTS(bits(static_cast<double>(n))),
          rounding},
         // The CPU's own conversion of unsigned numbers subtracts, which gives -0 when rounding
         // down.
         {"of_double(convert_double" + mode + "((ulong)n))",
          EXPECTS(bits(std::abs(static_cast<double>(static_cast<uint64_t>(n))))), rounding}});
  return cases;
}

std::string kernelFor(const Case &tested) {
  return R"(
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
ulong of_double(double x) { return as_ulong(x) << 1 > 0xFFEUL << 52 ? ~0UL : as_ulong(x); }
ulong of_float(float x) { return as_uint(x) << 1 > 0xFFU << 24 ? ~0UL : as_uint(x); }
kernel void compute(global ulong *results, global const double4 *operands) {
  const double4 in = operands[get_global_id(0)];
  const double a = in.x, b = in.y, c = in.z;
  const long n = as_long(in.w);
  int exponent;
  ushort memory;
  half *stored = (half *)&memory;
  results[get_global_id(0)] = )" +
         tested.source + ";\n}\n";
}

std::vector<uint64_t> expectedResults(const Case &tested, const std::vector<Operands> &inputs) {
  std::vector<uint64_t> results;
  results.reserve(inputs.size());
  std::fesetround(tested.rounding);
  for (const Operands &input : inputs)
    results.push_back(tested.expected(input));
  std::fesetround(FE_TONEAREST);
  return results;
}

} // namespace spvfit::doubles

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Every math function of OpenCL C but mad, which has no bound, and its definition.

#include "Ulps.h"

#include <algorithm>
#include <cmath>

namespace spvfit::ulps {
namespace {

constexpr mpfr_rnd_t nearest = MPFR_RNDN;
constexpr double exact = 0;
constexpr double roundedOnce = 0.5;

Function ofOne(const std::string &name, int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t),
               double boundForFloat = 1) {
  return {name, name + "(a)",
          [=](mpfr_ptr out, const Operands &in, Scalar) { function(out, Precise(in.a), nearest); },
          1, boundForFloat};
}

Function ofTwo(const std::string &name,
               int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t), double bound = 1) {
  return {name, name + "(a, b)",
          [=](mpfr_ptr out, const Operands &in, Scalar) {
            function(out, Precise(in.a), Precise(in.b), nearest);
          },
          bound};
}

Function withInteger(const std::string &name,
                     int (*function)(mpfr_ptr, mpfr_srcptr, long, mpfr_rnd_t), double bound = 1) {
  return {name, name + "(a, n)",
          [=](mpfr_ptr out, const Operands &in, Scalar) {
            function(out, Precise(in.a), in.n, nearest);
          },
          bound};
}

Function written(Function function, const std::string &name, const std::string &source) {
  function.name = name;
  function.source = source;
  return function;
}

/// For the functions whose result the CPU has exactly.
Function onCpu(const std::string &name, const std::string &source,
               const std::function<double(double, double, Scalar)> &function,
               bool allowsEitherZero = false) {
  return {name,
          source,
          [=](mpfr_ptr out, const Operands &in, Scalar format) {
            mpfr_set_d(out, function(in.a, in.b, format), nearest);
          },
          exact,
          exact,
          allowsEitherZero};
}

/// MPFR follows IEEE 754's first edition, where it is +infinity for -0.
int inverseRoot(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t mode) {
  mpfr_sqrt(out, x, mode);
  return mpfr_ui_div(out, 1, out, mode);
}

/// MPFR 4.2.0 gives 1 for powr(1, NaN), where OpenCL asks for the NaN.
int powerOfPositive(mpfr_ptr out, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
  return mpfr_nan_p(y) != 0 ? mpfr_set(out, y, mode) : mpfr_powr(out, x, y, mode);
}

int logGamma(mpfr_ptr out, mpfr_srcptr x, mpfr_rnd_t mode) {
  int sign = 0;
  return mpfr_lgamma(out, &sign, x, mode);
}

double gammaSign(double a, double, Scalar) {
  if (std::isnan(a) || (a <= 0 && a == std::floor(a)))
    return 0;
  return a < 0 && std::fmod(std::floor(a), 2) != 0 ? -1 : 1;
}

double lowBitsOfQuotient(double a, double b, Scalar) {
  long quotient = 0;
  Precise rest;
  mpfr_remquo(rest, &quotient, Precise(a), Precise(b), nearest);
  return std::isnan(mpfr_get_d(rest, nearest)) ? 0 : static_cast<double>(quotient % 128);
}

double neighbour(double a, double b, Scalar format) {
  if (std::isnan(a) || std::isnan(b))
    return NAN;
  if (a == b)
    return b;
  if (a == 0)
    return std::copysign(valueOf(1, format), b);
  return valueOf(bitsOf(a, format) + ((a < b) == (a > 0) ? 1 : -1), format);
}

void fraction(mpfr_ptr out, const Operands &in, Scalar format) {
  if (!std::isfinite(in.a) || in.a == 0) {
    mpfr_set_d(out, std::isnan(in.a) ? in.a : std::copysign(0, in.a), nearest);
    return;
  }
  mpfr_sub(out, Precise(in.a), Precise(std::floor(in.a)), nearest);
  mpfr_min(out, out, Precise(neighbour(1, 0, format)), nearest);
}

void fused(mpfr_ptr out, const Operands &in, Scalar) {
  mpfr_fma(out, Precise(in.a), Precise(in.b), Precise(in.c), nearest);
}

double byMagnitude(double a, double b, bool wantsLarger) {
  if (std::abs(a) > std::abs(b) || std::abs(a) < std::abs(b))
    return (std::abs(a) > std::abs(b)) == wantsLarger ? a : b;
  return wantsLarger ? std::fmax(a, b) : std::fmin(a, b);
}

} // namespace

std::vector<Function> allFunctions() {
  Function root = ofOne("sqrt", mpfr_sqrt, roundedOnce);
  root.bound = roundedOnce;
#define ON_CPU(name, source, value, ...)                                                           \
  onCpu(name, source, []([[maybe_unused]] double a, [[maybe_unused]] double b, Scalar) -> double { \
    return value;                                                                                  \
  } __VA_OPT__(, ) __VA_ARGS__)
  return {
      ofOne("acos", mpfr_acos),
      ofOne("acosh", mpfr_acosh),
      ofOne("acospi", mpfr_acospi),
      ofOne("asin", mpfr_asin),
      ofOne("asinh", mpfr_asinh),
      ofOne("asinpi", mpfr_asinpi),
      ofOne("atan", mpfr_atan),
      ofOne("atanh", mpfr_atanh),
      ofOne("atanpi", mpfr_atanpi),
      ofTwo("atan2", mpfr_atan2),
      ofTwo("atan2pi", mpfr_atan2pi),
      ofOne("cbrt", mpfr_cbrt),
      ofOne("cos", mpfr_cos, 4),
      ofOne("cosh", mpfr_cosh),
      ofOne("cospi", mpfr_cospi),
      ofOne("erf", mpfr_erf, 8),
      ofOne("erfc", mpfr_erfc),
      ofOne("exp", mpfr_exp, 3),
      ofOne("exp2", mpfr_exp2, 3),
      ofOne("exp10", mpfr_exp10),
      ofOne("expm1", mpfr_expm1),
      ofTwo("hypot", mpfr_hypot),
      ofOne("lgamma", logGamma),
      ofOne("log", mpfr_log, 3),
      ofOne("log2", mpfr_log2, 3),
      ofOne("log10", mpfr_log10),
      ofOne("log1p", mpfr_log1p),
      ofTwo("pow", mpfr_pow),
      withInteger("pown", mpfr_pow_si),
      ofTwo("powr", powerOfPositive),
      ofTwo("remainder", mpfr_remainder, exact),
      withInteger("rootn", mpfr_rootn_si),
      ofOne("rsqrt", inverseRoot, 2),
      ofOne("sin", mpfr_sin, 4),
      ofOne("sinh", mpfr_sinh),
      ofOne("sinpi", mpfr_sinpi),
      root,
      ofOne("tan", mpfr_tan),
      ofOne("tanh", mpfr_tanh, 5),
      ofOne("tanpi", mpfr_tanpi),
      ofOne("tgamma", mpfr_gamma),
      {"fma", "fma(a, b, c)", fused, roundedOnce},
      written(ofOne("", logGamma), "lgamma_r", "lgamma_r(a, &k)"),
      onCpu("lgamma_r.sign", "lgamma_r(a, &k), k", gammaSign),
      written(ofTwo("", mpfr_remainder, exact), "remquo", "remquo(a, b, &k)"),
      onCpu("remquo.quotient", "remquo(a, b, &k), k", lowBitsOfQuotient),
      written(ofOne("", mpfr_sin, 4), "sincos", "sincos(a, &other)"),
      written(ofOne("", mpfr_cos, 4), "sincos.cos", "sincos(a, &other), other"),
      ofTwo("fdim", mpfr_dim, roundedOnce),
      ofTwo("fmod", mpfr_fmod, exact),
      withInteger("ldexp", mpfr_mul_2si, roundedOnce),
      {"fract", "fract(a, &other)", fraction, roundedOnce},
      ON_CPU("fract.floor", "fract(a, &other), other", std::floor(a)),
      ON_CPU("modf", "modf(a, &other)", std::modf(a, &b)),
      ON_CPU("modf.whole", "modf(a, &other), other", std::trunc(a)),
      ON_CPU("frexp", "frexp(a, &k)",
             std::isnormal(a) || std::fpclassify(a) == FP_SUBNORMAL
                 ? std::ldexp(a, -std::ilogb(a) - 1)
                 : a),
      ON_CPU("frexp.exponent", "frexp(a, &k), k",
             std::isfinite(a) && a != 0 ? std::ilogb(a) + 1 : 0),
      ON_CPU("ilogb", "k = ilogb(a), k == FP_ILOGB0 ? -2000 : k == INT_MAX ? 2000 : k",
             a == 0             ? -2000
             : std::isfinite(a) ? std::ilogb(a)
                                : 2000),
      ON_CPU("logb", "logb(a)", std::logb(a)),
      ON_CPU("ceil", "ceil(a)", std::ceil(a)),
      ON_CPU("floor", "floor(a)", std::floor(a)),
      ON_CPU("rint", "rint(a)", std::nearbyint(a)),
      ON_CPU("round", "round(a)", std::round(a)),
      ON_CPU("trunc", "trunc(a)", std::trunc(a)),
      ON_CPU("fabs", "fabs(a)", std::abs(a)),
      ON_CPU("copysign", "copysign(a, b)", std::copysign(a, b)),
      ON_CPU("fmax", "fmax(a, b)", std::fmax(a, b), true),
      ON_CPU("fmin", "fmin(a, b)", std::fmin(a, b), true),
      ON_CPU("maxmag", "maxmag(a, b)", byMagnitude(a, b, true), true),
      ON_CPU("minmag", "minmag(a, b)", byMagnitude(a, b, false), true),
      ON_CPU("nan", "nan((BITS)n)", NAN),
      onCpu("nextafter", "nextafter(a, b)", neighbour),
  };
#undef ON_CPU
}

double errorOf(double actual, mpfr_ptr expected, const Function &function, const Operands &operands,
               Scalar format) {
  constexpr double wrong = INFINITY;
  const double near = mpfr_get_d(expected, nearest);
  if (std::isnan(near) || std::isnan(actual))
    return std::isnan(near) && std::isnan(actual) ? 0 : wrong;
  if (actual == 0 && near == 0 && function.allowsEitherZero)
    return 0;
  // Near its zeros below -2, lgamma is only as precise as at 1. OpenCL gives it no bound.
  const bool isAbsolute = function.name.starts_with("lgamma") && operands.a < 0;
  if (std::signbit(actual) != std::signbit(near) && !isAbsolute)
    return wrong;

  const int largest = static_cast<int>(format.bias());
  const bool overflows = std::isinf(near) || std::ilogb(near) > largest;
  if (overflows && std::isinf(actual))
    return 0;
  auto isSpecial = [](double x) { return x == 0 || std::isinf(x); };
  const bool isRepresentable = mpfr_cmp_d(expected, valueOf(bitsOf(near, format), format)) == 0;
  const bool readsB = function.source.find(", b") != std::string::npos;
  if (isRepresentable &&
      (isSpecial(operands.a) || (std::abs(operands.a) == 1 && function.name != "rsqrt") ||
       (readsB && isSpecial(operands.b)) || mpfr_sgn(expected) == 0))
    return actual == near ? 0 : wrong;

  Precise difference(actual);
  if (std::isinf(actual))
    mpfr_set_si_2exp(difference, actual < 0 ? -1 : 1, largest + 1, nearest);
  mpfr_sub(difference, difference, expected, nearest);
  const int exponent = std::clamp(std::ilogb(mpfr_get_d(expected, MPFR_RNDZ)),
                                  isAbsolute ? 0 : 1 - largest, largest);
  mpfr_mul_2si(difference, difference, static_cast<int>(format.fractionBits()) - exponent, nearest);
  return std::abs(mpfr_get_d(difference, nearest));
}

} // namespace spvfit::ulps

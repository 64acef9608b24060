// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Conversions of the floats of 8 bits and fewer. Z3 knows only IEEE 754's formats, so these are
// defined by the list of their values. The column is the width of the other format.

#include "Claim.h"
#include "Definitions.h"

#include <cmath>

namespace spvfit::proofs {
namespace {

constexpr Scalar f64 = Scalar::f64();

struct TinyFormat {
  bool is(FloatKind kind) const { return scalar.kind == kind; }
  bool hasSign() const { return !is(FloatKind::ExponentOnly); }
  unsigned magnitudeBits() const { return scalar.exponentBits + scalar.fractionBits(); }

  /// The codes below this one are finite.
  unsigned end() const {
    const unsigned all = 1U << magnitudeBits();
    if (is(FloatKind::Ieee))
      return all - (1U << scalar.fractionBits());
    return is(FloatKind::NanOnly) || is(FloatKind::ExponentOnly) ? all - 1 : all;
  }

  /// Goes on past the end, as if the exponent did.
  double valueOf(unsigned code) const {
    const unsigned places = scalar.fractionBits();
    const int exponent = static_cast<int>(code >> places);
    const bool isSubnormal = exponent == 0 && hasSign();
    return std::ldexp((code & lowMask(places)) + (isSubnormal ? 0 : 1U << places),
                      (isSubnormal ? 1 : exponent) - static_cast<int>(scalar.bias() + places));
  }

  /// The f64 that a code and a sign stand for.
  Term decoded(const Term &code, const Term &isNegative) const {
    z3::context &context = code.ctx();
    const Term nan = context.fpa_nan(floatSort(context, f64));
    Term size = nan;
    if (is(FloatKind::Ieee))
      size =
          z3::ite(code == constantLike(code, end()), context.fpa_inf(nan.get_sort(), false), nan);
    for (unsigned each = 0; each < end(); ++each)
      size = z3::ite(code == constantLike(code, each), context.fpa_val(valueOf(each)), size);
    return z3::ite(isNegative, -size, size);
  }

  Term decoded(const Term &bits) const {
    const Term code = bitsOf(bits, 0, magnitudeBits());
    const Term isNegative = isSet(bits, scalar.width - 1) && hasSign();
    const Term number = decoded(code, isNegative);
    return z3::ite(isNegative && code == 0 && is(FloatKind::NoNegativeZero),
                   bits.ctx().fpa_nan(number.get_sort()), number);
  }

  /// The code that a size rounds to, or `end()`.
  Term rounded(const Term &size, const Term &isNegative, Rounding rounding) const {
    z3::context &context = size.ctx();
    const bool isNearest = rounding == Rounding::NearestEven || rounding == Rounding::NearestAway;
    const Term goesUp = z3::ite(isNegative, context.bool_val(rounding == Rounding::Down),
                                context.bool_val(rounding == Rounding::Up));
    Term code = context.bv_val(0, 9);
    for (unsigned next = 1; next <= end(); ++next) {
      const double low = valueOf(next - 1);
      const double high = valueOf(next);
      const Term middle = context.fpa_val((low + high) / 2);
      const bool winsTie = rounding == Rounding::NearestAway || !hasSign() || next % 2 == 0;
      Term reaches = winsTie ? size >= middle : size > middle;
      if (!isNearest)
        reaches = z3::ite(goesUp, size > context.fpa_val(low),
                          size >= context.fpa_val(next == end() ? INFINITY : high));
      code = z3::ite(reaches, constantLike(code, next), code);
    }
    return code;
  }

  Scalar scalar;
};

Term asDouble(const Term &bits, Scalar format) {
  return z3::fpa_to_fpa(asFloat(bits, format), floatSort(bits.ctx(), f64));
}

Term resultOf(Problem &problem, const Operation &conversion, const Value &operand) {
  return problem.encode(lower(conversion, {&operand.words, 1}).at(0));
}

void stateWidening(Problem &problem, TinyFormat from, Scalar to) {
  const Value a = problem.input("a", from.scalar.width);
  problem.expect(asDouble(resultOf(problem, {Op::ConvertFloat, {}, from.scalar, to}, a), to),
                 from.decoded(a.term));
}

void stateNarrowing(Problem &problem, const Operation &conversion) {
  const TinyFormat to{conversion.result};
  const Value a = problem.input("a", conversion.operand.width);
  const Term value = asDouble(a.term, conversion.operand);
  const Term isNegative = isSet(a.term, conversion.operand.width - 1);
  Term code = to.rounded(z3::abs(value), isNegative, conversion.rounding);
  const Term end = constantLike(code, to.end());
  if (conversion.saturates || to.is(FloatKind::FiniteOnly))
    code = z3::ite(code == end, end - 1, code);
  const Term keepsSign = to.hasSign() && (code != 0 || !to.is(FloatKind::NoNegativeZero));
  const Term actual = to.decoded(resultOf(problem, conversion, a));
  problem.expectIf(!value.mk_is_nan(), actual, to.decoded(code, isNegative && keepsSign));
  if (!to.is(FloatKind::FiniteOnly))
    problem.require(!value.mk_is_nan() || actual.mk_is_nan(), "a NaN becomes a number");
}

void addNarrowing(Claims &claims, const std::string &row, const Operation &conversion,
                  const char *how) {
  claims.push_back({row, conversion.operand.width, how, bySat(),
                    [=](Problem &problem) { stateNarrowing(problem, conversion); }});
}

} // namespace

void addTinyFloatClaims(Claims &claims) {
  for (const auto &[name, tiny] : allFloatFormats()) {
    if (tiny.width > 8)
      continue;
    const std::string row = "ConvertFloat, to and from " + tiny.name();
    for (Scalar other : {Scalar::f32(), f64}) {
      claims.push_back({row, other.width, "widening", bySat(),
                        [=](Problem &problem) { stateWidening(problem, {tiny}, other); }});
      for (const auto &[rounding, how] : roundings)
        addNarrowing(claims, row, {Op::ConvertFloat, {}, other, tiny, rounding}, how);
      if (tiny == Scalar::f8E5M2() || tiny == Scalar::f8E4M3FN())
        addNarrowing(claims, row,
                     {.op = Op::ConvertFloat, .operand = other, .result = tiny, .saturates = true},
                     "saturating");
    }
  }
}

} // namespace spvfit::proofs

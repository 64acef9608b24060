// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The operations on floats, by Z3's theory of IEEE 754. It has a single NaN, so
// a conversion may give any NaN for a NaN.

#include "Definitions.h"

namespace spvfit::proofs {
namespace {

Term checked(z3::context &context, Z3_ast made) {
  context.check_error();
  return {context, made};
}

Term modeOf(z3::context &context, Rounding rounding) {
  constexpr std::array makers{Z3_mk_fpa_rne, Z3_mk_fpa_rtz, Z3_mk_fpa_rtp, Z3_mk_fpa_rtn,
                              Z3_mk_fpa_rna};
  return checked(context, makers[static_cast<size_t>(rounding)](context));
}

Term test(Z3_ast (*predicate)(Z3_context, Z3_ast), const Term &value) {
  return checked(value.ctx(), predicate(value.ctx(), value));
}

Term converted(const Term &value, Scalar format, Rounding rounding = Rounding::NearestEven) {
  z3::context &context = value.ctx();
  return checked(context, Z3_mk_fpa_to_fp_float(context, modeOf(context, rounding), value,
                                                floatSort(context, format)));
}

/// The format's precision, with exponents to spare.
Scalar withWideExponent(Scalar format) { return {format.fractionBits() + 16, 15}; }

/// 2^exponent, for a signed exponent in the format's normal range.
Term powerOfTwo(const Term &exponent, Scalar format) {
  z3::context &context = exponent.ctx();
  const Term biased =
      resized(exponent, format.exponentBits, Signedness::Signed) + static_cast<int>(format.bias());
  return asFloat(joined({context.bv_val(0, format.fractionBits()), biased, context.bv_val(0, 1)}),
                 format);
}

/// value * 2^exponent exactly, in the wide format. Any finite value leaves the
/// range of f64 before its exponent has moved by 4,096.
Term scaled(const Term &value, Scalar format, const Term &exponent) {
  const Term whole = resized(exponent, std::max(widthOf(exponent), 16U), Signedness::Signed);
  const Term reach = constantLike(whole, 4096);
  const Term clamped = z3::ite(whole > reach, reach, z3::ite(whole < -reach, -reach, whole));
  const Scalar wide = withWideExponent(format);
  const Term widened = converted(value, wide);
  const Term step = joined({value.ctx().bv_val(0, wide.fractionBits()), resized(clamped, 16)});
  // In the wide format every such number is normal, and only its exponent changes.
  return z3::ite(widened.mk_is_normal(), asFloat(widened.mk_to_ieee_bv() + step, wide), widened);
}

Term isInClasses(const Term &bits, Scalar format, unsigned classes) {
  const Term value = asFloat(bits, format);
  const Term isQuiet = isSet(bits, format.fractionBits() - 1);
  Terms tests{value.mk_is_nan() && !isQuiet, value.mk_is_nan() && isQuiet};
  const std::array kinds{value.mk_is_inf(), value.mk_is_normal(), value.mk_is_subnormal(),
                         value.mk_is_zero()};
  for (const Term &kind : kinds)
    tests.push_back(kind && test(Z3_mk_fpa_is_negative, value));
  for (size_t i = kinds.size(); i-- > 0;)
    tests.push_back(kinds[i] && test(Z3_mk_fpa_is_positive, value));
  Term any = bits.ctx().bool_val(false);
  for (size_t i = 0; i < tests.size(); ++i)
    if ((classes >> i & 1) != 0)
      any = any || tests[i];
  return any;
}

void expectInteger(Problem &problem, const Operation &operation, const Term &bits,
                   const Term &result) {
  z3::context &context = problem.context;
  const unsigned width = operation.result.width;
  const bool isSigned = operation.signedness == Signedness::Signed;
  const Term value = asFloat(bits, operation.operand);

  // Two more bits hold every result, and the numbers just out of range.
  const Scalar wide = withWideExponent(operation.operand);
  const Term isNear = z3::abs(converted(value, wide)) < powerOfTwo(context.bv_val(width, 16), wide);
  const Term whole = truncatedToSigned(value, width + 2);
  const Term fits =
      isNear && whole == resized(resized(whole, width), width + 2, operation.signedness);
  if (operation.op == Op::FloatToInt)
    problem.assume(fits);
  const Term ones = ~context.bv_val(0, width);
  const Term largest = isSigned ? z3::lshr(ones, 1) : ones;
  const Term limit = z3::ite(test(Z3_mk_fpa_is_negative, value), ~largest, largest);
  problem.expect(result,
                 z3::ite(fits, resized(whole, width), z3::ite(value.mk_is_nan(), ~ones, limit)));
}

void expectSplit(Problem &problem, Scalar format, const Term &bits, const Terms &results) {
  const Term value = asFloat(bits, format);
  const Term fraction = asFloat(results.at(0), format);
  const Term isOrdinary = value.mk_is_normal() || value.mk_is_subnormal();
  problem.expectIf(!isOrdinary, results.at(0), bits);
  problem.expectIf(!isOrdinary, results.at(1), constantLike(results.at(1), 0));
  problem.expectIf(isOrdinary, scaled(fraction, format, results.at(1)),
                   converted(value, withWideExponent(format)));
  auto power = [&](int exponent) {
    return powerOfTwo(problem.context.bv_val(exponent, 16), format);
  };
  problem.require(!isOrdinary || (z3::abs(fraction) >= power(-1) && z3::abs(fraction) < power(0)),
                  "the fraction is not between a half and one");
}

Term relationsHold(const Term &a, const Term &b, unsigned relations) {
  auto wants = [&](FloatRelation relation) {
    return a.ctx().bool_val((relations & relation) != 0);
  };
  return z3::ite(a.mk_is_nan() || b.mk_is_nan(), wants(IsUnordered),
                 z3::ite(a < b, wants(IsLess), z3::ite(a > b, wants(IsGreater), wants(IsEqual))));
}

/// SMT-LIB's own leaves the order of the zeros open.
Term extreme(Op op, const Term &a, const Term &b) {
  const Term isFirstLess = a < b || (!(a > b) && test(Z3_mk_fpa_is_negative, a));
  const bool isMinimum = op == Op::FloatMin || op == Op::FloatMinNumber;
  const bool passesNan = op == Op::FloatMin || op == Op::FloatMax;
  return z3::ite(a.mk_is_nan(), passesNan ? a : b,
                 z3::ite(b.mk_is_nan(), passesNan ? b : a,
                         z3::ite(isMinimum ? isFirstLess : !isFirstLess, a, b)));
}

/// The product is exact, and the sum is rounded to odd, which a second rounding to fewer bits
/// cannot spoil.
Term fused(const Terms &in, Scalar format, Rounding rounding) {
  z3::context &context = in[0].ctx();
  const unsigned exponentBits = format.exponentBits + 3;
  const Scalar wide{2 * format.fractionBits() + 4 + exponentBits, exponentBits};
  const Term product = converted(in[0], wide) * converted(in[1], wide);
  auto sum = [&](Rounding mode) {
    return checked(context,
                   Z3_mk_fpa_add(context, modeOf(context, mode), product, converted(in[2], wide)));
  };
  const Term low = sum(Rounding::Down);
  const Term high = sum(Rounding::Up);
  const Term odd = z3::ite(isSet(low.mk_to_ieee_bv(), 0), low, high);
  return converted(z3::ite(low < high, odd, sum(rounding)), format, rounding);
}

Term arithmetic(const Operation &operation, const Terms &in) {
  z3::context &context = in[0].ctx();
  const Term mode = modeOf(context, operation.rounding);
  switch (operation.op) {
  case Op::FloatAdd:
    return checked(context, Z3_mk_fpa_add(context, mode, in[0], in[1]));
  case Op::FloatSub:
    return checked(context, Z3_mk_fpa_sub(context, mode, in[0], in[1]));
  case Op::FloatMul:
    return checked(context, Z3_mk_fpa_mul(context, mode, in[0], in[1]));
  case Op::FloatDiv:
    return checked(context, Z3_mk_fpa_div(context, mode, in[0], in[1]));
  case Op::FloatFma:
    return fused(in, operation.operand, operation.rounding);
  case Op::FloatSqrt:
    return z3::sqrt(in[0], mode);
  case Op::RoundToWhole:
    return checked(context, Z3_mk_fpa_round_to_integral(context, mode, in[0]));
  default:
    return extreme(operation.op, in[0], in[1]);
  }
}

} // namespace

z3::sort floatSort(z3::context &context, Scalar format) {
  return context.fpa_sort(format.exponentBits, format.fractionBits() + 1);
}

Term asFloat(const Term &bits, Scalar format) {
  return bits.mk_from_ieee_bv(floatSort(bits.ctx(), format));
}

Term roundedFromInteger(const Term &value, Signedness sign, Scalar format, Rounding rounding) {
  z3::context &context = value.ctx();
  // Z3 4.8 loses the exponent of a very long integer, so that goes through an exact format.
  if (widthOf(value) > 2U << format.exponentBits)
    return converted(roundedFromInteger(value, sign, {widthOf(value) + 16, 15}, rounding), format,
                     rounding);
  const auto convert =
      sign == Signedness::Signed ? Z3_mk_fpa_to_fp_signed : Z3_mk_fpa_to_fp_unsigned;
  return checked(context,
                 convert(context, modeOf(context, rounding), value, floatSort(context, format)));
}

Term truncatedToSigned(const Term &value, unsigned width) {
  z3::context &context = value.ctx();
  return checked(context,
                 Z3_mk_fpa_to_sbv(context, modeOf(context, Rounding::TowardZero), value, width));
}

void expectFloatOperation(Problem &problem, const Operation &operation, const Terms &operands,
                          const Terms &results) {
  const Scalar from = operation.operand;
  const Scalar to = operation.result;
  const Term &a = operands.front();
  const Term &result = results.front();
  auto withSign = [&](const Term &sign) { return joined({bitsOf(a, 0, from.width - 1), sign}); };
  auto signOf = [](const Term &bits) { return bitsOf(bits, widthOf(bits) - 1, 1); };

  switch (operation.op) {
  case Op::IntToFloat:
    problem.expect(asFloat(result, to),
                   roundedFromInteger(a, operation.signedness, to, operation.rounding));
    break;
  case Op::FloatToInt:
  case Op::FloatToIntSaturating:
    expectInteger(problem, operation, a, result);
    break;
  case Op::ConvertFloat:
    problem.expect(asFloat(result, to), converted(asFloat(a, from), to, operation.rounding));
    break;
  case Op::FloatNegate:
    problem.expect(result, withSign(~signOf(a)));
    break;
  case Op::FloatAbs:
    problem.expect(result, withSign(problem.context.bv_val(0, 1)));
    break;
  case Op::CopySign:
    problem.expect(result, withSign(signOf(operands[1])));
    break;
  case Op::FloatClass:
    problem.expect(result, oneIf(isInClasses(a, from, operation.floatClasses)));
    break;
  case Op::SplitExponent:
    expectSplit(problem, from, a, results);
    break;
  case Op::ScaleExponent:
    problem.expect(asFloat(result, from),
                   converted(scaled(asFloat(a, from), from, operands[1]), from));
    break;
  case Op::FloatCompare:
    problem.expect(result, oneIf(relationsHold(asFloat(a, from), asFloat(operands[1], from),
                                               operation.relations)));
    break;
  case Op::FloatAdd:
  case Op::FloatSub:
  case Op::FloatMul:
  case Op::FloatDiv:
  case Op::FloatFma:
  case Op::FloatSqrt:
  case Op::FloatMinNumber:
  case Op::FloatMaxNumber:
  case Op::FloatMin:
  case Op::FloatMax:
  case Op::RoundToWhole: {
    // Z3 computes in no format with so short a fraction. With over twice its bits, a second
    // rounding changes nothing.
    const bool widens = from.exponentBits > from.fractionBits() + 1 && operation.op != Op::FloatFma;
    Terms numbers;
    for (const Term &operand : operands)
      numbers.push_back(converted(asFloat(operand, from), widens ? Scalar{16, 7} : from));
    problem.expect(asFloat(result, from),
                   converted(arithmetic(operation, numbers), from, operation.rounding));
    break;
  }
  default:
    problem.fail("the operation has no definition");
  }
}

} // namespace spvfit::proofs

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reads a bit-vector formula as one about integers. A multiplier then is a sum
// of word products and carries, and its proof is mostly cancellation.
//
// An operator that has no rule here becomes an unknown. Division by zero gets
// another value than in SMT-LIB, which no claim relies on: a graph must avoid
// it, and a definition assumes it away.

#include "Integers.h"
#include "Solvers.h"

namespace spvfit::proofs {
namespace {

class Translator {
public:
  Translator(z3::context &context, bool seeksRemainders) : integers(context) {
    integers.seeksRemainders = seeksRemainders;
  }

  bool isPossible(const Term &formula) { return integers.isPossible(truthOf(formula)); }

private:
  Term truthOf(const Term &term) {
    if (!truths.contains(term.id()))
      truths.emplace(term.id(), translateCondition(term));
    return truths.at(term.id());
  }

  /// The unsigned value.
  const Quantity &valueOf(const Term &term) {
    if (!values.contains(term.id()))
      values.emplace(term.id(), integers.wrap(translateValue(term), widthOf(term)));
    return values.at(term.id());
  }

  static bool isXor(const Term &term) {
    return term.decl().decl_kind() == Z3_OP_BXOR && term.num_args() == 2;
  }

  // Little is known of an exclusive or, so these two take bits from its operands instead.
  Quantity signOf(const Term &term) {
    if (!isXor(term))
      return integers.shiftDown(valueOf(term), widthOf(term) - 1);
    const Quantity left = signOf(term.arg(0));
    return combine(Z3_OP_BXOR, left, signOf(term.arg(1)), 1).within(0, 1);
  }

  Quantity masked(const Term &term, const Quantity &mask) {
    if (!isXor(term))
      return integers.intersect(valueOf(term), mask, widthOf(term));
    const Quantity left = masked(term.arg(0), mask);
    return combine(Z3_OP_BXOR, left, masked(term.arg(1), mask), widthOf(term));
  }

  Quantity signedValueOf(const Term &term) {
    const Number half = powerOfTwo(widthOf(term) - 1);
    return (valueOf(term) - signOf(term) * Number(2 * half)).within(-half, half - 1);
  }

  Quantity withSignOf(const Term &term, const Quantity &value) {
    return value - integers.multiply(signOf(term), value) * 2;
  }

  Term translateCondition(const Term &term) {
    if (term.num_args() == 0 || term.arg(0).is_bool()) {
      z3::expr_vector operands(term.ctx());
      for (unsigned i = 0; i < term.num_args(); ++i)
        operands.push_back(truthOf(term.arg(i)));
      return term.decl()(operands);
    }
    if (term.num_args() != 2 || !term.arg(0).is_bv())
      return term;
    const Term a = term.arg(0);
    const Term b = term.arg(1);
    switch (term.decl().decl_kind()) {
    case Z3_OP_EQ:
      return isEqual(a, b);
    case Z3_OP_DISTINCT:
      return !isEqual(a, b);
    case Z3_OP_ULEQ:
      return integers.isAtMost(valueOf(a), valueOf(b));
    case Z3_OP_ULT:
      return !integers.isAtMost(valueOf(b), valueOf(a));
    case Z3_OP_SLT:
      if (b.is_numeral() && valueOf(b).most == 0)
        return !integers.isAtMost(signOf(a), 0);
      return !integers.isAtMost(signedValueOf(b), signedValueOf(a));
    default:
      return term.ctx().bool_const(("c" + std::to_string(term.id())).c_str());
    }
  }

  Term isEqual(const Term &a, const Term &b) {
    const Quantity &left = valueOf(a);
    return integers.isEqual(left, valueOf(b), widthOf(a));
  }

  Quantity divideSigned(Z3_decl_kind kind, const Term &a, const Term &b) {
    auto magnitude = [&](const Term &term) {
      return withSignOf(term, signedValueOf(term)).within(0, powerOfTwo(widthOf(term) - 1));
    };
    const Quantity dividend = magnitude(a);
    const auto [quotient, rest] = integers.divide(dividend, magnitude(b));
    if (kind == Z3_OP_BSDIV)
      return withSignOf(a, withSignOf(b, quotient));
    Quantity remainder = withSignOf(a, rest);
    if (kind == Z3_OP_BSREM)
      return remainder;
    const Term isKept = integers.isAtMost(rest, 0) || integers.isEqual(signOf(a), signOf(b), 1);
    return integers.choose(isKept, remainder, remainder + signedValueOf(b));
  }

  Quantity shift(Z3_decl_kind kind, const Term &a, const Quantity &amount) {
    const unsigned bits = widthOf(a);
    if (!amount.isConstant() || amount.least >= bits)
      return integers.unknown(0, powerOfTwo(bits) - 1);
    const auto distance = static_cast<unsigned>(amount.least.get_ui());
    if (kind == Z3_OP_BSHL)
      return valueOf(a) * powerOfTwo(distance);
    return integers.shiftDown(kind == Z3_OP_BASHR ? signedValueOf(a) : valueOf(a), distance);
  }

  /// One step of an operator that may have more than two operands.
  Quantity combine(Z3_decl_kind kind, const Quantity &a, const Quantity &b, unsigned bits) {
    switch (kind) {
    case Z3_OP_CONCAT:
      return a * powerOfTwo(bits) + b;
    case Z3_OP_BADD:
      return a + b;
    case Z3_OP_BSUB:
      return a - b;
    case Z3_OP_BMUL:
      return integers.multiply(a, b);
    case Z3_OP_BUDIV:
      return integers.divide(a, b).first;
    case Z3_OP_BUREM:
      return integers.divide(a, b).second;
    case Z3_OP_BAND:
      return integers.intersect(a, b, bits);
    case Z3_OP_BOR:
      return (a + b - integers.intersect(a, b, bits)).within(0, orBound(a, b));
    case Z3_OP_BXOR:
      return (a + b - integers.intersect(a, b, bits) * 2).within(0, orBound(a, b));
    default:
      return {};
    }
  }

  static Number orBound(const Quantity &a, const Quantity &b) {
    return powerOfTwo(mpz_sizeinbase(std::max(a.most, b.most).get_mpz_t(), 2)) - 1;
  }

  /// The value, give or take a multiple of 2 to the width.
  Quantity translateValue(const Term &term) {
    if (term.is_numeral())
      return Number(Z3_get_numeral_string(term.ctx(), term));
    switch (const Z3_decl_kind kind = term.decl().decl_kind()) {
    case Z3_OP_ZERO_EXT:
      return valueOf(term.arg(0));
    case Z3_OP_SIGN_EXT:
      return signedValueOf(term.arg(0));
    case Z3_OP_EXTRACT:
      return integers.shiftDown(valueOf(term.arg(0)), term.lo());
    case Z3_OP_BNOT:
      return -1 - valueOf(term.arg(0));
    case Z3_OP_ITE: {
      const Term condition = truthOf(term.arg(0));
      const Quantity &chosen = valueOf(term.arg(1));
      return integers.choose(condition, chosen, valueOf(term.arg(2)));
    }
    case Z3_OP_BSDIV:
    case Z3_OP_BSREM:
    case Z3_OP_BSMOD:
      return divideSigned(kind, term.arg(0), term.arg(1));
    case Z3_OP_BSHL:
    case Z3_OP_BLSHR:
    case Z3_OP_BASHR:
      return shift(kind, term.arg(0), valueOf(term.arg(1)));
    case Z3_OP_CONCAT:
    case Z3_OP_BADD:
    case Z3_OP_BSUB:
    case Z3_OP_BMUL:
    case Z3_OP_BUDIV:
    case Z3_OP_BUREM:
    case Z3_OP_BAND:
    case Z3_OP_BOR:
    case Z3_OP_BXOR: {
      if (kind == Z3_OP_BAND && term.num_args() == 2 && term.arg(1).is_numeral())
        return masked(term.arg(0), valueOf(term.arg(1)));
      Quantity result = valueOf(term.arg(0));
      for (unsigned i = 1; i < term.num_args(); ++i)
        result = combine(kind, result, valueOf(term.arg(i)), widthOf(term.arg(i)));
      return result;
    }
    default:
      return integers.unknown(0, powerOfTwo(widthOf(term)) - 1);
    }
  }

  Integers integers;
  std::map<unsigned, Term> truths;
  std::map<unsigned, Quantity> values;
};

} // namespace

Outcome solveByAlgebra(Problem &problem) {
  for (const Term &violated : problem.violatedBySigns())
    if (Translator(problem.context, false).isPossible(violated) &&
        Translator(problem.context, true).isPossible(violated))
      return {Answer::Unknown};
  return {Answer::Holds};
}

} // namespace spvfit::proofs

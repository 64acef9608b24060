// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Exact integers as polynomials in unknowns, and linear facts about them.
//
// Z3 sees each monomial as a variable of its own, so a product of two words is
// uninterpreted, but for its bounds. It sees them as reals, too, with x < y
// written as x + 1 <= y. Both only add solutions: what is impossible for Z3 is
// impossible for the integers.

#ifndef SPVFIT_TEST_PROOFS_INTEGERS_H
#define SPVFIT_TEST_PROOFS_INTEGERS_H

#include "Terms.h"

#include <gmpxx.h>

namespace spvfit::proofs {

using Number = mpz_class;
/// The numbers of its unknowns, sorted; empty for the constant term.
using Monomial = std::vector<unsigned>;
/// No coefficient is zero.
using Polynomial = std::map<Monomial, Number>;

inline Number powerOfTwo(unsigned exponent) { return Number(1) << exponent; }

struct Quantity {
  Quantity(const Number &value);
  Quantity(int value = 0) : Quantity(Number(value)) {}
  Quantity(Polynomial polynomial, Number least, Number most);

  bool isConstant() const { return least == most; }
  bool isBit() const { return least >= 0 && most <= 1; }
  /// With bounds that are known for another reason.
  Quantity within(const Number &low, const Number &high) const;

  Polynomial polynomial;
  Number least;
  Number most;
};

Quantity operator+(const Quantity &a, const Quantity &b);
Quantity operator-(const Quantity &a, const Quantity &b);
Quantity operator*(const Quantity &a, const Quantity &b);

class Integers {
public:
  explicit Integers(z3::context &context);

  Quantity unknown(const Number &least, const Number &most);
  Quantity choose(const Term &condition, const Quantity &a, const Quantity &b);
  /// As operator*, and tells Z3 what little it is to know of the product.
  Quantity multiply(const Quantity &a, const Quantity &b);
  /// Of numbers that are not negative. A zero divisor gives 0 and the dividend.
  std::pair<Quantity, Quantity> divide(const Quantity &a, const Quantity &b);
  /// a / 2^bits, rounded down.
  Quantity shiftDown(const Quantity &a, unsigned bits);
  /// a modulo 2^bits.
  Quantity wrap(Quantity a, unsigned bits);
  /// The bitwise and of two numbers of `bits` bits.
  Quantity intersect(const Quantity &a, const Quantity &b, unsigned bits);

  Term isAtMost(const Quantity &a, const Quantity &b);
  /// For two numbers of `bits` bits.
  Term isEqual(const Quantity &a, const Quantity &b, unsigned bits);

  /// False only if the facts rule the condition out.
  bool isPossible(const Term &condition);

  /// It helps with division by small constants, and hinders elsewhere.
  bool seeksRemainders = false;

private:
  Term termOf(const Polynomial &polynomial);
  Term isZero(const Quantity &a);
  Quantity bounded(const Polynomial &polynomial) const;
  Quantity tightened(const Quantity &a) const;
  Quantity asSmallRemainder(const Quantity &a);
  Quantity shiftRestDown(const Polynomial &rest, unsigned bits);
  Quantity applyMask(const Quantity &a, const Number &mask);
  void state(const Term &fact, bool isLinear = true);
  void stateBounds(const Quantity &a);
  bool isPossibleLinearly(const Term &condition);

  z3::context &context;
  /// All facts, and those without a case distinction, which answer quickly.
  z3::expr_vector facts;
  z3::solver linear;
  std::vector<std::pair<Number, Number>> bounds;
  /// Their bounds are far tighter than their polynomials show.
  std::vector<Quantity> remainders;
  std::map<Monomial, Term> variables;
  std::map<std::pair<Polynomial, unsigned>, Quantity> shifted;
  std::map<std::pair<Polynomial, Polynomial>, Quantity> quotients;
  std::map<std::pair<Polynomial, Polynomial>, Quantity> intersections;
};

} // namespace spvfit::proofs

#endif // SPVFIT_TEST_PROOFS_INTEGERS_H

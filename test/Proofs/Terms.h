// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Shorthands for Z3's bit-vector terms.

#ifndef SPVFIT_TEST_PROOFS_TERMS_H
#define SPVFIT_TEST_PROOFS_TERMS_H

#include "spvfit/Core/Integer.h"

#include <z3++.h>

#include <bit>

namespace spvfit::proofs {

using Term = z3::expr;
using Terms = std::vector<Term>;

inline unsigned widthOf(const Term &term) { return term.get_sort().bv_size(); }

/// A constant as wide as `like`.
inline Term constantLike(const Term &like, int64_t value) {
  return like.ctx().bv_val(value, widthOf(like));
}

inline Term bitsOf(const Term &term, unsigned first, unsigned count) {
  return count == widthOf(term) ? term : term.extract(first + count - 1, first);
}

inline Term resized(const Term &term, unsigned width, Signedness sign = Signedness::Unsigned) {
  if (width <= widthOf(term))
    return bitsOf(term, 0, width);
  const unsigned added = width - widthOf(term);
  return sign == Signedness::Signed ? z3::sext(term, added) : z3::zext(term, added);
}

/// The first part has the lowest bits.
inline Term joined(const Terms &parts) {
  Term whole = parts.front();
  for (const Term &part : std::span(parts).subspan(1))
    whole = z3::concat(part, whole);
  return whole;
}

inline Term substituted(Term term, const Term &variable, const Term &value) {
  z3::expr_vector from(term.ctx());
  z3::expr_vector to(term.ctx());
  from.push_back(variable);
  to.push_back(value);
  return term.substitute(from, to);
}

inline Term isSet(const Term &term, unsigned position) {
  return bitsOf(term, position, 1) == term.ctx().bv_val(1, 1);
}

inline Term oneIf(const Term &condition, unsigned width = 1) {
  return z3::ite(condition, condition.ctx().bv_val(1, width), condition.ctx().bv_val(0, width));
}

/// Z3's operator< is the signed one.
inline Term isLess(const Term &a, const Term &b, Signedness sign) {
  return sign == Signedness::Signed ? a < b : z3::ult(a, b);
}

inline Term reversed(const Term &term, unsigned groupBits) {
  Terms groups;
  for (unsigned end = widthOf(term); end > 0; end -= groupBits)
    groups.push_back(bitsOf(term, end - groupBits, groupBits));
  return joined(groups);
}

/// Of unsigned terms, in as many bits as it needs.
inline Term exactSum(std::span<const Term> terms) {
  if (terms.size() == 1)
    return terms.front();
  const Term low = exactSum(terms.first(terms.size() / 2));
  const Term high = exactSum(terms.subspan(terms.size() / 2));
  return resized(low, widthOf(high) + 1) + z3::zext(high, 1);
}

inline Term onesIn(const Term &term) {
  Terms bits;
  for (unsigned bit = 0; bit < widthOf(term); ++bit)
    bits.push_back(bitsOf(term, bit, 1));
  return resized(exactSum(bits), widthOf(term));
}

/// -1 for zero.
inline Term highestOneIn(const Term &term) {
  Term position = constantLike(term, -1);
  for (unsigned bit = 0; bit < widthOf(term); ++bit)
    position = z3::ite(isSet(term, bit), constantLike(term, bit), position);
  return position;
}

// Z3's floats, which follow IEEE 754 and have a single NaN.

z3::sort floatSort(z3::context &context, Scalar format);
Term asFloat(const Term &bits, Scalar format);
Term roundedFromInteger(const Term &value, Signedness sign, Scalar format, Rounding rounding);
/// Toward zero; unspecified out of range.
Term truncatedToSigned(const Term &value, unsigned width);

} // namespace spvfit::proofs

#endif // SPVFIT_TEST_PROOFS_TERMS_H

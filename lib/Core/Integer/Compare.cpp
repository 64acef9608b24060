// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Bitwise operations, comparisons and choices.

#include "spvfit/Core/Recipes.h"

namespace spvfit {
namespace {

template <typename Combine> Integer wordwise(const Integer &a, const Integer &b, Combine combine) {
  Nodes words;
  for (unsigned i = 0; i < a.numWords(); ++i)
    words.push_back(combine(a.dirtyWords()[i], b.dirtyWords()[i]));
  return {a.width(), words};
}

} // namespace

Integer operator&(const Integer &a, const Integer &b) { return wordwise(a, b, std::bit_and()); }
Integer operator|(const Integer &a, const Integer &b) { return wordwise(a, b, std::bit_or()); }
Integer operator^(const Integer &a, const Integer &b) { return wordwise(a, b, std::bit_xor()); }
Integer operator~(const Integer &a) { return a ^ a.mask(0, a.width()); }

Integer select(Node flag, const Integer &a, const Integer &b) {
  return wordwise(a, b, [&](Node x, Node y) { return select(flag, x, y); });
}

Node isZero(const Integer &a) {
  Node any = a.graph().word(0);
  for (Node word : a.extendedWords())
    any = any | word;
  return equal(any, 0);
}

Node isNegative(const Integer &a) { return a.bit(a.width() - 1); }

Node equal(const Integer &a, const Integer &b) {
  if (a.numWords() == 1)
    return equal(a.lowWord(), b.lowWord());
  return isZero(a ^ b);
}

Node less(const Integer &a, const Integer &b, Signedness signedness) {
  const bool isSigned = signedness == Signedness::Signed;
  if (isSigned && isZero(b).isConstant(1))
    return isNegative(a);
  const Nodes x = a.extendedWords(signedness);
  const Nodes y = b.extendedWords(signedness);
  Node result;
  for (size_t i = 0; i < x.size(); ++i) {
    const Node here = isSigned && i + 1 == x.size() ? lessSigned(x[i], y[i]) : below(x[i], y[i]);
    result = i == 0 || result.isConstant(0) ? here : select(equal(x[i], y[i]), result, here);
  }
  return result;
}

// The comparison cleans both operands, so choosing among the clean ones is free.
static Integer cleaned(const Integer &a, Signedness signedness) {
  return {a.width(), a.extendedWords(signedness)};
}

Integer minimum(const Integer &a, const Integer &b, Signedness signedness) {
  return select(less(a, b, signedness), cleaned(a, signedness), cleaned(b, signedness));
}

Integer maximum(const Integer &a, const Integer &b, Signedness signedness) {
  return select(less(a, b, signedness), cleaned(b, signedness), cleaned(a, signedness));
}

Integer compareThreeWay(const Integer &a, const Integer &b, Signedness signedness, unsigned width) {
  const Node order = select(less(a, b, signedness), ~0U, select(equal(a, b), 0, 1));
  return resize(Integer(order), width, Signedness::Signed);
}

} // namespace spvfit

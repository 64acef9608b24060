// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Overflow-checked and saturating arithmetic.

#include "spvfit/Core/Recipes.h"

namespace spvfit {
namespace {

/// The signed limit on the side of zero where `a` lies.
Integer limitWithSignOf(const Integer &a) {
  return a.mask(0, a.width() - 1) ^ Integer(a.width(), Nodes(a.numWords(), a.signWord()));
}

Integer saturate(const Checked &checked, const Integer &a, Signedness signedness,
                 const Integer &unsignedLimit) {
  const Integer limit = signedness == Signedness::Signed ? limitWithSignOf(a) : unsignedLimit;
  return select(checked.overflow, limit, checked.wrapped);
}

} // namespace

Checked addChecked(const Integer &a, const Integer &b, Signedness signedness) {
  const Integer sum = a + b;
  return {sum, signedness == Signedness::Signed ? isNegative((sum ^ a) & (sum ^ b)) : less(sum, a)};
}

Checked subtractChecked(const Integer &a, const Integer &b, Signedness signedness) {
  const Integer difference = a - b;
  return {difference,
          signedness == Signedness::Signed ? isNegative((a ^ b) & (a ^ difference)) : less(a, b)};
}

Checked multiplyChecked(const Integer &a, const Integer &b, Signedness signedness) {
  const Integer product = multiplyExtended(a, b, signedness);
  const Integer wrapped = resize(product, a.width());
  return {wrapped, ~equal(resize(wrapped, product.width(), signedness), product)};
}

Integer addSaturating(const Integer &a, const Integer &b, Signedness signedness) {
  return saturate(addChecked(a, b, signedness), a, signedness, ~a.constant(0));
}

Integer subtractSaturating(const Integer &a, const Integer &b, Signedness signedness) {
  return saturate(subtractChecked(a, b, signedness), a, signedness, a.constant(0));
}

Integer shiftLeftSaturating(const Integer &a, Node amount, Signedness signedness) {
  const Integer shifted = shiftLeft(a, amount);
  const Node lostBits = ~equal(shiftRight(shifted, amount, signedness), a);
  return saturate({shifted, lostBits}, a, signedness, ~a.constant(0));
}

} // namespace spvfit

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Core/BitFields.h"

#include "spvfit/Core/Recipes.h"

namespace spvfit {
namespace {

/// Ones in the low `count` bits, of which there may be as many as the width.
Integer lowOnes(const Integer &like, Node count) {
  const Integer ones = ~like.constant(0);
  return select(below(count, like.width()), ~shiftLeft(ones, count), ones);
}

} // namespace

Integer insertField(const Integer &base, const Integer &field, Node offset, Node count) {
  const Integer mask = shiftLeft(lowOnes(base, count), offset);
  return (base & ~mask) | (shiftLeft(field, offset) & mask);
}

Integer extractField(const Integer &base, Node offset, Node count, Signedness signedness) {
  const Integer mask = lowOnes(base, count);
  Integer field = shiftRight(base, offset) & mask;
  if (signedness == Signedness::Unsigned)
    return field;
  const Integer sign = mask ^ shiftRight(mask, count.constant(1));
  return (field ^ sign) - sign;
}

Integer findLowestOne(const Integer &a) {
  return select(isZero(a), ~a.constant(0), countTrailingZeros(a));
}

Integer findHighestBit(const Integer &a, Signedness signedness) {
  const Integer bits = signedness == Signedness::Signed ? select(isNegative(a), ~a, a) : a;
  return a.constant(a.width() - 1) - countLeadingZeros(bits);
}

Integer dotProduct(const DotOperand &a, const DotOperand &b, unsigned width) {
  Integer sum = Integer::constant(a.lanes.front().graph(), width, 0);
  for (size_t i = 0; i < a.lanes.size(); ++i)
    sum = sum + resize(a.lanes[i], width, a.signedness) * resize(b.lanes[i], width, b.signedness);
  return sum;
}

} // namespace spvfit

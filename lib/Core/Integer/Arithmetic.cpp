// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Addition, subtraction and multiplication. The low bits of their results
// depend only on the low bits of the operands, so dirty words do no harm.

#include "spvfit/Core/Recipes.h"

#include <utility>

namespace spvfit {

Integer operator+(const Integer &a, const Integer &b) {
  Nodes words;
  Node carried = a.graph().word(0);
  for (unsigned i = 0; i < a.numWords(); ++i) {
    const Node x = a.dirtyWords()[i];
    const Node y = b.dirtyWords()[i];
    words.push_back(x + y + carried);
    carried = carry(x, y) | carry(x + y, carried);
  }
  return {a.width(), words};
}

Integer operator-(const Integer &a, const Integer &b) {
  Nodes words;
  Node borrowed = a.graph().word(0);
  for (unsigned i = 0; i < a.numWords(); ++i) {
    const Node x = a.dirtyWords()[i];
    const Node y = b.dirtyWords()[i];
    words.push_back(x - y - borrowed);
    borrowed = borrow(x, y) | borrow(x - y, borrowed);
  }
  return {a.width(), words};
}

Integer operator*(const Integer &a, const Integer &b) {
  const unsigned count = a.numWords();
  Nodes total(count, a.graph().word(0));
  for (unsigned row = 0; row < count; ++row) {
    Node high = a.graph().word(0);
    for (unsigned at = row; at < count; ++at) {
      // A word product plus two words never overflows two words.
      const Node x = a.dirtyWords()[at - row];
      const Node y = b.dirtyWords()[row];
      const Node low = x * y;
      // Two small words are added first, which saves a carry.
      if (uint64_t{total[at].max()} + high.max() <= a.graph().wordMask())
        total[at] = total[at] + std::exchange(high, high.constant(0));
      const Node partial = low + total[at];
      const Node nextHigh = mulHigh(x, y) + carry(low, total[at]) + carry(partial, high);
      total[at] = partial + high;
      high = nextHigh;
    }
  }
  return {a.width(), total};
}

Integer operator-(const Integer &a) { return a.constant(0) - a; }

Integer negateIf(Node signWord, const Integer &a) {
  const Integer sign(a.width(), Nodes(a.numWords(), signWord));
  return (a ^ sign) - sign;
}

Integer absolute(const Integer &a) {
  // The magnitude of an n-bit value fits in n unsigned bits.
  const Integer narrow = resize(a, a.significantBits(Signedness::Signed));
  return resize(negateIf(a.signWord(), narrow), a.width());
}

Integer multiplyExtended(const Integer &a, const Integer &b, Signedness signedness) {
  const unsigned width = 2 * a.width();
  if (signedness == Signedness::Unsigned || width <= a.graph().wordBits())
    return resize(a, width, signedness) * resize(b, width, signedness);

  // Read as unsigned, a negative operand is 2^n too large, which puts the other
  // operand into the high half once too often.
  const Integer x(a.extendedWords(signedness));
  const Integer y(b.extendedWords(signedness));
  const Integer product = multiplyExtended(x, y, Signedness::Unsigned);
  auto whereNegative = [](const Integer &sign, const Integer &other) {
    return other & Integer(Nodes(other.numWords(), sign.signWord()));
  };
  const Integer high =
      extractBits(product, x.width(), x.width()) - whereNegative(x, y) - whereNegative(y, x);
  return resize(concatenate(std::array{resize(product, x.width()), high}), width);
}

Integer multiplyHigh(const Integer &a, const Integer &b, Signedness signedness) {
  return extractBits(multiplyExtended(a, b, signedness), a.width(), a.width());
}

} // namespace spvfit

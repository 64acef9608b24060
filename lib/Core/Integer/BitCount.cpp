// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Bit counts and bit permutations.

#include "spvfit/Core/Recipes.h"

#include <algorithm>

namespace spvfit {

Integer countOnes(const Integer &a) {
  Node total = a.graph().word(0);
  for (Node word : a.extendedWords())
    total = total + bitCount(word);
  return resize(Integer(total), a.width());
}

Integer countLeadingZeros(const Integer &a) {
  // A zero word has its highest bit at -1, which makes the count of zero right.
  const Nodes words = a.extendedWords();
  Node top = words.front();
  Node bitsAbove = a.graph().word(a.width() - 1);
  for (unsigned i = 1; i < words.size(); ++i) {
    const Node isEmpty = equal(words[i], 0);
    top = select(isEmpty, top, words[i]);
    bitsAbove = select(isEmpty, bitsAbove, a.width() - 1 - i * top.bits());
  }
  return resize(Integer(bitsAbove - highestBit(top)), a.width());
}

Integer countTrailingZeros(const Integer &a) {
  // Ones in the spare bits stop the count at the width.
  Nodes words = a.dirtyWords();
  const unsigned wordBits = a.graph().wordBits();
  unsigned position = (a.numWords() - 1) * wordBits;
  Node lowest = words.back() | ~lowMask(a.width() - position);
  Node bitsBelow = a.graph().word(position);
  for (words.pop_back(); !words.empty(); words.pop_back()) {
    position -= wordBits;
    const Node isEmpty = equal(words.back(), 0);
    lowest = select(isEmpty, lowest, words.back());
    bitsBelow = select(isEmpty, bitsBelow, position);
  }
  return resize(Integer(bitsBelow + bitCount((lowest - 1) & ~lowest)), a.width());
}

static Node reverseWord(Node word) {
  if (word.graph().hasBitReverse)
    return word.graph().create(Opcode::BitReverse, word);
  // Swap the halves, then the halves of each half, down to single bits.
  uint32_t lowHalves = word.graph().wordMask();
  for (unsigned size = word.bits() / 2; size > 0; size /= 2) {
    lowHalves ^= lowHalves << size;
    word = (word >> size & lowHalves) | (word & lowHalves) << size;
  }
  return word;
}

Integer reverseBits(const Integer &a) {
  Nodes words = a.dirtyWords();
  std::ranges::reverse(words);
  for (Node &word : words)
    word = reverseWord(word);
  const Integer whole(words);
  return extractBits(whole, whole.width() - a.width(), a.width());
}

Integer reverseBytes(const Integer &a) {
  Lanes bytes;
  for (unsigned end = a.width(); end > 0; end -= 8)
    bytes.push_back(extractBits(a, end - 8, 8));
  return concatenate(bytes);
}

} // namespace spvfit

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Shifts: rounds of selects move whole words, then one round moves the bits.

#include "spvfit/Core/Recipes.h"

#include <bit>

namespace spvfit {
namespace {

/// One word of high:low << shift, for a shift within a word. The crossing bits
/// move in two steps so that no amount reaches the word width.
Node spliceLeft(Node high, Node low, Node shift) {
  return high << shift | low >> 1 >> (shift ^ (high.bits() - 1));
}

Node spliceRight(Node high, Node low, Node shift) {
  if (shift.min() > 0)
    return low >> shift | high << (high.bits() - shift);
  return low >> shift | high << 1 << (shift ^ (high.bits() - 1));
}

/// Where `flag` is set, word i takes the value of word i - distance.
Nodes moveWords(const Nodes &words, Node flag, int distance, Node fill) {
  const int count = static_cast<int>(words.size());
  Nodes moved;
  for (int i = 0; i < count; ++i) {
    const int from = i - distance;
    moved.push_back(select(flag, from >= 0 && from < count ? words[from] : fill, words[i]));
  }
  return moved;
}

Nodes moveWordsBy(Nodes words, Node amount, int direction, Node fill) {
  const unsigned first = std::bit_floor(static_cast<unsigned>(words.size() - 1));
  for (unsigned step = first; step > 0; step /= 2) {
    const uint32_t bit = step * amount.bits();
    if (bit > amount.max())
      continue;
    // A valid amount has no bit above the first round's, so a compare will do.
    const Node isSet = step == first ? ~below(amount, bit) : nonZero(amount & bit);
    words = moveWords(words, isSet, direction * static_cast<int>(step), fill);
  }
  return words;
}

Nodes moveBitsLeft(const Nodes &words, Node shift) {
  Nodes moved{words.front() << shift};
  for (size_t i = 1; i < words.size(); ++i)
    moved.push_back(spliceLeft(words[i], words[i - 1], shift));
  return moved;
}

/// The shifts then need not wait for the test of the amount. With more words, or a constant, it
/// is better to choose the words first, as few of the others may be needed.
bool movesBitsFirst(const Integer &a, Node amount) {
  return a.numWords() == 2 && !amount.isConstant();
}

Node moduloWidth(const Integer &amount) {
  return divide(amount, amount.constant(amount.width()), Signedness::Unsigned).remainder.lowWord();
}

} // namespace

Integer shiftLeft(const Integer &a, Node amount) {
  auto byWords = [&](const Nodes &words) {
    return moveWordsBy(words, amount, +1, amount.constant(0));
  };
  auto byBits = [&](const Nodes &words) {
    return moveBitsLeft(words, amount & (amount.bits() - 1));
  };
  const Nodes &words = a.dirtyWords();
  return {a.width(), movesBitsFirst(a, amount) ? byWords(byBits(words)) : byBits(byWords(words))};
}

Integer shiftRight(const Integer &a, Node amount, Signedness signedness) {
  const bool isSigned = signedness == Signedness::Signed;
  const Node fill = isSigned ? a.signWord() : amount.constant(0);
  auto byWords = [&](const Nodes &words) { return moveWordsBy(words, amount, -1, fill); };
  auto byBits = [&](Nodes words) {
    const Node shift = amount & (amount.bits() - 1);
    for (size_t i = 0; i + 1 < words.size(); ++i)
      words[i] = spliceRight(words[i + 1], words[i], shift);
    words.back() = isSigned ? shiftRightSigned(words.back(), shift) : words.back() >> shift;
    return words;
  };
  const Nodes words = a.extendedWords(signedness);
  return {a.width(), movesBitsFirst(a, amount) ? byWords(byBits(words)) : byBits(byWords(words))};
}

Integer funnelShiftLeft(const Integer &high, const Integer &low, const Integer &amount) {
  const Integer both = concatenate(std::array{low, high});
  return extractBits(shiftLeft(both, moduloWidth(amount)), low.width(), low.width());
}

Integer funnelShiftRight(const Integer &high, const Integer &low, const Integer &amount) {
  const Integer both = concatenate(std::array{low, high});
  return resize(shiftRight(both, moduloWidth(amount)), low.width());
}

Normalized normalize(const Integer &a) {
  Graph &graph = a.graph();
  const unsigned wordBits = graph.wordBits();
  Nodes words = a.extendedWords();
  const auto count = static_cast<unsigned>(words.size());
  Node wordShift = graph.word(0);
  for (unsigned step = std::bit_floor(count - 1); step > 0; step /= 2) {
    const Node topIsZero = isZero(Integer(Nodes(words.end() - step, words.end())));
    words = moveWords(words, topIsZero, static_cast<int>(step), graph.word(0));
    wordShift = wordShift | select(topIsZero, step * wordBits, 0);
  }
  const Node inWord = highestBit(words.back() | 1);
  const Node bitShift = inWord ^ (wordBits - 1);
  // Written so that the constants fold into a single select.
  const Node wordPosition = (wordShift ^ ~0U) + ((count - 1) * wordBits + 1);
  return {Integer(moveBitsLeft(words, bitShift)), wordPosition + inWord, wordShift | bitShift};
}

} // namespace spvfit

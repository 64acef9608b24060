// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Core/Integer.h"

#include "PairedLanes.h"

#include <algorithm>
#include <bit>

namespace spvfit {

Integer::Integer(Nodes words)
    : bitWidth(static_cast<unsigned>(words.size()) * words.front().bits()),
      parts(std::move(words)) {}

Integer Integer::input(Graph &graph, unsigned width) {
  Nodes words(divideCeil(width, graph.wordBits()));
  std::ranges::generate(words, [&] { return graph.input(); });
  return {width, words};
}

Integer Integer::constant(Graph &graph, unsigned width, uint64_t value) {
  Nodes words;
  for (unsigned bit = 0; bit < width; bit += graph.wordBits(), value >>= graph.wordBits())
    words.push_back(graph.word(static_cast<uint32_t>(value)));
  return {width, words};
}

Integer Integer::mask(Graph &graph, unsigned width, unsigned first, unsigned count) {
  Nodes words;
  for (unsigned bit = 0; bit < width; bit += graph.wordBits()) {
    auto onesBelow = [&](unsigned end) { return lowMask(std::max(end, bit) - bit); };
    words.push_back(graph.word(onesBelow(first + count) & ~onesBelow(first)));
  }
  return {width, words};
}

Integer Integer::fromFlag(Node flag) { return {1, {select(flag, 1, 0)}}; }

Nodes Integer::extendedWords(Signedness signedness) const {
  const unsigned spare = numWords() * graph().wordBits() - bitWidth;
  Nodes words = parts;
  Node &top = words.back();
  if (signedness == Signedness::Unsigned)
    top = top & lowMask(top.bits() - spare);
  else if (top.known().signBits <= spare)
    top = shiftRightSigned(top << spare, spare);
  return words;
}

bool Integer::isConstant() const {
  return std::ranges::all_of(extendedWords(), [](Node word) { return word.isConstant(); });
}

unsigned Integer::significantBits(Signedness signedness) const {
  const unsigned wordBits = graph().wordBits();
  Nodes words = extendedWords(signedness);
  const bool isSigned = signedness == Signedness::Signed;
  auto onlyExtends = [&](Node high, Node low) {
    return isSigned ? high.isSame(shiftRightSigned(low, wordBits - 1)) : high.isConstant(0);
  };
  while (words.size() > 1 && onlyExtends(words.back(), words[words.size() - 2]))
    words.pop_back();
  const unsigned inTop = isSigned ? wordBits + 1 - words.back().known().signBits
                                  : static_cast<unsigned>(std::bit_width(words.back().max()));
  return std::clamp(static_cast<unsigned>(words.size() - 1) * wordBits + inTop, 1U, bitWidth);
}

Node Integer::bit(unsigned position) const {
  const unsigned wordBits = graph().wordBits();
  const Node word = parts[position / wordBits];
  position %= wordBits;
  if (word.known().signBits >= wordBits - position)
    return lessSigned(word, 0);
  return nonZero(word & 1U << position);
}

Node Integer::signWord() const {
  return shiftRightSigned(extendedWords(Signedness::Signed).back(), graph().wordBits() - 1);
}

Integer resize(const Integer &value, unsigned width, Signedness signedness) {
  Graph &graph = value.graph();
  Nodes words = width > value.width() ? value.extendedWords(signedness) : value.dirtyWords();
  const unsigned count = divideCeil(width, graph.wordBits());
  const bool needsSign = signedness == Signedness::Signed && count > words.size();
  words.resize(count, needsSign ? value.signWord() : graph.word(0));
  return {width, words};
}

Integer extractBits(const Integer &value, unsigned first, unsigned count) {
  const unsigned wordBits = value.graph().wordBits();
  const unsigned shift = first % wordBits;
  const Nodes &source = value.dirtyWords();
  Nodes words;
  for (unsigned done = 0; done < count; done += wordBits) {
    const unsigned at = (first + done) / wordBits;
    Node word = source[at] >> shift;
    if (shift != 0 && shift + count - done > wordBits)
      word = word | source[at + 1] << (wordBits - shift);
    words.push_back(word);
  }
  return {count, words};
}

Integer concatenate(std::span<const Integer> fields) {
  const unsigned wordBits = fields.front().graph().wordBits();
  Nodes words;
  unsigned width = 0;
  for (size_t next = 0; next < fields.size();) {
    if (const Node word = width % wordBits == 0 ? computeInPairs(fields.subspan(next)) : Node()) {
      words.push_back(word);
      width += wordBits;
      next += 4;
      continue;
    }
    const Integer &field = fields[next++];
    unsigned left = field.width();
    for (Node word : field.dirtyWords()) {
      const unsigned count = std::min(left, wordBits);
      const unsigned shift = width % wordBits;
      // Masking after the shift lets neighbouring fields of one word merge.
      const Node placed = word << shift & lowMask(count) << shift;
      if (shift == 0)
        words.push_back(placed);
      else
        words.back() = words.back() | placed;
      if (shift + count > wordBits)
        words.push_back(word >> (wordBits - shift) & lowMask(shift + count - wordBits));
      width += count;
      left -= count;
    }
  }
  return {width, words};
}

} // namespace spvfit

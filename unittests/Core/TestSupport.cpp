// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TestSupport.h"

#include <llvm/ADT/StringExtras.h>

namespace spvfit::testing {

APInt Sampler::uniform(unsigned width) {
  std::vector<uint64_t> words(divideCeil(width, 64));
  std::ranges::generate(words, std::ref(random));
  return {width, words};
}

APInt Sampler::integer(unsigned width) {
  APInt value = uniform(width);
  switch (below(6)) {
  case 0:
    return value;
  case 1:
    return value.lshr(below(width));
  case 2:
    return -value.lshr(below(width));
  case 3:
    return APInt::getOneBitSet(width, below(2) != 0 ? width - 1 : below(width)) + below(3) - 1;
  case 4:
    return APInt(width, 0) + below(5) - 2;
  default: // Runs of equal bits reach the rare corrections in division.
    for (unsigned first = 0; first < width; first += 16)
      if (below(4) != 0) {
        const std::array<uint64_t, 5> runs{0, 1, 0x7FFF, 0x8000, 0xFFFF};
        value.insertBits(runs[below(5)], first, std::min(16U, width - first));
      }
    return value;
  }
}

Integer constantOf(Graph &graph, const APInt &value) {
  Nodes words;
  for (unsigned first = 0; first < value.getBitWidth(); first += graph.wordBits())
    words.push_back(graph.word(value.lshr(first).zextOrTrunc(32).getZExtValue()));
  return {value.getBitWidth(), words};
}

void assign(Interpreter &interpreter, const Integer &input, const APInt &value, Sampler &sampler) {
  const unsigned wordBits = input.graph().wordBits();
  APInt whole = sampler.uniform(input.numWords() * wordBits);
  whole.insertBits(value, 0);
  for (unsigned i = 0; i < input.numWords(); ++i)
    interpreter.assign(input.dirtyWords()[i], whole.extractBitsAsZExtValue(wordBits, i * wordBits));
}

std::optional<APInt> valueOf(Interpreter &interpreter, const Integer &value) {
  const unsigned wordBits = value.graph().wordBits();
  APInt whole(value.numWords() * wordBits, 0);
  for (unsigned i = 0; i < value.numWords(); ++i) {
    const MaybeWord word = interpreter.valueOf(value.dirtyWords()[i]);
    if (!word)
      return std::nullopt;
    whole.insertBits(*word, i * wordBits, wordBits);
  }
  return whole.trunc(value.width());
}

std::string show(const std::optional<APInt> &value) {
  return value ? llvm::toString(*value, 16, false, true) : "undefined";
}

} // namespace spvfit::testing

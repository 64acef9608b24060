// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Nearly every change to a module's bytes breaks its encoding. So most mutations
// here keep the instructions whole, and change what they say or their order.

#include "SpirvInput.h"

#include <algorithm>
#include <random>

namespace spvfit::fuzz {
namespace {

using spirv::Words;

constexpr size_t headerWords = 5;

/// What follows the header, for as long as the word counts fit.
std::vector<Words> instructionsOf(const Words &words) {
  std::vector<Words> instructions;
  for (std::span rest = std::span(words).subspan(std::min(headerWords, words.size()));
       !rest.empty();) {
    const size_t count = rest.front() >> spv::WordCountShift;
    if (count == 0 || count > rest.size())
      break;
    instructions.emplace_back(rest.data(), rest.data() + count);
    rest = rest.subspan(count);
  }
  return instructions;
}

void mutate(std::vector<Words> &instructions, std::minstd_rand &random) {
  auto pick = [&](auto &list) { return list.begin() + static_cast<int>(random() % list.size()); };
  const Words other = *pick(instructions);
  const auto chosen = pick(instructions);
  uint32_t &word = *pick(*chosen);
  switch (random() % 9) {
  case 0:
    instructions.erase(chosen);
    break;
  case 1:
    instructions.insert(chosen, other);
    break;
  case 2:
    chosen->front() = random() % 2 == 0 ? other.front() : random() % 512;
    break;
  case 3:
    chosen->resize(std::max<size_t>(chosen->size() + random() % 3 - 1, 1), other.back());
    break;
  case 4:
    word = *pick(other);
    break;
  case 5:
    word = (1U << random() % 32) - random() % 2;
    break;
  case 6:
    LLVMFuzzerMutate(reinterpret_cast<uint8_t *>(&word), sizeof word, sizeof word);
    break;
  default: // Neighbouring ids, opcodes and enumerants tend to be of one kind.
    word += random() % 9 - 4;
  }
}

} // namespace

Words asWords(const uint8_t *data, size_t size) {
  Words words(size / sizeof(uint32_t));
  std::copy_n(data, words.size() * sizeof(uint32_t), reinterpret_cast<uint8_t *>(words.data()));
  return words;
}

} // namespace spvfit::fuzz

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t maxSize, unsigned seed) {
  using namespace spvfit::fuzz;
  std::minstd_rand random(seed);
  Words words = asWords(data, size);
  std::vector<Words> instructions = instructionsOf(words);
  if (instructions.empty() || random() % 5 == 0)
    return LLVMFuzzerMutate(data, size, maxSize);

  mutate(instructions, random);
  words.resize(headerWords);
  for (Words &instruction : instructions) {
    instruction.front() &= spv::OpCodeMask;
    instruction.front() |= instruction.size() << spv::WordCountShift;
    words.insert(words.end(), instruction.begin(), instruction.end());
  }
  size = std::min(words.size() * sizeof(uint32_t), maxSize);
  std::copy_n(reinterpret_cast<const uint8_t *>(words.data()), size, data);
  return size;
}

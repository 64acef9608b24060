// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Random choices that a seed fixes on every platform.

#ifndef SPVFIT_TEST_DIFFERENTIAL_DICE_H
#define SPVFIT_TEST_DIFFERENTIAL_DICE_H

#include "Program.h"

#include <random>

namespace spvfit::fuzz {

class Dice {
public:
  explicit Dice(uint64_t seed) : engine(seed) {}

  unsigned below(size_t bound) { return engine() % bound; }
  unsigned between(unsigned low, unsigned high) { return low + below(high - low + 1); }
  bool percent(unsigned chance) { return below(100) < chance; }

  template <typename Range> auto pick(const Range &range) {
    return *std::next(std::begin(range), below(std::size(range)));
  }
  template <typename T> T pick(std::initializer_list<T> list) {
    return list.begin()[below(list.size())];
  }

  /// Runs of equal bytes put carries, signs and zero words at every width.
  APInt noise(unsigned width) {
    APInt bits(llvm::alignTo(width, 8), 0);
    for (unsigned at = 0; at < width;) {
      const bool isEdge = percent(30);
      const unsigned edge = pick({0, 0, 0xFF, 0xFF, 0x80, 0x7F});
      for (unsigned run = between(1, 9); run > 0 && at < width; --run, at += 8)
        bits.insertBits(isEdge ? edge : below(256), at, 8);
    }
    return bits.trunc(width);
  }

  /// Favours the constants for which recipes have special cases.
  APInt constant(unsigned width) {
    const APInt power = APInt::getOneBitSet(width, below(width));
    const APInt small(width, below(12), /*isSigned=*/false, /*implicitTrunc=*/true);
    return pick({noise(width), noise(width), noise(width).lshr(below(width)), power, power - 1,
                 -power, small, -small});
  }

private:
  std::mt19937_64 engine;
};

} // namespace spvfit::fuzz

#endif // SPVFIT_TEST_DIFFERENTIAL_DICE_H

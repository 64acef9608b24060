// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Doubles.h"

#include <array>
#include <bit>
#include <random>

namespace spvfit::doubles {
namespace {

constexpr int fractionBits = 52;
constexpr int bias = 1023;

int exponentOf(double value) {
  return static_cast<int>(std::bit_cast<uint64_t>(value) >> fractionBits & 0x7FF);
}

class Maker {
public:
  explicit Maker(uint64_t seed) : random(seed) {}

  Operands next() {
    Operands in{number(between(0, 2047)), 0, 0, integer()};
    in.b = below(8) == 0 ? beside(below(2) == 0 ? in.a : -in.a) : number(exponentOf(in.a));
    const double product = in.a * in.b;
    in.c = below(3) == 0 ? beside(-product) : number(exponentOf(product));
    // Quotients and roots that are exact, or nearly.
    if (const unsigned roll = below(16); roll < 2)
      in.a = beside(roll == 0 ? product : in.b * in.b);
    return in;
  }

private:
  unsigned below(unsigned bound) { return static_cast<unsigned>((random() >> 32) * bound >> 32); }
  int between(int least, int most) { return least + static_cast<int>(below(most - least + 1)); }
  double beside(double value) {
    return std::bit_cast<double>(std::bit_cast<uint64_t>(value) + between(-1, 1));
  }

  /// Short numbers have exact sums and products, which fall on ties.
  uint64_t pattern() {
    const uint64_t bits = random();
    const uint64_t place = uint64_t{1} << (below(2) == 0 ? below(64) : between(25, 29));
    const uint64_t tie = (bits & -place) | place;
    const uint64_t run = (uint64_t{1} << below(64)) - place;
    const std::array<uint64_t, 10> choices{bits,    bits,    tie, tie,   tie,
                                           tie + 1, tie - 1, run, place, 0};
    return choices[below(choices.size())];
  }

  double number(int other) {
    // Beside the other, or such that a product or a quotient is at an end of the range.
    const std::array exponents{other,
                               other + between(-2, 2),
                               other + between(-56, 56),
                               other + between(-110, 110),
                               bias - other + between(-55, 2),
                               other + bias + between(-2, 55),
                               3 * bias - other + between(-2, 2),
                               0,
                               between(0, 55),
                               between(2044, 2047),
                               bias + between(-3, 65),
                               bias + between(-27, 17),
                               bias + between(-152, 129),
                               between(0, 2047)};
    const uint64_t exponent = exponents[below(exponents.size())] & 0x7FF;
    return std::bit_cast<double>(uint64_t{below(2)} << 63 | exponent << fractionBits |
                                 (pattern() & ((uint64_t{1} << fractionBits) - 1)));
  }

  int64_t integer() {
    const auto bits = static_cast<int64_t>(pattern());
    const std::array<int64_t, 4> choices{bits, bits >> below(64), between(-60, 60),
                                         between(-2200, 2200)};
    return choices[below(choices.size())];
  }

  std::mt19937_64 random;
};

} // namespace

std::vector<Operands> makeOperands(size_t count, uint64_t seed) {
  Maker maker(seed);
  std::vector<Operands> inputs(count);
  for (Operands &input : inputs)
    input = maker.next();
  return inputs;
}

} // namespace spvfit::doubles

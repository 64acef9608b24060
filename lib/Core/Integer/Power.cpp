// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Core/Power.h"

#include "spvfit/Core/Recipes.h"

namespace spvfit {
namespace {

/// A step multiplies twice, but the first product and the last square fall away.
constexpr unsigned maxUnrolledSteps = maxProductsInPower / 2 + 1;

/// Repeated squaring keeps product * square^exponent the same.
struct State {
  static State fromWords(unsigned width, const Nodes &words) {
    const ptrdiff_t count = std::ssize(words) / 3;
    auto field = [&](ptrdiff_t position) {
      const auto first = words.begin() + position * count;
      return Integer(width, Nodes(first, first + count));
    };
    return {field(0), field(1), field(2)};
  }

  Nodes words() const {
    Nodes all;
    for (const Integer *field : {&product, &square, &exponent})
      all.insert(all.end(), field->dirtyWords().begin(), field->dirtyWords().end());
    return all;
  }

  State step() const {
    return {select(exponent.bit(0), product * square, product), square * square,
            shiftRight(exponent, exponent.graph().word(1))};
  }

  Integer product;
  Integer square;
  Integer exponent;
};

Integer unsignedPower(const Integer &base, const Integer &exponent) {
  const unsigned width = base.width();
  const unsigned steps = exponent.significantBits(Signedness::Unsigned);
  State state{base.constant(1), base, exponent};
  if (steps <= maxUnrolledSteps) {
    for (unsigned i = 0; i < steps; ++i)
      state = state.step();
    return state.product;
  }
  const Nodes last = base.graph().repeat(
      "power." + std::to_string(width) + "." + std::to_string(steps), steps, state.words(),
      [width](const Nodes &words) { return State::fromWords(width, words).step().words(); });
  return State::fromWords(width, last).product;
}

} // namespace

Integer power(const Integer &base, const Integer &exponent) {
  // Only 1 and -1 have a reciprocal that does not round to zero, and it is their own.
  // Their powers depend on the exponent's lowest bit alone, whatever its sign.
  const Integer zero = base.constant(0);
  const Node isUnit = equal(base, base.constant(1)) | equal(base, ~zero);
  return select(isNegative(exponent) & ~isUnit, zero, unsignedPower(base, exponent));
}

} // namespace spvfit

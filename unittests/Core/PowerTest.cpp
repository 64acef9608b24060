// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Integer powers, interpreted, against APInt.

#include "spvfit/Core/Power.h"
#include "TestSupport.h"

#include <gtest/gtest.h>

namespace spvfit::testing {
namespace {

APInt reference(const APInt &base, const APInt &exponent) {
  const unsigned width = base.getBitWidth();
  if (exponent.isNegative() && !base.isOne() && !base.isAllOnes())
    return APInt::getZero(width);
  const APInt magnitude = exponent.abs();
  APInt result(width, 1);
  for (unsigned bit = width; bit-- > 0;)
    result *= magnitude[bit] ? result * base : result;
  return result;
}

void check(unsigned wordBits, const APInt &base, const APInt &exponent, bool isExponentKnown,
           Sampler &sampler) {
  if (base.isZero() && exponent.isNegative())
    return;
  Graph graph(wordBits);
  Interpreter interpreter;
  const Integer x = Integer::input(graph, base.getBitWidth());
  const Integer n = Integer::input(graph, base.getBitWidth());
  assign(interpreter, x, base, sampler);
  assign(interpreter, n, exponent, sampler);
  const Integer result = power(x, isExponentKnown ? constantOf(graph, exponent) : n);
  EXPECT_EQ(show(valueOf(interpreter, result)), show(reference(base, exponent)))
      << show(base) << " to the " << show(exponent) << " in i" << base.getBitWidth();
}

TEST(Power, EveryInputOnSmallWords) {
  Sampler sampler;
  for (unsigned width = 1; width <= 6; ++width)
    for (unsigned pair = 0; pair < 1U << 2 * width && !HasFailure(); ++pair)
      for (bool isKnown : {false, true})
        check(4, {width, pair >> width}, {width, pair & lowMask(width)}, isKnown, sampler);
}

TEST(Power, SamplesOnWholeWords) {
  Sampler sampler;
  for (unsigned width : {8, 31, 32, 33, 64, 100})
    for (unsigned round = 0; round < 200 && !HasFailure(); ++round)
      check(32, sampler.integer(width), sampler.integer(width).lshr(round % 3 * (width - 4) / 2),
            round % 2 == 0, sampler);
}

} // namespace
} // namespace spvfit::testing

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// No GPU has an integer divider, but each has a float reciprocal. Each of four
// rounds estimates rest / divisor, never too high and to 17 bits, and takes that
// many divisors off the rest in exact integers. At most one divisor is then left.
//
// No float is ever subtracted, so relative errors only add up, in whatever order a
// driver computes. EstimateClaims.cpp proves the bounds from this graph.

#include "DivisionByEstimates.h"

#include "Core/Float/F32.h"

#include <bit>

namespace spvfit {
namespace {

/// Outweighs the errors of the nine float operations that lead to an estimate.
constexpr float bias = 1 - 0x1p-18F;

Node toFloat(Node word) { return word.graph().create(Opcode::WordToFloat, word); }
Node times(Node a, Node b) { return estimateProduct(a, b); }
Node times(Node a, float b) { return times(a, floatConstant(a, b)); }

Node approximate(const Integer &value) {
  const Nodes &words = value.dirtyWords();
  if (words[1].isConstant(0))
    return toFloat(words[0]);
  return value.graph().create(Opcode::FloatAdd, times(toFloat(words[1]), 0x1p32F),
                              toFloat(words[0]));
}

} // namespace

Division divideByEstimates(const Integer &a, const Integer &b) {
  Graph &graph = a.graph();
  const Node divisor = approximate(b);
  const Node inverse = estimateQuotient(floatConstant(divisor, bias), divisor);
  Integer rest = a;
  // The shift keeps the estimate below 2^31, since CPUs convert only signed words quickly.
  auto takeOff = [&](Node estimate, unsigned shift) {
    const Integer part = shiftLeft(
        resize(Integer(graph.create(Opcode::FloatToInt, estimate)), a.width()), graph.word(shift));
    rest = rest - part * b;
    return part;
  };
  const Integer first = takeOff(times(toFloat(rest.dirtyWords()[1] >> 1), inverse), 33);
  const Integer second = takeOff(times(approximate(rest), times(inverse, 0x1p-16F)), 16);
  const Node third = takeOff(times(approximate(rest), inverse), 0).lowWord();
  const Node fourth = takeOff(times(approximate(rest), inverse), 0).lowWord();

  const Node isDone = less(rest, b);
  const Integer last(third + fourth + select(isDone, 0, 1));
  return {first + second + resize(last, a.width()), select(isDone, rest, rest - b)};
}

} // namespace spvfit

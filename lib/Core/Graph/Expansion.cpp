// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Core/Expansion.h"

namespace spvfit {
namespace {

/// No sum overflows, since (2^h - 1)^2 + 2^h - 1 < 2^2h.
Node mulHighByHalves(Node a, Node b) {
  const unsigned half = a.bits() / 2;
  const uint32_t low = lowMask(half);
  const Node inner = (a >> half) * (b & low) + ((a & low) * (b & low) >> half);
  const Node outer = (a & low) * (b >> half) + (inner & low);
  return (a >> half) * (b >> half) + (inner >> half) + (outer >> half);
}

Node highestBitBySearch(Node a) {
  Node position = a.constant(0);
  for (uint32_t step = a.bits() / 2; step != 0; step /= 2)
    position = select(nonZero(a >> (position | step)), position | step, position);
  return select(nonZero(a), position, ~0U);
}

} // namespace

bool hasExpansion(Opcode opcode) {
  return opcode == Opcode::Carry || opcode == Opcode::Borrow || opcode == Opcode::MulHigh ||
         opcode == Opcode::HighestBit;
}

Node expand(Opcode opcode, std::span<const Node> operands) {
  const Node a = operands.front();
  const Node b = operands.back();
  if (opcode == Opcode::Carry)
    return select(below(a + b, a), 1, 0);
  if (opcode == Opcode::Borrow)
    return select(below(a, b), 1, 0);
  if (opcode == Opcode::MulHigh)
    return mulHighByHalves(a, b);
  return opcode == Opcode::HighestBit ? highestBitBySearch(a) : Node();
}

} // namespace spvfit

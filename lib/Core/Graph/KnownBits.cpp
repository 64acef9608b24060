// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Which bits of a node's result are the same for every input.

#include "GraphImpl.h"

#include <algorithm>
#include <bit>

namespace spvfit {
namespace {

KnownBits atMost(uint64_t bound) { return {~lowMask(std::bit_width(bound)), 0}; }

unsigned trailingZeros(Node node) { return std::countr_one(node.known().zeros); }

KnownBits inverted(KnownBits known) { return {known.ones, known.zeros, known.signBits}; }

/// A bit of the sum is known where both addends are known and the smallest and
/// the largest sum carry the same into it.
KnownBits sum(KnownBits a, KnownBits b, uint32_t carryIn) {
  const uint32_t smallest = a.ones + b.ones + carryIn;
  const uint32_t largest = ~a.zeros + ~b.zeros + carryIn;
  const uint32_t certain = (a.zeros | a.ones) & (b.zeros | b.ones) & ~(smallest ^ largest);
  return {~smallest & certain, smallest & certain,
          std::max(std::min(a.signBits, b.signBits), 2U) - 1};
}

KnownBits product(Node a, Node b) {
  const unsigned bits = a.bits();
  KnownBits known = atMost(uint64_t{a.max()} * b.max());
  known.zeros |= lowMask(trailingZeros(a) + trailingZeros(b));
  const unsigned significant = (bits + 1 - a.known().signBits) + (bits + 1 - b.known().signBits);
  known.signBits = significant > bits ? 1 : bits + 1 - significant;
  return known;
}

KnownBits fromBounds(bool always, bool never) { return {never ? ~0U : ~1U, always ? 1U : 0U}; }

KnownBits shift(Opcode opcode, Node value, Node amount) {
  const unsigned bits = value.bits();
  const KnownBits known = value.known();
  const unsigned least = std::min(amount.min(), bits - 1);
  if (!amount.isConstant()) {
    if (opcode == Opcode::AShr)
      return {0, 0, known.signBits};
    if (opcode == Opcode::LShr)
      return atMost(value.max() >> least);
    KnownBits shifted = atMost(uint64_t{value.max()} << std::min(amount.max(), bits - 1));
    shifted.zeros |= lowMask(trailingZeros(value) + least);
    return shifted;
  }
  if (opcode == Opcode::Shl)
    return {known.zeros << least | lowMask(least), known.ones << least,
            known.signBits > least ? known.signBits - least : 1};
  const uint32_t vacated = ~(lowMask(bits) >> least);
  if (opcode == Opcode::LShr)
    return {known.zeros >> least | vacated, known.ones >> least};
  auto extended = [&](uint32_t mask) {
    return mask >> least | (mask >> (bits - 1) != 0 ? vacated : 0);
  };
  return {extended(known.zeros), extended(known.ones), std::min(bits, known.signBits + least)};
}

KnownBits infer(Opcode opcode, Node a, Node b, Node c) {
  const KnownBits x = a.known();
  const KnownBits y = b ? b.known() : KnownBits{};
  const unsigned commonSignBits = std::min(x.signBits, y.signBits);
  const uint64_t mask = lowMask(a.bits());
  switch (opcode) {
  case Opcode::Add:
    return sum(x, y, 0);
  case Opcode::Sub:
    return sum(x, inverted(y), 1);
  case Opcode::Mul:
    return product(a, b);
  case Opcode::MulHigh:
    return atMost(uint64_t{a.max()} * b.max() >> a.bits());
  case Opcode::Carry:
    return fromBounds(uint64_t{a.min()} + b.min() > mask, uint64_t{a.max()} + b.max() <= mask);
  case Opcode::Borrow:
  case Opcode::ULess:
    return fromBounds(a.max() < b.min(), a.min() >= b.max());
  case Opcode::UDiv:
    return atMost(a.max() / std::max(b.min(), 1U));
  case Opcode::URem:
    return atMost(std::min(a.max(), b.max() - 1));
  case Opcode::And:
    return {x.zeros | y.zeros, x.ones & y.ones, commonSignBits};
  case Opcode::Or:
    return {x.zeros & y.zeros, x.ones | y.ones, commonSignBits};
  case Opcode::Xor:
    return {(x.zeros & y.zeros) | (x.ones & y.ones), (x.zeros & y.ones) | (x.ones & y.zeros),
            commonSignBits};
  case Opcode::Shl:
  case Opcode::LShr:
  case Opcode::AShr:
    return shift(opcode, a, b);
  case Opcode::Equal:
    return fromBounds(false, ((x.zeros & y.ones) | (x.ones & y.zeros)) != 0);
  case Opcode::Select: {
    const KnownBits z = c.known();
    const bool isMinimum = a.is(Opcode::ULess) && a.operand(0).isSame(b) && a.operand(1).isSame(c);
    const uint32_t above = isMinimum ? atMost(std::min(b.max(), c.max())).zeros : 0;
    return {(y.zeros & z.zeros) | above, y.ones & z.ones, std::min(y.signBits, z.signBits)};
  }
  case Opcode::BitCount:
    return atMost(std::popcount(a.max()));
  case Opcode::HighestBit:
    return a.min() != 0 ? atMost(std::bit_width(a.max()) - 1) : KnownBits{};
  case Opcode::PackHalves:
    return {(a.isConstant(0) ? 0xFFFFU : 0) | (b.isConstant(0) ? 0xFFFF0000U : 0)};
  case Opcode::Constant:
  case Opcode::Input:
  case Opcode::SDiv:
  case Opcode::SLess:
  case Opcode::BitReverse:
  case Opcode::IntToFloat:
  case Opcode::FloatToInt:
  case Opcode::WordToFloat:
  case Opcode::FloatAdd:
  case Opcode::FloatMul:
  case Opcode::FloatDiv:
  case Opcode::Call:
  case Opcode::Result:
  case Opcode::FloatSqrt:
  case Opcode::RoundedAdd:
  case Opcode::RoundedMul:
  case Opcode::RoundEven:
  case Opcode::UnpackHalf:
  case Opcode::MultiplyAdd:
  case Opcode::InverseSqrt:
    break;
  }
  return {};
}

} // namespace

KnownBits withSignBits(KnownBits known, unsigned bits) {
  for (uint32_t mask : {known.zeros, known.ones})
    known.signBits = std::max<unsigned>(known.signBits, std::countl_one(mask << (32 - bits)));
  return known;
}

KnownBits inferKnownBits(Opcode opcode, unsigned bits, Node a, Node b, Node c) {
  KnownBits known = infer(opcode, a, b, c);
  known.zeros &= lowMask(bits);
  known.ones &= lowMask(bits);
  return known;
}

} // namespace spvfit

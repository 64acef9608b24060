// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Algebraic identities. They let recipes be written for the general case, and
// make taking a word apart and putting it together again cost nothing.

#include "GraphImpl.h"

#include <bit>

namespace spvfit {
namespace {

using enum Opcode;

bool hasConstantRight(Node node, Opcode opcode) {
  return node.is(opcode) && node.operand(1).isConstant();
}

uint32_t rightValue(Node node) { return node.operand(1).immediate(); }

bool choosesConstants(Node node) {
  return node.is(Select) && node.operand(1).isConstant() && node.operand(2).isConstant();
}

/// Whether `node` passes on the `demanded` bits of its operand `kept` unchanged.
bool passesOn(Node node, unsigned kept, uint32_t demanded) {
  const KnownBits other = node.operand(1 - kept).known();
  if (node.is(And))
    return (demanded & ~other.ones) == 0;
  if (node.is(Add)) // Carries only move up.
    demanded = lowMask(std::bit_width(demanded));
  return (demanded & ~other.zeros) == 0;
}

/// The earliest node that agrees with `node` in the `demanded` bits.
Node sourceOfBits(Node node, uint32_t demanded) {
  if (node.is(And) || node.is(Or) || node.is(Xor) || node.is(Add)) {
    for (unsigned kept : {0U, 1U})
      if (passesOn(node, kept, demanded))
        return sourceOfBits(node.operand(kept), demanded);
  } else if (hasConstantRight(node, Mul)) {
    if (((rightValue(node) ^ 1) & lowMask(std::bit_width(demanded))) == 0)
      return sourceOfBits(node.operand(0), demanded);
  } else if (hasConstantRight(node, AShr) && hasConstantRight(node.operand(0), Shl)) {
    const uint32_t amount = rightValue(node);
    if (amount == rightValue(node.operand(0)) && (demanded & ~lowMask(node.bits() - amount)) == 0)
      return sourceOfBits(node.operand(0).operand(0), demanded);
  }
  return node;
}

/// Views any node as `value & mask`.
std::pair<Node, uint32_t> asMasked(Node node) {
  if (hasConstantRight(node, And))
    return {node.operand(0), rightValue(node)};
  return {node, lowMask(node.bits())};
}

Node foldAnd(Node a, Node b) {
  if (a.isSame(b) || (a.max() & ~b.min()) == 0)
    return a;
  if ((b.max() & ~a.min()) == 0)
    return b;
  if (!b.isConstant())
    return {};
  if (hasConstantRight(a, And))
    return a.operand(0) & (rightValue(a) & b.immediate());
  const Node source = sourceOfBits(a, b.immediate());
  return source.isSame(a) ? Node() : source & b;
}

/// Two halves that are converted apart and then joined are one instruction.
Node foldHalves(Node low, Node high) {
  auto isOneHalf = [](Node node) { return node.is(PackHalves) && node.operand(1).isConstant(0); };
  if (!isOneHalf(low) || !hasConstantRight(high, Shl) || rightValue(high) != 16 ||
      !isOneHalf(high.operand(0)))
    return {};
  return low.graph().create(PackHalves, low.operand(0), high.operand(0).operand(0));
}

Node foldOr(Node a, Node b) {
  if (const Node pair = a.is(PackHalves) ? foldHalves(a, b) : foldHalves(b, a))
    return pair;
  if ((b.max() & ~a.min()) == 0)
    return a;
  const auto [left, leftMask] = asMasked(a);
  const auto [right, rightMask] = asMasked(b);
  return left.isSame(right) ? left & (leftMask | rightMask) : Node();
}

Node foldAssociative(Opcode opcode, Node a, Node b) {
  if (!b.isConstant() || !hasConstantRight(a, opcode))
    return {};
  Graph &graph = a.graph();
  return graph.create(opcode, a.operand(0), graph.create(opcode, a.operand(1), b));
}

Node foldByPowerOfTwo(Opcode opcode, Node a, Node b) {
  if (!b.isConstant() || !std::has_single_bit(b.immediate()))
    return {};
  const unsigned log = std::countr_zero(b.immediate());
  if (opcode == Mul)
    return a << log;
  if (opcode == MulHigh) // The high word of a * 1 is known to be zero, so log is positive.
    return a >> (a.bits() - log);
  return opcode == UDiv ? a >> log : a & lowMask(log);
}

/// (x << up) >> down and (x >> down) << up are one shift and a mask.
Node netShift(Node x, unsigned up, unsigned down, uint32_t mask) {
  return (up > down ? x << (up - down) : x >> (down - up)) & mask;
}

Node foldShift(Opcode opcode, Node a, Node b) {
  const unsigned bits = a.bits();
  const uint32_t all = lowMask(bits);
  if (opcode == AShr && a.max() <= all >> 1)
    return a >> b;
  if (b.isConstant(0) || (opcode == AShr && a.known().signBits == bits))
    return a;
  if (!b.isConstant() || b.immediate() >= bits)
    return {};

  const unsigned amount = b.immediate();
  const uint32_t surviving = opcode == Shl ? all >> amount : all << amount & all;
  if (Node source = sourceOfBits(a, surviving); !source.isSame(a))
    return a.graph().create(opcode, source, b);
  if (hasConstantRight(a, opcode))
    return a.graph().create(opcode, a.operand(0),
                            b.constant(std::min(amount + rightValue(a), bits - 1)));
  if (opcode == Shl && hasConstantRight(a, LShr))
    return netShift(a.operand(0), amount, rightValue(a), all >> rightValue(a) << amount);
  if (opcode == Shl && hasConstantRight(a, And) && hasConstantRight(a.operand(0), LShr))
    return a.operand(0) << b & (rightValue(a) << amount & all);
  if (opcode == LShr && hasConstantRight(a, Shl))
    return netShift(a.operand(0), rightValue(a), amount, (all << rightValue(a) & all) >> amount);
  if (opcode == AShr && hasConstantRight(a, Shl) && rightValue(a) == amount &&
      a.operand(0).known().signBits > amount)
    return a.operand(0);
  // A constant that fills known-zero bits cannot carry out of them. Neighbouring narrow elements
  // then have one base, by which a driver can merge their loads.
  if (opcode == LShr && hasConstantRight(a, Add) && (a.operand(0).max() & rightValue(a)) == 0)
    return (a.operand(0) >> b) + (rightValue(a) >> amount);
  return {};
}

Node foldEqual(Node a, Node b) {
  if (a.isSame(b))
    return a.graph().flag(true);
  if (b.isConstant(0) && hasConstantRight(a, LShr) && rightValue(a) < a.bits())
    return below(a.operand(0), 1U << rightValue(a));
  return {};
}

Node foldBelow(Node a, Node b) {
  if (a.isSame(b))
    return a.graph().flag(false);
  if (!b.isConstant() || !std::has_single_bit(b.immediate()) || !hasConstantRight(a, And))
    return {};
  // Only the bits from the bound's upward decide.
  const uint32_t cleared = a.operand(0).max() & ~rightValue(a);
  return cleared < b.immediate() ? below(a.operand(0), b) : Node();
}

Node foldLessSigned(Node a, Node b) {
  const uint32_t signBit = 1U << (a.bits() - 1);
  if (a.isSame(b))
    return a.graph().flag(false);
  if (a.max() < signBit && b.max() < signBit)
    return below(a, b);
  if (b.isConstant(0) && a.is(AShr))
    return lessSigned(a.operand(0), b);
  return {};
}

Node foldSelect(Node flag, Node a, Node b) {
  if (flag.isConstant())
    return flag.immediate() != 0 ? a : b;
  if (a.isSame(b))
    return a;
  if (hasConstantRight(flag, Xor))
    return select(flag.operand(0), b, a);
  if (a.isFlag() && a.isConstant())
    return a.immediate() != 0 ? flag | b : ~flag & b;
  if (b.isFlag() && b.isConstant())
    return b.immediate() != 0 ? ~flag | a : flag & a;
  return {};
}

} // namespace

Node fold(Opcode opcode, Node a, Node b, Node c) {
  Graph &graph = a.graph();
  if (opcode == Select)
    return foldSelect(a, b, c);
  if (!b)
    return {};
  if (b.isConstant() && choosesConstants(a))
    return select(a.operand(0), graph.create(opcode, a.operand(1), b),
                  graph.create(opcode, a.operand(2), b));

  switch (opcode) {
  case Add:
    return b.isConstant(0) ? a : foldAssociative(opcode, a, b);
  case Sub:
    if (a.is(Add) && a.operand(1).isSame(b))
      return a.operand(0);
    [[fallthrough]];
  case Xor:
    if (a.isSame(b))
      return a.constant(0);
    if (b.isConstant(0))
      return a;
    return opcode == Xor ? foldAssociative(opcode, a, b) : Node();
  case Mul:
  case MulHigh:
  case UDiv:
  case URem:
    return foldByPowerOfTwo(opcode, a, b);
  case And:
    return foldAnd(a, b);
  case Or:
    return foldOr(a, b);
  case Shl:
  case LShr:
  case AShr:
    return foldShift(opcode, a, b);
  case Equal:
    return foldEqual(a, b);
  case ULess:
    return foldBelow(a, b);
  case SLess:
    return foldLessSigned(a, b);
  case Constant:
  case Input:
  case Carry:
  case Borrow:
  case SDiv:
  case Select:
  case BitCount:
  case BitReverse:
  case HighestBit:
  case IntToFloat:
  case FloatToInt:
  case WordToFloat:
  case FloatAdd:
  case FloatMul:
  case FloatDiv:
  case Call:
  case Result:
  case FloatSqrt:
  case RoundedAdd:
  case RoundedMul:
  case RoundEven:
  case PackHalves:
  case UnpackHalf:
  case MultiplyAdd:
  case InverseSqrt:
    break;
  }
  return {};
}

} // namespace spvfit

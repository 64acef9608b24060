// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Arithmetic on small floats, in f32.
//
// A product of two is exact there, and a sum is near enough. The other operations end in an f32
// that is on the same side of every tie as the true result, whatever error the device is allowed.

#include "F32.h"
#include "SmallFloats.h"
#include "SoftFloat.h"
#include "spvfit/Core/FloatRecipes.h"

namespace spvfit {
namespace {

/// f32 holds every product and quotient of such a format, as a normal number.
bool hasSmallRange(Scalar format) { return format.exponentBits < f32.exponentBits; }

/// Every value and every tie of a small format has at most 12 bits. So take the nearest such number
/// to the estimate, and step off it toward the true result. `undo` gives the operand that would
/// have that result, in at most 24 bits.
Node settle(Node estimate, Node operand, const std::function<Node(Node)> &undo) {
  constexpr unsigned dropped = 12;
  const Node near = (estimate + (1U << (dropped - 1))) & ~lowMask(dropped);
  const Node back = undo(near);
  return near + select(below(back, operand), 1, select(below(operand, back), ~0U, 0));
}

Integer quotientOf(const Lanes &operands) {
  const Classified a(operands[0], f32);
  const Classified b(operands[1], f32);
  const Node dividend = a.magnitude().lowWord();
  const Node divisor = select(b.isOrdinary(), b.magnitude(), b.one()).lowWord();
  const Node quotient = settle(estimateQuotient(dividend, divisor), dividend,
                               [&](Node near) { return roundedMul(near, divisor); });
  return select(a.isOrdinary() & b.isOrdinary(), Integer(quotient) | signOfProduct(a, b),
                specialQuotient(a, b));
}

/// The root of a number of 8 bits or fewer is too far from a tie for the device's error to matter.
Integer rootOf(const Integer &operand, Scalar format) {
  const Classified a(operand, f32);
  const Node square = a.magnitude().lowWord();
  Node root = estimateRoot(square);
  if (format == Scalar::f16())
    root = settle(root, square, [](Node near) { return roundedMul(near, near); });
  return select(a.isOrdinary() & ~isNegative(operand), Integer(root), specialRoot(a));
}

/// Rounds the sum to odd. Taking the larger addend off it again is exact, in any rounding mode.
Integer fusedOf(const Lanes &operands) {
  const Node product = roundedMul(operands[0].lowWord(), operands[1].lowWord());
  const Node addend = operands[2].lowWord();
  const Node isProductLess = below(product & ~signBit, addend & ~signBit);
  const Node larger = select(isProductLess, addend, product);
  const Node smaller = select(isProductLess, product, addend);
  const Node sum = roundedAdd(product, addend);
  const Node error = roundedAdd(smaller, roundedAdd(larger, sum ^ signBit));
  const Node isInexact = nonZero(error & ~signBit) & below(sum & ~signBit, infinityBits);
  return Integer(select(isInexact, (sum - ((sum ^ error) >> 31)) | 1, sum));
}

Integer computeSticky(Op op, const Lanes &wide, Scalar format) {
  if (op == Op::FloatSqrt)
    return outOfLine("sqrt." + format.name(), wide,
                     [&](const Lanes &in) { return rootOf(in[0], format); });
  if (hasSmallRange(format))
    return op == Op::FloatDiv ? outOfLine("divide.small", wide, quotientOf)
                              : outOfLine("fma.small", wide, fusedOf);
  // A quotient may be rounded to f32 first. A fused result may not, and these are all bf16 values.
  if (op == Op::FloatDiv)
    return divideFloats(wide[0], wide[1], f32, Rounding::NearestEven);
  constexpr Scalar bf16 = Scalar::bf16();
  auto top = [&](size_t position) { return extractBits(wide[position], bf16.width, bf16.width); };
  return placed(fusedMultiplyAdd(top(0), top(1), top(2), bf16, Rounding::NearestEven), bf16.width,
                f32.width);
}

} // namespace

Integer computeInF32(Op op, std::span<const Integer> operands, Scalar format) {
  Lanes wide;
  for (const Integer &operand : operands)
    wide.emplace_back(widenExactly(operand, format));
  const Node a = wide.front().lowWord();
  const Node b = wide.back().lowWord();
  if (op == Op::FloatAdd || op == Op::FloatSub)
    return narrowExactly(roundedAdd(a, op == Op::FloatSub ? b ^ signBit : b), format, Origin::Sum);
  return narrowExactly(op == Op::FloatMul ? roundedMul(a, b)
                                          : computeSticky(op, wide, format).lowWord(),
                       format, Origin::Arithmetic);
}

} // namespace spvfit

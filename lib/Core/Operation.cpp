// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Core/Operation.h"

#include "Core/Float/FloatOperation.h"
#include "Core/Float/SmallFloats.h"
#include "spvfit/Core/BitFields.h"
#include "spvfit/Core/Power.h"
#include "spvfit/Core/Recipes.h"

namespace spvfit {
namespace {

std::vector<Integer> results(const Checked &checked) {
  return {checked.wrapped, Integer::fromFlag(checked.overflow)};
}

std::vector<Integer> results(Node flag) { return {Integer::fromFlag(flag)}; }

} // namespace

Operation mathOperation(MathFunction function, Scalar type) {
  constexpr std::array byOperands{Op::MathOfOne, Op::MathOfTwo, Op::MathWithInteger};
  return {.op = byOperands[static_cast<size_t>(operandsOf(function))],
          .operand = type,
          .result = type,
          .function = function};
}

std::vector<Integer> lower(const Operation &operation, std::span<const Integer> operands) {
  const Signedness sign = operation.signedness;
  const Integer &a = operands.front();
  const Integer &b = operands[operands.size() > 1 ? 1 : 0];
  const Integer &c = operands[std::min<size_t>(operands.size() - 1, 2)];
  const Scalar to = operation.result;

  switch (operation.op) {
  case Op::Add:
    return {a + b};
  case Op::Sub:
    return {a - b};
  case Op::Mul:
    return {a * b};
  case Op::MulHigh:
    return {multiplyHigh(a, b, sign)};
  case Op::MulExtended:
    return {resize(multiplyExtended(a, b, sign), a.width()), multiplyHigh(a, b, sign)};
  case Op::Div:
    return {divide(a, b, sign).quotient};
  case Op::Rem:
    return {divide(a, b, sign).remainder};
  case Op::FloorDiv:
    return {divideFloor(a, b).quotient};
  case Op::FloorMod:
    return {divideFloor(a, b).remainder};
  case Op::CeilDiv:
    return {divideCeiling(a, b, sign)};
  case Op::And:
    return {a & b};
  case Op::Or:
    return {a | b};
  case Op::Xor:
    return {a ^ b};
  case Op::ShiftLeft:
    return {shiftLeft(a, b.lowWord())};
  case Op::ShiftRight:
    return {shiftRight(a, b.lowWord(), sign)};
  case Op::FunnelShiftLeft:
    return {funnelShiftLeft(a, b, c)};
  case Op::FunnelShiftRight:
    return {funnelShiftRight(a, b, c)};
  case Op::Equal:
    return results(equal(a, b));
  case Op::NotEqual:
    return results(~equal(a, b));
  case Op::Less:
    return results(less(a, b, sign));
  case Op::LessEqual:
    return results(~less(b, a, sign));
  case Op::Greater:
    return results(less(b, a, sign));
  case Op::GreaterEqual:
    return results(~less(a, b, sign));
  case Op::CompareThreeWay:
    return {compareThreeWay(a, b, sign, to.width)};
  case Op::Select:
    return {selectNumber(a.bit(0), b, c, operation.operand)};
  case Op::Min:
    return {minimum(a, b, sign)};
  case Op::Max:
    return {maximum(a, b, sign)};
  case Op::Abs:
    return {absolute(a)};
  case Op::CountOnes:
    return {countOnes(a)};
  case Op::CountLeadingZeros:
    return {countLeadingZeros(a)};
  case Op::CountTrailingZeros:
    return {countTrailingZeros(a)};
  case Op::ReverseBits:
    return {reverseBits(a)};
  case Op::ReverseBytes:
    return {reverseBytes(a)};
  case Op::AddSaturating:
    return {addSaturating(a, b, sign)};
  case Op::SubSaturating:
    return {subtractSaturating(a, b, sign)};
  case Op::ShiftLeftSaturating:
    return {shiftLeftSaturating(a, b.lowWord(), sign)};
  case Op::AddChecked:
    return results(addChecked(a, b, sign));
  case Op::SubChecked:
    return results(subtractChecked(a, b, sign));
  case Op::MulChecked:
    return results(multiplyChecked(a, b, sign));
  case Op::Resize:
    return {resize(a, to.width, sign)};

  case Op::Negate:
    return {-a};
  case Op::Not:
    return {~a};
  case Op::Sign:
    return {compareThreeWay(a, a.constant(0), Signedness::Signed, a.width())};
  case Op::Clamp:
    return {minimum(maximum(a, b, sign), c, sign)};
  case Op::Power:
    return {power(a, b)};
  case Op::InsertField:
    return {insertField(a, b, c.lowWord(), operands.back().lowWord())};
  case Op::ExtractField:
    return {extractField(a, b.lowWord(), c.lowWord(), sign)};
  case Op::FindLowestOne:
    return {resize(findLowestOne(a), to.width, Signedness::Signed)};
  case Op::FindHighestBit:
    return {resize(findHighestBit(a, sign), to.width, Signedness::Signed)};
  case Op::IntToFloat:
  case Op::FloatToInt:
  case Op::FloatToIntSaturating:
  case Op::ConvertFloat:
  case Op::FloatNegate:
  case Op::FloatAbs:
  case Op::CopySign:
  case Op::FloatClass:
  case Op::SplitExponent:
  case Op::ScaleExponent:
  case Op::FloatRem:
  case Op::FloatArithmetic:
  case Op::FloatAdd:
  case Op::FloatSub:
  case Op::FloatMul:
  case Op::FloatDiv:
  case Op::FloatFma:
  case Op::FloatSqrt:
  case Op::FloatCompare:
  case Op::FloatMinNumber:
  case Op::FloatMaxNumber:
  case Op::FloatMin:
  case Op::FloatMax:
  case Op::RoundToWhole:
  case Op::MathOfOne:
  case Op::MathOfTwo:
  case Op::MathWithInteger:
    break;
  }
  return lowerFloatOperation(operation, operands);
}

} // namespace spvfit

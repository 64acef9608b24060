// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Core/Operation.h"

#include "spvfit/Core/FloatRecipes.h"
#include "spvfit/Core/Recipes.h"

namespace spvfit {
namespace {

/// The operations that SPIR-V has for booleans.
bool isLogical(Op op) { return op == Op::And || op == Op::Or || op == Op::Xor || op == Op::Select; }

std::vector<Integer> results(const Checked &checked) {
  return {checked.wrapped, Integer::fromFlag(checked.overflow)};
}

std::vector<Integer> results(Node flag) { return {Integer::fromFlag(flag)}; }

} // namespace

bool isNative(const Target &target, const Operation &operation) {
  const Scalar type = operation.operand;
  const Scalar boolean = Scalar::integer(1);
  if (!target.hasScalar(type))
    return false;
  if (type == boolean && operation.op != Op::Resize)
    return isLogical(operation.op);

  switch (operation.op) {
  case Op::Add:
  case Op::Sub:
  case Op::Mul:
  case Op::Div:
  case Op::Rem:
  case Op::And:
  case Op::Or:
  case Op::Xor:
  case Op::ShiftLeft:
  case Op::ShiftRight:
  case Op::Equal:
  case Op::NotEqual:
  case Op::Less:
  case Op::LessEqual:
  case Op::Greater:
  case Op::GreaterEqual:
  case Op::Select:
  case Op::Min:
  case Op::Max:
  case Op::Abs:
  case Op::FloatNegate:
  case Op::FloatAbs:
    return true;
  case Op::CountOnes:
  case Op::CountLeadingZeros:
    return type.width == 32 || target.api() == Api::OpenCL;
  case Op::FloatRem: // Vulkan's is x - y * trunc(x / y), which rounds.
    return target.api() == Api::OpenCL;
  case Op::ReverseBits:
    return type.width == 32 && target.api() == Api::Vulkan;
  case Op::Resize:
  case Op::IntToFloat:
  case Op::FloatToInt:
  case Op::ConvertFloat:
    return target.hasScalar(operation.result) && operation.result != boolean &&
           operation.rounding == Rounding::NearestEven;
  default:
    return false;
  }
}

Scalar arithmeticFormat(const Target &target, Scalar format) {
  const bool isSmall = format == Scalar::f16() || format == Scalar::bf16();
  return isSmall && !target.hasScalar(format) ? Scalar::f32() : format;
}

Status checkFloatArithmetic(const Target &target, Scalar type) {
  if (type == Scalar::f64() && !target.hasScalar(type))
    return Diagnostic{"f64 needs the Float64 capability, which the target lacks; "
                      "add it with --capabilities, or compute in f32"};
  return Success{};
}

std::vector<Integer> lower(const Operation &operation, std::span<const Integer> operands) {
  const Signedness sign = operation.signedness;
  const Integer &a = operands.front();
  const Integer &b = operands[operands.size() > 1 ? 1 : 0];
  const Integer &c = operands.back();
  const Scalar from = operation.operand;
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
    return {select(a.bit(0), b, c)};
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
  case Op::IntToFloat:
    return {integerToFloat(a, sign, to, operation.rounding)};
  case Op::FloatToInt:
    return {floatToInteger(a, from, to.width, sign)};
  case Op::FloatToIntSaturating:
    return {floatToIntegerSaturating(a, from, to.width, sign)};
  case Op::ConvertFloat:
    return {convertFloat(a, from, to, operation.rounding)};
  case Op::FloatNegate:
    return {negateFloat(a)};
  case Op::FloatAbs:
    return {absoluteFloat(a)};
  case Op::CopySign:
    return {copySign(a, b)};
  case Op::FloatClass:
    return results(isInFloatClass(a, from, operation.floatClasses));
  case Op::SplitExponent: {
    const auto [fraction, exponent] = splitExponent(a, from);
    return {fraction, resize(Integer(exponent), to.width, Signedness::Signed)};
  }
  case Op::ScaleExponent:
    return {scaleByPowerOfTwo(a, from, b)};
  case Op::FloatRem:
    return {floatRemainder(a, b, from)};
  }
  return {};
}

} // namespace spvfit

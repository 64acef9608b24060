// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Chooses the recipe for an operation on floats, by its format.

#include "FloatOperation.h"

#include "Core/OperationFacts.h"
#include "F32.h"
#include "FloatParts.h"
#include "SmallFloats.h"
#include "spvfit/Core/FloatRecipes.h"

namespace spvfit {
namespace {

/// The source names no rounding, so with Floats::Device the device's will do.
bool allowsDevice(const Operation &conversion) {
  return staysInF32(conversion.result) && !conversion.isRoundingExplicit && !conversion.isPrecise &&
         conversion.rounding == Rounding::NearestEven;
}

Integer convert(const Operation &operation, Integer value) {
  Scalar from = operation.operand;
  const Scalar to = operation.result;
  if (from == to)
    return value;
  if (isSmallFloat(from))
    value = Integer(widenAsAllowed(value, std::exchange(from, f32)));
  if (operation.saturates)
    value = clampToFormat(value, from, to);
  if (from == f32 && allowsDevice(operation))
    return narrowAsAllowed(value.lowWord(), to, operation.mayKeepPrecision);
  return convertFloat(value, from, to, operation.rounding);
}

Integer convertInteger(Operation operation, const Integer &value) {
  const Signedness sign = operation.signedness;
  const Scalar to = operation.result;
  const Node exact = isSmallFloat(to) ? asExactF32(value, sign, to) : Node();
  if (!exact)
    return integerToFloat(value, sign, to, operation.rounding);
  operation.operand = f32;
  return convert(operation, Integer(exact));
}

Node isInClassOfOtherFormat(const Integer &bits, Scalar format, unsigned classes) {
  constexpr unsigned normals = 1U << 3 | 1U << 8;
  constexpr unsigned subnormals = 1U << 4 | 1U << 7;
  // All numbers but zero are of one class in f32, so the caller's two are asked for in turn.
  auto asking = [&](unsigned kind) {
    const unsigned wanted = classes & kind;
    const unsigned signs = ((wanted & 0x18) != 0 ? 0x18 : 0) | ((wanted & 0x180) != 0 ? 0x180 : 0);
    return isInFloatClass(Integer(widenExactly(bits, format)), f32,
                          (classes & ~(normals | subnormals)) | signs);
  };
  if (format.kind == FloatKind::ExponentOnly)
    return asking(normals);
  return select(equal(FloatParts(bits, format).exponent(), 0), asking(subnormals), asking(normals));
}

/// For the operations whose first result has the operands' format, and is exact in f32.
std::vector<Integer> lowerInF32(Operation operation, std::span<const Integer> operands,
                                const std::function<Node(const Integer &)> &widen,
                                const std::function<Integer(Node)> &narrow) {
  Lanes wide(operands.begin(), operands.end());
  for (Integer &operand : std::span(wide).first(factsOf(operation.op).numAlike))
    operand = Integer(widen(operand));
  operation.operand = f32;
  std::vector<Integer> results = lowerFloatOperation(operation, wide);
  if (operation.op != Op::FloatCompare)
    results.front() = narrow(results.front().lowWord());
  return results;
}

bool changesOnlySign(Op op) {
  return op == Op::FloatNegate || op == Op::FloatAbs || op == Op::CopySign;
}

std::vector<Integer> lowerOnBits(const Operation &operation, std::span<const Integer> operands) {
  const Integer &a = operands.front();
  const Integer &b = operands[operands.size() > 1 ? 1 : 0];
  const Scalar format = operation.operand;
  const Rounding rounding = operation.rounding;
  const Op op = operation.op;
  switch (op) {
  case Op::FloatNegate:
    return {negateFloat(a)};
  case Op::FloatAbs:
    return {absoluteFloat(a)};
  case Op::CopySign:
    return {copySign(a, b)};
  case Op::SplitExponent: {
    const auto [fraction, exponent] = splitExponent(a, format);
    return {fraction, resize(Integer(exponent), operation.result.width, Signedness::Signed)};
  }
  case Op::ScaleExponent:
    return {scaleByPowerOfTwo(a, format, b)};
  case Op::FloatRem:
    return {floatRemainder(a, b, format)};
  case Op::FloatAdd:
  case Op::FloatSub:
    return {addFloats(a, op == Op::FloatSub ? negateFloat(b) : b, format, rounding)};
  case Op::FloatMul:
    return {multiplyFloats(a, b, format, rounding)};
  case Op::FloatDiv:
    return {divideFloats(a, b, format, rounding)};
  case Op::FloatFma:
    return {fusedMultiplyAdd(a, b, operands.back(), format, rounding)};
  case Op::FloatSqrt:
    return {format == f32 ? squareRootOfFloat(a) : squareRootOfDouble(a, rounding)};
  case Op::FloatCompare:
    return {Integer::fromFlag(compareFloats(a, b, format, operation.relations))};
  case Op::FloatMinNumber:
  case Op::FloatMaxNumber:
  case Op::FloatMin:
  case Op::FloatMax:
    return {extremeFloat(a, b, format, op == Op::FloatMaxNumber || op == Op::FloatMax,
                         op == Op::FloatMin || op == Op::FloatMax)};
  case Op::RoundToWhole:
    return {roundToWhole(a, format, rounding)};
  default:
    return {computeMathFunction(operation.function, operands, format)};
  }
}

} // namespace

std::vector<Integer> lowerFloatOperation(const Operation &operation,
                                         std::span<const Integer> operands) {
  const Op op = operation.op;
  const Integer &a = operands.front();
  const Scalar format = operation.operand;
  const Signedness sign = operation.signedness;
  if (op == Op::FloatArithmetic)
    return {};
  if (op == Op::IntToFloat)
    return {convertInteger(operation, a)};
  if (op == Op::ConvertFloat)
    return {convert(operation, a)};
  if (op == Op::FloatToInt) // Every finite f16 fits a signed word.
    return {format == Scalar::f16() ? resize(floatToInteger(Integer(widenAsAllowed(a, format)), f32,
                                                            32, Signedness::Signed),
                                             operation.result.width, sign)
                                    : floatToInteger(a, format, operation.result.width, sign)};
  if (op == Op::FloatToIntSaturating)
    return {floatToIntegerSaturating(a, format, operation.result.width, sign)};

  const bool isIeee = format.kind == FloatKind::Ieee;
  if (op == Op::FloatClass)
    return {Integer::fromFlag(isIeee ? isInFloatClass(a, format, operation.floatClasses)
                                     : isInClassOfOtherFormat(a, format, operation.floatClasses))};
  if (isSmallFloat(format) && isBasicArithmetic(op))
    return {computeInF32(op, operands, format)};
  if (changesOnlySign(op) && hasWide(a, format))
    return lowerInF32(
        operation, operands, [&](const Integer &value) { return toCarrier(value, format); },
        [&](Node wide) { return fromCarrier(wide, format); });
  if (!isIeee || (isSmallFloat(format) && isMathFunction(op)))
    return lowerInF32(
        operation, operands, [&](const Integer &value) { return widenExactly(value, format); },
        [&](Node wide) { return narrowExactly(wide, format, Origin::Anything); });
  return lowerOnBits(operation, operands);
}

} // namespace spvfit

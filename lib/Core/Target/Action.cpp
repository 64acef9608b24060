// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Action.h"

#include "Core/Float/FloatParts.h"
#include "Core/Float/SmallFloats.h"
#include "Core/OperationFacts.h"
#include "spvfit/Core/TypePlan.h"

namespace spvfit {
namespace {

constexpr Scalar boolean = Scalar::integer(1);

/// For an operation that is Instructions::ImpreciseOnVulkan.
bool isDevicePreciseEnough(const Target &target, const Operation &operation) {
  if (operation.isSpirvInstruction)
    return true;
  if (operation.isPrecise)
    return false;
  if (target.traits().hasOpenCLBuiltins)
    return true;
  const bool isMissing = isMathFunction(operation.op) && operation.operand == Scalar::f64();
  return !isMissing && (operation.isApproximate || target.floats == Floats::Device);
}

bool isExtended(const Operation &operation) {
  return operation.op == Op::AddChecked || operation.op == Op::SubChecked ||
         operation.op == Op::MulExtended;
}

/// Given that the target has the operands' type.
bool hasInstruction(const Target &target, const Operation &operation) {
  const Scalar type = operation.operand;
  const ApiTraits traits = target.traits();
  const bool isWord = type.width == hostWordBits;
  switch (factsOf(operation.op).instructions) {
  case Instructions::Nowhere:
    return operation.isSpirvInstruction && (traits.hasExtendedArithmetic || !isExtended(operation));
  case Instructions::OnNumbers:
    if (operation.op > Op::FloatArithmetic && operation.isPrecise)
      return operation.isSpirvInstruction;
    // OpenCL keeps f64's subnormals, and Vulkan need not. lavapipe cannot round one above 2^24.
    if (operation.op >= Op::FloatMinNumber && type == Scalar::f64())
      return isDevicePreciseEnough(target, operation);
    return type != boolean;
  case Instructions::OnNumbersAndBooleans:
    return true;
  case Instructions::OnConversions:
    if (operation.isRoundingExplicit || !target.hasScalar(operation.result))
      return false;
    return operation.isSpirvInstruction ||
           (operation.result != boolean && (type != boolean || operation.op == Op::Resize) &&
            operation.rounding == Rounding::NearestEven);
  case Instructions::OnWords:
    return isWord || (traits.hasOpenCLBuiltins && type != boolean);
  case Instructions::OnWordsInSpirv:
    return isWord && operation.isSpirvInstruction;
  case Instructions::WithBitReverse:
    return isWord && traits.hasBitReverse;
  case Instructions::InOpenCLBuiltins:
    return traits.hasOpenCLBuiltins;
  case Instructions::ImpreciseOnVulkan:
    return isDevicePreciseEnough(target, operation);
  }
  return false;
}

} // namespace

bool isNative(const Target &target, const Operation &operation) {
  return target.hasScalar(operation.operand) && hasInstruction(target, operation);
}

Scalar arithmeticFormat(const Target &target, Scalar format) {
  return isSmallFloat(format) && !target.hasScalar(format) ? Scalar::f32() : format;
}

Status checkFloatArithmetic(const Target &target, Scalar type) {
  if (type == Scalar::f64() && !target.hasScalar(type))
    return Diagnostic{"spvfit has no such operation for f64 in software; compute it in f32"};
  return Success{};
}

GraphTraits graphTraitsFor(const Target &target) {
  return {.hasBitReverse = target.traits().hasBitReverse,
          .hasHalfPacking = target.traits().hasHalfPacking,
          .floats = target.floats,
          .hasMulHigh = target.traits().hasExtendedArithmetic && !target.avoidsExtendedProducts,
          .hasCarry = target.traits().hasExtendedArithmetic};
}

Action decide(const Target &target, const Operation &operation) {
  if (isNative(target, operation))
    return {Action::Kind::Keep};
  if (operation.op < Op::FloatArithmetic)
    return {Action::Kind::Recipe};
  const Scalar type = operation.operand;
  if (isSmallFloat(type)) {
    const bool isExact = target.floats == Floats::Exact || operation.isPrecise || !staysInF32(type);
    if (isMathFunction(operation.op) ? !isDevicePreciseEnough(target, operation)
                                     : isExact && isBasicArithmetic(operation.op))
      return {Action::Kind::Recipe};
    return {Action::Kind::Promote, arithmeticFormat(target, type)};
  }
  if (operation.op != Op::FloatArithmetic)
    return {Action::Kind::Recipe};
  const Status status = checkFloatArithmetic(target, type);
  return {Action::Kind::Refuse,
          {},
          status ? "spvfit has no exact equivalent of it at this type" : status.error().message};
}

Integer scanFloats(const SubgroupOperation &operation, const Integer &value, GroupResult result,
                   Rounding rounding, const Shuffles &host) {
  const Scalar format = operation.type;
  const Op op = operation.floatOp.value_or(Op::FloatAdd);
  const FloatParts parts(value, format);
  Integer identity = value.constant(0);
  if (op == Op::FloatMul)
    identity = parts.one();
  else if (op == Op::FloatMin || op == Op::FloatMinNumber)
    identity = parts.infinity();
  else if (op != Op::FloatAdd)
    identity = parts.infinity() | value.mask(format.width - 1, 1);
  auto combine = [&](const Integer &a, const Integer &b) {
    return lower({op, {}, format, format, rounding}, std::array{a, b}).front();
  };
  return scanByShuffles(value, identity, result, combine, host);
}

Action decide(const Target &target, const SubgroupOperation &operation) {
  const Scalar type = operation.type;
  if (target.hasSubgroupOperations(type))
    return {Action::Kind::Keep};
  if (operation.computes && type.isFloat())
    return type.width < hostWordBits ? Action{Action::Kind::Promote, Scalar::f32()}
                                     : Action{Action::Kind::Recipe};
  const Status splits = operation.op ? checkSubgroupReduction(*operation.op, operation.extent,
                                                              type.width, hostWordBits)
                                     : Success{};
  if (splits)
    return {Action::Kind::Recipe};
  if (!target.hasScalar(type))
    return {Action::Kind::Refuse, {}, splits.error().message};
  if (target.isDevice)
    return {Action::Kind::Refuse,
            {},
            "the device lacks SubgroupExtendedTypes, and " + splits.error().message};
  return {Action::Kind::Keep,
          {},
          "it stays as it is, so the device must have SubgroupExtendedTypes; "
          "add that to --capabilities"};
}

} // namespace spvfit

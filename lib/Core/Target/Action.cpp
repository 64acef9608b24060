// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Action.h"

#include "Core/OperationFacts.h"
#include "spvfit/Core/TypePlan.h"

namespace spvfit {
namespace {

constexpr Scalar boolean = Scalar::integer(1);

/// Given that the target has the operands' type.
bool hasInstruction(const Target &target, const Operation &operation) {
  const Scalar type = operation.operand;
  const ApiTraits traits = target.traits();
  const bool isWord = type.width == hostWordBits;
  switch (factsOf(operation.op).instructions) {
  case Instructions::Nowhere:
    return operation.isSpirvInstruction;
  case Instructions::OnNumbers:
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
  }
  return false;
}

} // namespace

bool isNative(const Target &target, const Operation &operation) {
  return target.hasScalar(operation.operand) && hasInstruction(target, operation);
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

Action decide(const Target &target, const Operation &operation) {
  if (isNative(target, operation))
    return {Action::Kind::Keep};
  for (Scalar type : {operation.operand, operation.result})
    if (const Status status = checkFloatArithmetic(target, type);
        !status && operation.op != Op::Select)
      return {Action::Kind::Refuse, {}, status.error().message};
  if (operation.op != Op::FloatArithmetic)
    return {Action::Kind::Recipe};
  const Scalar format = arithmeticFormat(target, operation.operand);
  if (format == operation.operand)
    return {Action::Kind::Refuse, {}, "spvfit has no exact equivalent of it at this type"};
  return {Action::Kind::Promote, format};
}

Action decide(const Target &target, const SubgroupOperation &operation) {
  const Scalar type = operation.type;
  if (target.hasSubgroupOperations(type))
    return {Action::Kind::Keep};
  if (operation.computes && type.isFloat())
    return type.width < hostWordBits ? Action{Action::Kind::Promote, Scalar::f32()}
                                     : decide(target, floatArithmetic(type));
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

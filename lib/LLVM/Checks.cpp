// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Refusals that need no analysis of pointers.

#include "Stages.h"
#include "Types.h"
#include "spvfit/Core/Operation.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace spvfit {
namespace {

/// The size of the largest vector within the limits.
constexpr uint64_t maxValueBytes = uint64_t{maxIntegerWidth} / 8 * maxVectorLanes;

SmallVector<Type *> typesOf(const Instruction &instruction) {
  SmallVector<Type *> types{instruction.getType()};
  for (const Value *operand : instruction.operand_values())
    types.push_back(operand->getType());
  return types;
}

Status checkWidths(const Type *type) {
  if (const std::optional<Scalar> scalar = tryScalarOf(type))
    return checkLimits(*scalar, laneCount(type));
  for (const Type *inner : type->subtypes())
    if (Status status = checkWidths(inner); !status)
      return status;
  return Success{};
}

Status checkValueType(Type *type, const DataLayout &layout) {
  if (Status status = checkWidths(type); !status)
    return status;
  if (type->isAggregateType() && type->isSized() &&
      layout.getTypeAllocSize(type).getKnownMinValue() > maxValueBytes)
    return Diagnostic{"a value is past the limit of " + std::to_string(maxValueBytes) +
                      " bytes; copy it with memcpy"};
  return Success{};
}

Status checkMachine(const Module &module) {
  const Triple &triple = module.getTargetTriple();
  const Location location{module.getModuleIdentifier()};
  if (triple.getArch() != Triple::UnknownArch && !triple.isSPIROrSPIRV())
    return Diagnostic{"the module is for '" + triple.str() +
                          "'; compile it for spir, spir64, spirv32 or spirv64",
                      location};
  const DataLayout &layout = module.getDataLayout();
  for (unsigned space = PrivateSpace; space <= GenericSpace; ++space)
    if (const unsigned bits = layout.getPointerSizeInBits(space);
        layout.isBigEndian() || (bits != 32 && bits != 64))
      return Diagnostic{"the data layout must be little-endian, with 32- or 64-bit pointers",
                        location};
  return Success{};
}

const Type *findUnknownType(const Type *type, const Target &target) {
  if (type->isAggregateType()) {
    for (const Type *inner : type->subtypes())
      if (const Type *unknown = findUnknownType(inner, target))
        return unknown;
    return nullptr;
  }
  const bool isKnown = tryScalarOf(type) || isOpaque(target, type) || type->isVoidTy() ||
                       type->isLabelTy() || type->isMetadataTy();
  return isKnown ? nullptr : type;
}

bool onlyMovesBits(const Instruction &instruction) {
  if (const auto *update = dyn_cast<AtomicRMWInst>(&instruction))
    return !update->isFloatingPointOperation();
  if (const auto *call = dyn_cast<CallInst>(&instruction))
    return !call->getCalledFunction()->isDeclaration();
  return isa<LoadInst, StoreInst, PHINode, SelectInst, BitCastInst, FreezeInst, ReturnInst,
             ExtractElementInst, InsertElementInst, ShuffleVectorInst, InsertValueInst,
             ExtractValueInst>(instruction);
}

Status checkOperation(const Instruction &instruction, const Target &target) {
  if (const auto *call = dyn_cast<CallInst>(&instruction)) {
    const Function *callee = call->getCalledFunction();
    if (callee == nullptr)
      return refuse(instruction,
                    "SPIR-V has only plain calls to a named function of the same type");
    if (target.api() == Api::Vulkan && callee->isDeclaration() && !isa<IntrinsicInst>(call) &&
        !deviceCallOf(*call))
      return refuse(instruction,
                    "it has no definition, and is not a builtin that spvfit has for Vulkan");
  }
  for (const Type *type : typesOf(instruction)) {
    if (const Type *unknown = findUnknownType(type, target))
      return refuse(instruction, "the type " + typeName(*unknown) + " is not supported");
    if (const Status status = checkFloatArithmetic(target, scalarOf(type));
        !status && !onlyMovesBits(instruction))
      return refuse(instruction, status.error().message);
  }
  return Success{};
}

} // namespace

Status checkInput(Module &module) {
  if (Status status = checkMachine(module); !status)
    return status;
  const Result<std::vector<Function *>> functions = functionsBottomUp(module);
  if (!functions)
    return functions.error();

  const DataLayout &layout = module.getDataLayout();
  for (const Function *function : *functions) {
    for (const Instruction &instruction : instructions(*function))
      for (Type *type : typesOf(instruction))
        if (const Status status = checkValueType(type, layout); !status)
          return refuse(instruction, status.error().message);
    for (const Argument &argument : function->args())
      if (const Status status = checkValueType(argument.getType(), layout); !status)
        return Diagnostic{status.error().message, locationOf(argument)};
  }
  return Success{};
}

Status checkOperations(const Function &function, const Target &target) {
  for (const Instruction &instruction : instructions(function))
    if (Status status = checkOperation(instruction, target); !status)
      return status;
  for (const Argument &argument : function.args())
    if (const Type *unknown = findUnknownType(argument.getType(), target))
      return Diagnostic{"the type " + typeName(*unknown) + " is not supported",
                        locationOf(argument)};
  return Success{};
}

} // namespace spvfit

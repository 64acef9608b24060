// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The limits on types, and on how large a module may become.

#include "spvfit/Core/Limits.h"
#include "Core/Target/Action.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "LLVM/Decode.h"
#include "LLVM/Stages.h"
#include "LLVM/Types.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace spvfit {
namespace {

/// The size of the largest vector within the limits.
constexpr uint64_t maxValueBytes = uint64_t{maxIntegerWidth} / 8 * maxVectorLanes;

class TypeChecker {
public:
  explicit TypeChecker(const DataLayout &layout) : layout(layout) {}

  /// `above` is what holds the type, so that the recursion ends at the limit.
  Result<TypeExtent> extentOf(const Type *type, TypeExtent above = {}) {
    if (const auto known = extents.find(type); known != extents.end())
      return known->second;
    if (Status status = above.check(); !status)
      return status.error();
    if (!type->isAggregateType() && type->isScalableTy())
      return Diagnostic{"SPIR-V has no scalable vectors; give the vector a fixed length"};
    ++above.depth;
    TypeExtent extent;
    for (const Type *inner : type->subtypes()) {
      const Result<TypeExtent> part = extentOf(inner, above);
      if (!part)
        return part;
      extent.addPart(*part);
    }
    if (Status status = extent.check(); !status)
      return status.error();
    return extents[type] = extent;
  }

  Status checkValue(Type *type) {
    if (!values.insert(type).second)
      return Success{};
    if (const Result<TypeExtent> extent = extentOf(type); !extent)
      return extent.error();
    if (const std::optional<Scalar> scalar = tryScalarOf(type))
      return checkLimits(*scalar, laneCount(type));
    for (Type *inner : type->subtypes())
      if (Status status = checkValue(inner); !status)
        return status;
    if (type->isAggregateType() && type->isSized() &&
        layout.getTypeAllocSize(type).getKnownMinValue() > maxValueBytes)
      return Diagnostic{"a value is past the limit of " + std::to_string(maxValueBytes) +
                        " bytes; copy it with memcpy"};
    return Success{};
  }

  Status check(const Instruction &instruction) {
    const Type *inMemory = instruction.getType();
    if (const auto *allocation = dyn_cast<AllocaInst>(&instruction))
      inMemory = allocation->getAllocatedType();
    else if (const auto *gep = dyn_cast<GetElementPtrInst>(&instruction))
      inMemory = gep->getSourceElementType();
    // The usual refusal would print the type.
    if (const Result<TypeExtent> extent = extentOf(inMemory); !extent)
      return Diagnostic{extent.error().message, locationOf(instruction)};
    for (Type *type : typesOf(instruction))
      if (const Status status = checkValue(type); !status)
        return refuse(instruction, status.error().message);
    return Success{};
  }

private:
  const DataLayout &layout;
  DenseMap<const Type *, TypeExtent> extents;
  SmallPtrSet<const Type *, 16> values;
};

uint64_t estimateMove(const OutputEstimate &estimate, const Type *type) {
  if (const std::optional<Scalar> scalar = tryScalarOf(type))
    return estimate.ofMove(*scalar, laneCount(type));
  uint64_t size = 0;
  for (const Type *inner : type->subtypes())
    size += estimateMove(estimate, inner);
  return type->isArrayTy() ? size * type->getArrayNumElements() : size;
}

uint64_t estimateSize(OutputEstimate &estimate, const Instruction &instruction) {
  const Type *first =
      instruction.getNumOperands() == 0 ? nullptr : instruction.getOperand(0)->getType();
  if (const std::optional<Operation> operation = decodeOperation(instruction))
    return estimate.ofOperation(*operation, laneCount(first));
  if (const std::optional<Operation> reduction = decodeReduction(instruction))
    return estimate.ofOperation(*reduction, laneCount(first));
  if (isa<IntrinsicInst>(instruction) && first != nullptr && first->isFPOrFPVectorTy())
    return estimate.ofOperation(floatArithmetic(scalarOf(first)), laneCount(first));
  uint64_t size = 1;
  for (const Type *type : typesOf(instruction))
    if (!type->isPointerTy())
      size = std::max(size, estimateMove(estimate, type));
  return size;
}

} // namespace

Status checkTypes(const Module &module, ArrayRef<Function *> functions) {
  TypeChecker checker(module.getDataLayout());
  for (const GlobalVariable &variable : module.globals())
    if (const Result<TypeExtent> extent = checker.extentOf(variable.getValueType()); !extent)
      return Diagnostic{extent.error().message, locationOf(variable)};
  for (const Function *function : functions) {
    for (const Instruction &instruction : instructions(*function))
      if (Status status = checker.check(instruction); !status)
        return status;
    for (const Argument &argument : function->args()) {
      const Type *pointee = argument.getPointeeInMemoryValueType();
      const Result<TypeExtent> extent =
          checker.extentOf(pointee != nullptr ? pointee : argument.getType());
      if (const Status status = extent ? checker.checkValue(argument.getType()) : extent.error();
          !status)
        return Diagnostic{status.error().message, locationOf(argument)};
    }
  }
  return Success{};
}

Result<DenseMap<const Function *, uint64_t>>
estimateSizes(ArrayRef<Function *> functions, const Target &target,
              const SmallPtrSetImpl<const Function *> &inlined) {
  OutputEstimate estimate(target);
  DenseMap<const Function *, uint64_t> sizes;
  uint64_t total = 0;
  for (const Function *function : functions) {
    const uint64_t before = total;
    for (const Instruction &instruction : instructions(*function)) {
      const auto *call = dyn_cast<CallInst>(&instruction);
      total += estimateSize(estimate, instruction);
      if (call != nullptr && inlined.contains(call->getCalledFunction()))
        total += sizes.lookup(call->getCalledFunction());
      if (const Status status = OutputEstimate::check(total); !status)
        return refuse(instruction, status.error().message);
    }
    sizes[function] = total - before;
    if (inlined.contains(function) && !isKernel(*function)) // Its callers count it.
      total = before;
  }
  return sizes;
}

} // namespace spvfit

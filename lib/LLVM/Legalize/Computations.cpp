// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Instructions that only turn values into values. What the target has is
// cloned for each piece of a vector; the rest goes to the core lane by lane.

#include "Core/Float/SmallFloats.h"
#include "Core/OperationFacts.h"
#include "Core/Target/Action.h"
#include "FunctionLegalizer.h"
#include "spvfit/Core/Lanes.h"
#include "spvfit/Core/Recipes.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "LLVM/Decode.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace spvfit {
namespace {

/// Float arithmetic and the like, for which the core has no recipe.
bool isDeviceOperation(Instruction &instruction, const Target &target) {
  if (deviceCallOf(instruction))
    return instruction.getType()->isVoidTy() || isLegal(target, instruction.getType());
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  const bool isElementwise = call != nullptr ? isTriviallyVectorizable(call->getIntrinsicID())
                                             : isa<BinaryOperator, FCmpInst>(instruction);
  return isElementwise && hasLegalElements(target, instruction.getType()) &&
         all_of(valueOperands(instruction),
                [&](const Use &use) { return hasLegalElements(target, use->getType()); });
}

/// Whether SPIR-V can do it as it stands. A run-time index could be out of
/// range, which SPIR-V makes undefined behaviour and LLVM does not.
bool isLegalLaneOperation(const Instruction &instruction, const Target &target) {
  const Value *source = instruction.getOperand(0);
  if (!isLegal(target, instruction.getType()) || !isLegal(target, source->getType()))
    return false;
  if (isa<BitCastInst>(instruction)) // Booleans have no bits.
    return !source->getType()->isIntOrIntVectorTy(1) &&
           !instruction.getType()->isIntOrIntVectorTy(1);
  if (isa<ShuffleVectorInst>(instruction))
    return true;
  const auto *index =
      dyn_cast<ConstantInt>(instruction.getOperand(instruction.getNumOperands() - 1));
  return index != nullptr && index->getValue().ult(laneCount(source->getType()));
}

} // namespace

Status FunctionLegalizer::visitComputation(Instruction &instruction) {
  if (const std::optional<Operation> operation = decodeOperation(instruction)) {
    switch (const Action action = decide(target, *operation); action.kind) {
    case Action::Kind::Keep:
      cloneByPieces(instruction);
      break;
    case Action::Kind::Recipe:
      emulate(instruction, *operation);
      break;
    case Action::Kind::Promote: // Expansion has done that.
    case Action::Kind::Refuse:
      return refuse(instruction, action.message);
    }
  } else if (const std::optional<Operation> reduction = decodeReduction(instruction)) {
    defineLanes(instruction, {reduceLanes(*reduction, values.lanesOf(instruction.getOperand(0)))});
  } else if (auto *select = dyn_cast<SelectInst>(&instruction)) {
    visitSelect(*select);
  } else if (isa<FreezeInst>(instruction)) {
    Value *source = instruction.getOperand(0);
    const Leaves leaves = operandFor(&instruction, source);
    values.define(&instruction, isGuaranteedNotToBePoison(source) ? leaves : values.freeze(leaves));
  } else if (isa<PtrToIntInst, PtrToAddrInst, IntToPtrInst>(instruction)) {
    visitPointerCast(cast<CastInst>(instruction));
  } else if (isa<BitCastInst, ExtractElementInst, InsertElementInst, ShuffleVectorInst>(
                 instruction)) {
    visitLaneOperation(instruction);
  } else if (isa<ExtractValueInst, InsertValueInst>(instruction)) {
    visitAggregateOperation(instruction);
  } else if (deviceCallOf(instruction) == DeviceCall::MulHigh && !graph.traits().hasMulHigh) {
    const Node left = values.lanesOf(instruction.getOperand(0)).front().lowWord();
    const Node right = values.lanesOf(instruction.getOperand(1)).front().lowWord();
    defineLanes(instruction, {Integer(mulHigh(left, right))});
  } else if (isDeviceOperation(instruction, target)) {
    cloneByPieces(instruction);
  } else {
    return refuse(instruction, "spvfit has no exact equivalent of this operation");
  }
  return Success{};
}

Lanes FunctionLegalizer::broadcast(Lanes lanes, const Type *to) {
  lanes.resize(laneCount(to), Integer(lanes.front()));
  return lanes;
}

void FunctionLegalizer::defineLanes(Instruction &instruction, const Lanes &lanes) {
  values.define(&instruction, {values.fromLanes(instruction.getType(), lanes)});
}

void FunctionLegalizer::emulate(Instruction &instruction, const Operation &operation) {
  const auto members = membersOf(instruction.getType(), layout);
  SmallVector<Lanes> operands;
  for (unsigned i = 0; i < factsOf(operation.op).numOperands; ++i)
    operands.push_back(values.lanesOf(instruction.getOperand(i)));
  const std::vector<Lanes> results = lowerLanes(operation, operands);
  Leaves leaves;
  for (auto [member, lanes] : zip(members, results))
    leaves.push_back(values.fromLanes(member.type, lanes));
  values.define(&instruction, leaves);
}

void FunctionLegalizer::cloneByPieces(Instruction &instruction) {
  Type *type = instruction.getType();
  std::vector<Parts> operands;
  for (Value *value : valueOperands(instruction))
    operands.push_back(values.flatten(operand(value)));

  Leaf result{type, {}, {}};
  for (auto [index, piece] : enumerate(splitLanes(target, laneCount(type)))) {
    Type *pieceType = withLanes(type->getScalarType(), piece.lanes);
    Parts inputs;
    for (const Parts &parts : operands) // A scalar operand serves every piece.
      inputs.push_back(parts[parts.size() == 1 ? 0 : index]);

    if (auto *call = dyn_cast<IntrinsicInst>(&instruction)) {
      result.parts.push_back(
          builder.CreateIntrinsic(pieceType, call->getIntrinsicID(), inputs,
                                  isa<FPMathOperator>(call) ? FMFSource(call) : FMFSource()));
      continue;
    }
    Instruction *clone = instruction.clone();
    clone->mutateType(pieceType);
    for (auto [position, input] : enumerate(inputs))
      clone->setOperand(position, input);
    if (!isa<FPMathOperator>(clone)) // Its flags say what special values it waives.
      clone->dropPoisonGeneratingAnnotations();
    result.parts.push_back(builder.Insert(clone));
  }
  if (!type->isVoidTy())
    values.define(&instruction, {result});
}

void FunctionLegalizer::visitSelect(SelectInst &select) {
  const Leaf condition = operand(select.getCondition()).front();
  Leaves result = operandFor(&select, select.getTrueValue());
  for (auto [chosen, other] : zip(result, operandFor(&select, select.getFalseValue()))) {
    for (auto [index, part] : enumerate(chosen.parts))
      part = builder.CreateSelect(condition.parts[condition.parts.size() == 1 ? 0 : index], part,
                                  other.parts[index]);
    if (chosen.lanes.empty())
      continue;
    const Lanes flags = broadcast(values.toLanes(condition), chosen.type);
    for (auto [lane, flag, otherLane] : zip(chosen.lanes, flags, other.lanes))
      lane = selectNumber(flag.bit(0), lane, otherLane, scalarOf(chosen.type));
    chosen = values.fromLanes(chosen.type, chosen.lanes);
  }
  values.define(&select, result);
}

void FunctionLegalizer::visitLaneOperation(Instruction &instruction) {
  Type *type = instruction.getType();
  auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction);
  if (isLegalLaneOperation(instruction, target)) {
    auto part = [&](unsigned i) { return onlyPart(instruction.getOperand(i)); };
    auto index = [&](unsigned i) {
      return builder.getInt32(cast<ConstantInt>(instruction.getOperand(i))->getZExtValue());
    };
    Value *source = part(0);
    Value *result = nullptr;
    if (shuffle != nullptr)
      result = builder.CreateShuffleVector(
          source, part(1),
          map_to_vector(shuffle->getShuffleMask(), [](int pick) { return std::max(pick, 0); }));
    else if (isa<ExtractElementInst>(instruction))
      result = builder.CreateExtractElement(source, index(1));
    else if (isa<InsertElementInst>(instruction))
      result = builder.CreateInsertElement(source, part(1), index(2));
    else
      result = builder.CreateBitCast(source, type);
    values.define(&instruction, {Leaf{type, {result}, {}}});
    return;
  }

  auto lanes = [&](unsigned i) {
    Value *value = instruction.getOperand(i);
    return values.toLanes(operand(value).front(), value);
  };
  const Lanes source = lanes(0);
  if (shuffle != nullptr) {
    defineLanes(instruction, shuffleLanes(source, lanes(1), shuffle->getShuffleMask()));
  } else if (isa<ExtractElementInst>(instruction)) {
    defineLanes(instruction, {extractLane(source, lanes(1).front())});
  } else if (isa<InsertElementInst>(instruction)) {
    const Integer value = lanes(1).front();
    defineLanes(instruction, insertLane(source, value, lanes(2).front()));
  } else {
    defineLanes(instruction, bitcastLanes(source, scalarOf(type).width));
  }
}

void FunctionLegalizer::visitPointerCast(CastInst &cast) {
  Type *to = cast.getDestTy();
  Lanes lanes = values.toLanes(operand(cast.getOperand(0)).front());
  for (Integer &lane : lanes)
    lane =
        to->isPtrOrPtrVectorTy()
            ? decodeAddress(resize(lane, layout.getPointerSizeInBits(to->getPointerAddressSpace())))
            : resize(encodeAddress(lane, cast.getSrcTy()), to->getScalarSizeInBits());
  defineLanes(cast, lanes);
}

void FunctionLegalizer::visitAggregateOperation(Instruction &instruction) {
  Type *aggregate = instruction.getOperand(0)->getType();
  Leaves leaves = operand(instruction.getOperand(0));
  if (auto *insert = dyn_cast<InsertValueInst>(&instruction)) {
    copy(operand(insert->getInsertedValueOperand()),
         leaves.begin() + firstMemberOf(aggregate, insert->getIndices()));
    values.define(insert, leaves);
    return;
  }
  const unsigned first = firstMemberOf(aggregate, cast<ExtractValueInst>(instruction).getIndices());
  const size_t count = membersOf(instruction.getType(), layout).size();
  values.define(&instruction, Leaves(ArrayRef(leaves).slice(first, count)));
}

} // namespace spvfit

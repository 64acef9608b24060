// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Narrows the input language: hints go, and rarer operations become common ones.

#include "spvfit/LLVM/Formulas.h"
#include "LLVM/Decode.h"
#include "LLVM/Stages.h"
#include "LLVM/Types.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace spvfit {
namespace {

/// Lane by lane, in order: for floats, and for integers that the core's words
/// would only slow down.
Value *expandReduction(IRBuilderBase &builder, IntrinsicInst &call, const Target &target) {
  const Intrinsic::ID id = call.getIntrinsicID();
  const bool hasStart = id == Intrinsic::vector_reduce_fadd || id == Intrinsic::vector_reduce_fmul;
  Value *vector = call.getArgOperand(hasStart ? 1 : 0);
  if (decodeReduction(call) && !hasLegalElements(target, vector->getType()))
    return nullptr;

  const unsigned opcode = getArithmeticReductionInstruction(id);
  Value *result =
      hasStart ? call.getArgOperand(0) : builder.CreateExtractElement(vector, uint64_t{0});
  for (unsigned i = hasStart ? 0 : 1; i < laneCount(vector->getType()); ++i) {
    Value *lane = builder.CreateExtractElement(vector, i);
    result = Instruction::isBinaryOp(opcode)
                 ? builder.CreateNAryOp(opcode, {result, lane})
                 : builder.CreateBinaryIntrinsic(getMinMaxReductionIntrinsicOp(id), result, lane);
  }
  return result;
}

Value *expandShuffle(IRBuilderBase &builder, IntrinsicInst &call) {
  Type *type = call.getType();
  auto position = [&](unsigned operand) {
    return cast<ConstantInt>(call.getArgOperand(operand))->getZExtValue();
  };
  switch (call.getIntrinsicID()) {
  case Intrinsic::stepvector:
    return builder.CreateStepVector(type);
  case Intrinsic::vector_reverse:
    return builder.CreateVectorReverse(call.getArgOperand(0));
  case Intrinsic::vector_extract:
    return builder.CreateShuffleVector(call.getArgOperand(0),
                                       createSequentialMask(position(1), laneCount(type), 0));
  case Intrinsic::vector_insert: {
    Value *result = call.getArgOperand(0);
    for (unsigned lane = 0; lane < laneCount(call.getArgOperand(1)->getType()); ++lane)
      result = builder.CreateInsertElement(
          result, builder.CreateExtractElement(call.getArgOperand(1), lane), position(2) + lane);
    return result;
  }
  case Intrinsic::vector_interleave2:
    return builder.CreateShuffleVector(call.getArgOperand(0), call.getArgOperand(1),
                                       createInterleaveMask(laneCount(type) / 2, 2));
  case Intrinsic::vector_deinterleave2: {
    Value *result = PoisonValue::get(type);
    for (unsigned half = 0; half < 2; ++half) {
      const auto picks = createStrideMask(half, 2, laneCount(type->getStructElementType(0)));
      result = builder.CreateInsertValue(
          result, builder.CreateShuffleVector(call.getArgOperand(0), picks), half);
    }
    return result;
  }
  default:
    return nullptr;
  }
}

/// The loop vectorizer asks for these: the first lane that is not zero, and the last that is
/// active.
Value *expandSearch(IRBuilderBase &builder, IntrinsicInst &call) {
  const bool findsFirst = call.getIntrinsicID() == Intrinsic::experimental_cttz_elts;
  Value *vector = call.getArgOperand(0);
  Value *tested = call.getArgOperand(findsFirst ? 0 : 1);
  const unsigned lanes = laneCount(vector->getType());
  auto position = [&](unsigned lane) {
    return builder.CreateZExtOrTrunc(builder.getInt32(lane), call.getType());
  };
  Value *result = findsFirst ? position(lanes) : call.getArgOperand(2);
  for (unsigned step = 0; step < lanes; ++step) {
    const unsigned lane = findsFirst ? lanes - 1 - step : step;
    Value *isSet = builder.CreateIsNotNull(builder.CreateExtractElement(tested, lane));
    result = builder.CreateSelect(
        isSet, findsFirst ? position(lane) : builder.CreateExtractElement(vector, lane), result);
  }
  return result;
}

Value *expandFixedPointProduct(IRBuilderBase &builder, IntrinsicInst &call) {
  const Intrinsic::ID id = call.getIntrinsicID();
  const bool isSigned = id == Intrinsic::smul_fix || id == Intrinsic::smul_fix_sat;
  Type *type = call.getType();
  auto widened = [&](Value *value) {
    return builder.CreateIntCast(value, type->getExtendedType(), isSigned);
  };

  Value *left = widened(call.getArgOperand(0));
  Value *product = builder.CreateMul(left, widened(call.getArgOperand(1)));
  const uint64_t scale = cast<ConstantInt>(call.getArgOperand(2))->getZExtValue();
  product = isSigned ? builder.CreateAShr(product, scale) : builder.CreateLShr(product, scale);
  const bool saturates = id == Intrinsic::smul_fix_sat || id == Intrinsic::umul_fix_sat;
  return saturates ? createSaturatingCast(builder, product, isSigned, type, isSigned)
                   : builder.CreateTrunc(product, type);
}

/// On Vulkan an offset has 32 bits. One that may leave its object is added to the address instead.
Value *expandFarAddress(IRBuilderBase &builder, CastInst &cast) {
  const DataLayout &layout = cast.getDataLayout();
  auto *gep = dyn_cast<GetElementPtrInst>(cast.getOperand(0));
  if (gep == nullptr || gep->isInBounds() || gep->getType()->isVectorTy() ||
      layout.getIndexTypeSizeInBits(gep->getType()) != 64)
    return nullptr;
  Value *base = builder.CreatePtrToInt(gep->getPointerOperand(), builder.getInt64Ty());
  Value *offset = emitGEPOffset(&builder, layout, gep, /*NoAssumptions=*/true);
  return builder.CreateZExtOrTrunc(builder.CreateAdd(base, offset), cast.getType());
}

Value *expandCast(IRBuilderBase &builder, CastInst &cast, const Target &target) {
  if (isa<PtrToIntInst, PtrToAddrInst>(cast) && !target.traits().hasPhysicalPointers)
    return expandFarAddress(builder, cast);
  Type *type = cast.getType();
  // Clang writes a null pointer as a cast of the generic one, even where there are no generic ones.
  if (isa<AddrSpaceCastInst>(cast) && isa<ConstantPointerNull>(cast.getOperand(0)))
    return Constant::getNullValue(type);
  if (!isa<BitCastInst>(cast) || !type->isPtrOrPtrVectorTy())
    return nullptr;
  // Between pointers, a bitcast can at most add or remove a vector of one lane.
  Value *source = cast.getOperand(0);
  if (source->getType() == type)
    return source;
  return type->isVectorTy()
             ? builder.CreateInsertElement(PoisonValue::get(type), source, builder.getInt32(0))
             : builder.CreateExtractElement(source, builder.getInt32(0));
}

Value *expandIntrinsic(IRBuilderBase &builder, IntrinsicInst &call, const Target &target) {
  switch (call.getIntrinsicID()) {
  case Intrinsic::assume:
  case Intrinsic::donothing:
  case Intrinsic::experimental_noalias_scope_decl:
  case Intrinsic::fake_use:
  case Intrinsic::invariant_end:
  case Intrinsic::lifetime_end:
  case Intrinsic::lifetime_start:
  case Intrinsic::prefetch:
  case Intrinsic::sideeffect:
  case Intrinsic::stackrestore:
  case Intrinsic::var_annotation:
    return &call;
  case Intrinsic::invariant_start:
  case Intrinsic::stacksave:
    return Constant::getNullValue(call.getType());
  case Intrinsic::annotation:
  case Intrinsic::arithmetic_fence:
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
  case Intrinsic::launder_invariant_group:
  case Intrinsic::ptr_annotation:
  case Intrinsic::strip_invariant_group:
    return call.getArgOperand(0);
  case Intrinsic::ptrmask: {
    Value *address =
        builder.CreatePtrToInt(call.getArgOperand(0), call.getArgOperand(1)->getType());
    return builder.CreatePtrAdd(
        call.getArgOperand(0),
        builder.CreateSub(builder.CreateAnd(address, call.getArgOperand(1)), address));
  }
  case Intrinsic::experimental_cttz_elts:
  case Intrinsic::experimental_vector_extract_last_active:
    return expandSearch(builder, call);
  case Intrinsic::smul_fix:
  case Intrinsic::smul_fix_sat:
  case Intrinsic::umul_fix:
  case Intrinsic::umul_fix_sat:
    return expandFixedPointProduct(builder, call);
  default:
    const bool isReduction = call.getCalledFunction()->getName().starts_with("llvm.vector.reduce.");
    return isReduction ? expandReduction(builder, call, target) : expandShuffle(builder, call);
  }
}

void collectExpressions(Constant &constant, SetVector<Constant *> &expressions,
                        SetVector<Constant *> &globals) {
  if (isa<GlobalVariable>(constant))
    globals.insert(&constant);
  if (isa<ConstantExpr>(constant) && !expressions.insert(&constant))
    return;
  if (isa<ConstantExpr, ConstantAggregate>(constant))
    for (Value *operand : constant.operand_values())
      collectExpressions(*cast<Constant>(operand), expressions, globals);
}

} // namespace

void expandConstantExpressions(Function &function) {
  SetVector<Constant *> expressions;
  SetVector<Constant *> globals;
  for (Instruction &instruction : instructions(function))
    for (Value *operand : instruction.operand_values())
      if (auto *constant = dyn_cast<Constant>(operand))
        collectExpressions(*constant, expressions, globals);
  convertUsersOfConstantsToInstructions(expressions.getArrayRef(), &function,
                                        /*RemoveDeadConstants=*/false, /*IncludeSelf=*/true);
  convertUsersOfConstantsToInstructions(globals.getArrayRef(), &function,
                                        /*RemoveDeadConstants=*/false);
}

void expandOperations(Function &function, const Target &target) {
  expandConstantExpressions(function);
  // Last first, so that splitting a block moves little. What an expansion
  // inserts may need expanding in its turn.
  std::vector<Instruction *> work;
  for (Instruction &instruction : instructions(function))
    work.push_back(&instruction);
  IRBuilder<ConstantFolder, IRBuilderCallbackInserter> builder(
      function.getContext(), ConstantFolder(),
      IRBuilderCallbackInserter([&](Instruction *inserted) { work.push_back(inserted); }));

  while (!work.empty()) {
    Instruction &instruction = *work.back();
    work.pop_back();
    builder.SetInsertPoint(&instruction);
    Value *replacement = expandMemoryOperation(builder, instruction, target);
    if (replacement == nullptr)
      replacement = expandFloatOperation(builder, instruction, target);
    if (auto *call = dyn_cast<IntrinsicInst>(&instruction);
        call != nullptr && replacement == nullptr)
      replacement = expandIntrinsic(builder, *call, target);
    if (auto *cast = dyn_cast<CastInst>(&instruction); cast != nullptr && replacement == nullptr)
      replacement = expandCast(builder, *cast, target);
    if (replacement == nullptr)
      continue;
    if (replacement != &instruction)
      instruction.replaceAllUsesWith(replacement);
    instruction.eraseFromParent();
  }
  expandConstantExpressions(function); // Those that the builder folded.
}

} // namespace spvfit

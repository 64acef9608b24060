// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// memcpy, memmove and memset as loads and stores, and the atomics that no
// device has as compare-exchange loops.

#include "spvfit/Core/TypePlan.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "LLVM/Decode.h"
#include "LLVM/Stages.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace spvfit {
namespace {

/// Up to this size a transfer is one load and one store of a wide integer.
constexpr uint64_t maxStraightBytes = 128;
constexpr uint64_t loopChunkBytes = 16;

class Transfer {
public:
  Transfer(IRBuilderBase &builder, MemIntrinsic &call)
      : builder(builder), call(call), copy(dyn_cast<MemTransferInst>(&call)) {}

  void expand(Type *sizeType) {
    Value *size = builder.CreateZExtOrTrunc(call.getLength(), sizeType);
    const auto *known = dyn_cast<ConstantInt>(size);
    if (known != nullptr && known->getZExtValue() <= maxStraightBytes) {
      move(builder.getInt32(0), maxStraightBytes, known->getZExtValue());
      return;
    }
    if (!mayOverlap()) {
      run(size, /*isBackward=*/false);
      return;
    }

    // Two arguments may be bound to one buffer, so only the offsets can tell.
    auto generic = [&](Value *pointer) {
      return copy->getSourceAddressSpace() == call.getDestAddressSpace()
                 ? pointer
                 : builder.CreatePointerBitCastOrAddrSpaceCast(pointer,
                                                               builder.getPtrTy(GenericSpace));
    };
    Value *source = generic(copy->getRawSource());
    auto *overtakes =
        builder.Insert(new ICmpInst(ICmpInst::ICMP_UGT, generic(call.getRawDest()), source));
    overtakes->setMetadata(compareOffsetsOnly, MDNode::get(call.getContext(), {}));
    Instruction *backward = nullptr;
    Instruction *forward = nullptr;
    SplitBlockAndInsertIfThenElse(overtakes, call.getIterator(), &backward, &forward);
    builder.SetInsertPoint(backward);
    run(size, /*isBackward=*/true);
    builder.SetInsertPoint(forward);
    run(size, /*isBackward=*/false);
  }

private:
  bool mayOverlap() const {
    if (!isa<MemMoveInst>(call))
      return false;
    const unsigned from = copy->getSourceAddressSpace();
    const unsigned to = call.getDestAddressSpace();
    return from == to || from == GenericSpace || to == GenericSpace;
  }

  void run(Value *size, bool isBackward) {
    Value *chunks = builder.CreateLShr(size, Log2_64(loopChunkBytes));
    Value *rest = builder.CreateAnd(size, loopChunkBytes - 1);
    auto moveRest = [&] {
      if (const auto *known = dyn_cast<ConstantInt>(rest)) {
        move(chunks, loopChunkBytes, known->getZExtValue());
        return;
      }
      Value *start = builder.CreateSub(size, rest);
      loop(rest, isBackward, [&](Value *i) { move(builder.CreateAdd(start, i), 1, 1); });
    };
    if (isBackward)
      moveRest();
    loop(chunks, isBackward, [&](Value *i) { move(i, loopChunkBytes, loopChunkBytes); });
    if (!isBackward)
      moveRest();
  }

  void loop(Value *count, bool isBackward, function_ref<void(Value *)> body) {
    Instruction *after = &*builder.GetInsertPoint();
    Instruction *guarded =
        SplitBlockAndInsertIfThen(builder.CreateIsNotNull(count), after->getIterator(), false);
    auto [inside, step] = SplitBlockAndInsertSimpleForLoop(count, guarded->getIterator());
    builder.SetInsertPoint(inside->getParent(), inside->getIterator());
    builder.SetCurrentDebugLocation(call.getDebugLoc());
    body(isBackward ? builder.CreateAdd(count, builder.CreateNot(step)) : step);
    builder.SetInsertPoint(after);
  }

  /// Moves `bytes` bytes at offset index * stride.
  void move(Value *index, uint64_t stride, uint64_t bytes) {
    if (bytes == 0)
      return;
    Type *type = builder.getIntNTy(bytes * 8);
    auto at = [&](Value *base) {
      return builder.CreateInBoundsGEP(ArrayType::get(builder.getInt8Ty(), stride), base, index);
    };
    auto aligned = [&](MaybeAlign base) { return commonAlignment(base.valueOrOne(), stride); };
    Value *value = nullptr;
    if (copy != nullptr)
      value = builder.CreateAlignedLoad(type, at(copy->getRawSource()),
                                        aligned(copy->getSourceAlign()), call.isVolatile());
    else
      value = builder.CreateBitCast(
          builder.CreateVectorSplat(bytes, cast<MemSetInst>(call).getValue()), type);
    builder.CreateAlignedStore(value, at(call.getRawDest()), aligned(call.getDestAlign()),
                               call.isVolatile());
  }

  IRBuilderBase &builder;
  MemIntrinsic &call;
  MemTransferInst *copy;
};

/// LLVM's expandAtomicRMWToCmpXchg starts with a plain load, which would race, and has a builder
/// of its own, so that what it inserts would not be expanded in its turn.
Value *expandToCompareExchange(IRBuilderBase &builder, AtomicRMWInst &update) {
  Type *type = update.getType();
  Type *bitsType = builder.getIntNTy(type->getPrimitiveSizeInBits());
  LoadInst *first = builder.CreateAlignedLoad(bitsType, update.getPointerOperand(),
                                              update.getAlign(), update.isVolatile());
  first->setAtomic(AtomicOrdering::Monotonic, update.getSyncScopeID());

  BasicBlock *before = update.getParent();
  BasicBlock *after = before->splitBasicBlock(&update, "updated");
  BasicBlock *retry = BasicBlock::Create(update.getContext(), "retry", after->getParent(), after);
  before->getTerminator()->setSuccessor(0, retry);

  builder.SetInsertPoint(retry);
  PHINode *expected = builder.CreatePHI(bitsType, 2);
  Value *old = builder.CreateBitCast(expected, type);
  Value *desired = buildAtomicRMWValue(update.getOperation(), builder, old, update.getValOperand());
  AtomicCmpXchgInst *outcome = builder.CreateAtomicCmpXchg(
      update.getPointerOperand(), expected, builder.CreateBitCast(desired, bitsType),
      update.getAlign(), update.getOrdering(), AtomicOrdering::Monotonic, update.getSyncScopeID());
  outcome->setVolatile(update.isVolatile());
  expected->addIncoming(first, before);
  expected->addIncoming(builder.CreateExtractValue(outcome, 0), retry);
  builder.CreateCondBr(builder.CreateExtractValue(outcome, 1), after, retry);
  return old;
}

/// For an atomic that may become a loop: the ordering goes into fences around it,
/// where it costs once. lavapipe also loses updates if trips with a fence diverge.
template <typename Atomic>
void relax(IRBuilderBase &builder, Atomic &atomic, AtomicOrdering ordering) {
  auto fence = [&](AtomicOrdering half) {
    return builder.CreateFence(ordering == AtomicOrdering::SequentiallyConsistent ? ordering : half,
                               atomic.getSyncScopeID());
  };
  if (isReleaseOrStronger(ordering))
    fence(AtomicOrdering::Release);
  if (isAcquireOrStronger(ordering))
    fence(AtomicOrdering::Acquire)->moveAfter(&atomic);
  if constexpr (std::is_same_v<Atomic, AtomicCmpXchgInst>) {
    atomic.setSuccessOrdering(AtomicOrdering::Monotonic);
    atomic.setFailureOrdering(AtomicOrdering::Monotonic);
  } else {
    atomic.setOrdering(AtomicOrdering::Monotonic);
  }
}

} // namespace

Value *expandMemoryOperation(IRBuilderBase &builder, Instruction &instruction,
                             const Target &target) {
  if (isa<MemTransferInst, MemSetInst>(instruction)) {
    auto &call = cast<MemIntrinsic>(instruction);
    const bool hasPointers = target.traits().hasPhysicalPointers;
    Type *sizeType = call.getDataLayout().getIndexType(call.getRawDest()->getType());
    if (hasPointers && isa<MemCpyInst>(call) && call.getLength()->getType() == sizeType)
      return nullptr;
    // No object on Vulkan is as large as 4 GiB.
    Transfer(builder, call).expand(hasPointers ? sizeType : builder.getInt32Ty());
    return &instruction;
  }
  if (!instruction.isAtomic() || isa<FenceInst, LoadInst>(instruction))
    return nullptr;
  auto *update = dyn_cast<AtomicRMWInst>(&instruction);
  const bool needsExpansion = update != nullptr && !decodeAtomic(*update);
  if (!needsExpansion &&
      instruction.getDataLayout().getTypeSizeInBits(instruction.getAccessType()) >= hostWordBits)
    return nullptr;
  if (update != nullptr)
    relax(builder, *update, update->getOrdering());
  else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
    relax(builder, *exchange, exchange->getMergedOrdering());
  else
    relax(builder, cast<StoreInst>(instruction), cast<StoreInst>(instruction).getOrdering());
  return needsExpansion ? expandToCompareExchange(builder, *update) : nullptr;
}

} // namespace spvfit

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RootMemory.h"

#include "ValueMap.h"
#include "spvfit/Core/Lanes.h"
#include "LLVM/Decode.h"

using namespace llvm;

namespace spvfit {
namespace {

AtomicOrdering atLeastMonotonic(AtomicOrdering ordering) {
  return isStrongerThanUnordered(ordering) ? ordering : AtomicOrdering::Monotonic;
}

} // namespace

RootMemory::RootMemory(const Root &root, const Instruction &access, WordEmitter &words,
                       ValueMap &values)
    : Memory(root.storage), root(root), words(words), values(values), builder(words.builder),
      isVolatile(access.isVolatile()),
      scope(getAtomicSyncScopeID(&access).value_or(SyncScope::System)) {
  if (const auto *update = dyn_cast<AtomicRMWInst>(&access)) {
    ordering = update->getOrdering();
  } else if (const auto *exchange = dyn_cast<AtomicCmpXchgInst>(&access)) {
    ordering = exchange->getSuccessOrdering();
    failureOrdering = exchange->getFailureOrdering();
  } else if (access.isAtomic()) {
    ordering = isa<LoadInst>(access) ? cast<LoadInst>(access).getOrdering()
                                     : cast<StoreInst>(access).getOrdering();
  }
}

Type *RootMemory::typeOf(Cell cell, bool isAtomic) const {
  const bool isVectorView =
      cell.bits > hostWordBits && !isAtomic &&
      (storage.cellSizes != cell.bits || root.storageClass == StorageClass::Buffer);
  return isVectorView ? withLanes(builder.getInt32Ty(), cell.bits / hostWordBits)
                      : builder.getIntNTy(cell.bits);
}

Value *RootMemory::pointerTo(Cell cell, Type *type) {
  // Not folded: the writer reads the view from the instruction's element type.
  return builder.Insert(
      GetElementPtrInst::CreateInBounds(type, root.replacement, words.materialize(cell.index)));
}

Integer RootMemory::import(Value *value) {
  Type *type = value->getType();
  return concatenate(values.toLanes({type, {value}, {}}));
}

Value *RootMemory::exportAs(Type *type, const Integer &value) {
  return values.exportPiece(type->getScalarType(),
                            bitcastLanes(std::span(&value, 1), type->getScalarSizeInBits()));
}

LoadInst *RootMemory::createLoad(Cell cell, bool isAtomic) {
  Type *type = typeOf(cell, isAtomic);
  return builder.CreateAlignedLoad(type, pointerTo(cell, type), Align(cell.bits / 8), isVolatile);
}

StoreInst *RootMemory::createStore(Cell cell, const Integer &value, bool isAtomic) {
  Type *type = typeOf(cell, isAtomic);
  Value *stored = exportAs(type, value);
  return builder.CreateAlignedStore(stored, pointerTo(cell, type), Align(cell.bits / 8),
                                    isVolatile);
}

Value *RootMemory::createCompareExchange(Value *pointer, Value *expected, Value *desired) {
  AtomicCmpXchgInst *exchange = builder.CreateAtomicCmpXchg(
      pointer, expected, desired, MaybeAlign(), atLeastMonotonic(ordering), failureOrdering, scope);
  exchange->setVolatile(isVolatile);
  return builder.CreateExtractValue(exchange, 0);
}

Integer RootMemory::load(Cell cell) { return import(createLoad(cell, false)); }

void RootMemory::store(Cell cell, const Integer &value) { createStore(cell, value, false); }

Integer RootMemory::atomicLoad(Cell cell) {
  LoadInst *load = createLoad(cell, true);
  load->setAtomic(ordering, scope);
  return import(load);
}

void RootMemory::atomicStore(Cell cell, const Integer &value) {
  createStore(cell, value, true)->setAtomic(ordering, scope);
}

Integer RootMemory::atomicUpdate(Cell cell, AtomicOp op, const Integer &value) {
  Type *type = typeOf(cell, true);
  Value *operand = exportAs(type, value);
  AtomicRMWInst *update = builder.CreateAtomicRMW(encodeAtomic(op), pointerTo(cell, type), operand,
                                                  MaybeAlign(), atLeastMonotonic(ordering), scope);
  update->setVolatile(isVolatile);
  return import(update);
}

Integer RootMemory::compareExchange(Cell cell, const Integer &expected, const Integer &desired) {
  Type *type = typeOf(cell, true);
  Value *from = exportAs(type, expected);
  Value *to = exportAs(type, desired);
  return import(createCompareExchange(pointerTo(cell, type), from, to));
}

Node RootMemory::retryUpdate(Cell cell, const std::function<Node(Node)> &update) {
  LoadInst *first = createLoad(cell, true);
  first->setAtomic(AtomicOrdering::Monotonic, scope);
  Node expected;
  words.emitLoop(first, [&](ArrayRef<Value *> state) {
    expected = words.input(state[0]);
    Value *desired = words.materialize(update(expected));
    Value *seen = createCompareExchange(pointerTo(cell, first->getType()), state[0], desired);
    return WordEmitter::Trip{{seen}, builder.CreateICmpEQ(seen, state[0])};
  });
  return expected;
}

} // namespace spvfit

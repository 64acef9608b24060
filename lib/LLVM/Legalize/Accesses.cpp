// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Loads, stores and atomics: from typed values to runs of bits, which the core
// then moves through the cells of the memory that the pointer names.

#include "FunctionLegalizer.h"
#include "spvfit/Core/Lanes.h"
#include "spvfit/Core/Recipes.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "LLVM/Decode.h"

using namespace llvm;

namespace spvfit {

bool FunctionLegalizer::needsSplit(const Instruction &access, const Root &root) const {
  const unsigned bits = accessBits(access);
  const bool isNative =
      target.hasAtomic(root.storageClass, bits) && (root.storage.cellSizes & bits) != 0;
  return bits > hostWordBits && root.storage.sharing == Sharing::Contended && !isNative;
}

Status FunctionLegalizer::checkAtomic(const Instruction &access, const Root &root) const {
  const unsigned bits = accessBits(access);
  if (!isPowerOf2_32(bits) || accessAlignmentBits(access) < std::min(bits, largestAlignmentBits))
    return refuse(access, "an atomic must be aligned to its size, which must be a power of two");
  const auto *update = dyn_cast<AtomicRMWInst>(&access);
  const bool isUpdate = update != nullptr && decodeAtomic(*update);
  if (const Status splits = root.census.checkSplit(target, bits, root.storageClass, isUpdate);
      needsSplit(access, root) && !splits)
    return refuse(access, splits.error().message);
  return Success{};
}

void FunctionLegalizer::visitAccess(Instruction &access) {
  if (auto *load = dyn_cast<LoadInst>(&access))
    visitLoad(*load);
  else if (auto *store = dyn_cast<StoreInst>(&access))
    visitStore(*store);
  else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&access))
    visitCompareExchange(*exchange);
  else if (const std::optional<AtomicOp> op = decodeAtomic(cast<AtomicRMWInst>(access)))
    visitAtomicUpdate(cast<AtomicRMWInst>(access), *op);
}

Integer FunctionLegalizer::toMemory(const Leaf &leaf, const Value *old) {
  Lanes lanes = values.toLanes(leaf, old);
  if (leaf.type->isPtrOrPtrVectorTy())
    for (Integer &lane : lanes)
      lane = encodeAddress(lane, leaf.type);
  return resize(lanes.size() == 1 ? lanes.front() : concatenate(lanes),
                layout.getTypeStoreSizeInBits(leaf.type));
}

Leaf FunctionLegalizer::fromMemory(Type *type, const Integer &bits) {
  Lanes lanes = bitcastLanes(std::array{resize(bits, layout.getTypeSizeInBits(type))},
                             layout.getTypeSizeInBits(type->getScalarType()));
  if (type->isPtrOrPtrVectorTy())
    for (Integer &lane : lanes)
      lane = decodeAddress(lane);
  return values.fromLanes(type, lanes);
}

void FunctionLegalizer::visitLoad(LoadInst &instruction) {
  const unsigned size = accessBits(instruction);
  Leaves leaves;
  if (size != 0) {
    const Integer bits = onMemoryOf(instruction, [&](RootMemory &cells, const Address &address) {
      return instruction.isAtomic() ? atomicLoad(cells, address, size) : load(cells, address, size);
    });
    for (const auto &[type, offset] : membersOf(instruction.getType(), layout))
      leaves.push_back(
          fromMemory(type, extractBits(bits, offset * 8, layout.getTypeSizeInBits(type))));
  }
  values.define(&instruction, leaves);
}

void FunctionLegalizer::visitStore(StoreInst &instruction) {
  // Members that touch are stored as one run; padding is left alone.
  Value *value = instruction.getValueOperand();
  const Value *whole = value->getType()->isAggregateType() ? nullptr : value;
  std::vector<std::pair<uint64_t, Lanes>> runs;
  uint64_t end = 0;
  for (auto [member, leaf] : zip(membersOf(value->getType(), layout), operand(value))) {
    if (runs.empty() || member.byteOffset != end)
      runs.emplace_back(member.byteOffset, Lanes());
    runs.back().second.push_back(toMemory(leaf, whole));
    end = member.byteOffset + runs.back().second.back().width() / 8;
  }
  if (runs.empty())
    return;
  onMemoryOf(instruction, [&](RootMemory &cells, const Address &address) {
    for (const auto &[offset, fields] : runs) {
      if (instruction.isAtomic())
        atomicStore(cells, address, fields.front());
      else
        store(cells, advanced(address, offset), concatenate(fields));
    }
    return Integer();
  });
}

void FunctionLegalizer::visitAtomicUpdate(AtomicRMWInst &update, AtomicOp op) {
  const Integer value = toMemory(operand(update.getValOperand()).front(), update.getValOperand());
  const Integer before = onMemoryOf(update, [&](RootMemory &cells, const Address &address) {
    if (!needsSplit(update, cells.root))
      return atomicUpdate(cells, address, op, value);
    splitAtomicUpdate(cells, address, op, value);
    return value.constant(0); // Nothing reads it.
  });
  values.define(&update, {fromMemory(update.getType(), before)});
}

void FunctionLegalizer::visitCompareExchange(AtomicCmpXchgInst &exchange) {
  auto bitsOf = [&](Value *value) { return toMemory(operand(value).front(), value); };
  const Integer expected = bitsOf(exchange.getCompareOperand());
  const Integer desired = bitsOf(exchange.getNewValOperand());
  const Integer before = onMemoryOf(exchange, [&](RootMemory &cells, const Address &address) {
    return compareExchange(cells, address, expected, desired);
  });
  values.define(&exchange, {fromMemory(exchange.getCompareOperand()->getType(), before),
                            values.fromLanes(builder.getInt1Ty(),
                                             {Integer::fromFlag(equal(before, expected))})});
}

} // namespace spvfit

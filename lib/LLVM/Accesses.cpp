// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Loads, stores and atomics: from typed values to runs of bits, which the core
// then moves through the cells of whichever root the pointer names.

#include "Decode.h"
#include "FunctionLegalizer.h"
#include "spvfit/Core/Lanes.h"
#include "spvfit/Core/Recipes.h"
#include "spvfit/LLVM/Diagnostics.h"

using namespace llvm;

namespace spvfit {
namespace {

Address advanced(const Address &address, uint64_t bytes) {
  const unsigned unitBits = MinAlign(address.unitBits, bytes * 8);
  return {address.index * (address.unitBits / unitBits) + bytes * 8 / unitBits, unitBits,
          static_cast<unsigned>(MinAlign(address.alignmentBits, bytes * 8))};
}

} // namespace

bool FunctionLegalizer::needsSplit(const Instruction &access, const Root &root) const {
  const unsigned bits = accessBits(access);
  return bits > hostWordBits && root.storage.sharing == Sharing::Contended &&
         !(target.hasAtomic(bits) && (root.storage.cellSizes & bits) != 0);
}

Status FunctionLegalizer::checkAtomic(const Instruction &access, const Root &root) const {
  const unsigned bits = accessBits(access);
  if (!isPowerOf2_32(bits) || accessAlignment(access).value() * 8 < bits)
    return refuse(access, "an atomic must be aligned to its size, which must be a power of two");
  const Status splits = root.census.allowsSplitting();
  if (!needsSplit(access, root) || splits)
    return Success{};
  std::string lack = "the target lacks Int64Atomics";
  if (bits > 64)
    lack = "no device has atomics this wide";
  else if (target.hasAtomic(bits))
    lack = "Int64Atomics cannot reach workgroup memory that is also accessed as other types";
  return refuse(access,
                lack + ", and 32-bit atomics would not be exact: " + splits.error().message);
}

Status FunctionLegalizer::visitAccess(Instruction &access) {
  const Value *pointer = accessedPointer(access);
  if (pointers.rootsOf(pointer).empty() && pointers.isDecoded(pointer))
    return refuse(access, "the pointer comes from outside the kernel, where Vulkan cannot follow "
                          "it; pass the memory as a buffer argument");
  if (access.isAtomic())
    for (const Root *root : pointers.rootsOf(pointer))
      if (Status status = checkAtomic(access, *root); !status)
        return status;

  if (auto *load = dyn_cast<LoadInst>(&access))
    visitLoad(*load);
  else if (auto *store = dyn_cast<StoreInst>(&access))
    visitStore(*store);
  else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&access))
    visitCompareExchange(*exchange);
  else if (const std::optional<AtomicOp> op = decodeAtomic(cast<AtomicRMWInst>(access)))
    visitAtomicUpdate(cast<AtomicRMWInst>(access), *op);
  return Success{};
}

Integer FunctionLegalizer::onEachRoot(Instruction &access, AccessBody body) {
  constexpr uint64_t largestUsefulAlignment = 16;
  Value *pointer = accessedPointer(access);
  const unsigned unit = pointers.unitOf(pointer);
  const Nodes offsetAndTag = operand(pointer, unit).front().lanes.front().dirtyWords();
  const Address address{
      offsetAndTag[0], unit * 8,
      static_cast<unsigned>(std::min(accessAlignment(access).value(), largestUsefulAlignment) * 8)};
  auto runOn = [&](const Root *root) {
    RootMemory cells(*root, access, words, values);
    return body(cells, address);
  };

  const ArrayRef<Root *> roots = pointers.rootsOf(pointer);
  if (roots.empty()) // Through null: the source is undefined if it gets here.
    return Integer::constant(graph, accessBits(access), 0);
  if (roots.size() == 1)
    return runOn(roots.front());

  Value *tag = words.materialize(offsetAndTag[1]);
  BasicBlock *join = words.createBlock("accessed");
  SwitchInst *choice = builder.CreateSwitch(tag, join);
  SmallVector<PHINode *> results;
  for (const Root *root : roots) {
    builder.SetInsertPoint(words.createBlock("in." + root->object->getName()));
    if (root == roots.back())
      choice->setDefaultDest(builder.GetInsertBlock());
    else
      choice->addCase(builder.getInt32(root->tag), builder.GetInsertBlock());
    const size_t mark = words.mark();
    for (auto [index, word] : enumerate(words.materializeAll(runOn(root).dirtyWords()))) {
      if (index == results.size())
        results.push_back(PHINode::Create(word->getType(), roots.size(), "", join));
      results[index]->addIncoming(word, builder.GetInsertBlock());
    }
    builder.CreateBr(join);
    words.rewind(mark);
  }
  builder.SetInsertPoint(join);
  Nodes nodes;
  for (PHINode *phi : results)
    nodes.push_back(words.input(phi));
  return {accessBits(access), nodes};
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
    const Integer bits = onEachRoot(instruction, [&](RootMemory &cells, const Address &address) {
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
  onEachRoot(instruction, [&](RootMemory &cells, const Address &address) {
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
  const Integer before = onEachRoot(update, [&](RootMemory &cells, const Address &address) {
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
  const Integer before = onEachRoot(exchange, [&](RootMemory &cells, const Address &address) {
    return compareExchange(cells, address, expected, desired);
  });
  values.define(&exchange, {fromMemory(exchange.getCompareOperand()->getType(), before),
                            values.fromLanes(builder.getInt1Ty(),
                                             {Integer::fromFlag(equal(before, expected))})});
}

} // namespace spvfit

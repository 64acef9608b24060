// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ValueMap.h"

#include "Core/Float/SmallFloats.h"
#include "LLVM/ForVulkan/AddressFormat.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace spvfit {
namespace {

/// What is known of word `index` of the zero-extended value.
KnownBits knownWord(const llvm::KnownBits &known, unsigned index) {
  const llvm::KnownBits word = known.zext(alignTo(known.getBitWidth(), hostWordBits))
                                   .extractBits(hostWordBits, index * hostWordBits);
  return {static_cast<uint32_t>(word.Zero.getZExtValue()),
          static_cast<uint32_t>(word.One.getZExtValue())};
}

APInt bitsOf(const Constant *scalar, unsigned width) {
  if (const auto *integer = dyn_cast<ConstantInt>(scalar))
    return integer->getValue();
  if (const auto *number = dyn_cast<ConstantFP>(scalar))
    return number->getValueAPF().bitcastToAPInt();
  return {width, 0};
}

Constant *laneOf(Constant *constant, unsigned lane) {
  return constant->getType()->isVectorTy() ? constant->getAggregateElement(lane) : constant;
}

std::pair<uint32_t, uint32_t> identityOf(const Integer &bits) {
  return {bits.dirtyWords().front().id(), bits.dirtyWords().back().id()};
}

/// The vector, if `lanes` are all of its lanes in order.
Value *wholeVectorOf(ArrayRef<Value *> lanes) {
  using namespace PatternMatch;
  Value *vector = nullptr;
  if (!match(lanes.front(), m_ExtractElt(m_Value(vector), m_Zero())) ||
      laneCount(vector->getType()) != lanes.size())
    return nullptr;
  for (auto [index, lane] : enumerate(lanes))
    if (!match(lane, m_ExtractElt(m_Specific(vector), m_SpecificInt(index))))
      return nullptr;
  return vector;
}

} // namespace

Integer ValueMap::integerOf(const APInt &value) {
  Nodes nodes;
  for (unsigned first = 0; first < value.getBitWidth(); first += hostWordBits)
    nodes.push_back(words.graph.word(
        value.extractBitsAsZExtValue(std::min(hostWordBits, value.getBitWidth() - first), first)));
  return {value.getBitWidth(), nodes};
}

Leaf ValueMap::leafOfConstant(Constant *constant) {
  Type *type = constant->getType();
  if (isOpaque(target, type))
    return {type, {constant}, {}};
  const bool isLogicalNull = type->isPtrOrPtrVectorTy() && !target.traits().hasPhysicalPointers;
  Lanes lanes;
  for (unsigned lane = 0; lane < laneCount(type); ++lane)
    lanes.push_back(isLogicalNull
                        ? nullPointer(words.graph, 1)
                        : integerOf(bitsOf(laneOf(constant, lane), scalarOf(type).width)));
  return fromLanes(type, lanes);
}

void ValueMap::appendConstant(Constant *constant, Leaves &leaves) {
  if (!constant->getType()->isAggregateType()) {
    leaves.push_back(leafOfConstant(constant));
    return;
  }
  for (unsigned i = 0; Constant *member = constant->getAggregateElement(i); ++i)
    appendConstant(member, leaves);
}

Leaves ValueMap::get(Value *old) {
  if (auto found = defined.find(old); found != defined.end())
    return found->second;
  Leaves leaves;
  appendConstant(cast<Constant>(old), leaves);
  return leaves;
}

void ValueMap::define(Value *old, Leaves leaves) {
  for (const Leaf &leaf : leaves)
    for (Value *part : leaf.parts)
      if (isa<Instruction>(part) && !part->hasName())
        part->setName(old->getName());
  defined[old] = std::move(leaves);
}

llvm::KnownBits ValueMap::knownBitsOf(const Value *old, unsigned width) const {
  if (old == nullptr || !old->getType()->isIntOrIntVectorTy())
    return {width};
  // Flags are ignored: where they are broken, the bits must still be real.
  llvm::KnownBits known =
      computeKnownBits(old, layout, nullptr, nullptr, nullptr, /*UseInstrInfo=*/false);
  return known.hasConflict() ? llvm::KnownBits(width) : known;
}

Integer ValueMap::importScalar(IRBuilderBase &at, Value *scalar, const llvm::KnownBits &known) {
  Type *type = scalar->getType();
  Type *word = at.getInt32Ty();
  const unsigned width = scalarOf(type).width;
  if (type->isPointerTy()) {
    Value *address = at.Insert(new PtrToIntInst(scalar, layout.getIntPtrType(type)));
    return resize(importScalar(at, address, {address->getType()->getIntegerBitWidth()}), width);
  }
  if (auto *constant = dyn_cast<Constant>(scalar))
    return integerOf(bitsOf(constant, width));
  if (width == 1)
    return Integer::fromFlag(words.input(scalar));

  // A float may be legal where the integer of its width is not.
  Parts parts;
  if (width == 64) {
    Value *pair = at.CreateBitCast(scalar, withLanes(word, 2));
    parts = {at.CreateExtractElement(pair, at.getInt32(0)),
             at.CreateExtractElement(pair, at.getInt32(1))};
  } else if (type->isHalfTy()) {
    Value *zeros = Constant::getNullValue(withLanes(type, 2));
    parts = {at.CreateBitCast(at.CreateInsertElement(zeros, scalar, at.getInt32(0)), word)};
  } else {
    parts = {at.CreateZExtOrBitCast(scalar, word)};
  }
  Nodes nodes;
  for (auto [index, part] : enumerate(parts))
    nodes.push_back(words.input(part, knownWord(known, index)));
  Integer bits(width, nodes);
  // A type that the target can only store must not outlive its load.
  if (!bits.isConstant() && hasLegalElements(target, type))
    importedScalars[identityOf(bits)] = scalar;
  return bits;
}

Value *ValueMap::exportScalar(Type *type, const Integer &bits) {
  if (type->isPointerTy()) {
    Type *address = layout.getIntPtrType(type);
    return builder.CreateIntToPtr(
        exportScalar(address, resize(bits, address->getIntegerBitWidth())), type);
  }
  if (bits.isConstant()) {
    APInt value(alignTo(bits.width(), hostWordBits), 0);
    for (auto [index, node] : enumerate(bits.extendedWords()))
      value.insertBits(node.immediate(), index * hostWordBits, hostWordBits);
    return ConstantExpr::getBitCast(builder.getInt(value.trunc(bits.width())), type);
  }
  if (Value *scalar = importedScalars.lookup(identityOf(bits));
      scalar != nullptr && scalar->getType() == type)
    return scalar;
  if (bits.width() == 1)
    return words.materialize(bits.bit(0));

  const Parts parts = words.materializeAll(bits.dirtyWords());
  if (parts.size() == 2) {
    Value *pair = Constant::getNullValue(withLanes(builder.getInt32Ty(), 2));
    for (auto [index, part] : enumerate(parts))
      pair = builder.CreateInsertElement(pair, part, builder.getInt32(index));
    return builder.CreateBitCast(pair, type);
  }
  if (type->isHalfTy())
    return builder.CreateExtractElement(builder.CreateBitCast(parts[0], withLanes(type, 2)),
                                        builder.getInt32(0));
  auto *cast = dyn_cast<BitCastInst>(parts[0]);
  return cast != nullptr && cast->getSrcTy() == type ? cast->getOperand(0)
                                                     : builder.CreateTruncOrBitCast(parts[0], type);
}

const Lanes &ValueMap::importPart(Value *part, const Value *old) {
  auto [found, isNew] = lanesOfPart.try_emplace(part);
  if (!isNew)
    return found->second;

  // Right after the definition, so that the words reach every use of it.
  IRBuilder<> at(builder.getContext());
  if (auto *definition = dyn_cast<Instruction>(part)) {
    BasicBlock *block = definition->getParent();
    at.SetInsertPoint(block, isa<PHINode>(part) ? block->getFirstNonPHIIt()
                                                : std::next(definition->getIterator()));
  } else {
    BasicBlock &entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
    at.SetInsertPoint(&entry, entry.begin());
  }
  at.SetCurrentDebugLocation(builder.getCurrentDebugLocation());
  Type *type = part->getType();
  const llvm::KnownBits known = knownBitsOf(old, scalarOf(type).width);
  for (unsigned lane = 0; lane < laneCount(type); ++lane)
    found->second.push_back(importScalar(
        at, type->isVectorTy() ? at.CreateExtractElement(part, at.getInt32(lane)) : part, known));
  return found->second;
}

Value *ValueMap::exportPiece(Type *element, std::span<const Integer> lanes) {
  const Parts scalars =
      map_to_vector<4>(lanes, [&](const Integer &lane) { return exportScalar(element, lane); });
  Value *part = scalars.size() == 1 ? scalars.front() : wholeVectorOf(scalars);
  if (part == nullptr) {
    part = Constant::getNullValue(withLanes(element, scalars.size()));
    for (auto [index, scalar] : enumerate(scalars))
      part = builder.CreateInsertElement(part, scalar, builder.getInt32(index));
  }
  if (!isa<Constant>(part))
    lanesOfPart.try_emplace(part, lanes.begin(), lanes.end());
  return part;
}

Lanes ValueMap::toLanes(const Leaf &leaf, const Value *old) {
  Lanes lanes = leaf.lanes;
  for (Value *part : leaf.parts)
    append_range(lanes, importPart(part, old));
  return lanes;
}

Leaf ValueMap::fromLanes(Type *type, const Lanes &lanes) {
  Leaf leaf{type, {}, {}};
  if (!hasLegalElements(target, type)) {
    leaf.lanes = lanes;
    for (const Integer &lane : lanes) {
      words.materializeAll(lane.dirtyWords());
      if (lane.wide.bits)
        words.materialize(lane.wide.bits);
    }
  }
  for (Piece piece : planOf(target, type).pieces)
    leaf.parts.push_back(
        exportPiece(type->getScalarType(), std::span(lanes).subspan(piece.firstLane, piece.lanes)));
  return leaf;
}

Leaves ValueMap::freeze(Leaves leaves) {
  for (Leaf &leaf : leaves) {
    for (Value *&part : leaf.parts)
      if (!isa<Constant>(part))
        part = builder.CreateFreeze(part);
    for (Integer &lane : leaf.lanes) {
      Nodes nodes;
      for (Value *word : words.materializeAll(lane.dirtyWords()))
        nodes.push_back(words.input(word));
      lane = {lane.width(), nodes};
    }
  }
  return leaves;
}

Parts ValueMap::flatten(const Leaves &leaves) {
  Parts parts;
  for (const Leaf &leaf : leaves) {
    append_range(parts, leaf.parts);
    for (const Integer &lane : leaf.lanes)
      append_range(parts, words.materializeAll(lane.extendedWords()));
  }
  return parts;
}

Parts ValueMap::toCarriers(const Leaf &leaf) {
  return map_to_vector<4>(leaf.lanes, [&](const Integer &lane) {
    return words.materialize(toCarrier(lane, scalarOf(leaf.type)));
  });
}

Leaf ValueMap::fromCarriers(Type *type, ArrayRef<Value *> parts) {
  Leaf leaf{type, {}, {}};
  for (Value *part : parts)
    leaf.lanes.push_back(fromCarrier(words.input(part), scalarOf(type)));
  return leaf;
}

Leaves ValueMap::unflatten(const Value &old, ArrayRef<Value *> parts) {
  Leaves leaves;
  for (const Member &member : membersOf(old.getType(), layout)) {
    Leaf &leaf = leaves.emplace_back(Leaf{member.type, {}, {}});
    const TypePlan plan = planOf(target, member.type);
    leaf.parts.assign(parts.take_front(plan.pieces.size()));
    parts = parts.drop_front(plan.pieces.size());
    if (plan.wordsPerLane == 0)
      continue;
    const unsigned width = scalarOf(member.type).width;
    const llvm::KnownBits known = knownBitsOf(&old, width);
    for (unsigned lane = 0; lane < laneCount(member.type); ++lane) {
      Nodes nodes;
      for (unsigned index = 0; index < plan.wordsPerLane; ++index)
        nodes.push_back(words.input(parts.consume_front(), knownWord(known, index)));
      leaf.lanes.emplace_back(width, nodes);
    }
  }
  return leaves;
}

} // namespace spvfit

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Pointer arithmetic on an offset and a tag. No buffer on Vulkan reaches 4 GiB,
// so the low word of any index is enough, and its other words die unread.

#include "FunctionLegalizer.h"
#include "Stages.h"
#include "spvfit/Core/Recipes.h"

using namespace llvm;

namespace spvfit {
namespace {

Node offsetIn(const Integer &pointer) { return pointer.dirtyWords()[0]; }
Node tagIn(const Integer &pointer) { return pointer.dirtyWords()[1]; }

} // namespace

Leaves FunctionLegalizer::operand(Value *value, unsigned unit) {
  Leaves leaves = values.get(value);
  if (!value->getType()->isPointerTy())
    return leaves;
  Integer &pointer = leaves.front().lanes.front();
  const bool isNull = isa<ConstantData>(value);
  const Node offset = isNull ? graph.word(0 - addressBias / unit)
                             : offsetIn(pointer) * (pointers.unitOf(value) / unit);
  pointer = Integer({offset, tagIn(pointer)});
  return leaves;
}

void FunctionLegalizer::visitGetElementPtr(GetElementPtrInst &gep) {
  const OffsetSum sum = offsetOf(gep);
  const unsigned unit = pointers.unitOf(&gep);
  auto inUnits = [&](uint64_t bytes) { return static_cast<uint32_t>(bytes / unit); };

  Lanes result = broadcast(operand(gep.getPointerOperand(), unit).front().lanes, gep.getType());
  auto add = [](Integer &pointer, Node amount) {
    pointer = Integer({offsetIn(pointer) + amount, tagIn(pointer)});
  };
  for (const OffsetSum::Term &term : sum.terms)
    for (auto [pointer, index] : zip(result, broadcast(values.lanesOf(term.index), gep.getType())))
      add(pointer, resize(index, hostWordBits, Signedness::Signed).lowWord() * inUnits(term.scale));
  for (Integer &pointer : result)
    add(pointer, graph.word(inUnits(sum.constant)));
  defineLanes(gep, result);
}

void FunctionLegalizer::visitPointerComparison(ICmpInst &compare, const Operation &operation) {
  const unsigned unit =
      std::min(pointers.unitOf(compare.getOperand(0)), pointers.unitOf(compare.getOperand(1)));
  // The bias keeps a pointer just before an object below the object's start.
  auto key = [&](const Integer &pointer) {
    const Node offset = offsetIn(pointer) + (compare.isEquality() ? 0 : addressBias / unit);
    return compare.hasMetadata(compareOffsetsOnly) ? Integer(offset)
                                                   : Integer({offset, tagIn(pointer)});
  };
  const Leaves left = operand(compare.getOperand(0), unit);
  const Leaves right = operand(compare.getOperand(1), unit);
  Lanes result;
  for (auto [a, b] : zip(left.front().lanes, right.front().lanes))
    result.push_back(lower(operation, std::array{key(a), key(b)}).front());
  defineLanes(compare, result);
}

Integer FunctionLegalizer::encodeAddress(const Integer &pointer, Type *type) {
  const Node offset = offsetIn(pointer) + addressBias;
  if (layout.getPointerSizeInBits(type->getPointerAddressSpace()) == 64)
    return Integer({offset, tagIn(pointer)});
  return Integer((tagIn(pointer) << memory.tagShift()) + offset);
}

Integer FunctionLegalizer::decodeAddress(const Integer &address) {
  const Node low = address.lowWord();
  if (address.width() == 64)
    return Integer({low - addressBias, address.dirtyWords()[1]});
  return Integer({(low & lowMask(memory.tagShift())) - addressBias, low >> memory.tagShift()});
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

} // namespace spvfit

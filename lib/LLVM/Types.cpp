// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Types.h"

using namespace llvm;

namespace spvfit {
namespace {

/// LLVM's ComputeValueTypes would visit each element of a huge array of empty structs.
void collectMembers(Type *type, uint64_t offset, const DataLayout &layout,
                    SmallVectorImpl<Member> &members) {
  if (auto *structure = dyn_cast<StructType>(type)) {
    for (auto [index, field] : enumerate(structure->elements()))
      collectMembers(field, offset + layout.getStructLayout(structure)->getElementOffset(index),
                     layout, members);
  } else if (auto *array = dyn_cast<ArrayType>(type)) {
    const uint64_t stride = layout.getTypeAllocSize(array->getElementType());
    for (uint64_t i = 0; stride != 0 && i < array->getNumElements(); ++i)
      collectMembers(array->getElementType(), offset + i * stride, layout, members);
  } else if (!type->isVoidTy()) {
    members.push_back({type, offset});
  }
}

unsigned countMembers(const Type *type) {
  if (type->isArrayTy())
    return type->getArrayNumElements() * countMembers(type->getArrayElementType());
  if (!type->isStructTy())
    return 1;
  unsigned count = 0;
  for (const Type *field : type->subtypes())
    count += countMembers(field);
  return count;
}

} // namespace

std::optional<Scalar> tryScalarOf(const Type *type) {
  if (isa<FixedVectorType>(type))
    type = type->getScalarType();
  switch (type->getTypeID()) {
  case Type::IntegerTyID:
    return Scalar::integer(type->getIntegerBitWidth());
  case Type::PointerTyID:
    return pointerScalar;
  case Type::HalfTyID:
    return Scalar::f16();
  case Type::BFloatTyID:
    return Scalar::bf16();
  case Type::FloatTyID:
    return Scalar::f32();
  case Type::DoubleTyID:
    return Scalar::f64();
  default:
    return std::nullopt;
  }
}

Scalar scalarOf(const Type *type) { return tryScalarOf(type).value_or(Scalar()); }

Type *typeOf(Scalar scalar, LLVMContext &context) {
  for (Type *format : {Type::getHalfTy(context), Type::getBFloatTy(context),
                       Type::getFloatTy(context), Type::getDoubleTy(context)})
    if (scalarOf(format) == scalar)
      return format;
  return IntegerType::get(context, scalar.width);
}

unsigned laneCount(const Type *type) {
  const auto *vector = dyn_cast<FixedVectorType>(type);
  return vector != nullptr ? vector->getNumElements() : 1;
}

Type *withLanes(Type *element, unsigned lanes) {
  return lanes == 1 ? element : FixedVectorType::get(element, lanes);
}

bool containsPointer(const Type *type) {
  return type->isPointerTy() || any_of(type->subtypes(), containsPointer);
}

SmallVector<Member, 1> membersOf(Type *type, const DataLayout &layout) {
  SmallVector<Member, 1> members;
  collectMembers(type, 0, layout, members);
  return members;
}

unsigned firstMemberOf(Type *aggregate, ArrayRef<unsigned> indices) {
  unsigned position = 0;
  for (unsigned index : indices) {
    if (aggregate->isArrayTy()) {
      aggregate = aggregate->getArrayElementType();
      position += index * countMembers(aggregate);
    } else {
      for (const Type *field : aggregate->subtypes().take_front(index))
        position += countMembers(field);
      aggregate = aggregate->getStructElementType(index);
    }
  }
  return position;
}

bool isOpaque(const Target &target, const Type *type) {
  return (type->isPointerTy() && target.traits().hasPhysicalPointers) ||
         (type->isTargetExtTy() && target.traits().hasHandles);
}

bool hasLegalElements(const Target &target, const Type *type) {
  const std::optional<Scalar> scalar = tryScalarOf(type);
  return isOpaque(target, type) ||
         (scalar && !type->isPtrOrPtrVectorTy() && target.hasScalar(*scalar));
}

bool isLegalInMemory(const Target &target, const Type *type) {
  if (type->isAggregateType())
    return all_of(type->subtypes(),
                  [&](const Type *member) { return isLegalInMemory(target, member); });
  return isLegal(target, type) && !type->isIntOrIntVectorTy(1) && !type->isPointerTy();
}

Type *storageTypeFor(const Target &target, Type *type, const DataLayout &layout) {
  if (isLegalInMemory(target, type))
    return type;
  if (type->isPointerTy())
    return layout.getIntPtrType(type);
  const uint64_t bits = layout.getTypeAllocSizeInBits(type);
  const uint64_t cellBits =
      std::min<uint64_t>(layout.getABITypeAlign(type).value() * 8, hostWordBits);
  return ArrayType::get(IntegerType::get(type->getContext(), cellBits), bits / cellBits);
}

bool isLegal(const Target &target, const Type *type) {
  return hasLegalElements(target, type) &&
         (!type->isVectorTy() || target.hasVector(laneCount(type)));
}

TypePlan planOf(const Target &target, const Type *type) {
  if (isOpaque(target, type))
    return {{{0, 1}}, 0};
  if (type->isPtrOrPtrVectorTy())
    return {{}, pointerScalar.width / hostWordBits};
  return planType(target, scalarOf(type), laneCount(type));
}

SmallVector<Type *> partTypes(const Target &target, Type *type, const DataLayout &layout) {
  SmallVector<Type *> parts;
  for (const Member &member : membersOf(type, layout)) {
    const TypePlan plan = planOf(target, member.type);
    for (Piece piece : plan.pieces)
      parts.push_back(withLanes(member.type->getScalarType(), piece.lanes));
    parts.append(size_t{plan.wordsPerLane} * laneCount(member.type),
                 Type::getInt32Ty(type->getContext()));
  }
  return parts;
}

} // namespace spvfit

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Declarations.h"

#include "LLVM/Types.h"

using namespace llvm;

namespace spvfit {

bool Declarations::isStorageOnly(const Type *type) const {
  return type->isIntegerTy() && !target.hasScalar(Scalar::integer(type->getIntegerBitWidth()));
}

Id Declarations::type(Type *type) {
  if (const Id known = types.lookup(type))
    return known;
  const Id id = declareType(type);
  return types[type] = id;
}

Id Declarations::declareType(Type *declared) {
  spirv::Operands members;
  for (Type *member : declared->subtypes())
    members.emplace_back(type(member));
  if (declared->isVoidTy())
    return builder.declare(spv::OpTypeVoid, {}, {});
  if (declared->isVectorTy())
    return builder.vectorType(members[0].id(), laneCount(declared));
  if (declared->isArrayTy())
    return builder.declare(spv::OpTypeArray, {},
                           {members[0], builder.word(declared->getArrayNumElements())});
  if (declared->isStructTy() || declared->isFunctionTy())
    return builder.declare(declared->isStructTy() ? spv::OpTypeStruct : spv::OpTypeFunction, {},
                           members);
  return builder.scalarType(scalarOf(declared), !isStorageOnly(declared));
}

Id Declarations::constant(Constant &value) {
  if (const Id known = constants.lookup(&value))
    return known;
  const Id id = declareConstant(value);
  return constants[&value] = id;
}

Id Declarations::declareConstant(Constant &value) {
  Type *valueType = value.getType();
  spv::Op opcode = spv::OpConstant;
  spirv::Operands operands;
  if (isa<UndefValue, ConstantAggregateZero, ConstantPointerNull, ConstantTargetNone>(value)) {
    opcode = spv::OpConstantNull;
  } else if (valueType->isVectorTy() || valueType->isAggregateType()) {
    // An address is a specialization constant, and so is what holds one.
    opcode = value.needsRelocation() ? spv::OpSpecConstantComposite : spv::OpConstantComposite;
    for (unsigned i = 0; Constant *member = value.getAggregateElement(i); ++i)
      operands.emplace_back(constant(*member));
  } else if (valueType->isIntegerTy(1)) {
    opcode = value.isOneValue() ? spv::OpConstantTrue : spv::OpConstantFalse;
  } else {
    const APInt bits = isa<ConstantFP>(value)
                           ? cast<ConstantFP>(value).getValueAPF().bitcastToAPInt()
                           : value.getUniqueInteger();
    operands.emplace_back(Lo_32(bits.getZExtValue()));
    if (bits.getBitWidth() == 64)
      operands.emplace_back(Hi_32(bits.getZExtValue()));
  }
  return builder.declare(opcode, type(valueType), operands);
}

Id Declarations::variable(spv::StorageClass storage, Id pointee, Id initializer) {
  spirv::Operands operands{storage};
  if (initializer)
    operands.emplace_back(initializer);
  return builder.declareDistinct(spv::OpVariable, builder.pointerType(storage, pointee), operands);
}

Id Declarations::builtinVariable(spv::BuiltIn builtin, Id type) {
  Id &id = builtins[builtin];
  if (!id) {
    id = variable(spv::StorageClassInput, type);
    builder.decorate(id, spv::DecorationBuiltIn, {builtin});
  }
  return id;
}

} // namespace spvfit

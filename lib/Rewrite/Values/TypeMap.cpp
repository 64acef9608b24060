// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TypeMap.h"
#include "Core/Float/SmallFloats.h"

#include "SPIRV/FloatFormats.h"
#include <algorithm>

namespace spvfit::rewriter {

bool isStageInterface(spv::StorageClass storage) {
  return storage == spv::StorageClassInput || storage == spv::StorageClassOutput;
}

Shape Shape::child() const {
  Shape part = *this;
  (columns != 0 ? part.columns : part.lanes) = 0;
  return part;
}

Shape Shape::withLanes(unsigned count) const {
  Shape other = *this;
  other.lanes = count == 1 ? 0 : count;
  return other;
}

/// Exact floats keep the bits of a NaN, which only a word promises. And no specialization constant
/// can cast a word to a float.
static bool mayHoldHalvesAsFloats(const Input &input, const Target &target) {
  return target.floats == Floats::Device &&
         std::ranges::none_of(input.module.globals, [&](const Instruction &global) {
           return (global.opcode == spv::OpSpecConstant ||
                   global.opcode == spv::OpSpecConstantOp) &&
                  input.contains(input.type(global.type),
                                 [](const Type &number) { return staysInF32(number.scalar); });
         });
}

TypeMap::TypeMap(const Input &input, const Target &target, Output &output)
    : input(input), target(target), output(output), builder(output.builder),
      areHalvesFloats(mayHoldHalvesAsFloats(input, target)) {}

bool TypeMap::holdsAsFloat(const Shape &shape) const {
  return areHalvesFloats && !shape.isNative && staysInF32(shape.scalar);
}

Shape TypeMap::shapeOf(const Type &number) const {
  if (number.isAddress()) {
    if (needsWordsBehindAddress(input.type(number.element)))
      return flatPointerShape;
    return {.scalar = number.scalar, .pointer = number.id};
  }
  const bool isNative =
      number.isBool || (number.scalar.width != 1 && target.holdsScalar(number.scalar));
  return {number.scalar, isNative, number.isBool, number.isSigned, number.lanes, number.columns};
}

bool TypeMap::isLegal(const Shape &shape) const {
  return shape.isNative && (shape.isScalar() || target.hasVector(shape.lanes));
}

Id TypeMap::nativeScalar(const Shape &shape) {
  if (shape.pointer)
    return shape.pointer;
  if (shape.isBool)
    return builder.boolType();
  if (shape.scalar.isFloat())
    return builder.declare(spv::OpTypeFloat, {}, spirv::operandsOfFloatType(shape.scalar));
  return builder.declare(spv::OpTypeInt, {}, {shape.scalar.width, shape.isSigned ? 1U : 0U});
}

Id TypeMap::typeFor(const Shape &shape) {
  auto sequence = [&](Id element, unsigned count, bool mayBeVector) {
    return mayBeVector && target.hasVector(count)
               ? builder.vectorType(element, count)
               : builder.declare(spv::OpTypeArray, {}, {element, builder.word(count)});
  };
  if (shape.columns != 0) {
    const Id column = typeFor(shape.child());
    return isLegal(shape) ? builder.declare(spv::OpTypeMatrix, {}, {column, shape.columns})
                          : sequence(column, shape.columns, false);
  }
  if (!shape.isScalar())
    return sequence(typeFor(shape.child()), shape.lanes, shape.isNative || shape.numWords() == 1);
  if (shape.isNative)
    return nativeScalar(shape);
  if (holdsAsFloat(shape))
    return builder.scalarType(Scalar::f32());
  return shape.numWords() == 1 ? builder.wordType()
                               : sequence(builder.wordType(), shape.numWords(), true);
}

bool TypeMap::changes(const Type &type) const {
  if (const bool *known = changed.find(type.id))
    return *known;
  changed[type.id] = false; // This ends the recursion through a pointer to itself.
  if (type.is(spv::OpTypePointer) && !type.isAddress()) {
    const Type &pointee = input.type(type.element);
    return changed[type.id] =
               isStageInterface(type.storage) ? changesInInterface(pointee) : changes(pointee);
  }
  return changed[type.id] =
             input.contains(type, [&](const Type &number) { return !isLegal(shapeOf(number)); });
}

bool TypeMap::keepsLayout(const Type &type) const {
  return !input.contains(type, [&](const Type &number) {
    // Two words are aligned as one 64-bit scalar is, under every layout.
    const bool isTwoWords = number.scalar.width == 64 && number.lanes == 0;
    return !isTwoWords && !isLegal(shapeOf(number));
  });
}

bool TypeMap::lacksStorage(const Type &type, StorageClass storage) const {
  return storage != StorageClass::Workgroup && input.contains(type, [&](const Type &number) {
    return number.scalar.width < 32 && !target.hasStorage(storage, number.scalar.width);
  });
}

bool TypeMap::changesInInterface(const Type &type) const {
  return input.contains(type, [&](const Type &number) {
    return !isLegal(shapeOf(number)) ||
           (number.scalar.width == 16 && !target.has(Capability::StorageInputOutput16));
  });
}

Shape TypeMap::widenedShape(const Type &number) const {
  Shape shape = shapeOf(number);
  if (shape.numWords() == 1) {
    shape.scalar = shape.scalar.isFloat() ? Scalar::f32() : Scalar::integer(32);
    shape.isNative = true;
    return shape;
  }
  // Past one location it is an array of four-word elements.
  const unsigned words = shape.numWords() * shape.numLanes();
  if (words <= 4)
    return Shape{Scalar::integer(32)}.withLanes(words);
  return {.scalar = Scalar::integer(128), .isNative = false, .lanes = divideCeil(words, 4)};
}

Id TypeMap::interfaceType(const Type &type) {
  if (!changesInInterface(type))
    return typeFor(type);
  // Each column starts a location.
  if (type.columns != 0 && type.scalar.width > 32)
    return builder.declare(spv::OpTypeArray, {},
                           {interfaceType(input.type(type.element)), builder.word(type.columns)});
  if (type.isNumber()) {
    if (type.scalar.width != 16 || !target.has(Capability::StorageInputOutput16))
      return typeFor(widenedShape(type));
    const Id column = builder.vectorType(nativeScalar(shapeOf(type)), std::max(type.lanes, 1U));
    return type.columns == 0 ? column
                             : builder.declare(spv::OpTypeMatrix, {}, {column, type.columns});
  }
  if (const Id *known = interfaceTypes.find(type.id))
    return *known;
  Operands operands = input.definition(type.id).operands;
  for (Operand &operand : operands)
    if (input.isType(operand.id()))
      operand = interfaceType(input.type(operand.id()));
  const Id copy = builder.declareDistinct(type.opcode, {}, operands);
  output.copyAnnotations(type.id, copy);
  return interfaceTypes[type.id] = copy;
}

void TypeMap::declareAggregate(const Instruction &declaration) {
  using namespace spv;
  const Type &type = input.type(declaration.result);
  if (!keepsLayout(type))
    output.dropDecorations(type.id,
                           {DecorationOffset, DecorationArrayStride, DecorationMatrixStride,
                            DecorationRowMajor, DecorationColMajor});
  for (uint32_t i = 0; i < type.members.size(); ++i)
    if (changes(input.type(type.members[i])))
      output.dropDecorations(type.id, {DecorationRelaxedPrecision}, i);
  output.append(declaration);
}

void TypeMap::declare(const Instruction &declaration) {
  const Type &type = input.type(declaration.result);
  // What only the replaced types and flattened buffers used goes with them.
  if (input.isUsed(type.id) || changes(type) || lacksStorage(type, StorageClass::Buffer))
    output.allowRemoval(type.id);
  if (type.isNumber() && changes(type)) {
    output.replace(type.id, typeFor(shapeOf(type)));
    return;
  }
  if (type.isArray() || type.is(spv::OpTypeStruct)) {
    declareAggregate(declaration);
    return;
  }

  Instruction mapped = declaration;
  for (Operand &operand : mapped.operands)
    if (operand.isId)
      operand = output.resolve(operand.id());
  const bool isPointer = type.is(spv::OpTypePointer);
  if (isPointer && !type.isUntyped && isStageInterface(type.storage))
    mapped.operands[1] = interfaceType(input.type(type.element));
  // Pointer types may repeat, and may differ in their decorations.
  const Id shared = type.isAddress() ? type.id : builder.adopt(mapped);
  if (shared == type.id || (isPointer && input.decoration(type.id, spv::DecorationArrayStride)))
    output.append(std::move(mapped));
  else
    output.replace(type.id, shared);
}

} // namespace spvfit::rewriter

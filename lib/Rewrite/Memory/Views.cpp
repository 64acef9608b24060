// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Declares the arrays of cells that a flattened variable is seen through.

#include "Core/Target/Capabilities.h"
#include "Roots.h"

#include <algorithm>

namespace spvfit::rewriter {
namespace {

/// Stands in for the size of a uniform block, where only specialization gives it.
constexpr uint32_t unknownBlockBytes = 65536;

} // namespace

unsigned Roots::cellSizes(spv::StorageClass storage, StorageClass kind) const {
  unsigned sizes = 32;
  if (kind != StorageClass::Buffer || storage == spv::StorageClassShaderRecordBufferKHR)
    return sizes;
  if (storage != spv::StorageClassPhysicalStorageBuffer && target.traits().hasAliasedBindings)
    sizes |= 128;
  // The 8-bit extension counts an old BufferBlock as uniform; the 16-bit one does not.
  if (target.hasStorage(storage == spv::StorageClassUniform ? StorageClass::Uniform : kind, 8))
    sizes |= 8;
  if (target.hasStorage(kind, 16))
    sizes |= 16;
  // An address can only be cast to a pointer to a type that has arithmetic.
  for (unsigned bits : {8U, 16U})
    if (storage == spv::StorageClassPhysicalStorageBuffer &&
        !target.hasScalar(Scalar::integer(bits)))
      sizes &= ~bits;
  return sizes;
}

Id Roots::cellType(spv::StorageClass storage, unsigned bits) {
  // The 8-bit extension counts an old BufferBlock as uniform; the 16-bit one does not.
  const bool isUniform = bits == 8 && storage == spv::StorageClassUniform;
  if (const std::optional<Capability> needed =
          capabilityForStorage(isUniform ? StorageClass::Uniform : StorageClass::Buffer, bits))
    output.builder.requireCapability(*needed);
  return bits > 32 ? output.builder.vectorType(output.builder.wordType(), bits / 32)
                   : output.builder.integerType(bits);
}

uint64_t endOf(const Input &input, const Type &type, uint32_t matrixBytes) {
  if (type.isNumber() && type.columns == 0)
    return std::max(type.lanes, 1U) * type.scalar.bytesInMemory();
  const std::optional<uint32_t> count = input.numChildren(type);
  if (!count)
    return unknownBlockBytes;
  if (type.isArray())
    return uint64_t{*count - 1} *
               input.decoration(type.id, spv::DecorationArrayStride).value_or(0) +
           endOf(input, input.type(type.element), matrixBytes);
  uint64_t end = 0;
  for (uint32_t i = 0; i < type.members.size(); ++i) {
    const Type *inner = &input.type(type.members[i]);
    while (inner->isArray())
      inner = &input.type(inner->element);
    const bool isRowMajor = input.decoration(type.id, spv::DecorationRowMajor, i).has_value();
    const uint32_t stride = input.decoration(type.id, spv::DecorationMatrixStride, i).value_or(0);
    const auto [major, minor] = isRowMajor ? std::pair(inner->lanes, inner->columns)
                                           : std::pair(inner->columns, inner->lanes);
    end = std::max(end, input.decoration(type.id, spv::DecorationOffset, i).value_or(0) +
                            endOf(input, input.type(type.members[i]),
                                  (major - 1) * stride + minor * inner->scalar.bytesInMemory()));
  }
  return type.columns != 0 ? matrixBytes : end;
}

uint32_t Roots::numWords(const Root &root) const {
  return divideCeil(std::min<uint64_t>(endOf(input, *root.block), unknownBlockBytes), 4);
}

Id Roots::blockOfCells(Root &root, Id cellType, unsigned cellBytes) {
  spirv::Builder &builder = output.builder;
  const Type &block = *root.block;
  if (root.isPacked)
    return builder.declare(spv::OpTypeArray, {}, {cellType, root.packedWords});
  const auto numMembers = static_cast<uint32_t>(block.members.size());
  auto countMembers = [&](spv::Decoration kind) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < numMembers; ++i)
      count += input.decoration(block.id, kind, i) ? 1 : 0;
    return count;
  };
  root.isVolatile = countMembers(spv::DecorationVolatile) != 0 ||
                    input.decoration(root.variable, spv::DecorationVolatile);
  if (root.kind == StorageClass::PushConstant) {
    root.firstByte = ~0U;
    for (uint32_t i = 0; i < numMembers; ++i)
      root.firstByte = std::min(
          root.firstByte, input.decoration(block.id, spv::DecorationOffset, i).value_or(0) & ~3U);
  } else if (root.kind == StorageClass::Uniform) { // std140 has no tighter array.
    cellType = builder.vectorType(cellType, 4);
    cellBytes *= 4;
  }

  Id cells;
  if (root.kind == StorageClass::Buffer) {
    cells = builder.declareDistinct(spv::OpTypeRuntimeArray, {}, {cellType});
  } else {
    // An untyped pointer may reach all of a uniform buffer, whatever its variable declares.
    const bool isOpenEnded = root.kind == StorageClass::Uniform && root.hasUntypedPointers;
    const auto bytes = isOpenEnded ? unknownBlockBytes
                                   : static_cast<uint32_t>(endOf(input, block)) - root.firstByte;
    cells = builder.declareDistinct(spv::OpTypeArray, {},
                                    {cellType, builder.word(divideCeil(bytes, cellBytes))});
  }
  builder.decorate(cells, spv::DecorationArrayStride, {cellBytes});
  const Id flat = builder.declareDistinct(spv::OpTypeStruct, {}, {cells});
  builder.name(flat, input.nameOf(block.id));
  builder.decorate(flat, input.decoration(block.id, spv::DecorationBlock)
                             ? spv::DecorationBlock
                             : spv::DecorationBufferBlock);
  builder.decorateMember(flat, 0, spv::DecorationOffset, root.firstByte);
  for (spv::Decoration kind :
       {spv::DecorationCoherent, spv::DecorationVolatile, spv::DecorationNonWritable})
    if (countMembers(kind) >= (kind == spv::DecorationNonWritable ? numMembers : 1))
      output.module.annotations.push_back({spv::OpMemberDecorate, {}, {}, {flat, 0U, kind}});
  return flat;
}

Id Roots::view(Root &root, Id cellType, unsigned cellBytes) {
  if (const auto found = root.views.find(cellType); found != root.views.end())
    return found->second;
  spirv::Builder &builder = output.builder;
  const Id block = blockOfCells(root, cellType, cellBytes);
  Id pointee = block;
  if (root.descriptors != nullptr) {
    const Instruction &array =
        *std::ranges::find(output.module.globals, root.descriptors->id, &Instruction::result);
    Operands operands = array.operands;
    operands[0] = pointee;
    pointee = builder.declareDistinct(array.opcode, {}, operands);
  }
  const Id type = builder.pointerType(root.storage, pointee);
  const Id id = root.views.empty() ? root.variable : output.module.newId();
  Operands operands{root.storage};
  if (input.hasInitializer(root.variable)) // Workgroup memory can start as zeros.
    operands.emplace_back(output.null(pointee));
  output.module.globals.push_back({spv::OpVariable, type, id, operands});
  // A store to part of a word reads the word.
  output.dropDecorations(id, {spv::DecorationNonReadable});
  if (id != root.variable) {
    output.copyAnnotations(root.variable, id);
    for (Instruction &entryPoint : output.module.entryPoints)
      if (std::ranges::count(entryPoint.operands, Operand(root.variable)) != 0)
        entryPoint.operands.emplace_back(id);
    for (Id alias : {root.variable, id}) {
      output.dropDecorations(alias, {spv::DecorationRestrict});
      if (root.usage->isWritten && !input.decoration(root.variable, spv::DecorationAliased))
        builder.decorate(alias, spv::DecorationAliased);
    }
  }
  root.blocks[id] = block;
  return root.views[cellType] = id;
}

} // namespace spvfit::rewriter

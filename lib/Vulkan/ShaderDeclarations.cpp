// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ShaderDeclarations.h"

#include "LLVM/ForVulkan/Tables.h"

#include "Core/Target/Capabilities.h"
#include "spvfit/Core/Limits.h"
#include "spvfit/LLVM/DeviceCalls.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace spvfit {
namespace {

bool ordersMemory(const Instruction &instruction) {
  if (deviceCallOf(instruction) == DeviceCall::Barrier ||
      deviceCallOf(instruction) == DeviceCall::SubgroupBarrier)
    return (cast<ConstantInt>(instruction.getOperand(0))->getZExtValue() & GlobalFence) != 0;

  if (const auto *load = dyn_cast<LoadInst>(&instruction))
    return isStrongerThanMonotonic(load->getOrdering()) || load->isVolatile();
  if (const auto *store = dyn_cast<StoreInst>(&instruction))
    return isStrongerThanMonotonic(store->getOrdering()) || store->isVolatile();
  if (const auto *update = dyn_cast<AtomicRMWInst>(&instruction))
    return isStrongerThanMonotonic(update->getOrdering());
  if (const auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
    return isStrongerThanMonotonic(exchange->getMergedOrdering());
  return isa<FenceInst>(instruction);
}

/// Whether the kernel passes data between invocations through buffers, which
/// Vulkan's caches allow only for coherent ones.
bool ordersBufferAccesses(const Function &kernel) {
  SetVector<const Function *> reached;
  reached.insert(&kernel);
  for (size_t next = 0; next < reached.size(); ++next)
    for (const Instruction &instruction : instructions(*reached[next])) {
      if (ordersMemory(instruction))
        return true;
      if (const auto *call = dyn_cast<CallInst>(&instruction))
        reached.insert(call->getCalledFunction());
    }
  return false;
}

/// The pointers to its cells, in the kernel and in the functions that it is passed to.
SmallVector<const GetElementPtrInst *> cellsOf(const Argument &argument) {
  SmallVector<const GetElementPtrInst *> cells;
  SetVector<const Argument *> aliases;
  aliases.insert(&argument);
  for (size_t next = 0; next < aliases.size(); ++next)
    for (const Use &use : aliases[next]->uses())
      if (const auto *call = dyn_cast<CallInst>(use.getUser()))
        aliases.insert(call->getCalledFunction()->getArg(use.getOperandNo()));
      else
        cells.push_back(cast<GetElementPtrInst>(use.getUser()));
  return cells;
}

bool hasOneView(const Argument &argument) {
  return all_equal(
      map_to_vector(cellsOf(argument), std::mem_fn(&GetElementPtrInst::getSourceElementType)));
}

bool isOnlyRead(const Argument &argument) {
  return all_of(cellsOf(argument),
                [](const User *cell) { return all_of(cell->users(), IsaPred<LoadInst>); });
}

} // namespace

Id ShaderDeclarations::specializationConstant(uint32_t id, uint32_t defaultValue) {
  Id &result = specializationConstants[id];
  if (!result) {
    result = builder.declareDistinct(spv::OpSpecConstant, builder.wordType(), {defaultValue});
    builder.decorate(result, spv::DecorationSpecId, {id});
  }
  return result;
}

Id ShaderDeclarations::blockType(Id array, uint32_t stride, spv::Decoration kind) {
  builder.decorate(array, spv::DecorationArrayStride, {stride});
  const Id block = builder.declareDistinct(spv::OpTypeStruct, {}, {array});
  builder.decorate(block, kind);
  builder.decorateMember(block, 0, spv::DecorationOffset, 0);
  return block;
}

CellArray ShaderDeclarations::declareGlobal(GlobalVariable &global) {
  const Id array = type(global.getValueType());
  if (global.getAddressSpace() == LocalSpace)
    return {variable(spv::StorageClassWorkgroup, array), spv::StorageClassWorkgroup, false};
  Constant &value = *global.getInitializer();
  const uint64_t length = value.getType()->getArrayNumElements();
  // spirv-opt, and so SwiftShader, crashes on an insertion into a null array.
  const bool spellsZeros =
      isa<ConstantAggregateZero, UndefValue>(value) && length <= maxInitializedBytes / 4;
  spirv::Operands zeros;
  if (spellsZeros)
    zeros.resize(length, constant(*value.getAggregateElement(0U)));
  const Id initializer =
      spellsZeros ? builder.declare(spv::OpConstantComposite, array, zeros) : constant(value);
  return {variable(spv::StorageClassPrivate, array, initializer), spv::StorageClassPrivate, false};
}

Id ShaderDeclarations::boundVariable(spv::StorageClass storage, Id type, uint32_t set,
                                     uint32_t binding) {
  const Id id = variable(storage, type);
  builder.decorate(id, spv::DecorationDescriptorSet, {set});
  builder.decorate(id, spv::DecorationBinding, {binding});
  return id;
}

CellArray ShaderDeclarations::declareBlock(Type *cell, uint32_t set, uint32_t binding) {
  // SPIR-V 1.0 has the storage class only by an extension, which bytes need anyway.
  const bool isBeforeStorageClass = builder.module.minorVersion < 3;
  const bool isOldStyle = isBeforeStorageClass && !target.has(Capability::StorageBuffer8BitAccess);
  if (isBeforeStorageClass && !isOldStyle)
    builder.requireExtension("SPV_KHR_storage_buffer_storage_class");
  if (const std::optional<Capability> needed =
          capabilityForStorage(StorageClass::Buffer, cell->getScalarSizeInBits()))
    builder.requireCapability(*needed);

  Id &block = bufferTypes[cell];
  if (!block)
    block = blockType(builder.declareDistinct(spv::OpTypeRuntimeArray, {}, {type(cell)}),
                      cell->getPrimitiveSizeInBits() / 8,
                      isOldStyle ? spv::DecorationBufferBlock : spv::DecorationBlock);
  const spv::StorageClass storage =
      isOldStyle ? spv::StorageClassUniform : spv::StorageClassStorageBuffer;
  return {boundVariable(storage, block, set, binding), storage, true};
}

CellArray ShaderDeclarations::declareBuffer(const Argument &argument, Type *cell,
                                            uint32_t binding) {
  const CellArray array = declareBlock(cell, reflection.argumentSet, binding);
  const Id id = array.variable;
  if (argument.hasNoAliasAttr() && isOnlyRead(argument))
    builder.decorate(id, spv::DecorationNonWritable);
  else if (!argument.hasNoAliasAttr() || !hasOneView(argument))
    builder.decorate(id, spv::DecorationAliased);
  if (ordersBufferAccesses(*argument.getParent()))
    builder.decorate(id, spv::DecorationCoherent);
  return array;
}

CellArray ShaderDeclarations::declareLocal(const ArgumentInfo &argument, Type *cell) {
  auto compute = [&](spv::Op opcode, Id left, uint32_t right) {
    return builder.declare(spv::OpSpecConstantOp, builder.wordType(),
                           {opcode, left, builder.word(right)});
  };
  const uint32_t cellBytes = cell->getIntegerBitWidth() / 8;
  Id length = specializationConstant(argument.specId, 1);
  if (argument.size > cellBytes) {
    length = compute(spv::OpIMul, length, argument.size / cellBytes);
  } else if (argument.size < cellBytes) {
    const uint32_t perCell = cellBytes / argument.size;
    length = compute(spv::OpUDiv, compute(spv::OpIAdd, length, perCell - 1), perCell);
  }
  const Id array = builder.declare(spv::OpTypeArray, {}, {type(cell), length});
  return {variable(spv::StorageClassWorkgroup, array), spv::StorageClassWorkgroup, false};
}

CellArray ShaderDeclarations::declareArgument(const Argument &argument, Type *cell,
                                              const KernelInfo &kernel) {
  unsigned position = 0;
  for (const ArgumentInfo &info : kernel.arguments)
    if ((info.kind == ArgumentKind::Buffer || info.kind == ArgumentKind::Local) &&
        position++ == argument.getArgNo())
      return info.kind == ArgumentKind::Local ? declareLocal(info, cell)
                                              : declareBuffer(argument, cell, info.binding);
  return kernel.valueBinding ? declareBuffer(argument, cell, *kernel.valueBinding)
                             : pushConstants(kernel);
}

CellArray ShaderDeclarations::pushConstants(const KernelInfo &kernel) {
  Id &block = pushBlocks[&kernel];
  if (!block) {
    const Id words = builder.declareDistinct(
        spv::OpTypeArray, {}, {builder.wordType(), builder.word(kernel.pushConstantBytes() / 4)});
    block = variable(spv::StorageClassPushConstant, blockType(words, 4, spv::DecorationBlock));
  }
  return {block, spv::StorageClassPushConstant, true};
}

CellArray ShaderDeclarations::cellArray(Argument &argument, Type *cell, const KernelInfo &kernel) {
  CellArray &array = cellArrays[{&argument, cell}];
  if (!array.variable) {
    array = declareArgument(argument, cell, kernel);
    builder.name(array.variable, argument.getName());
  }
  return array;
}

CellArray ShaderDeclarations::cellArray(GlobalVariable &global, Type *cell) {
  CellArray &array = cellArrays[{&global, cell}];
  if (array.variable)
    return array;
  array =
      isTableBuffer(global) ? declareBlock(cell, reflection.tableSet, 0) : declareGlobal(global);
  if (array.isBlock)
    builder.decorate(array.variable, spv::DecorationNonWritable);
  builder.name(array.variable, global.getName());
  return array;
}

Id ShaderDeclarations::texelElement(Type *texel, bool isSigned) {
  return isSigned && texel->isIntOrIntVectorTy() ? builder.signedType(32)
                                                 : type(texel->getScalarType());
}

Handle ShaderDeclarations::image(const ArgumentInfo &argument, Id element) {
  Handle &handle = handles[{&argument, element}];
  if (handle.variable)
    return handle;
  const ImageInfo &image = argument.image;
  const bool isSampled = image.access == ImageAccess::Read;
  if (image.isBuffer)
    builder.requireCapability(isSampled ? spv::CapabilitySampledBuffer
                                        : spv::CapabilityImageBuffer);
  else if (image.numAxes == 1)
    builder.requireCapability(isSampled ? spv::CapabilitySampled1D : spv::CapabilityImage1D);
  const uint32_t dim = image.isBuffer ? uint32_t{spv::DimBuffer} : image.numAxes - 1;
  handle.type =
      builder.declare(spv::OpTypeImage, {},
                      {element, dim, /*depth=*/0U, image.isArray ? 1U : 0U, /*multisampled=*/0U,
                       isSampled ? 1U : 2U, spv::ImageFormatUnknown});
  handle.variable = boundVariable(spv::StorageClassUniformConstant, handle.type,
                                  reflection.argumentSet, argument.binding);
  if (!isSampled)
    builder.decorate(handle.variable, image.access == ImageAccess::Write
                                          ? spv::DecorationNonReadable
                                          : spv::DecorationCoherent);
  builder.name(handle.variable, argument.name);
  return handle;
}

Handle ShaderDeclarations::sampler(const KernelInfo &kernel, uint32_t number) {
  const bool isLiteral = number >= firstLiteralSampler;
  Handle &handle = isLiteral ? literalSamplers[number] : handles[{&kernel.arguments[number], Id()}];
  if (!handle.variable) {
    handle.type = builder.declare(spv::OpTypeSampler, {}, {});
    handle.variable =
        boundVariable(spv::StorageClassUniformConstant, handle.type,
                      isLiteral ? reflection.samplerSet : reflection.argumentSet,
                      isLiteral ? number - firstLiteralSampler : kernel.arguments[number].binding);
  }
  return handle;
}

} // namespace spvfit

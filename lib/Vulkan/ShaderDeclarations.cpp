// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ShaderDeclarations.h"

#include "Core/Target/Capabilities.h"
#include "spvfit/Core/Limits.h"
#include "spvfit/LLVM/DeviceCalls.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace spvfit {
namespace {

/// Whether the kernel passes data between invocations through buffers, which
/// Vulkan's caches allow only for coherent ones.
bool ordersBufferAccesses(const Function &function) {
  return any_of(instructions(function), [](const Instruction &instruction) {
    if (deviceCallOf(instruction) == DeviceCall::Barrier)
      return (cast<ConstantInt>(instruction.getOperand(0))->getZExtValue() & GlobalFence) != 0;
    if (const auto *call = dyn_cast<CallInst>(&instruction))
      return !call->getCalledFunction()->isDeclaration() && !call->doesNotAccessMemory();
    if (const auto *load = dyn_cast<LoadInst>(&instruction))
      return isStrongerThanMonotonic(load->getOrdering()) || load->isVolatile();
    if (const auto *store = dyn_cast<StoreInst>(&instruction))
      return isStrongerThanMonotonic(store->getOrdering()) || store->isVolatile();
    if (const auto *update = dyn_cast<AtomicRMWInst>(&instruction))
      return isStrongerThanMonotonic(update->getOrdering());
    if (const auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
      return isStrongerThanMonotonic(exchange->getMergedOrdering());
    return isa<FenceInst>(instruction);
  });
}

bool hasOneView(const Argument &argument) {
  return all_equal(map_range(argument.users(), [](const User *cell) {
    return cast<GetElementPtrInst>(cell)->getSourceElementType();
  }));
}

bool isOnlyRead(const Argument &argument) {
  return all_of(argument.users(),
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

Id ShaderDeclarations::blockType(Id array, Type *cell, spv::Decoration kind) {
  const auto stride = static_cast<uint32_t>(cell->getPrimitiveSizeInBits() / 8);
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

CellArray ShaderDeclarations::declareBuffer(const Argument &argument, Type *cell,
                                            uint32_t binding) {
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
    block = blockType(builder.declareDistinct(spv::OpTypeRuntimeArray, {}, {type(cell)}), cell,
                      isOldStyle ? spv::DecorationBufferBlock : spv::DecorationBlock);
  const spv::StorageClass storage =
      isOldStyle ? spv::StorageClassUniform : spv::StorageClassStorageBuffer;
  const Id id = variable(storage, block);
  builder.decorate(id, spv::DecorationDescriptorSet, {0U});
  builder.decorate(id, spv::DecorationBinding, {binding});
  if (argument.hasNoAliasAttr() && isOnlyRead(argument))
    builder.decorate(id, spv::DecorationNonWritable);
  else if (!argument.hasNoAliasAttr() || !hasOneView(argument))
    builder.decorate(id, spv::DecorationAliased);
  if (ordersBufferAccesses(*argument.getParent()))
    builder.decorate(id, spv::DecorationCoherent);
  return {id, storage, true};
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
    if (info.kind != ArgumentKind::Value && position++ == argument.getArgNo())
      return info.kind == ArgumentKind::Local ? declareLocal(info, cell)
                                              : declareBuffer(argument, cell, info.binding);
  if (kernel.valueBinding)
    return declareBuffer(argument, cell, *kernel.valueBinding);
  const Id words = builder.declareDistinct(spv::OpTypeArray, {},
                                           {type(cell), builder.word(kernel.valueBytes / 4)});
  return {variable(spv::StorageClassPushConstant, blockType(words, cell, spv::DecorationBlock)),
          spv::StorageClassPushConstant, true};
}

CellArray ShaderDeclarations::cellArray(Value &object, Type *cell, const KernelInfo &kernel) {
  CellArray &array = cellArrays[{&object, cell}];
  if (!array.variable) {
    array = isa<Argument>(object) ? declareArgument(cast<Argument>(object), cell, kernel)
                                  : declareGlobal(cast<GlobalVariable>(object));
    builder.name(array.variable, object.getName());
  }
  return array;
}

} // namespace spvfit

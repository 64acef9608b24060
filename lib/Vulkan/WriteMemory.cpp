// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Variables, accesses, atomics and barriers.

#include "ShaderWriter.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "LLVM/ForVulkan/Specialize.h"
#include "LLVM/Legalize/PointerAnalysis.h"

using namespace llvm;

namespace spvfit {
namespace {

constexpr uint32_t sharedMemory =
    uint32_t{spv::MemorySemanticsUniformMemoryMask} | spv::MemorySemanticsWorkgroupMemoryMask;

} // namespace

/// Vulkan has nothing stronger than acquire and release, and wants storage
/// classes named exactly when there is an ordering.
uint32_t ShaderWriter::semanticsOf(AtomicOrdering ordering, bool reads, bool writes) const {
  const uint32_t order = acquireAndRelease(ordering, reads, writes);
  return order != 0 ? order | sharedMemory : order;
}

Id ShaderWriter::cellPointer(const CellArray &array, Type *cell, Id index) {
  if (builder.module.minorVersion >= 4 && array.storage != spv::StorageClassFunction)
    result.interface.insert(array.variable);
  spirv::Operands operands{array.variable};
  if (array.isBlock)
    operands.emplace_back(builder.word(0));
  operands.emplace_back(index);
  return emit(spv::OpAccessChain, builder.pointerType(array.storage, declarations.type(cell)),
              operands);
}

void ShaderWriter::writeCellPointer(GetElementPtrInst &gep) {
  Value *object = gep.getPointerOperand();
  Type *cell = gep.getSourceElementType();
  CellArray array{};
  if (auto *global = dyn_cast<GlobalVariable>(object))
    array = shader.cellArray(*global, cell);
  else if (Argument *argument = kernelArgumentOf(*object))
    array = shader.cellArray(*argument, cell, *kernel);
  else
    array = {idOf(object), spv::StorageClassFunction, false};
  ids[&gep] = cellPointer(array, cell, idOf(gep.getOperand(1)));
}

void ShaderWriter::writeAccess(Instruction &access) {
  if (auto *allocation = dyn_cast<AllocaInst>(&access)) {
    const Id array = declarations.type(allocation->getAllocatedType());
    const Id variable = emit(spv::OpVariable, builder.pointerType(spv::StorageClassFunction, array),
                             {spv::StorageClassFunction});
    builder.name(variable, access.getName());
    ids[&access] = variable;
    return;
  }
  if (access.isAtomic()) {
    Value *pointer = accessedPointer(access);
    const bool isLocal = pointer->getType()->getPointerAddressSpace() == LocalSpace;
    writeAtomic(access, idOf(pointer), isLocal ? spv::ScopeWorkgroup : spv::ScopeDevice);
    return;
  }
  spirv::Operands operands = idsOf(access.operands());
  std::ranges::reverse(operands);
  if (access.isVolatile())
    operands.emplace_back(spv::MemoryAccessVolatileMask);
  if (isa<LoadInst>(access))
    define(access, spv::OpLoad, operands);
  else
    emitVoid(spv::OpStore, operands);
}

void ShaderWriter::writeBarrier(spv::Scope group, uint32_t fences) {
  uint32_t semantics =
      fences != 0 ? spv::MemorySemanticsAcquireReleaseMask : spv::MemorySemanticsMaskNone;
  if ((fences & LocalFence) != 0)
    semantics |= spv::MemorySemanticsWorkgroupMemoryMask;
  if ((fences & GlobalFence) != 0)
    semantics |= spv::MemorySemanticsUniformMemoryMask;
  if ((fences & ImageFence) != 0)
    semantics |= spv::MemorySemanticsImageMemoryMask;
  const Id scope = builder.word(group);
  emitVoid(spv::OpControlBarrier, {scope, scope, builder.word(semantics)});
}

void ShaderWriter::writeFence(const FenceInst &fence) {
  const bool hasImages =
      kernel != nullptr &&
      is_contained(map_range(kernel->arguments, std::mem_fn(&ArgumentInfo::kind)),
                   ArgumentKind::Image);
  const uint32_t images =
      hasImages ? spv::MemorySemanticsImageMemoryMask : spv::MemorySemanticsMaskNone;
  emitVoid(spv::OpMemoryBarrier,
           {builder.word(spv::ScopeDevice),
            builder.word(semanticsOf(fence.getOrdering(), true, true) | images)});
}

} // namespace spvfit

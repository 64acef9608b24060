// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Variables, accesses, atomics and barriers.

#include "FunctionWriter.h"
#include "spvfit/LLVM/DeviceCalls.h"

using namespace llvm;

namespace spvfit {
namespace {

constexpr uint32_t sharedMemory =
    uint32_t{spv::MemorySemanticsUniformMemoryMask} | spv::MemorySemanticsWorkgroupMemoryMask;

/// Vulkan has nothing stronger than acquire and release, and wants storage
/// classes named exactly when there is an ordering.
uint32_t semanticsOf(AtomicOrdering ordering, bool reads, bool writes) {
  const bool acquires = reads && isAcquireOrStronger(ordering);
  const bool releases = writes && isReleaseOrStronger(ordering);
  if (acquires && releases)
    return spv::MemorySemanticsAcquireReleaseMask | sharedMemory;
  if (acquires || releases)
    return (acquires ? spv::MemorySemanticsAcquireMask : spv::MemorySemanticsReleaseMask) |
           sharedMemory;
  return spv::MemorySemanticsMaskNone;
}

spv::Op opcodeOf(AtomicRMWInst::BinOp operation) {
  switch (operation) {
  case AtomicRMWInst::Add:
    return spv::OpAtomicIAdd;
  case AtomicRMWInst::Sub:
    return spv::OpAtomicISub;
  case AtomicRMWInst::And:
    return spv::OpAtomicAnd;
  case AtomicRMWInst::Or:
    return spv::OpAtomicOr;
  case AtomicRMWInst::Xor:
    return spv::OpAtomicXor;
  case AtomicRMWInst::Min:
    return spv::OpAtomicSMin;
  case AtomicRMWInst::Max:
    return spv::OpAtomicSMax;
  case AtomicRMWInst::UMin:
    return spv::OpAtomicUMin;
  case AtomicRMWInst::UMax:
    return spv::OpAtomicUMax;
  default:
    return spv::OpAtomicExchange;
  }
}

} // namespace

void FunctionWriter::writeCellPointer(GetElementPtrInst &gep) {
  Value *object = gep.getPointerOperand();
  Type *cell = gep.getSourceElementType();
  const CellArray array = isa<AllocaInst>(object)
                              ? CellArray{idOf(object), spv::StorageClassFunction, false}
                              : declarations.cellArray(*object, cell, *kernel);
  if (builder.module.minorVersion >= 4 && array.storage != spv::StorageClassFunction)
    result.interface.insert(array.variable);

  spirv::Operands operands{array.variable};
  if (array.isBlock)
    operands.emplace_back(builder.word(0));
  operands.emplace_back(idOf(gep.getOperand(1)));
  ids[&gep] = emit(spv::OpAccessChain, builder.pointerType(array.storage, declarations.type(cell)),
                   operands);
}

void FunctionWriter::writeAccess(Instruction &access) {
  if (auto *allocation = dyn_cast<AllocaInst>(&access)) {
    const Id array = declarations.type(allocation->getAllocatedType());
    const Id variable = emit(spv::OpVariable, builder.pointerType(spv::StorageClassFunction, array),
                             {spv::StorageClassFunction});
    builder.name(variable, access.getName());
    ids[&access] = variable;
    return;
  }
  if (access.isAtomic()) {
    writeAtomic(access);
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

void FunctionWriter::writeAtomic(Instruction &access) {
  Type *cell = access.getAccessType();
  if (cell->isIntegerTy(64))
    builder.requireCapability(spv::CapabilityInt64Atomics);
  Value *pointer = access.getOperand(isa<StoreInst>(access) ? 1 : 0);
  const Id at = idOf(pointer);
  const Id scope =
      builder.word(pointer->getType()->getPointerAddressSpace() == LocalSpace ? spv::ScopeWorkgroup
                                                                              : spv::ScopeDevice);
  auto semantics = [&](AtomicOrdering ordering, bool reads, bool writes) {
    return builder.word(semanticsOf(ordering, reads, writes));
  };

  if (auto *load = dyn_cast<LoadInst>(&access)) {
    define(access, spv::OpAtomicLoad, {at, scope, semantics(load->getOrdering(), true, false)});
  } else if (auto *store = dyn_cast<StoreInst>(&access)) {
    emitVoid(spv::OpAtomicStore, {at, scope, semantics(store->getOrdering(), false, true),
                                  idOf(store->getValueOperand())});
  } else if (auto *update = dyn_cast<AtomicRMWInst>(&access)) {
    define(
        access, opcodeOf(update->getOperation()),
        {at, scope, semantics(update->getOrdering(), true, true), idOf(update->getValOperand())});
  } else {
    auto &exchange = cast<AtomicCmpXchgInst>(access);
    const Id seen = emit(spv::OpAtomicCompareExchange, declarations.type(cell),
                         {at, scope, semantics(exchange.getMergedOrdering(), true, true),
                          semantics(exchange.getFailureOrdering(), true, false),
                          idOf(exchange.getNewValOperand()), idOf(exchange.getCompareOperand())});
    ids[&access] = seen;
  }
}

void FunctionWriter::writeBarrier(uint32_t fences) {
  uint32_t semantics =
      fences != 0 ? spv::MemorySemanticsAcquireReleaseMask : spv::MemorySemanticsMaskNone;
  if ((fences & LocalFence) != 0)
    semantics |= spv::MemorySemanticsWorkgroupMemoryMask;
  if ((fences & GlobalFence) != 0)
    semantics |= spv::MemorySemanticsUniformMemoryMask;
  const Id scope = builder.word(spv::ScopeWorkgroup);
  emitVoid(spv::OpControlBarrier, {scope, scope, builder.word(semantics)});
}

void FunctionWriter::writeFence(const FenceInst &fence) {
  emitVoid(spv::OpMemoryBarrier, {builder.word(spv::ScopeDevice),
                                  builder.word(semanticsOf(fence.getOrdering(), true, true))});
}

} // namespace spvfit

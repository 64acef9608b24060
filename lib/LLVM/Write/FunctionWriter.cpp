// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FunctionWriter.h"

#include "SPIRV/Atomics.h"
#include "spvfit/SPIRV/Cleanup.h"
#include "LLVM/Decode.h"

using namespace llvm;

namespace spvfit {

Id FunctionWriter::idOf(Value *value) {
  if (auto *constant = dyn_cast<Constant>(value); constant != nullptr && !isa<GlobalValue>(value)) {
    if (!declarations.isStorageOnly(value->getType()))
      return declarations.constant(*constant);
    // Such a type has no constants of its own.
    return emit(spv::OpUConvert, declarations.type(value->getType()),
                {builder.word(constant->getUniqueInteger().getZExtValue())});
  }
  Id &id = ids[value];
  if (!id)
    id = builder.module.newId();
  return id;
}

spirv::Operands FunctionWriter::idsOf(iterator_range<Use *> uses) {
  spirv::Operands operands;
  for (Value *value : uses)
    operands.emplace_back(idOf(value));
  return operands;
}

Id FunctionWriter::emit(spv::Op opcode, Id type, spirv::Operands operands) {
  const Id id = builder.module.newId();
  output.blocks.back().instructions.push_back({opcode, type, id, std::move(operands)});
  return id;
}

void FunctionWriter::emitVoid(spv::Op opcode, spirv::Operands operands) {
  output.blocks.back().instructions.push_back({opcode, {}, {}, std::move(operands)});
}

void FunctionWriter::define(Instruction &instruction, spv::Op opcode, spirv::Operands operands) {
  output.blocks.back().instructions.push_back(
      {opcode, declarations.type(instruction.getType()), idOf(&instruction), std::move(operands)});
}

Id FunctionWriter::splat(Value *scalar, unsigned lanes) {
  return emit(spv::OpCompositeConstruct,
              declarations.type(FixedVectorType::get(scalar->getType(), lanes)),
              spirv::Operands(lanes, idOf(scalar)));
}

void FunctionWriter::writeTerminator(Instruction &terminator) {
  if (auto *choice = dyn_cast<SwitchInst>(&terminator)) {
    spirv::Operands operands{idOf(choice->getCondition()), idOf(choice->getDefaultDest())};
    for (const auto &option : choice->cases())
      operands.insert(operands.end(), {static_cast<uint32_t>(option.getCaseValue()->getZExtValue()),
                                       idOf(option.getCaseSuccessor())});
    emitVoid(spv::OpSwitch, operands);
    return;
  }
  if (auto *branch = dyn_cast<BranchInst>(&terminator);
      branch != nullptr && branch->isConditional())
    emitVoid(spv::OpBranchConditional, {idOf(branch->getCondition()), idOf(branch->getSuccessor(0)),
                                        idOf(branch->getSuccessor(1))});
  else if (branch != nullptr)
    emitVoid(spv::OpBranch, {idOf(branch->getSuccessor(0))});
  else if (isa<ReturnInst>(terminator))
    emitVoid(terminator.getNumOperands() == 0 ? spv::OpReturn : spv::OpReturnValue,
             idsOf(terminator.operands()));
  else
    emitVoid(spv::OpUnreachable, {});
}

uint32_t FunctionWriter::acquireAndRelease(AtomicOrdering ordering, bool reads, bool writes) {
  const bool acquires = reads && isAcquireOrStronger(ordering);
  if (writes && isReleaseOrStronger(ordering))
    return acquires ? spv::MemorySemanticsAcquireReleaseMask : spv::MemorySemanticsReleaseMask;
  return acquires ? spv::MemorySemanticsAcquireMask : spv::MemorySemanticsMaskNone;
}

void FunctionWriter::writeAtomic(Instruction &access, Id pointer, spv::Scope reach) {
  Type *cell = access.getAccessType();
  if (cell->isIntegerTy(64))
    builder.requireCapability(Capability::Int64Atomics);
  const Id scope = builder.word(reach);
  auto semantics = [&](AtomicOrdering ordering, bool reads, bool writes) {
    return builder.word(semanticsOf(ordering, reads, writes));
  };

  if (auto *load = dyn_cast<LoadInst>(&access)) {
    define(access, spv::OpAtomicLoad,
           {pointer, scope, semantics(load->getOrdering(), true, false)});
  } else if (auto *store = dyn_cast<StoreInst>(&access)) {
    emitVoid(spv::OpAtomicStore, {pointer, scope, semantics(store->getOrdering(), false, true),
                                  idOf(store->getValueOperand())});
  } else if (auto *update = dyn_cast<AtomicRMWInst>(&access)) {
    define(access, spirv::opcodeOf(decodeAtomic(*update).value_or(AtomicOp::Exchange)),
           {pointer, scope, semantics(update->getOrdering(), true, true),
            idOf(update->getValOperand())});
  } else {
    auto &exchange = cast<AtomicCmpXchgInst>(access);
    const Id seen = emit(spv::OpAtomicCompareExchange, declarations.type(cell),
                         {pointer, scope, semantics(exchange.getMergedOrdering(), true, true),
                          semantics(exchange.getFailureOrdering(), true, false),
                          idOf(exchange.getNewValOperand()), idOf(exchange.getCompareOperand())});
    ids[&access] = seen;
  }
}

void removeLeftovers(spirv::Module &module) {
  // OpenCL.std has printf, and functions that store a second result.
  const bool hasOnlyPureSets = all_of(module.imports, [](const spirv::Instruction &set) {
    return spirv::readString(set.operands) == "GLSL.std.450";
  });
  spirv::removeDeadInstructions(module, [&](const spirv::Instruction &instruction) {
    const spv::Op opcode = instruction.opcode;

    const bool isComputation = opcode >= spv::OpVectorShuffle && opcode <= spv::OpBitCount;
    const bool isMath = opcode == spv::OpExtInst && hasOnlyPureSets;
    return isComputation || isMath || opcode == spv::OpConstant;
  });
}

} // namespace spvfit

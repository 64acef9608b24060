// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FunctionWriter.h"

#include "LoopExits.h"
#include "Tighten.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "spvfit/SPIRV/Cleanup.h"

using namespace llvm;

namespace spvfit {

Id FunctionWriter::idOf(Value *value) {
  if (auto *constant = dyn_cast<Constant>(value)) {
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

void FunctionWriter::writeHeader() {
  // A kernel's parameters are variables of the module.
  FunctionType *type = kernel != nullptr ? FunctionType::get(function.getReturnType(), false)
                                         : function.getFunctionType();
  result.id = builder.module.newId();
  builder.name(result.id, sourceName(function));
  output.header.push_back({spv::OpFunction,
                           declarations.type(type->getReturnType()),
                           result.id,
                           {spv::FunctionControlMaskNone, declarations.type(type)}});
  for (auto [parameter, argument] : zip(type->params(), function.args()))
    output.header.push_back(
        {spv::OpFunctionParameter, declarations.type(parameter), idOf(&argument), {}});
}

Result<WrittenFunction> FunctionWriter::run() {
  Result<Constructs> constructs = structurize(function);
  if (!constructs)
    return constructs.error();
  for (BasicBlock &block : function)
    if (constructs->lookup(&block).continueTarget != nullptr)
      splitVectorPhis(block);
  tighten(function, *constructs);
  writeHeader();
  for (BasicBlock &block : function) {
    output.blocks.push_back({idOf(&block), {}});
    subtractions.clear();
    for (const Instruction &instruction : block)
      if (instruction.getOpcode() == Instruction::Sub)
        subtractions.insert({instruction.getOperand(0), instruction.getOperand(1)});
    for (Instruction &instruction : drop_end(block))
      if (Status status = write(instruction); !status)
        return status.error();
    writeTerminator(*block.getTerminator(), constructs->lookup(&block));
  }
  spirv::fuseExtendedArithmetic(output);
  builder.module.functions.push_back(std::move(output));
  return result;
}

Status FunctionWriter::write(Instruction &instruction) {
  if (auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction))
    return writeIntrinsic(*intrinsic);
  if (auto *call = dyn_cast<CallInst>(&instruction)) {
    writeCall(*call);
  } else if (auto *binary = dyn_cast<BinaryOperator>(&instruction)) {
    writeBinary(*binary);
  } else if (isa<UnaryOperator>(instruction)) {
    define(instruction, spv::OpFNegate, idsOf(instruction.operands()));
  } else if (auto *compare = dyn_cast<CmpInst>(&instruction)) {
    writeComparison(*compare, *compare, compare->getPredicate());
  } else if (auto *conversion = dyn_cast<CastInst>(&instruction)) {
    writeCast(*conversion);
  } else if (auto *select = dyn_cast<SelectInst>(&instruction)) {
    writeSelect(*select);
  } else if (auto *phi = dyn_cast<PHINode>(&instruction)) {
    spirv::Operands operands;
    for (auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
      operands.insert(operands.end(), {idOf(value), idOf(block)});
    define(*phi, spv::OpPhi, operands);
  } else if (auto *gep = dyn_cast<GetElementPtrInst>(&instruction)) {
    writeCellPointer(*gep);
  } else if (auto *fence = dyn_cast<FenceInst>(&instruction)) {
    writeFence(*fence);
  } else if (isa<AllocaInst>(instruction) || instruction.mayReadOrWriteMemory()) {
    writeAccess(instruction);
  } else {
    writeComposite(instruction);
  }
  return Success{};
}

void FunctionWriter::writeTerminator(Instruction &terminator, const Construct &construct) {
  if (construct.continueTarget != nullptr)
    emitVoid(spv::OpLoopMerge,
             {idOf(construct.merge), idOf(construct.continueTarget), spv::LoopControlMaskNone});
  else if (construct.merge != nullptr)
    emitVoid(spv::OpSelectionMerge, {idOf(construct.merge), spv::SelectionControlMaskNone});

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

void FunctionWriter::writeCall(CallInst &call) {
  if (deviceCallOf(call)) {
    writeDeviceCall(call);
    return;
  }
  const WrittenFunction &callee = written.at(call.getCalledFunction());
  result.interface.insert(callee.interface.begin(), callee.interface.end());
  spirv::Operands operands = idsOf(call.args());
  operands.insert(operands.begin(), callee.id);
  define(call, spv::OpFunctionCall, operands);
}

} // namespace spvfit

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ShaderWriter.h"

#include "LoopExits.h"
#include "Tighten.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "spvfit/SPIRV/Cleanup.h"

using namespace llvm;

namespace spvfit {

void ShaderWriter::writeHeader() {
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

Result<WrittenFunction> ShaderWriter::run() {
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
    declareConstruct(constructs->lookup(&block));
    writeTerminator(*block.getTerminator());
  }
  spirv::fuseExtendedArithmetic(output);
  builder.module.functions.push_back(std::move(output));
  return result;
}

Status ShaderWriter::write(Instruction &instruction) {
  if (auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction))
    return writeIntrinsic(*intrinsic);
  if (auto *call = dyn_cast<CallInst>(&instruction))
    writeCall(*call);
  else if (auto *gep = dyn_cast<GetElementPtrInst>(&instruction))
    writeCellPointer(*gep);
  else if (auto *fence = dyn_cast<FenceInst>(&instruction))
    writeFence(*fence);
  else if (isa<AllocaInst>(instruction) || instruction.mayReadOrWriteMemory())
    writeAccess(instruction);
  else if (!writePattern(instruction))
    writeValue(instruction);
  if (isa<BinaryOperator>(instruction) && isa<FPMathOperator>(instruction) &&
      !instruction.hasAllowContract())
    builder.decorate(idOf(&instruction), spv::DecorationNoContraction);
  return Success{};
}

void ShaderWriter::declareConstruct(const Construct &construct) {
  if (construct.continueTarget != nullptr)
    emitVoid(spv::OpLoopMerge,
             {idOf(construct.merge), idOf(construct.continueTarget), spv::LoopControlMaskNone});
  else if (construct.merge != nullptr)
    emitVoid(spv::OpSelectionMerge, {idOf(construct.merge), spv::SelectionControlMaskNone});
}

void ShaderWriter::writeCall(CallInst &call) {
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

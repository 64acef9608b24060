// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ShaderWriter.h"

#include "LoopExits.h"
#include "Tighten.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "spvfit/SPIRV/Cleanup.h"
#include "LLVM/ForVulkan/Specialize.h"

using namespace llvm;

namespace spvfit {

void ShaderWriter::writeHeader() {
  const Id returned = declarations.type(function.getReturnType());
  spirv::Operands types{returned};
  output.header.emplace_back();
  for (Argument &argument : function.args()) {
    if (kernelArgumentOf(argument) != nullptr) // It is a variable of the module.
      continue;
    Type *cells = ArrayType::get(
        Type::getInt32Ty(function.getContext()),
        argument.getType()->isPointerTy() ? argument.getDereferenceableBytes() / 4 : 0);
    const Id type = argument.getType()->isPointerTy()
                        ? builder.pointerType(spv::StorageClassFunction, declarations.type(cells))
                        : declarations.type(argument.getType());
    types.emplace_back(type);
    output.header.push_back({spv::OpFunctionParameter, type, idOf(&argument), {}});
  }
  result.id = builder.module.newId();
  builder.name(result.id, sourceName(function));
  output.header.front() = {
      spv::OpFunction,
      returned,
      result.id,
      {spv::FunctionControlMaskNone, builder.declare(spv::OpTypeFunction, {}, types)}};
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

void ShaderWriter::markLine(const Instruction &instruction) {
  const Location place = locationOf(instruction);
  spirv::Operands name;
  spirv::appendString(name, place.file);
  spirv::Instructions &debug = builder.module.debug;
  if (debug.empty() || debug.front().operands != name)
    debug.insert(debug.begin(), {spv::OpString, {}, builder.module.newId(), name});
  emitVoid(spv::OpLine, {debug.front().result, place.line, place.column});
}

Status ShaderWriter::write(Instruction &instruction) {
  // What WebGPU lacks of these is refused once the module is whole, which then loses its lines.
  if (shader.target.api() == Api::WebGPU && (instruction.isAtomic() || deviceCallOf(instruction)))
    markLine(instruction);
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
  spirv::Operands operands{callee.id};
  for (auto [parameter, argument] : zip(call.getCalledFunction()->args(), call.args()))
    if (kernelArgumentOf(parameter) == nullptr)
      operands.emplace_back(idOf(argument));
  define(call, spv::OpFunctionCall, operands);
}

} // namespace spvfit

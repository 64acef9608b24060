// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// SPIR-V as SYCL and the Translator spell it in LLVM IR: a function for each instruction, and a
// variable for each builtin.

#include "Library.h"
#include "OpenCL/Spelling.h"
#include "SPIRV/GroupOps.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "spvfit/LLVM/Signature.h"
#include "spvfit/SPIRV/Tools.h"
#include "LLVM/Types.h"

#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace spvfit {
namespace {

bool isNonUniform(spv::Op opcode) { return opcode >= spv::OpGroupNonUniformElect; }

/// Among those of SPIR-V 1.2, and the subgroup instructions that OpenCL's extensions take from 1.3.
std::optional<spv::Op> opcodeNamed(StringRef name) {
  for (uint32_t number = spv::OpImageTexelPointer; number <= spv::OpGroupNonUniformLogicalXor;
       ++number)
    if ((number <= spv::OpAtomicFlagClear || isNonUniform(static_cast<spv::Op>(number))) &&
        spirv::opcodeName(static_cast<spv::Op>(number)) == ("Op" + name).str())
      return static_cast<spv::Op>(number);
  return std::nullopt;
}

std::optional<unsigned> positionOfLiteral(spv::Op opcode) {
  if ((opcode >= spv::OpGroupIAdd && opcode <= spv::OpGroupSMax) ||
      opcode >= spv::OpGroupNonUniformIAdd || opcode == spv::OpGroupNonUniformBallotBitCount ||
      opcode == spv::OpGenericCastToPtrExplicit)
    return 1;
  if (opcode == spv::OpImageSampleExplicitLod || opcode == spv::OpImageRead)
    return 2;
  return opcode == spv::OpImageWrite ? std::optional(3U) : std::nullopt;
}

/// Of an atomic's pointer; the other instructions take any.
Type *pointeeOf(const CallInst &call, spv::Op opcode) {
  if (opcode == spv::OpAtomicFlagTestAndSet || opcode == spv::OpAtomicFlagClear)
    return Type::getInt32Ty(call.getContext());
  if (opcode < spv::OpAtomicLoad || opcode > spv::OpAtomicXor)
    return Type::getInt8Ty(call.getContext());
  return opcode == spv::OpAtomicStore ? call.getArgOperand(call.arg_size() - 1)->getType()
                                      : call.getType();
}

void replaceByCalls(LoadInst &load, FunctionCallee query, uint64_t firstAxis) {
  IRBuilder<> builder(&load);
  Value *result = PoisonValue::get(load.getType());
  for (unsigned lane = 0; lane < laneCount(load.getType()); ++lane) {
    Value *one =
        builder.CreateCall(query, SmallVector<Value *>(query.getFunctionType()->getNumParams(),
                                                       builder.getInt32(firstAxis + lane)));
    result = load.getType()->isVectorTy()
                 ? builder.CreateInsertElement(result, one, builder.getInt32(lane))
                 : one;
  }
  load.replaceAllUsesWith(result);
  load.setVolatile(false);
  RecursivelyDeleteTriviallyDeadInstructions(&load);
}

} // namespace

Result<bool> writeNamedInstruction(const LibraryCall &c) {
  StringRef spelled = c.name;
  if (!spelled.consume_front("__spirv_"))
    return false;
  // As in ConvertFToS_Rint_sat_rte.
  const auto [name, suffixes] = spelled.split('_');
  const std::optional<spv::Op> opcode = opcodeNamed(name);
  if (!opcode)
    return refuse(c.call, "the target's version of SPIR-V has no such instruction");

  spirv::Operands operands;
  for (auto [position, argument] : enumerate(c.call.args())) {
    const auto *literal = dyn_cast<ConstantInt>(argument);
    if (position == positionOfLiteral(*opcode) && literal != nullptr)
      operands.emplace_back(static_cast<uint32_t>(literal->getZExtValue()));
    else if (argument->getType()->isPointerTy())
      operands.emplace_back(c.writer.typedPointer(argument, pointeeOf(c.call, *opcode)));
    else
      operands.emplace_back(c.writer.idOf(argument));
  }
  if (*opcode >= spv::OpGroupAll && *opcode <= spv::OpGroupSMax)
    c.builder.requireCapability(spv::CapabilityGroups);
  if (isNonUniform(*opcode)) {
    c.builder.requireCapability(
        spirv::capabilityOf(*opcode, /*isClustered=*/c.call.arg_size() == 4));
    c.builder.module.minorVersion = 3;
  }
  if (name.starts_with("Atomic") && pointeeOf(c.call, *opcode)->getScalarSizeInBits() == 64) {
    if (!c.writer.kernels.target.hasAtomic(64))
      return refuse(c.call, "the target lacks Int64Atomics");
    c.builder.requireCapability(Capability::Int64Atomics);
  }
  if (suffixes.contains("_sat"))
    c.builder.decorate(c.writer.idOf(&c.call), spv::DecorationSaturatedConversion);
  for (auto [mode, suffix] : enumerate(roundingSuffixes))
    if (suffixes.ends_with(suffix))
      c.builder.decorate(c.writer.idOf(&c.call), spv::DecorationFPRoundingMode,
                         {static_cast<uint32_t>(mode)});
  return c.finish(*opcode, operands);
}

void replaceBuiltinVariables(Module &module) {
  const DataLayout &layout = module.getDataLayout();
  std::vector<std::tuple<LoadInst *, GlobalVariable *, uint64_t>> loads;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (auto *load = dyn_cast<LoadInst>(&instruction)) {
        APInt offset(layout.getIndexSizeInBits(load->getPointerAddressSpace()), 0);
        auto *variable = dyn_cast<GlobalVariable>(
            load->getPointerOperand()->stripAndAccumulateConstantOffsets(layout, offset, true));
        if (variable != nullptr && variable->getName().starts_with("__spirv_BuiltIn") &&
            load->getType()->isIntOrIntVectorTy(variable->getValueType()->getScalarSizeInBits()))
          loads.emplace_back(load, variable,
                             offset.getZExtValue() * 8 / load->getType()->getScalarSizeInBits());
      }
  for (const auto &[load, variable, firstAxis] : loads) {
    const bool hasAxes = variable->getValueType()->isVectorTy();
    const SmallVector<Type *> parameters(hasAxes ? 1 : 0, Type::getInt32Ty(module.getContext()));
    const StringRef name = variable->getName();
    replaceByCalls(*load,
                   module.getOrInsertFunction(
                       mangleBuiltin(name, hasAxes ? "i" : "v"),
                       FunctionType::get(load->getType()->getScalarType(), parameters, false)),
                   firstAxis);
  }
}

} // namespace spvfit

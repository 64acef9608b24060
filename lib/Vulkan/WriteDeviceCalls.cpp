// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Builtin variables, subgroup operations and the other device calls.

#include "SPIRV/GroupOps.h"
#include "ShaderWriter.h"

#include "spvfit/LLVM/DeviceCalls.h"
#include <spirv/unified1/GLSL.std.450.h>

using namespace llvm;

namespace spvfit {

Id ShaderWriter::loadBuiltin(spv::BuiltIn builtin, Id type) {
  const Id variable = declarations.builtinVariable(builtin, type);
  result.interface.insert(variable);
  return emit(spv::OpLoad, type, {variable});
}

void ShaderWriter::writeSubgroupOperation(CallInst &call) {
  const GroupInstruction instruction = groupInstructionOf(call);
  const auto opcode = static_cast<spv::Op>(instruction.opcode);
  builder.requireCapability(
      spirv::capabilityOf(opcode, instruction.extent == spv::GroupOperationClusteredReduce));
  spirv::Operands operands{builder.word(spv::ScopeSubgroup)};
  if (instruction.extent)
    operands.emplace_back(*instruction.extent);
  for (Value *operand : instruction.operands)
    operands.emplace_back(idOf(operand));
  define(call, opcode, operands);
}

void ShaderWriter::writeDeviceCall(CallInst &call) {
  auto readAxis = [&](spv::BuiltIn builtin) {
    define(call, spv::OpCompositeExtract,
           {loadBuiltin(builtin, builder.vectorType(builder.wordType(), 3)), immediateOf(call, 0)});
  };
  switch (deviceCallOf(call).value_or(DeviceCall::Convert)) {
  case DeviceCall::GlobalId:
    readAxis(spv::BuiltInGlobalInvocationId);
    break;
  case DeviceCall::LocalId:
    readAxis(spv::BuiltInLocalInvocationId);
    break;
  case DeviceCall::GroupId:
    readAxis(spv::BuiltInWorkgroupId);
    break;
  case DeviceCall::GroupCount:
    readAxis(spv::BuiltInNumWorkgroups);
    break;
  case DeviceCall::GroupSize: {
    const uint32_t axis = immediateOf(call, 0);
    const std::optional<WorkgroupSize> &required = kernel->requiredWorkgroupSize;
    define(call, spv::OpCopyObject,
           {required && !shader.reflection.hasPartialGroups
                ? builder.word((*required)[axis])
                : shader.specializationConstant(axis, 1)});
    break;
  }
  case DeviceCall::WorkDimensions:
    define(call, spv::OpCopyObject, {shader.specializationConstant(workDimensionsSpecId, 0)});
    break;
  case DeviceCall::Barrier:
    writeBarrier(spv::ScopeWorkgroup, immediateOf(call, 0));
    break;
  case DeviceCall::SubgroupBarrier:
    builder.requireCapability(spv::CapabilityGroupNonUniform);
    writeBarrier(spv::ScopeSubgroup, immediateOf(call, 0));
    break;
  case DeviceCall::PushConstant:
    define(call, spv::OpLoad,
           {cellPointer(shader.pushConstants(*kernel), call.getType(),
                        builder.word(immediateOf(call, 0) / 4))});
    break;
  case DeviceCall::ReadImage:
    writeImageRead(call);
    break;
  case DeviceCall::WriteImage:
    writeImageWrite(call);
    break;
  case DeviceCall::ImageSize:
    writeImageSize(call);
    break;
  case DeviceCall::MulHigh:
    writeHighPart(call, spv::OpUMulExtended, call.getArgOperand(0), call.getArgOperand(1));
    break;
  case DeviceCall::SubgroupQuery:
    builder.requireCapability(spv::CapabilityGroupNonUniform);
    define(call, spv::OpCopyObject,
           {loadBuiltin(static_cast<spv::BuiltIn>(immediateOf(call, 0)), builder.wordType())});
    break;
  case DeviceCall::Subgroup:
  case DeviceCall::SubgroupScan:
  case DeviceCall::SubgroupBallot:
    writeSubgroupOperation(call);
    break;
  case DeviceCall::PackHalves:
    define(call, spv::OpExtInst, extended(GLSLstd450PackHalf2x16, call.args()));
    break;
  case DeviceCall::UnpackHalves:
    define(call, spv::OpExtInst, extended(GLSLstd450UnpackHalf2x16, call.args()));
    break;
  case DeviceCall::Math:
  case DeviceCall::Kept:
  case DeviceCall::Range:
  case DeviceCall::Convert: // Legalization leaves none.
    break;
  }
}

} // namespace spvfit

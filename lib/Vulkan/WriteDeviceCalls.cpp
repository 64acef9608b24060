// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Builtin variables, subgroup operations and the other device calls.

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
  const auto opcode = static_cast<spv::Op>(immediateOf(call, 1));
  const Id scope = builder.word(spv::ScopeSubgroup);
  const Id value = idOf(call.getArgOperand(0));
  if (opcode <= spv::OpGroupNonUniformShuffleDown) {
    builder.requireCapability(opcode < spv::OpGroupNonUniformShuffleUp
                                  ? spv::CapabilityGroupNonUniformShuffle
                                  : spv::CapabilityGroupNonUniformShuffleRelative);
    define(call, opcode, {scope, value, idOf(call.getArgOperand(2))});
  } else if (const uint32_t clusterSize = immediateOf(call, 2)) {
    builder.requireCapability(spv::CapabilityGroupNonUniformClustered);
    define(call, opcode,
           {scope, spv::GroupOperationClusteredReduce, value, builder.word(clusterSize)});
  } else {
    builder.requireCapability(spv::CapabilityGroupNonUniformArithmetic);
    define(call, opcode, {scope, spv::GroupOperationReduce, value});
  }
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
           {required ? builder.word((*required)[axis]) : shader.specializationConstant(axis, 1)});
    break;
  }
  case DeviceCall::WorkDimensions:
    define(call, spv::OpCopyObject, {shader.specializationConstant(workDimensionsSpecId, 0)});
    break;
  case DeviceCall::Barrier:
    writeBarrier(immediateOf(call, 0));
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
    writeSubgroupOperation(call);
    break;
  case DeviceCall::PackHalves:
    define(call, spv::OpExtInst, extended(GLSLstd450PackHalf2x16, call.args()));
    break;
  case DeviceCall::UnpackHalves:
    define(call, spv::OpExtInst, extended(GLSLstd450UnpackHalf2x16, call.args()));
    break;
  case DeviceCall::Math:
  case DeviceCall::Convert: // Legalization leaves none.
    break;
  }
}

} // namespace spvfit

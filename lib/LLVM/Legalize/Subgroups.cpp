// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Subgroup operations on the types that the device has none for, through the core's recipes.

#include "Core/Target/Action.h"
#include "FunctionLegalizer.h"
#include "SPIRV/GroupOps.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"

using namespace llvm;

namespace spvfit {

Status FunctionLegalizer::visitSubgroupCall(CallInst &call) {
  const Scalar type = scalarOf(call.getType());
  if (!tryScalarOf(call.getType()) || call.getType()->isVectorTy() || call.getType()->isPointerTy())
    return refuse(call, "it takes one number");
  if (target.hasSubgroupOperations(type)) {
    cloneByPieces(call);
    return Success{};
  }

  const bool isScan = deviceCallOf(call) == DeviceCall::SubgroupScan;
  const auto opcode = static_cast<spv::Op>(immediateOf(call, 1));
  Value *last = onlyPart(call.getArgOperand(2));
  auto emit = [&](DeviceCall kind, spv::Op step, Node word, Value *operand) {
    return words.input(
        createDeviceCall(builder, kind, builder.getInt32Ty(),
                         {words.materialize(word), builder.getInt32(step), operand}));
  };
  const DeviceCall kind = isScan ? DeviceCall::SubgroupScan : DeviceCall::Subgroup;
  const Integer value = values.lanesOf(call.getArgOperand(0)).front();
  const SubgroupOperation operation{
      type, opcode > spv::OpGroupNonUniformShuffleDown, spirv::groupOpOf(opcode),
      isScan ? GroupExtent::Scan : GroupExtent::Reduce, spirv::floatOpOf(opcode)};
  if (!operation.computes) {
    defineLanes(call, {exchangeInSubgroup(
                          value, [&](Node word) { return emit(kind, opcode, word, last); })});
    return Success{};
  }
  if (type.isFloat() ? !operation.floatOp : !operation.op)
    return refuse(call, "the operation does not suit the type");
  if (operation.op &&
      checkSubgroupReduction(*operation.op, operation.extent, type.width, hostWordBits)) {
    defineLanes(call, {reduceInSubgroup(*operation.op, value, [&](GroupOp step, Node word) {
                  return emit(kind, spirv::opcodeOf(step), word, last);
                })});
    return Success{};
  }

  Shuffles shuffles{
      words.input(createDeviceCall(builder, DeviceCall::SubgroupQuery, builder.getInt32Ty(),
                                   builder.getInt32(spv::BuiltInSubgroupLocalInvocationId))),
      [&](Node word) {
        return emit(DeviceCall::Subgroup, spv::OpGroupNonUniformBitwiseOr, word, last);
      },
      [&](Node word, Node source) {
        return emit(DeviceCall::Subgroup, spv::OpGroupNonUniformShuffle, word,
                    words.materialize(source));
      }};
  if (isScan || immediateOf(call, 2) == 0) {
    Value *ballot = createDeviceCall(builder, DeviceCall::SubgroupBallot,
                                     withLanes(builder.getInt32Ty(), 4), builder.getTrue());
    for (unsigned word = 0; word < 4; ++word)
      shuffles.active.push_back(
          words.input(builder.CreateExtractElement(ballot, builder.getInt32(word))));
  }
  GroupResult result = GroupResult::Total;
  if (isScan)
    result = immediateOf(call, 2) == spv::GroupOperationInclusiveScan
                 ? GroupResult::InclusivePrefix
                 : GroupResult::ExclusivePrefix;
  defineLanes(call, {operation.op
                         ? scanIntegers(*operation.op, value, result, shuffles)
                         : scanFloats(operation, value, result, Rounding::NearestEven, shuffles)});
  return Success{};
}

} // namespace spvfit

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// HLSL's intrinsics that compute, and its wave operations.

#include "Hlsl.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "LLVM/Types.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsSPIRV.h>
#include <spirv/unified1/spirv.hpp>

#include <numbers>

using namespace llvm;

namespace spvfit::hlsl {
namespace {

using namespace Intrinsic;

struct WaveOperation {
  ID intrinsic;
  spv::Op onIntegers;
  spv::Op onFloats;
};

constexpr auto waveOperations = std::to_array<WaveOperation>({
    {spv_wave_readlane, spv::OpGroupNonUniformShuffle, spv::OpGroupNonUniformShuffle},
    {spv_wave_reduce_sum, spv::OpGroupNonUniformIAdd, spv::OpGroupNonUniformFAdd},
    {spv_wave_reduce_min, spv::OpGroupNonUniformSMin, spv::OpGroupNonUniformFMin},
    {spv_wave_reduce_max, spv::OpGroupNonUniformSMax, spv::OpGroupNonUniformFMax},
    {spv_wave_reduce_umin, spv::OpGroupNonUniformUMin, spv::OpNop},
    {spv_wave_reduce_umax, spv::OpGroupNonUniformUMax, spv::OpNop},
});

class Expander : IRBuilder<> {
public:
  explicit Expander(IntrinsicInst &call)
      : IRBuilder(&call), call(call), x(call.getArgOperand(0)), type(x->getType()) {
    if (isa<FPMathOperator>(call))
      setFastMathFlags(call.getFastMathFlags());
  }

  /// Null for one that it does not know.
  Value *expand() {
    const ID id = call.getIntrinsicID();
    if (const auto *wave = std::ranges::find(waveOperations, id, &WaveOperation::intrinsic);
        wave != waveOperations.end())
      return acrossWave(type->isFPOrFPVectorTy() ? wave->onFloats : wave->onIntegers);
    if (id == spv_any || id == spv_all) {
      Value *flags = type->isFPOrFPVectorTy() ? CreateFCmpUNE(x, number(0)) : CreateIsNotNull(x);
      if (!type->isVectorTy())
        return flags;
      return id == spv_any ? CreateOrReduce(flags) : CreateAndReduce(flags);
    }
    return type->isFPOrFPVectorTy() ? onFloats() : onIntegers();
  }

private:
  Value *operand(unsigned position) const { return call.getArgOperand(position); }
  Constant *number(double value) const { return ConstantFP::get(type, value); }

  Value *acrossWave(spv::Op opcode) {
    Value *last = call.arg_size() > 1 ? operand(1) : getInt32(0);
    auto onScalar = [&](Value *value) {
      return createDeviceCall(*this, DeviceCall::Subgroup, value->getType(),
                              {value, getInt32(opcode), last});
    };
    if (!type->isVectorTy())
      return onScalar(x);
    Value *result = x;
    for (unsigned lane = 0; lane < laneCount(type); ++lane)
      result = CreateInsertElement(result, onScalar(CreateExtractElement(x, lane)), lane);
    return result;
  }

  Value *clamp(ID greater, ID lesser, Value *value, Value *low, Value *high) {
    return CreateBinaryIntrinsic(lesser, CreateBinaryIntrinsic(greater, value, low), high);
  }

  Value *sign(Value *isPositive, Value *isNegative) {
    return CreateSub(CreateZExt(isPositive, call.getType()),
                     CreateZExt(isNegative, call.getType()));
  }

  /// All ones for zero.
  Value *highestBit(Value *value) {
    Value *zeros = CreateBinaryIntrinsic(ctlz, value, getFalse());
    return CreateSub(ConstantInt::get(call.getType(), type->getScalarSizeInBits() - 1),
                     CreateZExtOrTrunc(zeros, call.getType()));
  }

  Value *onIntegers() {
    Constant *zero = Constant::getNullValue(type);
    switch (call.getIntrinsicID()) {
    case spv_sdot:
    case spv_udot:
      return CreateAddReduce(CreateMul(x, operand(1)));
    case spv_sclamp:
      return clamp(smax, smin, x, operand(1), operand(2));
    case spv_uclamp:
      return clamp(umax, umin, x, operand(1), operand(2));
    case spv_sign:
      return sign(CreateICmpSGT(x, zero), CreateICmpSLT(x, zero));
    case spv_firstbituhigh:
      return highestBit(x);
    case spv_firstbitshigh:
      return highestBit(CreateXor(x, CreateAShr(x, type->getScalarSizeInBits() - 1)));
    case spv_firstbitlow:
      return highestBit(CreateAnd(x, CreateNeg(x)));
    default:
      return nullptr;
    }
  }

  Value *dot(Value *a, Value *b) {
    Value *products = CreateFMul(a, b);
    return type->isVectorTy()
               ? CreateFAddReduce(ConstantFP::getNegativeZero(type->getScalarType()), products)
               : products;
  }

  Value *lengthOf(Value *value) { return CreateUnaryIntrinsic(sqrt, dot(value, value)); }

  Value *onFloats() {
    switch (call.getIntrinsicID()) {
    case spv_fdot:
      return dot(x, operand(1));
    case spv_length:
      return lengthOf(x);
    case spv_distance:
      return lengthOf(CreateFSub(x, operand(1)));
    case spv_normalize:
      return CreateFDiv(x, type->isVectorTy() ? CreateVectorSplat(laneCount(type), lengthOf(x))
                                              : lengthOf(x));
    case spv_nclamp:
      return clamp(Intrinsic::maxnum, Intrinsic::minnum, x, operand(1), operand(2));
    case spv_saturate:
      return clamp(Intrinsic::maxnum, Intrinsic::minnum, x, number(0), number(1));
    case spv_lerp:
      return CreateFAdd(x, CreateFMul(operand(2), CreateFSub(operand(1), x)));
    case spv_frac:
      return CreateFSub(x, CreateUnaryIntrinsic(floor, x));
    case spv_step:
      return CreateSelect(CreateFCmpOLT(operand(1), x), number(0), number(1));
    case spv_rsqrt:
      return CreateFDiv(number(1), CreateUnaryIntrinsic(sqrt, x));
    case spv_degrees:
      return CreateFMul(x, number(180 / std::numbers::pi));
    case spv_radians:
      return CreateFMul(x, number(std::numbers::pi / 180));
    case spv_sign:
      return sign(CreateFCmpOGT(x, number(0)), CreateFCmpOLT(x, number(0)));
    case spv_isnan:
      return createIsFPClass(x, fcNan);
    case spv_isinf:
      return createIsFPClass(x, fcInf);
    default:
      return nullptr;
    }
  }

  IntrinsicInst &call;
  Value *x;
  Type *type;
};

/// Null if the back end has no such intrinsic.
Value *restore(CallInst &call, DeviceCall kind) {
  IRBuilder<> builder(&call);
  auto intrinsic = [&](ID id, ArrayRef<Value *> operands) {
    return builder.CreateIntrinsic(call.getType(), id, operands);
  };
  if (kind == DeviceCall::Barrier)
    return intrinsic(spv_group_memory_barrier_with_group_sync, {});
  if (kind == DeviceCall::SubgroupQuery)
    return intrinsic(spv_subgroup_local_invocation_id, {});
  if (kind == DeviceCall::SubgroupBallot)
    return intrinsic(spv_wave_ballot, call.getArgOperand(0));
  if (kind == DeviceCall::UnpackHalves)
    return intrinsic(spv_unpackhalf2x16, call.getArgOperand(0));
  if (kind != DeviceCall::Subgroup)
    return nullptr;
  const GroupInstruction group = groupInstructionOf(call);
  for (const WaveOperation &wave : waveOperations)
    if (group.opcode == wave.onIntegers || group.opcode == wave.onFloats)
      return intrinsic(wave.intrinsic, group.operands);
  return nullptr;
}

} // namespace

void expandIntrinsics(Function &entry, const Target &target) {
  for (Instruction &instruction : make_early_inc_range(instructions(entry))) {
    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    if (call == nullptr || call->arg_empty() || !call->getCalledFunction()->isTargetIntrinsic())
      continue;
    const Type *type = call->getArgOperand(0)->getType();
    const bool isKept = isLegal(target, type) &&
                        (!call->isConvergent() || target.hasSubgroupOperations(scalarOf(type)));
    if (isKept || !tryScalarOf(type) || type->isPointerTy())
      continue;
    if (Value *value = Expander(*call).expand()) {
      call->replaceAllUsesWith(value);
      call->eraseFromParent();
    }
  }
}

Status restoreDeviceCalls(Function &kernel) {
  for (Instruction &instruction : make_early_inc_range(instructions(kernel))) {
    if (auto *call = dyn_cast<IntrinsicInst>(&instruction);
        call != nullptr && call->getIntrinsicID() == ctlz) {
      IRBuilder<> builder(call);
      Value *highest =
          builder.CreateIntrinsic(call->getType(), spv_firstbituhigh, call->getArgOperand(0));
      call->replaceAllUsesWith(builder.CreateSub(ConstantInt::get(call->getType(), 31), highest));
      call->eraseFromParent();
      continue;
    }
    const std::optional<DeviceCall> kind = deviceCallOf(instruction);
    if (!kind)
      continue;
    Value *value = restore(cast<CallInst>(instruction), *kind);
    if (value == nullptr)
      return refuse(instruction, "LLVM's back end has no such instruction for HLSL; compile the "
                                 "shader to SPIR-V, and give that to spvfit");
    instruction.replaceAllUsesWith(value);
    instruction.eraseFromParent();
  }
  return Success{};
}

} // namespace spvfit::hlsl

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The operations of the gpu dialect.

#include "Translate.h"
#include "spvfit/LLVM/DeviceCalls.h"

#include <spirv/unified1/spirv.hpp>

namespace spvfit::mlirhost {
namespace {

struct SubgroupBuiltin {
  StringRef operation;
  spv::BuiltIn variable;
  StringRef function;
};

constexpr auto subgroupBuiltins = std::to_array<SubgroupBuiltin>({
    {"lane_id", spv::BuiltInSubgroupLocalInvocationId, "_Z22get_sub_group_local_idv"},
    {"subgroup_id", spv::BuiltInSubgroupId, "_Z16get_sub_group_idv"},
    {"num_subgroups", spv::BuiltInNumSubgroups, "_Z18get_num_sub_groupsv"},
    {"subgroup_size", spv::BuiltInSubgroupSize, "_Z18get_sub_group_sizev"},
});

constexpr auto integerReductions = std::to_array<NamedCode>({
    {"add", spv::OpGroupNonUniformIAdd},
    {"mul", spv::OpGroupNonUniformIMul},
    {"minui", spv::OpGroupNonUniformUMin},
    {"minsi", spv::OpGroupNonUniformSMin},
    {"maxui", spv::OpGroupNonUniformUMax},
    {"maxsi", spv::OpGroupNonUniformSMax},
    {"and", spv::OpGroupNonUniformBitwiseAnd},
    {"or", spv::OpGroupNonUniformBitwiseOr},
    {"xor", spv::OpGroupNonUniformBitwiseXor},
});

/// SPIR-V has none that passes a NaN on, as minimumf and maximumf must.
constexpr auto floatReductions = std::to_array<NamedCode>({
    {"add", spv::OpGroupNonUniformFAdd},
    {"mul", spv::OpGroupNonUniformFMul},
    {"minnumf", spv::OpGroupNonUniformFMin},
    {"maxnumf", spv::OpGroupNonUniformFMax},
});

llvm::Value *subgroupCall(llvm::IRBuilderBase &builder, llvm::Value *value, unsigned opcode,
                          llvm::Value *operand) {
  return createDeviceCall(builder, DeviceCall::Subgroup, value->getType(),
                          {value, builder.getInt32(opcode), operand});
}

llvm::Value *subgroupQuery(llvm::IRBuilderBase &builder, unsigned builtin) {
  return createDeviceCall(builder, DeviceCall::SubgroupQuery, builder.getInt32Ty(),
                          builder.getInt32(builtin));
}

/// Takes the value, the offset and the width. An invocation with no source keeps its own value.
LlvmValues shuffle(llvm::IRBuilderBase &builder, gpu::ShuffleMode mode, const LlvmValues &in) {
  llvm::Value *own = subgroupQuery(builder, spv::BuiltInSubgroupLocalInvocationId);
  llvm::Value *source = in[1];
  if (mode == gpu::ShuffleMode::XOR)
    source = builder.CreateXor(own, in[1]);
  else if (mode == gpu::ShuffleMode::UP)
    source = builder.CreateSub(own, in[1]);
  else if (mode == gpu::ShuffleMode::DOWN)
    source = builder.CreateAdd(own, in[1]);
  llvm::Value *isValid = builder.CreateICmpULT(source, in[2]);
  return {subgroupCall(builder, in[0], spv::OpGroupNonUniformShuffle,
                       builder.CreateSelect(isValid, source, own)),
          isValid};
}

llvm::Value *sourceLaneOf(llvm::IRBuilderBase &builder, Operation *op, const LlvmValues &in) {
  llvm::Value *own = subgroupQuery(builder, spv::BuiltInSubgroupLocalInvocationId);
  if (auto rotate = dyn_cast<gpu::RotateOp>(op)) {
    const uint32_t within = rotate.getWidth() - 1;
    return builder.CreateOr(
        builder.CreateAnd(builder.CreateAdd(own, builder.getInt32(rotate.getOffset())), within),
        builder.CreateAnd(own, ~within));
  }
  return in.size() > 1
             ? in[1]
             : subgroupCall(builder, own, spv::OpGroupNonUniformUMin, builder.getInt32(0));
}

} // namespace

std::optional<LlvmValues> Translator::translateGpu(Operation *op, const LlvmValues &in) {
  if (!isa_and_present<gpu::GPUDialect>(op->getDialect()))
    return std::nullopt;
  llvm::Type *index = builder.getIntNTy(options.addressWidth());
  const StringRef name = op->getName().stripDialect();
  const StringRef builtin = llvm::StringSwitch<StringRef>(name)
                                .Case("global_id", "_Z13get_global_idj")
                                .Case("thread_id", "_Z12get_local_idj")
                                .Case("block_id", "_Z12get_group_idj")
                                .Case("block_dim", "_Z14get_local_sizej")
                                .Case("grid_dim", "_Z14get_num_groupsj")
                                .Default("");
  if (!builtin.empty()) {
    const gpu::Dimension axis = op->getAttrOfType<gpu::DimensionAttr>("dimension").getValue();
    return LlvmValues{callBuiltin(builtin, index, builder.getInt32(static_cast<uint32_t>(axis)))};
  }
  if (const auto *row = std::ranges::find(subgroupBuiltins, name, &SubgroupBuiltin::operation);
      row != subgroupBuiltins.end())
    return LlvmValues{builder.CreateZExt(!options.target.traits().hasOpenCLBuiltins
                                             ? subgroupQuery(builder, row->variable)
                                             : callBuiltin(row->function, builder.getInt32Ty(), {}),
                                         index)};
  if (isa<gpu::BarrierOp>(op))
    return LlvmValues{callBuiltin("_Z7barrierj", builder.getVoidTy(),
                                  builder.getInt32(LocalFence | GlobalFence))};
  if (auto exchange = dyn_cast<gpu::ShuffleOp>(op))
    return shuffle(builder, exchange.getMode(), in);
  if (isa<gpu::RotateOp, gpu::SubgroupBroadcastOp>(op)) {
    llvm::Value *source = sourceLaneOf(builder, op, in);
    auto rotate = dyn_cast<gpu::RotateOp>(op);
    return LlvmValues{
        subgroupCall(builder, in[0], spv::OpGroupNonUniformShuffle, source),
        builder.CreateICmpULT(source, builder.getInt32(rotate ? rotate.getWidth() : 0))};
  }
  auto reduction = dyn_cast<gpu::SubgroupReduceOp>(op);
  if (!reduction || reduction.getClusterStride() != 1)
    return std::nullopt;
  const StringRef kind = stringifyAllReduceOperation(reduction.getOp());
  const std::optional<unsigned> opcode = isa<FloatType>(reduction.getType())
                                             ? lookUp(floatReductions, kind)
                                             : lookUp(integerReductions, kind);
  if (!opcode)
    return std::nullopt;
  return LlvmValues{subgroupCall(builder, in[0], *opcode,
                                 builder.getInt32(reduction.getClusterSize().value_or(0)))};
}

} // namespace spvfit::mlirhost

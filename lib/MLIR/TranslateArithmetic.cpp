// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Arithmetic, lanes, and the operations of the gpu dialect.

#include "Translate.h"
#include "spvfit/LLVM/DeviceCalls.h"

#include <llvm/IR/Module.h>
#include <spirv/unified1/spirv.hpp>

namespace spvfit::mlirhost {
namespace {

using llvm::Instruction;
namespace intrinsic = llvm::Intrinsic;

using Row = std::pair<StringRef, unsigned>;

constexpr auto instructions = std::to_array<Row>({
    {"addi", Instruction::Add},        {"subi", Instruction::Sub},
    {"muli", Instruction::Mul},        {"divui", Instruction::UDiv},
    {"divsi", Instruction::SDiv},      {"remui", Instruction::URem},
    {"remsi", Instruction::SRem},      {"andi", Instruction::And},
    {"ori", Instruction::Or},          {"xori", Instruction::Xor},
    {"shli", Instruction::Shl},        {"shrui", Instruction::LShr},
    {"shrsi", Instruction::AShr},      {"addf", Instruction::FAdd},
    {"subf", Instruction::FSub},       {"mulf", Instruction::FMul},
    {"divf", Instruction::FDiv},       {"remf", Instruction::FRem},
    {"negf", Instruction::FNeg},       {"trunci", Instruction::Trunc},
    {"extui", Instruction::ZExt},      {"extsi", Instruction::SExt},
    {"truncf", Instruction::FPTrunc},  {"extf", Instruction::FPExt},
    {"uitofp", Instruction::UIToFP},   {"sitofp", Instruction::SIToFP},
    {"fptoui", Instruction::FPToUI},   {"fptosi", Instruction::FPToSI},
    {"bitcast", Instruction::BitCast},
});

constexpr auto intrinsics = std::to_array<Row>({
    {"minui", intrinsic::umin},
    {"minsi", intrinsic::smin},
    {"maxui", intrinsic::umax},
    {"maxsi", intrinsic::smax},
    {"minnumf", intrinsic::minnum},
    {"maxnumf", intrinsic::maxnum},
    {"minimumf", intrinsic::minimum},
    {"maximumf", intrinsic::maximum},
    {"absi", intrinsic::abs},
    {"ctlz", intrinsic::ctlz},
    {"ctpop", intrinsic::ctpop},
    {"BitCount", intrinsic::ctpop},
    {"BitReverse", intrinsic::bitreverse},
    {"absf", intrinsic::fabs},
    {"ceil", intrinsic::ceil},
    {"floor", intrinsic::floor},
    {"trunc", intrinsic::trunc},
    {"round", intrinsic::round},
    {"roundeven", intrinsic::roundeven},
    {"fma", intrinsic::fma},
    {"sqrt", intrinsic::sqrt},
    {"powf", intrinsic::pow},
    {"exp", intrinsic::exp},
    {"exp2", intrinsic::exp2},
    {"log", intrinsic::log},
    {"log2", intrinsic::log2},
    {"log10", intrinsic::log10},
    {"sin", intrinsic::sin},
    {"cos", intrinsic::cos},
    {"tan", intrinsic::tan},
    {"asin", intrinsic::asin},
    {"acos", intrinsic::acos},
    {"atan", intrinsic::atan},
    {"atan2", intrinsic::atan2},
    {"sinh", intrinsic::sinh},
    {"cosh", intrinsic::cosh},
    {"tanh", intrinsic::tanh},
});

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

constexpr auto integerReductions = std::to_array<Row>({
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
constexpr auto floatReductions = std::to_array<Row>({
    {"add", spv::OpGroupNonUniformFAdd},
    {"mul", spv::OpGroupNonUniformFMul},
    {"minnumf", spv::OpGroupNonUniformFMin},
    {"maxnumf", spv::OpGroupNonUniformFMax},
});

std::optional<unsigned> lookUp(std::span<const Row> rows, StringRef name) {
  const auto row = std::ranges::find(rows, name, &Row::first);
  return row != rows.end() ? std::optional(row->second) : std::nullopt;
}

llvm::CmpInst::Predicate predicateOf(arith::CmpIPredicate predicate) {
  using enum llvm::CmpInst::Predicate;
  return std::array{
      ICMP_EQ,  ICMP_NE,  ICMP_SLT, ICMP_SLE, ICMP_SGT,
      ICMP_SGE, ICMP_ULT, ICMP_ULE, ICMP_UGT, ICMP_UGE}[static_cast<size_t>(predicate)];
}

llvm::CmpInst::Predicate predicateOf(arith::CmpFPredicate predicate) {
  using enum llvm::CmpInst::Predicate;
  return std::array{FCMP_FALSE, FCMP_OEQ, FCMP_OGT, FCMP_OGE, FCMP_OLT, FCMP_OLE,
                    FCMP_ONE,   FCMP_ORD, FCMP_UEQ, FCMP_UGT, FCMP_UGE, FCMP_ULT,
                    FCMP_ULE,   FCMP_UNE, FCMP_UNO, FCMP_TRUE}[static_cast<size_t>(predicate)];
}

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

llvm::Value *Translator::callBuiltin(StringRef mangledName, llvm::Type *result,
                                     ArrayRef<llvm::Value *> arguments) {
  const auto types = map_to_vector(arguments, [](llvm::Value *value) { return value->getType(); });
  auto *callee = cast<llvm::Function>(
      module.getOrInsertFunction(mangledName, llvm::FunctionType::get(result, types, false))
          .getCallee());
  callee->setCallingConv(llvm::CallingConv::SPIR_FUNC);
  if (result->isVoidTy())
    callee->setConvergent();
  else
    callee->setDoesNotAccessMemory();
  llvm::CallInst *call = builder.CreateCall(callee, arguments);
  call->setCallingConv(llvm::CallingConv::SPIR_FUNC);
  return call;
}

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
    return LlvmValues{builder.CreateZExt(options.target.api() == Api::Vulkan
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

llvm::Value *Translator::translateLanes(Operation *op, const LlvmValues &in) {
  llvm::Type *type = typeOf(op->getResult(0).getType());
  if (auto extract = dyn_cast<vector::ExtractOp>(op))
    return builder.CreateExtractElement(in[0], builder.getInt32(extract.getStaticPosition()[0]));
  if (isa<vector::BroadcastOp>(op) && !in[0]->getType()->isVectorTy())
    return builder.CreateVectorSplat(laneCount(op->getResult(0).getType()), in[0]);
  if (!isa<vector::FromElementsOp>(op))
    return nullptr;
  llvm::Value *result = llvm::Constant::getNullValue(type);
  for (auto [lane, scalar] : enumerate(in))
    result = builder.CreateInsertElement(result, scalar, builder.getInt32(lane));
  return result;
}

std::optional<LlvmValues> Translator::translateArithmetic(Operation *op, const LlvmValues &in) {
  const StringRef dialect = op->getName().getDialectNamespace();
  if (op->getNumResults() == 0 ||
      !is_contained<StringRef>({"arith", "math", "spirv", "ub", "vector"}, dialect))
    return std::nullopt;
  const StringRef name = op->getName().stripDialect();
  llvm::Type *type = typeOf(op->getResult(0).getType());

  if (const std::optional<unsigned> opcode = lookUp(instructions, name))
    return LlvmValues{
        Instruction::isCast(*opcode)
            ? builder.CreateCast(static_cast<Instruction::CastOps>(*opcode), in[0], type)
            : builder.CreateNAryOp(*opcode, in)};
  if (const std::optional<unsigned> id = lookUp(intrinsics, name)) {
    LlvmValues arguments = in;
    if (*id == intrinsic::abs || *id == intrinsic::ctlz) // Defined for every input.
      arguments.push_back(builder.getFalse());
    return LlvmValues{builder.CreateIntrinsic(type, *id, arguments)};
  }
  if (auto constant = dyn_cast<arith::ConstantOp>(op))
    return LlvmValues{constantOf(constant.getValue(), constant.getType())};
  if (isa<ub::PoisonOp>(op))
    return LlvmValues{llvm::Constant::getNullValue(type)};
  if (auto comparison = dyn_cast<arith::CmpIOp>(op))
    return LlvmValues{builder.CreateCmp(predicateOf(comparison.getPredicate()), in[0], in[1])};
  if (auto comparison = dyn_cast<arith::CmpFOp>(op))
    return LlvmValues{builder.CreateCmp(predicateOf(comparison.getPredicate()), in[0], in[1])};
  if (isa<arith::IndexCastOp, arith::IndexCastUIOp>(op))
    return LlvmValues{builder.CreateIntCast(in[0], type, isa<arith::IndexCastOp>(op))};
  if (isa<arith::MulUIExtendedOp>(op))
    return LlvmValues{builder.CreateMul(in[0], in[1]),
                      createDeviceCall(builder, DeviceCall::MulHigh, type, in)};
  if (isa<math::SincosOp>(op))
    return LlvmValues{builder.CreateUnaryIntrinsic(intrinsic::sin, in[0]),
                      builder.CreateUnaryIntrinsic(intrinsic::cos, in[0])};
  if (name == "GL.FindUMsb")
    return LlvmValues{builder.CreateSub(
        llvm::ConstantInt::get(type, hostWordBits - 1),
        builder.CreateBinaryIntrinsic(intrinsic::ctlz, in[0], builder.getFalse()))};
  if (isa<vector::ToElementsOp>(op))
    return map_to_vector(llvm::seq(op->getNumResults()), [&](unsigned lane) {
      return builder.CreateExtractElement(in[0], builder.getInt32(lane));
    });
  if (llvm::Value *lanes = translateLanes(op, in))
    return LlvmValues{lanes};
  return std::nullopt;
}

} // namespace spvfit::mlirhost

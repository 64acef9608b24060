// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Arithmetic and lanes.

#include "Translate.h"

#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Formulas.h"
#include "spvfit/LLVM/Signature.h"
#include <mlir/Dialect/SPIRV/IR/SPIRVOps.h>
#include <spirv/unified1/spirv.hpp>

namespace spvfit::mlirhost {
namespace {

using llvm::Instruction;
namespace intrinsic = llvm::Intrinsic;

constexpr auto instructions = std::to_array<NamedCode>({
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
    {"bitcast", Instruction::BitCast}, {"FAdd", Instruction::FAdd},
    {"FMul", Instruction::FMul},
});

constexpr auto intrinsics = std::to_array<NamedCode>({
    {"minui", intrinsic::umin},       {"minsi", intrinsic::smin},
    {"maxui", intrinsic::umax},       {"maxsi", intrinsic::smax},
    {"minnumf", intrinsic::minnum},   {"maxnumf", intrinsic::maxnum},
    {"minimumf", intrinsic::minimum}, {"maximumf", intrinsic::maximum},
    {"absi", intrinsic::abs},         {"ctlz", intrinsic::ctlz},
    {"ctpop", intrinsic::ctpop},      {"BitCount", intrinsic::ctpop},
    {"absf", intrinsic::fabs},        {"ceil", intrinsic::ceil},
    {"floor", intrinsic::floor},      {"trunc", intrinsic::trunc},
    {"round", intrinsic::round},      {"roundeven", intrinsic::roundeven},
    {"fma", intrinsic::fma},          {"sqrt", intrinsic::sqrt},
    {"powf", intrinsic::pow},         {"exp", intrinsic::exp},
    {"exp2", intrinsic::exp2},        {"log", intrinsic::log},
    {"log2", intrinsic::log2},        {"log10", intrinsic::log10},
    {"sin", intrinsic::sin},          {"cos", intrinsic::cos},
    {"tan", intrinsic::tan},          {"asin", intrinsic::asin},
    {"acos", intrinsic::acos},        {"atan", intrinsic::atan},
    {"atan2", intrinsic::atan2},      {"sinh", intrinsic::sinh},
    {"cosh", intrinsic::cosh},        {"tanh", intrinsic::tanh},
    {"GL.Sqrt", intrinsic::sqrt},     {"GL.RoundEven", intrinsic::roundeven},
    {"GL.Fma", intrinsic::fmuladd},
});

/// LLVM has no intrinsic for these, and OpenCL C has a builtin of the same name.
constexpr auto builtins = std::to_array<StringRef>(
    {"acosh", "asinh", "atanh", "cbrt", "erf", "erfc", "expm1", "log1p", "rsqrt"});

/// The flags that waive special values, or let a product and a sum fuse. The others gain nothing.
llvm::FastMathFlags waiversOf(Operation *op) {
  llvm::FastMathFlags flags;
  // Legalization has already replaced each function that the device's would not do for.
  flags.setApproxFunc(!isa<arith::ArithDialect>(op->getDialect()));
  if (auto given = op->getAttrOfType<arith::FastMathFlagsAttr>("fastmath")) {
    flags.setNoNaNs(bitEnumContainsAll(given.getValue(), arith::FastMathFlags::nnan));
    flags.setNoInfs(bitEnumContainsAll(given.getValue(), arith::FastMathFlags::ninf));
    flags.setAllowContract(bitEnumContainsAll(given.getValue(), arith::FastMathFlags::contract));
    flags.setNoSignedZeros(bitEnumContainsAll(given.getValue(), arith::FastMathFlags::nsz));
  }
  return flags;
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

} // namespace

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

/// What recipes take from the spirv dialect. Gives null for any other operation.
static llvm::Value *translateSpirv(llvm::IRBuilderBase &builder, Operation *op, llvm::Type *type,
                                   const LlvmValues &in) {
  if (isa<spirv::GLPackHalf2x16Op>(op))
    return createDeviceCall(builder, DeviceCall::PackHalves, type, in);
  if (isa<spirv::GLUnpackHalf2x16Op>(op))
    return createDeviceCall(builder, DeviceCall::UnpackHalves, type, in);
  if (isa<spirv::GroupNonUniformShuffleOp>(op) && type->isIntegerTy(hostWordBits) &&
      in[1]->getType() == type)
    return createDeviceCall(builder, DeviceCall::Subgroup, type,
                            {in[0], builder.getInt32(spv::OpGroupNonUniformShuffle), in[1]});
  if (isa<spirv::GLInverseSqrtOp>(op))
    return createDeviceInverseRoot(builder, in[0]);
  if (isa<spirv::GLFindUMsbOp>(op))
    return builder.CreateSub(
        llvm::ConstantInt::get(type, hostWordBits - 1),
        builder.CreateBinaryIntrinsic(intrinsic::ctlz, in[0], builder.getFalse()));

  // A routine returns its words as one composite.
  if (auto extract = dyn_cast<spirv::CompositeExtractOp>(op);
      extract && in[0]->getType()->isStructTy())
    return builder.CreateExtractValue(in[0], cast<IntegerAttr>(extract.getIndices()[0]).getInt());
  if (!isa<spirv::CompositeConstructOp>(op) || !type->isStructTy())
    return nullptr;
  llvm::Value *all = llvm::PoisonValue::get(type);
  for (auto [position, word] : enumerate(in))
    all = builder.CreateInsertValue(all, word, position);
  return all;
}

std::optional<LlvmValues> Translator::translateArithmetic(Operation *op, const LlvmValues &in) {
  const StringRef dialect = op->getName().getDialectNamespace();
  if (op->getNumResults() == 0 ||
      !is_contained<StringRef>({"arith", "math", "spirv", "ub", "vector"}, dialect))
    return std::nullopt;
  const StringRef name = op->getName().stripDialect();
  llvm::Type *type = typeOf(op->getResult(0).getType());
  const llvm::IRBuilderBase::FastMathFlagGuard guard(builder);
  builder.setFastMathFlags(waiversOf(op));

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
  if (is_contained(builtins, name))
    return LlvmValues{callBuiltin(mangleFloatBuiltin(name, *type), type, in)};
  if (isa<math::ClampFOp>(op))
    return LlvmValues{builder.CreateMaximum(builder.CreateMinimum(in[0], in[2]), in[1])};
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

  if (llvm::Value *value = translateSpirv(builder, op, type, in))
    return LlvmValues{value};
  if (isa<vector::ToElementsOp>(op))
    return map_to_vector(llvm::seq(op->getNumResults()), [&](unsigned lane) {
      return builder.CreateExtractElement(in[0], builder.getInt32(lane));
    });
  if (llvm::Value *lanes = translateLanes(op, in))
    return LlvmValues{lanes};
  return std::nullopt;
}

} // namespace spvfit::mlirhost

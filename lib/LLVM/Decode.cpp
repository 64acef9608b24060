// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Decode.h"

#include "Types.h"
#include "spvfit/LLVM/DeviceCalls.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace spvfit {
namespace {

constexpr Signedness isSigned = Signedness::Signed;

struct Row {
  unsigned key;
  Op op;

  Signedness signedness = Signedness::Unsigned;
  Rounding rounding = Rounding::NearestEven;
};

constexpr auto opcodeRows = std::to_array<Row>({
    {Instruction::Add, Op::Add},
    {Instruction::Sub, Op::Sub},
    {Instruction::Mul, Op::Mul},
    {Instruction::UDiv, Op::Div},
    {Instruction::SDiv, Op::Div, isSigned},
    {Instruction::URem, Op::Rem},
    {Instruction::SRem, Op::Rem, isSigned},
    {Instruction::And, Op::And},
    {Instruction::Or, Op::Or},
    {Instruction::Xor, Op::Xor},
    {Instruction::Shl, Op::ShiftLeft},
    {Instruction::LShr, Op::ShiftRight},
    {Instruction::AShr, Op::ShiftRight, isSigned},
    {Instruction::Trunc, Op::Resize},
    {Instruction::ZExt, Op::Resize},
    {Instruction::SExt, Op::Resize, isSigned},
    {Instruction::UIToFP, Op::IntToFloat},
    {Instruction::SIToFP, Op::IntToFloat, isSigned},
    {Instruction::FPToUI, Op::FloatToInt},
    {Instruction::FPToSI, Op::FloatToInt, isSigned},
    {Instruction::FPTrunc, Op::ConvertFloat},
    {Instruction::FPExt, Op::ConvertFloat},
    {Instruction::FNeg, Op::FloatNegate},
    {Instruction::FRem, Op::FloatRem},
    {Instruction::FAdd, Op::FloatAdd},
    {Instruction::FSub, Op::FloatSub},
    {Instruction::FMul, Op::FloatMul},
    {Instruction::FDiv, Op::FloatDiv},
    {Instruction::FCmp, Op::FloatCompare},
});

constexpr auto predicateRows = std::to_array<Row>({
    {CmpInst::ICMP_EQ, Op::Equal},
    {CmpInst::ICMP_NE, Op::NotEqual},
    {CmpInst::ICMP_ULT, Op::Less},
    {CmpInst::ICMP_ULE, Op::LessEqual},
    {CmpInst::ICMP_UGT, Op::Greater},
    {CmpInst::ICMP_UGE, Op::GreaterEqual},
    {CmpInst::ICMP_SLT, Op::Less, isSigned},
    {CmpInst::ICMP_SLE, Op::LessEqual, isSigned},
    {CmpInst::ICMP_SGT, Op::Greater, isSigned},
    {CmpInst::ICMP_SGE, Op::GreaterEqual, isSigned},
});

constexpr auto intrinsicRows = std::to_array<Row>({
    {Intrinsic::umin, Op::Min},
    {Intrinsic::smin, Op::Min, isSigned},
    {Intrinsic::umax, Op::Max},
    {Intrinsic::smax, Op::Max, isSigned},
    {Intrinsic::abs, Op::Abs},
    {Intrinsic::ucmp, Op::CompareThreeWay},
    {Intrinsic::scmp, Op::CompareThreeWay, isSigned},
    {Intrinsic::fshl, Op::FunnelShiftLeft},
    {Intrinsic::fshr, Op::FunnelShiftRight},
    {Intrinsic::ctpop, Op::CountOnes},
    {Intrinsic::ctlz, Op::CountLeadingZeros},
    {Intrinsic::cttz, Op::CountTrailingZeros},
    {Intrinsic::bitreverse, Op::ReverseBits},
    {Intrinsic::bswap, Op::ReverseBytes},
    {Intrinsic::uadd_sat, Op::AddSaturating},
    {Intrinsic::sadd_sat, Op::AddSaturating, isSigned},
    {Intrinsic::usub_sat, Op::SubSaturating},
    {Intrinsic::ssub_sat, Op::SubSaturating, isSigned},
    {Intrinsic::ushl_sat, Op::ShiftLeftSaturating},
    {Intrinsic::sshl_sat, Op::ShiftLeftSaturating, isSigned},
    {Intrinsic::uadd_with_overflow, Op::AddChecked},
    {Intrinsic::sadd_with_overflow, Op::AddChecked, isSigned},
    {Intrinsic::usub_with_overflow, Op::SubChecked},
    {Intrinsic::ssub_with_overflow, Op::SubChecked, isSigned},
    {Intrinsic::umul_with_overflow, Op::MulChecked},
    {Intrinsic::smul_with_overflow, Op::MulChecked, isSigned},
    {Intrinsic::fptoui_sat, Op::FloatToIntSaturating},
    {Intrinsic::fptosi_sat, Op::FloatToIntSaturating, isSigned},
    {Intrinsic::fabs, Op::FloatAbs},
    {Intrinsic::copysign, Op::CopySign},
    {Intrinsic::is_fpclass, Op::FloatClass},
    {Intrinsic::frexp, Op::SplitExponent},
    {Intrinsic::ldexp, Op::ScaleExponent},
    {Intrinsic::fma, Op::FloatFma},
    {Intrinsic::sqrt, Op::FloatSqrt},
    {Intrinsic::minnum, Op::FloatMinNumber},
    {Intrinsic::maxnum, Op::FloatMaxNumber},
    {Intrinsic::minimumnum, Op::FloatMinNumber},
    {Intrinsic::maximumnum, Op::FloatMaxNumber},
    {Intrinsic::minimum, Op::FloatMin},
    {Intrinsic::maximum, Op::FloatMax},
    {Intrinsic::roundeven, Op::RoundToWhole},
    {Intrinsic::rint, Op::RoundToWhole},
    {Intrinsic::nearbyint, Op::RoundToWhole},
    {Intrinsic::trunc, Op::RoundToWhole, {}, Rounding::TowardZero},
    {Intrinsic::ceil, Op::RoundToWhole, {}, Rounding::Up},
    {Intrinsic::floor, Op::RoundToWhole, {}, Rounding::Down},
    {Intrinsic::round, Op::RoundToWhole, {}, Rounding::NearestAway},
});

constexpr auto reductionRows = std::to_array<Row>({
    {Intrinsic::vector_reduce_add, Op::Add},
    {Intrinsic::vector_reduce_mul, Op::Mul},
    {Intrinsic::vector_reduce_and, Op::And},
    {Intrinsic::vector_reduce_or, Op::Or},
    {Intrinsic::vector_reduce_xor, Op::Xor},
    {Intrinsic::vector_reduce_umin, Op::Min},
    {Intrinsic::vector_reduce_smin, Op::Min, isSigned},
    {Intrinsic::vector_reduce_umax, Op::Max},
    {Intrinsic::vector_reduce_smax, Op::Max, isSigned},
});

constexpr auto mathRows = std::to_array<std::pair<Intrinsic::ID, MathFunction>>({
    {Intrinsic::acos, MathFunction::Acos},
    {Intrinsic::asin, MathFunction::Asin},
    {Intrinsic::atan, MathFunction::Atan},
    {Intrinsic::atan2, MathFunction::Atan2},
    {Intrinsic::cos, MathFunction::Cos},
    {Intrinsic::cosh, MathFunction::Cosh},
    {Intrinsic::exp, MathFunction::Exp},
    {Intrinsic::exp10, MathFunction::Exp10},
    {Intrinsic::exp2, MathFunction::Exp2},
    {Intrinsic::log, MathFunction::Log},
    {Intrinsic::log10, MathFunction::Log10},
    {Intrinsic::log2, MathFunction::Log2},
    {Intrinsic::pow, MathFunction::Pow},
    {Intrinsic::sin, MathFunction::Sin},
    {Intrinsic::sinh, MathFunction::Sinh},
    {Intrinsic::tan, MathFunction::Tan},
    {Intrinsic::tanh, MathFunction::Tanh},
    {Intrinsic::powi, MathFunction::Pown},
});

std::optional<Operation> lookUp(std::span<const Row> rows, unsigned key,
                                const Instruction &instruction) {
  const auto row = std::ranges::find(rows, key, &Row::key);
  if (row == rows.end())
    return std::nullopt;
  const Type *result = instruction.getType();
  if (result->isStructTy())
    result = result->subtypes().back();
  const std::optional<Scalar> from = tryScalarOf(instruction.getOperand(0)->getType());
  const std::optional<Scalar> to = tryScalarOf(result);
  if (!from || !to)
    return std::nullopt;
  Operation operation{row->op, row->signedness, *from, *to, row->rounding};
  if (const auto *compare = dyn_cast<FCmpInst>(&instruction))
    operation.relations = static_cast<uint8_t>(compare->getPredicate());
  operation.mayKeepPrecision = isa<FPTruncInst>(instruction) && instruction.hasAllowContract();
  if ((row->op == Op::FloatDiv || row->op == Op::FloatSqrt) && *from == Scalar::f32())
    operation.isPrecise = !instruction.hasApproxFunc() &&
                          instruction.getFunction()->hasFnAttribute(exactDivisionAttribute);
  if (row->op > Op::FloatArithmetic && *from == Scalar::f64())
    operation.isPrecise = instruction.getFunction()->hasFnAttribute(exactDoublesAttribute);
  return operation;
}

Operation decodeRoundedConversion(const Instruction &call) {
  const Scalar from = scalarOf(call.getOperand(0)->getType());
  return {.op = from.isFloat() ? Op::ConvertFloat : Op::IntToFloat,
          .signedness = static_cast<Signedness>(immediateOf(call, 1)),
          .operand = from,
          .result = scalarOf(call.getType()),
          .rounding = static_cast<Rounding>(immediateOf(call, 2)),
          .isRoundingExplicit = true};
}

std::optional<Operation> decodeIntrinsic(const IntrinsicInst &call) {
  std::optional<Operation> decoded = lookUp(intrinsicRows, call.getIntrinsicID(), call);
  for (auto [id, function] : mathRows)
    if (id == call.getIntrinsicID() && tryScalarOf(call.getType()))
      decoded = mathOperation(function, scalarOf(call.getType()));
  if (decoded && decoded->op == Op::FloatClass)
    decoded->floatClasses = immediateOf(call, 1);
  if (decoded)
    decoded->isApproximate = isa<FPMathOperator>(call) && call.hasApproxFunc();
  return decoded;
}

Operation decodeMathCall(const Instruction &call) {
  Operation operation =
      mathOperation(static_cast<MathFunction>(immediateOf(call, 2)), scalarOf(call.getType()));
  operation.isPrecise = true;
  return operation;
}

} // namespace

std::optional<Operation> decodeOperation(const Instruction &instruction) {
  if (const auto *compare = dyn_cast<ICmpInst>(&instruction))
    return lookUp(predicateRows, compare->getPredicate(), instruction);
  if (const auto *call = dyn_cast<IntrinsicInst>(&instruction))
    return decodeIntrinsic(*call);
  if (deviceCallOf(instruction) == DeviceCall::Math)
    return decodeMathCall(instruction);
  if (deviceCallOf(instruction) == DeviceCall::Convert)
    return decodeRoundedConversion(instruction);
  return lookUp(opcodeRows, instruction.getOpcode(), instruction);
}

Operation decodeComparison(const ICmpInst &compare) {
  return decodeOperation(compare).value_or(Operation{});
}

std::optional<Operation> decodeReduction(const Instruction &instruction) {
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  return call != nullptr ? lookUp(reductionRows, call->getIntrinsicID(), instruction)
                         : std::nullopt;
}

std::optional<AtomicOp> decodeAtomic(const AtomicRMWInst &update) {
  using enum AtomicOp;
  for (AtomicOp op : {Exchange, Add, Sub, And, Or, Xor, SMin, SMax, UMin, UMax})
    if (encodeAtomic(op) == update.getOperation())
      return op;
  return std::nullopt;
}

AtomicRMWInst::BinOp encodeAtomic(AtomicOp op) {
  switch (op) {
  case AtomicOp::Exchange:
    return AtomicRMWInst::Xchg;
  case AtomicOp::Add:
    return AtomicRMWInst::Add;
  case AtomicOp::Sub:
    return AtomicRMWInst::Sub;
  case AtomicOp::And:
    return AtomicRMWInst::And;
  case AtomicOp::Or:
    return AtomicRMWInst::Or;
  case AtomicOp::Xor:
    return AtomicRMWInst::Xor;
  case AtomicOp::SMin:
    return AtomicRMWInst::Min;
  case AtomicOp::SMax:
    return AtomicRMWInst::Max;
  case AtomicOp::UMin:
    return AtomicRMWInst::UMin;
  case AtomicOp::UMax:
    return AtomicRMWInst::UMax;
  }
  return AtomicRMWInst::BAD_BINOP;
}

} // namespace spvfit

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
  unsigned numOperands;
  Signedness signedness = Signedness::Unsigned;
};

constexpr auto opcodeRows = std::to_array<Row>({
    {Instruction::Add, Op::Add, 2},
    {Instruction::Sub, Op::Sub, 2},
    {Instruction::Mul, Op::Mul, 2},
    {Instruction::UDiv, Op::Div, 2},
    {Instruction::SDiv, Op::Div, 2, isSigned},
    {Instruction::URem, Op::Rem, 2},
    {Instruction::SRem, Op::Rem, 2, isSigned},
    {Instruction::And, Op::And, 2},
    {Instruction::Or, Op::Or, 2},
    {Instruction::Xor, Op::Xor, 2},
    {Instruction::Shl, Op::ShiftLeft, 2},
    {Instruction::LShr, Op::ShiftRight, 2},
    {Instruction::AShr, Op::ShiftRight, 2, isSigned},
    {Instruction::Trunc, Op::Resize, 1},
    {Instruction::ZExt, Op::Resize, 1},
    {Instruction::SExt, Op::Resize, 1, isSigned},
    {Instruction::UIToFP, Op::IntToFloat, 1},
    {Instruction::SIToFP, Op::IntToFloat, 1, isSigned},
    {Instruction::FPToUI, Op::FloatToInt, 1},
    {Instruction::FPToSI, Op::FloatToInt, 1, isSigned},
    {Instruction::FPTrunc, Op::ConvertFloat, 1},
    {Instruction::FPExt, Op::ConvertFloat, 1},
    {Instruction::FNeg, Op::FloatNegate, 1},
    {Instruction::FRem, Op::FloatRem, 2},
});

constexpr auto predicateRows = std::to_array<Row>({
    {CmpInst::ICMP_EQ, Op::Equal, 2},
    {CmpInst::ICMP_NE, Op::NotEqual, 2},
    {CmpInst::ICMP_ULT, Op::Less, 2},
    {CmpInst::ICMP_ULE, Op::LessEqual, 2},
    {CmpInst::ICMP_UGT, Op::Greater, 2},
    {CmpInst::ICMP_UGE, Op::GreaterEqual, 2},
    {CmpInst::ICMP_SLT, Op::Less, 2, isSigned},
    {CmpInst::ICMP_SLE, Op::LessEqual, 2, isSigned},
    {CmpInst::ICMP_SGT, Op::Greater, 2, isSigned},
    {CmpInst::ICMP_SGE, Op::GreaterEqual, 2, isSigned},
});

constexpr auto intrinsicRows = std::to_array<Row>({
    {Intrinsic::umin, Op::Min, 2},
    {Intrinsic::smin, Op::Min, 2, isSigned},
    {Intrinsic::umax, Op::Max, 2},
    {Intrinsic::smax, Op::Max, 2, isSigned},
    {Intrinsic::abs, Op::Abs, 1},
    {Intrinsic::ucmp, Op::CompareThreeWay, 2},
    {Intrinsic::scmp, Op::CompareThreeWay, 2, isSigned},
    {Intrinsic::fshl, Op::FunnelShiftLeft, 3},
    {Intrinsic::fshr, Op::FunnelShiftRight, 3},
    {Intrinsic::ctpop, Op::CountOnes, 1},
    {Intrinsic::ctlz, Op::CountLeadingZeros, 1},
    {Intrinsic::cttz, Op::CountTrailingZeros, 1},
    {Intrinsic::bitreverse, Op::ReverseBits, 1},
    {Intrinsic::bswap, Op::ReverseBytes, 1},
    {Intrinsic::uadd_sat, Op::AddSaturating, 2},
    {Intrinsic::sadd_sat, Op::AddSaturating, 2, isSigned},
    {Intrinsic::usub_sat, Op::SubSaturating, 2},
    {Intrinsic::ssub_sat, Op::SubSaturating, 2, isSigned},
    {Intrinsic::ushl_sat, Op::ShiftLeftSaturating, 2},
    {Intrinsic::sshl_sat, Op::ShiftLeftSaturating, 2, isSigned},
    {Intrinsic::uadd_with_overflow, Op::AddChecked, 2},
    {Intrinsic::sadd_with_overflow, Op::AddChecked, 2, isSigned},
    {Intrinsic::usub_with_overflow, Op::SubChecked, 2},
    {Intrinsic::ssub_with_overflow, Op::SubChecked, 2, isSigned},
    {Intrinsic::umul_with_overflow, Op::MulChecked, 2},
    {Intrinsic::smul_with_overflow, Op::MulChecked, 2, isSigned},
    {Intrinsic::fptoui_sat, Op::FloatToIntSaturating, 1},
    {Intrinsic::fptosi_sat, Op::FloatToIntSaturating, 1, isSigned},
    {Intrinsic::fabs, Op::FloatAbs, 1},
    {Intrinsic::copysign, Op::CopySign, 2},
    {Intrinsic::is_fpclass, Op::FloatClass, 1},
    {Intrinsic::frexp, Op::SplitExponent, 1},
    {Intrinsic::ldexp, Op::ScaleExponent, 2},
});

constexpr auto reductionRows = std::to_array<Row>({
    {Intrinsic::vector_reduce_add, Op::Add, 1},
    {Intrinsic::vector_reduce_mul, Op::Mul, 1},
    {Intrinsic::vector_reduce_and, Op::And, 1},
    {Intrinsic::vector_reduce_or, Op::Or, 1},
    {Intrinsic::vector_reduce_xor, Op::Xor, 1},
    {Intrinsic::vector_reduce_umin, Op::Min, 1},
    {Intrinsic::vector_reduce_smin, Op::Min, 1, isSigned},
    {Intrinsic::vector_reduce_umax, Op::Max, 1},
    {Intrinsic::vector_reduce_smax, Op::Max, 1, isSigned},
});

/// In the order of AtomicOp's enumerators.
constexpr std::array atomicOperations{AtomicRMWInst::Xchg, AtomicRMWInst::Add, AtomicRMWInst::Sub,
                                      AtomicRMWInst::And,  AtomicRMWInst::Or,  AtomicRMWInst::Xor,
                                      AtomicRMWInst::Min,  AtomicRMWInst::Max, AtomicRMWInst::UMin,
                                      AtomicRMWInst::UMax};

std::optional<Decoded> lookUp(std::span<const Row> rows, unsigned key,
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
  return Decoded{{row->op, row->signedness, *from, *to}, row->numOperands};
}

Decoded decodeRoundedConversion(const Instruction &call) {
  const Scalar from = scalarOf(call.getOperand(0)->getType());
  return {{from.isFloat() ? Op::ConvertFloat : Op::IntToFloat,
           static_cast<Signedness>(immediateOf(call, 1)), from, scalarOf(call.getType()),
           static_cast<Rounding>(immediateOf(call, 2))},
          1,
          /*needsRecipe=*/true};
}

} // namespace

std::optional<Decoded> decodeOperation(const Instruction &instruction) {
  if (const auto *compare = dyn_cast<ICmpInst>(&instruction))
    return lookUp(predicateRows, compare->getPredicate(), instruction);
  if (const auto *call = dyn_cast<IntrinsicInst>(&instruction)) {
    std::optional<Decoded> decoded = lookUp(intrinsicRows, call->getIntrinsicID(), instruction);
    if (decoded && decoded->operation.op == Op::FloatClass)
      decoded->operation.floatClasses = immediateOf(instruction, 1);
    return decoded;
  }
  if (deviceCallOf(instruction) == DeviceCall::Convert)
    return decodeRoundedConversion(instruction);
  return lookUp(opcodeRows, instruction.getOpcode(), instruction);
}

Operation decodeComparison(const ICmpInst &compare) {
  return decodeOperation(compare).value_or(Decoded{}).operation;
}

std::optional<Operation> decodeReduction(const Instruction &instruction) {
  if (const auto *call = dyn_cast<IntrinsicInst>(&instruction))
    if (const auto decoded = lookUp(reductionRows, call->getIntrinsicID(), instruction))
      return decoded->operation;
  return std::nullopt;
}

std::optional<AtomicOp> decodeAtomic(const AtomicRMWInst &update) {
  for (auto [index, operation] : enumerate(atomicOperations))
    if (operation == update.getOperation())
      return static_cast<AtomicOp>(index);
  return std::nullopt;
}

AtomicRMWInst::BinOp encodeAtomic(AtomicOp op) { return atomicOperations[static_cast<size_t>(op)]; }

} // namespace spvfit

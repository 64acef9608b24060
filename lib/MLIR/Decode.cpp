// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The core's names for operations of the arith and math dialects.

#include "Support.h"

namespace spvfit::mlirhost {
namespace {

constexpr Signedness isSigned = Signedness::Signed;

struct Row {
  StringRef name;
  Op op;
  Signedness signedness = Signedness::Unsigned;
  unsigned floatClasses = 0;
};

/// A comparison is found by its predicate.
constexpr auto rows = std::to_array<Row>({
    {"arith.addi", Op::Add},
    {"arith.subi", Op::Sub},
    {"arith.muli", Op::Mul},
    {"arith.addui_extended", Op::AddChecked},
    {"arith.mului_extended", Op::MulExtended},
    {"arith.mulsi_extended", Op::MulExtended, isSigned},
    {"arith.divui", Op::Div},
    {"arith.divsi", Op::Div, isSigned},
    {"arith.remui", Op::Rem},
    {"arith.remsi", Op::Rem, isSigned},
    {"arith.ceildivui", Op::CeilDiv},
    {"arith.ceildivsi", Op::CeilDiv, isSigned},
    {"arith.floordivsi", Op::FloorDiv, isSigned},
    {"arith.andi", Op::And},
    {"arith.ori", Op::Or},
    {"arith.xori", Op::Xor},
    {"arith.shli", Op::ShiftLeft},
    {"arith.shrui", Op::ShiftRight},
    {"arith.shrsi", Op::ShiftRight, isSigned},
    {"arith.minui", Op::Min},
    {"arith.minsi", Op::Min, isSigned},
    {"arith.maxui", Op::Max},
    {"arith.maxsi", Op::Max, isSigned},
    {"arith.select", Op::Select},
    {"arith.trunci", Op::Resize},
    {"arith.extui", Op::Resize},
    {"arith.extsi", Op::Resize, isSigned},
    {"arith.uitofp", Op::IntToFloat},
    {"arith.sitofp", Op::IntToFloat, isSigned},
    {"arith.fptoui", Op::FloatToInt},
    {"arith.fptosi", Op::FloatToInt, isSigned},
    {"arith.extf", Op::ConvertFloat},
    {"arith.truncf", Op::ConvertFloat},
    {"arith.negf", Op::FloatNegate},
    {"arith.remf", Op::FloatRem},
    {"eq", Op::Equal},
    {"ne", Op::NotEqual},
    {"ult", Op::Less},
    {"ule", Op::LessEqual},
    {"ugt", Op::Greater},
    {"uge", Op::GreaterEqual},
    {"slt", Op::Less, isSigned},
    {"sle", Op::LessEqual, isSigned},
    {"sgt", Op::Greater, isSigned},
    {"sge", Op::GreaterEqual, isSigned},
    {"math.absi", Op::Abs},
    {"math.ipowi", Op::Power},
    {"math.ctpop", Op::CountOnes},
    {"math.ctlz", Op::CountLeadingZeros},
    {"math.cttz", Op::CountTrailingZeros},
    {"math.absf", Op::FloatAbs},
    {"math.copysign", Op::CopySign},
    {"math.isnan", Op::FloatClass, {}, llvm::fcNan},
    {"math.isinf", Op::FloatClass, {}, llvm::fcInf},
    {"math.isfinite", Op::FloatClass, {}, llvm::fcFinite},
    {"math.isnormal", Op::FloatClass, {}, llvm::fcNormal},
});

Rounding roundingOf(Operation *op) {
  auto narrowing = dyn_cast<arith::TruncFOp>(op);
  if (!narrowing || !narrowing.getRoundingmodeAttr())
    return Rounding::NearestEven;
  switch (narrowing.getRoundingmodeAttr().getValue()) {
  case arith::RoundingMode::downward:
    return Rounding::Down;
  case arith::RoundingMode::upward:
    return Rounding::Up;
  case arith::RoundingMode::toward_zero:
    return Rounding::TowardZero;
  default: // checkInput refuses ties away from zero.
    return Rounding::NearestEven;
  }
}

} // namespace

std::optional<spvfit::Operation> decode(Operation *op) {
  StringRef name = op->getName().getStringRef();
  if (auto comparison = dyn_cast<arith::CmpIOp>(op))
    name = stringifyCmpIPredicate(comparison.getPredicate());
  const auto *row = std::ranges::find(rows, name, &Row::name);
  if (row == rows.end() || !isLanewise(op))
    return std::nullopt;
  return spvfit::Operation{row->op,
                           row->signedness,
                           scalarOf(op->getOperands().back().getType()),
                           scalarOf(op->getResult(0).getType()),
                           roundingOf(op),
                           row->floatClasses};
}

gpu::AllReduceOperation encodeReduction(GroupOp op) {
  using enum gpu::AllReduceOperation;
  switch (op) {
  case GroupOp::Add:
    return ADD;
  case GroupOp::Mul:
    return MUL;
  case GroupOp::And:
    return AND;
  case GroupOp::Or:
    return OR;
  case GroupOp::Xor:
    return XOR;
  case GroupOp::SMin:
    return MINSI;
  case GroupOp::SMax:
    return MAXSI;
  case GroupOp::UMin:
    return MINUI;
  case GroupOp::UMax:
    return MAXUI;
  }
  return ADD;
}

SubgroupOperation decodeSubgroup(Operation *op) {
  using enum GroupOp;
  auto reduction = dyn_cast<gpu::SubgroupReduceOp>(op);
  SubgroupOperation operation{scalarOf(op->getResult(0).getType()), reduction != nullptr};
  for (GroupOp kind : {Add, Mul, And, Or, Xor, SMin, SMax, UMin, UMax})
    if (reduction && !operation.type.isFloat() && encodeReduction(kind) == reduction.getOp())
      operation.op = kind;
  return operation;
}

} // namespace spvfit::mlirhost

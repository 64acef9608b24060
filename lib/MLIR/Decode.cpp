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
  Rounding rounding = Rounding::NearestEven;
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
    {"arith.addf", Op::FloatAdd},
    {"arith.subf", Op::FloatSub},
    {"arith.mulf", Op::FloatMul},
    {"arith.divf", Op::FloatDiv},
    {"arith.cmpf", Op::FloatCompare},
    {"arith.minnumf", Op::FloatMinNumber},
    {"arith.maxnumf", Op::FloatMaxNumber},
    {"arith.minimumf", Op::FloatMin},
    {"arith.maximumf", Op::FloatMax},
    {"vector.fma", Op::FloatFma},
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
    {"math.fma", Op::FloatFma},
    {"math.sqrt", Op::FloatSqrt},
    {"math.roundeven", Op::RoundToWhole},
    {"math.trunc", Op::RoundToWhole, {}, {}, Rounding::TowardZero},
    {"math.ceil", Op::RoundToWhole, {}, {}, Rounding::Up},
    {"math.floor", Op::RoundToWhole, {}, {}, Rounding::Down},
    {"math.round", Op::RoundToWhole, {}, {}, Rounding::NearestAway},
    {"math.absf", Op::FloatAbs},
    {"math.copysign", Op::CopySign},
    {"math.isnan", Op::FloatClass, {}, llvm::fcNan},
    {"math.isinf", Op::FloatClass, {}, llvm::fcInf},
    {"math.isfinite", Op::FloatClass, {}, llvm::fcFinite},
    {"math.isnormal", Op::FloatClass, {}, llvm::fcNormal},
});

Rounding roundingOf(arith::TruncFOp narrowing) {
  // Upstream's lowering takes the exponent, as the specification of block scales does.
  if (!narrowing.getRoundingmodeAttr())
    return scalarOf(narrowing.getType()).kind == FloatKind::ExponentOnly ? Rounding::TowardZero
                                                                         : Rounding::NearestEven;
  switch (narrowing.getRoundingmodeAttr().getValue()) {
  case arith::RoundingMode::downward:
    return Rounding::Down;
  case arith::RoundingMode::upward:
    return Rounding::Up;
  case arith::RoundingMode::toward_zero:
    return Rounding::TowardZero;
  case arith::RoundingMode::to_nearest_away:
    return Rounding::NearestAway;
  case arith::RoundingMode::to_nearest_even:
    break;
  }
  return Rounding::NearestEven;
}

uint8_t relationsOf(arith::CmpFPredicate predicate) {
  // The ordered predicates come first, then the same with IsUnordered but for the last two.
  constexpr auto ordered =
      std::to_array<uint8_t>({0, IsEqual, IsGreater, IsGreater | IsEqual, IsLess, IsLess | IsEqual,
                              IsLess | IsGreater, IsLess | IsGreater | IsEqual});
  if (predicate == arith::CmpFPredicate::UNO)
    return IsUnordered;
  const auto index = static_cast<size_t>(predicate);
  if (index < ordered.size())
    return ordered[index];
  return ordered[std::min(index - (ordered.size() - 1), ordered.size() - 1)] | IsUnordered;
}

/// vector.fma is how a matrix product is written, and upstream lowers it to llvm.fmuladd.
bool isApproximate(Operation *op) {
  auto flags = op->getAttrOfType<arith::FastMathFlagsAttr>("fastmath");
  return isa<vector::FMAOp>(op) ||
         (flags && bitEnumContainsAll(flags.getValue(), arith::FastMathFlags::afn));
}

std::optional<spvfit::Operation> decodeMathFunction(Operation *op) {
  std::optional<MathFunction> function = mathFunctionNamed(op->getName().stripDialect());
  if (isa<math::PowFOp, math::FPowIOp>(op))
    function = isa<math::PowFOp>(op) ? MathFunction::Pow : MathFunction::Pown;
  if (!function || !isa_and_present<math::MathDialect>(op->getDialect()) || !isLanewise(op))
    return std::nullopt;
  spvfit::Operation operation = mathOperation(*function, scalarOf(op->getResult(0).getType()));
  operation.isApproximate = isApproximate(op);
  return operation;
}

} // namespace

std::optional<spvfit::Operation> decode(Operation *op) {
  StringRef name = op->getName().getStringRef();
  if (auto comparison = dyn_cast<arith::CmpIOp>(op))
    name = stringifyCmpIPredicate(comparison.getPredicate());
  const auto *row = std::ranges::find(rows, name, &Row::name);
  if (row == rows.end())
    return decodeMathFunction(op);
  if (!isLanewise(op))
    return std::nullopt;
  spvfit::Operation operation{row->op,
                              row->signedness,
                              scalarOf(op->getOperands().back().getType()),
                              scalarOf(op->getResult(0).getType()),
                              row->rounding,
                              row->floatClasses};
  operation.isApproximate = isApproximate(op);
  if (auto comparison = dyn_cast<arith::CmpFOp>(op))
    operation.relations = relationsOf(comparison.getPredicate());
  if (auto narrowing = dyn_cast<arith::TruncFOp>(op)) {
    operation.rounding = roundingOf(narrowing);
    operation.isPrecise = narrowing.getRoundingmode().has_value();
    operation.mayKeepPrecision =
        bitEnumContainsAll(narrowing.getFastmath().value_or(arith::FastMathFlags::none),
                           arith::FastMathFlags::contract);
  }
  return operation;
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
  using Kind = gpu::AllReduceOperation;
  for (auto [kind, floatOp] :
       {std::pair(Kind::ADD, Op::FloatAdd), std::pair(Kind::MUL, Op::FloatMul),
        std::pair(Kind::MINNUMF, Op::FloatMinNumber), std::pair(Kind::MAXNUMF, Op::FloatMaxNumber),
        std::pair(Kind::MINIMUMF, Op::FloatMin), std::pair(Kind::MAXIMUMF, Op::FloatMax)})
    if (reduction && operation.type.isFloat() && kind == reduction.getOp())
      operation.floatOp = floatOp;
  return operation;
}

} // namespace spvfit::mlirhost

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Float operations that SPIR-V lacks, or defines for fewer inputs than LLVM, and what the core
// leaves to f32 of the arithmetic in f16 and bf16. A math function only gets here if the device's
// precision will do.

#include "Core/Target/Action.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Formulas.h"
#include "LLVM/Decode.h"
#include "LLVM/Stages.h"
#include "LLVM/Types.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

#include <numbers>

using namespace llvm;

namespace spvfit {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double log2Of10 = std::numbers::ln10 / std::numbers::ln2;

/// What the parts of an instruction inherit from it.
FastMathFlags approximationOf(const Instruction &instruction) {
  FastMathFlags flags;
  flags.setApproxFunc(isa<FPMathOperator>(instruction) && instruction.hasApproxFunc());
  return flags;
}

Condition isWhole(const Real &x) { return x.apply(Intrinsic::trunc) == x; }

/// GLSL's Round may take halves either way.
Real roundHalfAway(const Real &x) {
  const Real magnitude = x.abs();
  const Real whole = magnitude.apply(Intrinsic::trunc);
  return choose(magnitude - whole >= 0.5, whole + 1, whole).withSignOf(x);
}

/// These order -0 below +0; minimum and maximum also pass a NaN on.
Real orderedExtreme(Intrinsic::ID id, const Real &x, const Real &y) {
  const bool isMinimum = id == Intrinsic::minimum || id == Intrinsic::minimumnum;
  const bool wantsNan = id == Intrinsic::minimum || id == Intrinsic::maximum;
  const Condition wins = isMinimum ? x < y : x > y;
  const Condition winsTie = (x == y) & x.is(isMinimum ? fcNegative : fcPositive);
  return choose(wins | winsTie | (wantsNan ? x : y).is(fcNan), x, y);
}

/// GLSL's Pow has no value for a negative or zero base.
Real power(const Real &x, const Real &y) {
  const Real base = x.abs();
  const Real logarithm = choose(base == 0, -infinity, base.apply(Intrinsic::log2));
  const Real magnitude = choose(base == 1, 1, (y * logarithm).apply(Intrinsic::exp2));
  const Real result = choose(isWhole(y) & !isWhole(y * 0.5), magnitude.withSignOf(x), magnitude);
  const Condition isNan =
      (x.is(fcNegNormal | fcNegSubnormal) & !isWhole(y)) | x.is(fcNan) | y.is(fcNan);
  return choose((x == 1) | (y == 0), 1,
                choose(isNan, std::numeric_limits<double>::quiet_NaN(), result));
}

/// Limits the operand in place, since an expansion that made a new tanh would never end.
void limitTanh(IRBuilderBase &builder, IntrinsicInst &call) {
  const Real x{builder, call.getArgOperand(0)};
  const double limit = tanhLimit(scalarOf(call.getType()));
  call.setArgOperand(0, choose(x > limit, limit, choose(x < -limit, -limit, x)).value);
}

Value *expandFloatIntrinsic(IRBuilderBase &builder, IntrinsicInst &call) {
  const IRBuilderBase::FastMathFlagGuard guard(builder);
  builder.setFastMathFlags(approximationOf(call));
  const Real x{builder, call.getArgOperand(0)};
  Type *type = call.getType();
  auto pair = [&](const Real &first, const Real &second) {
    Value *result = builder.CreateInsertValue(PoisonValue::get(type), first.value, 0);
    return builder.CreateInsertValue(result, second.value, 1);
  };
  switch (call.getIntrinsicID()) {
  case Intrinsic::round:
    return roundHalfAway(x).value;
  case Intrinsic::lround:
  case Intrinsic::llround:
    return builder.CreateFPToSI(x.apply(Intrinsic::round).value, type);
  case Intrinsic::lrint:
  case Intrinsic::llrint:
    return builder.CreateFPToSI(x.apply(Intrinsic::roundeven).value, type);
  case Intrinsic::minimum:
  case Intrinsic::maximum:
  case Intrinsic::minimumnum:
  case Intrinsic::maximumnum:
    return orderedExtreme(call.getIntrinsicID(), x, x.with(call.getArgOperand(1))).value;
  case Intrinsic::exp10:
    return (x * log2Of10).apply(Intrinsic::exp2).value;
  case Intrinsic::log10:
    return (x.apply(Intrinsic::log2) * (1 / log2Of10)).value;
  case Intrinsic::pow:
    return power(x, x.with(call.getArgOperand(1))).value;
  case Intrinsic::powi: {
    Value *exponent = call.getArgOperand(1);
    if (type->isVectorTy() && !exponent->getType()->isVectorTy())
      exponent = builder.CreateVectorSplat(laneCount(type), exponent);
    // A half could not hold the exponent.
    Type *wide =
        type->getScalarSizeInBits() < 32 ? type->getWithNewType(builder.getFloatTy()) : type;
    return builder.CreateFPTrunc(
        integerPower(x.with(builder.CreateFPExt(x.value, wide)), exponent).value, type);
  }
  case Intrinsic::sincos:
    return pair(x.apply(Intrinsic::sin), x.apply(Intrinsic::cos));
  case Intrinsic::sincospi:
    return pair(x.with(createMathCall(builder, MathFunction::SinPi, x.value)),
                x.with(createMathCall(builder, MathFunction::CosPi, x.value)));
  case Intrinsic::modf: {
    const Real whole = x.apply(Intrinsic::trunc);
    return pair(choose(x.is(fcInf), 0, x - whole).withSignOf(x), whole);
  }
  case Intrinsic::canonicalize:
    return (x * 1).value;
  default:
    return nullptr;
  }
}

/// Computes in `format`, and rounds the result. With Floats::Device that may be put off.
Value *promote(IRBuilderBase &builder, Instruction &instruction, Scalar format, Floats floats) {
  Type *narrow = instruction.getOperand(0)->getType();
  Type *wide = narrow->getWithNewType(typeOf(format, builder.getContext()));
  auto *call = dyn_cast<IntrinsicInst>(&instruction);
  const IRBuilderBase::FastMathFlagGuard guard(builder);
  builder.setFastMathFlags(floats == Floats::Device ? instruction.getFastMathFlags()
                                                    : approximationOf(instruction));

  SmallVector<Value *> operands;
  for (Value *operand : valueOperands(instruction))
    operands.push_back(operand->getType() == narrow ? builder.CreateFPExt(operand, wide) : operand);
  if (auto *compare = dyn_cast<FCmpInst>(&instruction))
    return builder.CreateFCmp(compare->getPredicate(), operands[0], operands[1]);
  Value *result = call != nullptr ? builder.CreateIntrinsic(wide, call->getIntrinsicID(), operands)
                                  : builder.CreateNAryOp(instruction.getOpcode(), operands);
  FastMathFlags mayKeepPrecision;
  mayKeepPrecision.setAllowContract(floats == Floats::Device);
  return builder.CreateFPTruncFMF(result, narrow, mayKeepPrecision);
}

bool isElementwiseArithmetic(const Instruction &instruction) {
  if (const auto *call = dyn_cast<IntrinsicInst>(&instruction))
    return isTriviallyVectorizable(call->getIntrinsicID()) &&
           call->getType() == call->getArgOperand(0)->getType();
  return isa<BinaryOperator, FCmpInst>(instruction);
}

} // namespace

Value *expandFloatOperation(IRBuilderBase &builder, Instruction &instruction,
                            const Target &target) {
  if (instruction.getNumOperands() == 0 ||
      !instruction.getOperand(0)->getType()->isFPOrFPVectorTy())
    return nullptr;
  const Scalar type = scalarOf(instruction.getOperand(0)->getType());
  const Action action =
      decide(target, decodeOperation(instruction).value_or(floatArithmetic(type)));
  if (action.kind == Action::Kind::Recipe)
    return nullptr;
  auto *call = dyn_cast<IntrinsicInst>(&instruction);
  const bool isOnDevice = action.kind == Action::Kind::Keep ||
                          (action.kind == Action::Kind::Promote && target.floats == Floats::Device);
  if (call != nullptr && call->getIntrinsicID() == Intrinsic::fmuladd && !isOnDevice)
    return builder.CreateFAdd(builder.CreateFMul(call->getOperand(0), call->getOperand(1)),
                              call->getOperand(2));
  if (action.kind == Action::Kind::Promote && isElementwiseArithmetic(instruction))
    return promote(builder, instruction, action.format, target.floats);
  if (call == nullptr)
    return nullptr;
  if (call->getIntrinsicID() == Intrinsic::tanh && !target.traits().hasOpenCLBuiltins)
    limitTanh(builder, *call);
  const bool isInOpenCL = is_contained<Intrinsic::ID>(
      {Intrinsic::round, Intrinsic::pow, Intrinsic::exp10, Intrinsic::log10},
      call->getIntrinsicID());
  return isInOpenCL && target.traits().hasOpenCLBuiltins ? nullptr
                                                         : expandFloatIntrinsic(builder, *call);
}

} // namespace spvfit

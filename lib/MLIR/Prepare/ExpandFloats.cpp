// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Operations on floats, in terms of those that the core or the device has.

#include "Core/Float/SmallFloats.h"
#include "MLIR/Stages.h"

namespace spvfit::mlirhost {
namespace {

/// To any float type of the same shape.
Value convert(Builder &b, Value value, Type to, arith::RoundingModeAttr rounding = {}) {
  if (value.getType() == to)
    return value;
  if (scalarOf(value.getType()).width == scalarOf(to).width)
    value = b.make("arith.extf", value, withElement(to, b.getF32Type()));
  if (scalarOf(value.getType()).width < scalarOf(to).width)
    return b.make("arith.extf", value, to);
  return arith::TruncFOp::create(b, to, value, rounding, {});
}

/// Two factors, since 2^-127 is subnormal, and a device need not divide exactly.
Value scaleF32(Builder &b, Value value, Value scale, bool divides) {
  const Type type = value.getType();
  const Type words = withElement(type, b.getI32Type());
  auto word = [&](int64_t number) { return b.constant(words, number); };
  const Value code =
      b.resize(b.make("arith.bitcast", scale, withElement(type, b.getI8Type())), words);
  const Value bias = word(Scalar::f32().bias());
  const Value exponent = arith::SubIOp::create(b, divides ? bias : code, divides ? code : bias);
  const Value half = arith::ShRSIOp::create(b, exponent, word(1));
  const Value isNan = b.compare(arith::CmpIPredicate::eq, code, word(0xFF));
  for (Value part : {half, arith::SubIOp::create(b, exponent, half).getResult()}) {
    const Value bits = arith::ShLIOp::create(b, arith::AddIOp::create(b, part, bias),
                                             word(Scalar::f32().fractionBits()));
    value = arith::MulFOp::create(
        b, value,
        b.make("arith.bitcast", arith::SelectOp::create(b, isNan, word(-1), bits).getResult(),
               type));
  }
  return value;
}

/// As MLIR defines it: a wide scale counts by its exponent, and `value`'s type is the one that is
/// computed in.
Value applyScale(Builder &b, Value value, Value scale, bool divides) {
  const Type type = value.getType();
  if (scalarOf(scale.getType()).width > 8)
    scale = convert(b, scale, withElement(type, b.getType<Float8E8M0FNUType>()));
  if (scalarOf(type) == Scalar::f32() && scalarOf(scale.getType()).kind == FloatKind::ExponentOnly)
    return scaleF32(b, value, scale, divides);
  return b.make(divides ? "arith.divf" : "arith.mulf", {value, convert(b, scale, type)}, type);
}

Value expand(Operation *op, const Target &target) {
  Builder b(op);
  const Type type = op->getResult(0).getType();
  if (auto widening = dyn_cast<arith::ScalingExtFOp>(op))
    return applyScale(b, convert(b, widening.getIn(), type), widening.getScale(), false);
  if (auto narrowing = dyn_cast<arith::ScalingTruncFOp>(op))
    return convert(b, applyScale(b, narrowing.getIn(), narrowing.getScale(), true), type,
                   narrowing.getRoundingmodeAttr());
  if (scalarOf(type) != Scalar::f64() || target.hasScalar(Scalar::f64()))
    return {};

  if (auto clamp = dyn_cast<math::ClampFOp>(op))
    return arith::MaximumFOp::create(
        b, arith::MinimumFOp::create(b, clamp.getValue(), clamp.getMax()), clamp.getMin());
  return {};
}

void splitSineAndCosine(math::SincosOp op) {
  Builder b(op);
  const Value sine = math::SinOp::create(b, op.getOperand(), op.getFastmathAttr());
  replace(op, Values{sine, math::CosOp::create(b, op.getOperand(), op.getFastmathAttr())});
}

void limitOperand(math::TanhOp op, const Target &target) {
  const std::optional<spvfit::Operation> operation = decode(op);
  if (!operation || !isNative(target, *operation) || target.traits().hasOpenCLBuiltins)
    return;
  Builder b(op);
  for (auto [sign, isPast] :
       {std::pair(1, arith::CmpFPredicate::OGT), std::pair(-1, arith::CmpFPredicate::OLT)}) {
    TypedAttr number =
        b.getFloatAttr(getElementTypeOrSelf(op.getType()), sign * tanhLimit(operation->operand));
    if (auto vector = dyn_cast<VectorType>(op.getType()))
      number = DenseElementsAttr::get(vector, number);
    const Value limit = arith::ConstantOp::create(b, number);
    op.getOperandMutable().set(arith::SelectOp::create(
        b, arith::CmpFOp::create(b, isPast, op.getOperand(), limit), limit, op.getOperand()));
  }
}

/// Computes in f32 where the core says so, and rounds each result. With Floats::Device that may be
/// put off.
void promote(Operation *op, const Target &target) {
  const bool reduces = isa<gpu::SubgroupReduceOp>(op);
  if (!(isLanewise(op) || reduces) || isa<arith::BitcastOp>(op))
    return;
  const Scalar small = scalarOf(op->getOperand(0).getType());
  const Action action = reduces ? decide(target, decodeSubgroup(op))
                                : decide(target, decode(op).value_or(floatArithmetic(small)));
  if (action.kind != Action::Kind::Promote)
    return;

  Builder b(op);
  auto widen = [&](Type type) {
    return scalarOf(type) == small ? withElement(type, b.getF32Type()) : type;
  };
  Values values;
  for (Value operand : op->getOperands())
    values.push_back(convert(b, operand, widen(operand.getType())));
  values = b.cloneAs(op, values, map_to_vector(op->getResultTypes(), widen))->getResults();
  for (auto [value, type] : zip(values, op->getResultTypes())) {
    value = convert(b, value, type);
    if (auto narrowing = value.getDefiningOp<arith::TruncFOp>())
      narrowing.setFastmath(arith::FastMathFlags::contract);
  }
  replace(op, values);
}

/// Makes a loop hold in f32 each f16 or bf16 that it computes, so that no trip packs it.
void carryInF32(scf::ForOp loop, const Target &target) {
  for (auto [initial, argument, next, result] :
       zip(loop.getInitArgsMutable(), loop.getRegionIterArgs(),
           loop.getBody()->getTerminator()->getOpOperands(), loop.getResults())) {
    const Type small = result.getType();
    Operation *source = next.get().getDefiningOp();
    if (!staysInF32(scalarOf(small)) || target.hasScalar(scalarOf(small)) || source == nullptr ||
        !(isLanewise(source) || isa<scf::ForOp>(source)))
      continue;
    Builder b(loop);
    const Type wide = withElement(small, b.getF32Type());
    auto marked = [&](StringRef name, Value value, Type to) {
      const Value moved = b.make(name, value, to);
      moved.getDefiningOp()->setAttr(carrierMark, b.getUnitAttr());
      return moved;
    };
    auto retype = [&](Value carried) {
      carried.setType(wide);
      const Value narrow = marked("arith.truncf", carried, small);
      carried.replaceAllUsesExcept(narrow, narrow.getDefiningOp());
    };
    initial.set(marked("arith.extf", initial.get(), wide));
    b.setInsertionPoint(next.getOwner());
    next.set(marked("arith.extf", next.get(), wide));
    b.setInsertionPointToStart(loop.getBody());
    retype(argument);
    b.setInsertionPointAfter(loop);
    retype(result);
  }
}

} // namespace

void expandFloats(Operation *scope, const Target &target) {
  for (math::SincosOp op : collect<math::SincosOp>(scope))
    splitSineAndCosine(op);
  for (Operation *op : collect(scope))
    if (const Value replacement = isLanewise(op) ? expand(op, target) : Value())
      replace(op, replacement);
  for (Operation *op : collect(scope))
    promote(op, target);
  for (math::TanhOp op : collect<math::TanhOp>(scope))
    limitOperand(op, target);
  for (scf::ForOp loop : collect<scf::ForOp>(scope))
    carryInF32(loop, target);
}

} // namespace spvfit::mlirhost

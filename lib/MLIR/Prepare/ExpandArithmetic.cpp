// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Arithmetic that is neither the core's nor the device's, in terms of what is.

#include "MLIR/Stages.h"

#include <mlir/Dialect/Index/IR/IndexDialect.h>
#include <mlir/Dialect/Index/IR/IndexOps.h>

namespace spvfit::mlirhost {
namespace {

using Predicate = arith::CmpIPredicate;

Value expandIndexOperation(Builder &b, Operation *op, const Options &options) {
  const Type type = op->getResult(0).getType();
  if (isa<index::ConstantOp, index::BoolConstantOp>(op))
    return arith::ConstantOp::create(b, cast<TypedAttr>(op->getAttr("value")));
  if (isa<index::SizeOfOp>(op))
    return b.index(options.indexWidth);
  if (auto comparison = dyn_cast<index::CmpOp>(op)) // The two dialects number predicates alike.
    return arith::CmpIOp::create(b, static_cast<Predicate>(comparison.getPred()),
                                 comparison.getLhs(), comparison.getRhs());
  if (isa<index::CastSOp, index::CastUOp>(op))
    return b.make(isa<index::CastSOp>(op) ? "arith.index_cast" : "arith.index_castui",
                  op->getOperands(), type);
  return b.make(("arith." + op->getName().stripDialect() + "i").str(), op->getOperands(), type);
}

/// By repeated squaring, with one step for each bit of the exponent's magnitude.
Value expandFloatPower(Builder &b, math::FPowIOp op, const Options &options) {
  const Value base = op.getLhs();
  const Value exponent = op.getRhs();
  auto count = [&](int64_t value) { return b.constant(exponent.getType(), value); };
  const Value one = arith::ConstantOp::create(b, b.getOneAttr(base.getType()));
  const Value isNegative = b.compare(Predicate::slt, exponent, count(0));
  const Value magnitude = arith::SelectOp::create(
      b, isNegative, arith::SubIOp::create(b, count(0), exponent), exponent);

  auto word = [&](int64_t value) { return b.constant(b.getI32Type(), value); };
  auto loop = scf::ForOp::create(b, word(0),
                                 word(scalarOf(withoutIndex(exponent.getType(), options)).width),
                                 word(1), ValueRange{one, base, magnitude});
  b.setInsertionPointToStart(loop.getBody());
  const Value product = loop.getRegionIterArg(0);
  const Value square = loop.getRegionIterArg(1);
  const Value bits = loop.getRegionIterArg(2);
  const Value isOdd = b.compare(Predicate::ne, arith::AndIOp::create(b, bits, count(1)), count(0));
  scf::YieldOp::create(
      b, {arith::SelectOp::create(b, isOdd, arith::MulFOp::create(b, product, square), product),
          arith::MulFOp::create(b, square, square), arith::ShRUIOp::create(b, bits, count(1))});
  b.setInsertionPointAfter(loop);

  const Value power = loop.getResult(0);
  return arith::SelectOp::create(b, isNegative, arith::DivFOp::create(b, one, power), power);
}

/// Devices have atomics for some kinds only, and those on all bits of an element's storage.
bool needsRetryLoop(memref::AtomicRMWOp op, const Options &options) {
  const Scalar scalar = scalarOf(withoutIndex(op.getType(), options));
  return scalar.isFloat() || op.getKind() == arith::AtomicRMWKind::muli ||
         scalar.width != storageBits(op.getType(), options);
}

Value expandAtomic(Builder &b, memref::AtomicRMWOp op) {
  auto loop = memref::GenericAtomicRMWOp::create(b, op.getMemref(), op.getIndices());
  b.setInsertionPointToStart(&loop.body().front());
  Value next = op.getValue();
  if (op.getKind() != arith::AtomicRMWKind::assign)
    next = arith::getReductionOp(op.getKind(), b, b.getLoc(), loop.getCurrentValue(), next);
  memref::AtomicYieldOp::create(b, next);
  return loop.getResult();
}

bool hasRecipe(Operation *op, const Target &target) {
  const std::optional<spvfit::Operation> operation = decode(op);
  return operation && decide(target, *operation).kind == Action::Kind::Recipe;
}

Value expand(Operation *op, const Options &options) {
  Builder b(op);
  if (isa_and_present<index::IndexDialect>(op->getDialect()))
    return expandIndexOperation(b, op, options);
  if (auto power = dyn_cast<math::FPowIOp>(op);
      power && !isa<TensorType>(power.getType()) && !hasRecipe(op, options.target))
    return expandFloatPower(b, power, options);
  if (auto update = dyn_cast<memref::AtomicRMWOp>(op); update && needsRetryLoop(update, options))
    return expandAtomic(b, update);
  // An undefined lane may come to share a word with defined ones.
  if (auto poison = dyn_cast<ub::PoisonOp>(op))
    if (const TypedAttr zero = b.getZeroAttr(poison.getType()))
      return arith::ConstantOp::create(b, zero);
  return {};
}

/// Recipes reuse the source's words, where a broken promise must not leave poison.
void dropPromises(Operation *op) {
  if (auto flagged = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(op);
      flagged && (flagged.hasNoSignedWrap() || flagged.hasNoUnsignedWrap()))
    op->setAttr(flagged.getIntegerOverflowAttrName(),
                arith::IntegerOverflowFlagsAttr::get(op->getContext(), {}));
  if (isa_and_present<arith::ArithDialect>(op->getDialect()))
    op->removeAttr("isExact");
}

} // namespace

void expandArithmetic(Operation *scope, const Options &options) {
  for (Operation *op : collect(scope))
    if (const Value replacement = expand(op, options))
      replace(op, replacement);
  for (Operation *op : collect(scope))
    dropPromises(op);
}

} // namespace spvfit::mlirhost

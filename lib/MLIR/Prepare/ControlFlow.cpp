// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Brings control flow down to what MLIR's SPIR-V conversion takes: scf.for,
// scf.if and scf.while.

#include "MLIR/Stages.h"

#include <mlir/Conversion/AffineToStandard/AffineToStandard.h>
#include <mlir/Conversion/ControlFlowToSCF/ControlFlowToSCF.h>
#include <mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h>
#include <mlir/Dialect/Affine/IR/AffineOps.h>
#include <mlir/Dialect/Affine/Transforms/Transforms.h>
#include <mlir/IR/Dominance.h>
#include <mlir/Transforms/RegionUtils.h>

namespace spvfit::mlirhost {
namespace {

using Predicate = arith::CmpIPredicate;

LogicalResult lowerAffine(Operation *scope) {
  auto isAffine = [](Operation *op) {
    return isa_and_present<affine::AffineDialect>(op->getDialect());
  };
  return lowerUpstream(scope, isAffine, [](RewritePatternSet &patterns) {
    populateAffineToStdConversionPatterns(patterns);
    populateAffineToVectorConversionPatterns(patterns);
    affine::populateAffineExpandIndexOpsPatterns(patterns);
  });
}

/// After `lowerAffine`, which makes more of these and must first finish their bodies.
LogicalResult lowerParallel(Operation *scope) {
  return lowerUpstream(
      scope, [](Operation *op) { return isa<scf::ParallelOp, scf::ForallOp>(op); },
      populateSCFToControlFlowConversionPatterns);
}

/// Lifting would cast the selector to an index, which may be narrower.
void expandSwitch(cf::SwitchOp op) {
  Builder b(op);
  for (auto [position, destination] : enumerate(op.getCaseDestinations())) {
    const APInt key = op.getCaseValuesAttr().getValues<APInt>()[position];
    const Value isTaken =
        b.compare(Predicate::eq, op.getFlag(),
                  arith::ConstantOp::create(b, b.getIntegerAttr(op.getFlag().getType(), key)));
    Block *next = &op->getParentRegion()->emplaceBlock();
    cf::CondBranchOp::create(b, isTaken, destination, op.getCaseOperands(position), next,
                             ValueRange());
    b.setInsertionPointToEnd(next);
  }
  cf::BranchOp::create(b, op.getDefaultDestination(), op.getDefaultOperands());
  op.erase();
}

/// Ends a block whose end is never reached as the region's other exits end.
Operation *createExit(OpBuilder &b, Location location, Region &region) {
  Operation *parent = region.getParentOp();
  auto function = dyn_cast<FunctionOpInterface>(parent);
  Values results;
  for (Type type :
       function ? TypeRange(function.getResultTypes()) : TypeRange(parent->getResultTypes()))
    results.push_back(ub::PoisonOp::create(b, location, type));
  if (isa<gpu::GPUFuncOp>(parent))
    return gpu::ReturnOp::create(b, location, results);
  if (function)
    return func::ReturnOp::create(b, location, results);
  return scf::YieldOp::create(b, location, results);
}

struct Lifting : ControlFlowToSCFTransformation {
  FailureOr<Operation *> createUnreachableTerminator(Location location, OpBuilder &b,
                                                     Region &region) override {
    return createExit(b, location, region);
  }
};

/// Moves a block's operations before `op`, and gives what the block yielded.
Values hoistBody(Block &body, Operation *op) {
  Values results(body.getTerminator()->getOperands());
  body.getTerminator()->erase();
  op->getBlock()->getOperations().splice(op->getIterator(), body.getOperations());
  return results;
}

LogicalResult liftBranches(Operation *scope) {
  for (cf::SwitchOp op : collect<cf::SwitchOp>(scope))
    expandSwitch(op);
  for (ub::UnreachableOp op : collect<ub::UnreachableOp>(scope)) {
    Builder b(op);
    createExit(b, op.getLoc(), *op->getParentRegion());
    op.erase();
  }
  IRRewriter rewriter(scope->getContext());
  for (Operation *op : collect(scope)) {
    if (!isa<FunctionOpInterface, scf::ExecuteRegionOp, memref::AllocaScopeOp>(op))
      continue;
    Region &body = op->getRegion(0);
    if (!body.empty() && !body.hasOneBlock()) {
      std::ignore = eraseUnreachableBlocks(rewriter, body);
      DominanceInfo dominance(op);
      Lifting lifting;
      if (failed(transformCFGToSCF(body, lifting, dominance)))
        return failure();
      if (!body.hasOneBlock())
        return refuse(op, "its blocks must all leave it by one kind of terminator");
    }
    if (!isa<FunctionOpInterface>(op))
      replace(op, hoistBody(body.front(), op));
  }
  return success();
}

void expandIndexSwitch(scf::IndexSwitchOp op) {
  Builder b(op);
  if (op.getCases().empty()) {
    replace(op, hoistBody(op.getDefaultBlock(), op));
    return;
  }
  scf::IfOp first;
  scf::IfOp last;
  for (auto [key, region] : zip(op.getCases(), op.getCaseRegions())) {
    if (last)
      b.createBlock(&last.getElseRegion());
    auto choice = scf::IfOp::create(b, op.getResultTypes(),
                                    b.compare(Predicate::eq, op.getArg(), b.index(key)),
                                    /*addThenBlock=*/false, /*addElseBlock=*/false);
    choice.getThenRegion().takeBody(region);
    if (last)
      scf::YieldOp::create(b, choice.getResults());
    else
      first = choice;
    last = choice;
  }
  last.getElseRegion().takeBody(op.getDefaultRegion());
  replace(op, first.getResults());
}

/// Bufferization threads a buffer through the loop that updates it in place.
void forwardInvariantMemRefs(scf::ForOp loop) {
  for (auto [initial, carried, next, result] : zip(loop.getInitArgs(), loop.getRegionIterArgs(),
                                                   loop.getYieldedValues(), loop.getResults())) {
    if (isa<BaseMemRefType>(initial.getType()) && (next == carried || next == initial)) {
      carried.replaceAllUsesWith(initial);
      result.replaceAllUsesWith(initial);
    }
  }
}

void expandCountedLoop(scf::ForOp loop) {
  Builder b(loop);
  const Value start = loop.getLowerBound();
  const Value end = loop.getUpperBound();
  const Value step = loop.getStep();
  const Predicate less = loop.getUnsignedCmp() ? Predicate::ult : Predicate::slt;
  // The last step may wrap the counter, so a trip asks before it steps whether another follows.
  const Value hasSecondTrip = b.compare(Predicate::ult, step, b.fold<arith::SubIOp>(end, start));
  const Value lastStart =
      b.fold<arith::SelectOp>(hasSecondTrip, b.fold<arith::SubIOp>(end, step), start);
  Values initial{b.compare(less, start, end), start};
  append_range(initial, loop.getInitArgs());
  auto replacement = scf::WhileOp::create(
      b, ValueRange(initial).drop_front().getTypes(), initial,
      [](OpBuilder &inner, Location location, ValueRange state) {
        scf::ConditionOp::create(inner, location, state.front(), state.drop_front());
      },
      nullptr);
  replacement.getAfter().takeBody(loop.getRegion());

  Operation *yield = replacement.getAfterBody()->getTerminator();
  const Value counter = replacement.getAfterArguments().front();
  b.setInsertionPoint(yield);
  const Value continues = b.compare(less, counter, lastStart);
  yield->insertOperands(0, {continues, arith::AddIOp::create(b, counter, step)});
  replace(loop, replacement.getResults().drop_front());
}

bool mayWrap(scf::ForOp loop) {
  APInt step;
  if (!matchPattern(loop.getStep(), m_ConstantInt(&step)))
    return true;
  APInt end;
  if (!matchPattern(loop.getUpperBound(), m_ConstantInt(&end)))
    return !step.isOne();
  bool overflows = false;
  std::ignore = end.sadd_ov(step - 1, overflows);
  return overflows;
}

} // namespace

LogicalResult lowerUpstream(Operation *scope, bool (*isLowered)(Operation *),
                            function_ref<void(RewritePatternSet &)> populate) {
  if (none_of(collect(scope), isLowered))
    return success();
  RewritePatternSet patterns(scope->getContext());
  populate(patterns);
  ConversionTarget target(*scope->getContext());
  target.markUnknownOpDynamicallyLegal(std::not_fn(isLowered));
  // MLIR folds an index in 64 bits, whatever its width is to be.
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::Never;
  return applyPartialConversion(scope, target, std::move(patterns), config);
}

LogicalResult structureControlFlow(Operation *scope, const Options &options) {
  if (failed(lowerAffine(scope)) || failed(lowerParallel(scope)) || failed(liftBranches(scope)) ||
      failed(checkIndexConstants(scope, options)))
    return failure();
  for (scf::IndexSwitchOp op : collect<scf::IndexSwitchOp>(scope))
    expandIndexSwitch(op);
  // A device cannot stop, and the source is not defined past a failed assertion.
  for (cf::AssertOp op : collect<cf::AssertOp>(scope))
    op.erase();

  if (failed(inlineCalls(scope, options)))
    return failure();
  scope->walk(forwardInvariantMemRefs);
  return success();
}

void expandCountedLoops(Operation *scope, const Options &options) {
  for (scf::ForOp loop : collect<scf::ForOp>(scope)) {
    const Scalar counter = scalarOf(loop.getStep().getType());
    if (counter.width < hostWordBits || !options.target.hasScalar(counter) || loop.getUnsignedCmp())
      expandCountedLoop(loop);
  }
}

void expandWrappingLoops(Operation *scope) {
  for (scf::ForOp loop : collect<scf::ForOp>(scope))
    if (mayWrap(loop))
      expandCountedLoop(loop);
}

} // namespace spvfit::mlirhost

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Brings control flow down to what MLIR's SPIR-V conversion takes: scf.for,
// scf.if, scf.while, and functions of values with at most one result.

#include "Stages.h"

#include <mlir/Conversion/AffineToStandard/AffineToStandard.h>
#include <mlir/Conversion/ControlFlowToSCF/ControlFlowToSCF.h>
#include <mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h>
#include <mlir/Dialect/Affine/IR/AffineOps.h>
#include <mlir/Dialect/Affine/Transforms/Transforms.h>
#include <mlir/IR/Dominance.h>
#include <mlir/IR/IRMapping.h>
#include <mlir/Transforms/RegionUtils.h>

namespace spvfit::mlirhost {
namespace {

using Predicate = arith::CmpIPredicate;

LogicalResult lowerAffineAndParallel(Operation *scope) {
  if (none_of(collect(scope), [](Operation *op) {
        return isa_and_present<affine::AffineDialect>(op->getDialect()) ||
               isa<scf::ParallelOp, scf::ForallOp>(op);
      }))
    return success();
  RewritePatternSet patterns(scope->getContext());
  populateAffineToStdConversionPatterns(patterns);
  populateAffineToVectorConversionPatterns(patterns);
  affine::populateAffineExpandIndexOpsPatterns(patterns);
  populateSCFToControlFlowConversionPatterns(patterns);
  ConversionTarget target(*scope->getContext());
  target.markUnknownOpDynamicallyLegal([](Operation *) { return true; });
  target.addIllegalDialect<affine::AffineDialect>();
  target.addIllegalOp<scf::ParallelOp, scf::ForallOp>();
  // MLIR folds an index in 64 bits, whatever its width is to be.
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::Never;
  return applyPartialConversion(scope, target, std::move(patterns), config);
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

class Inliner {
public:
  explicit Inliner(const Options &options) : options(options) {}

  LogicalResult inlineInto(Operation *function) {
    if (!isFinished.try_emplace(function, false).second)
      return success();
    for (func::CallOp call : collect<func::CallOp>(function)) {
      auto callee = symbols.lookupNearestSymbolFrom<func::FuncOp>(call, call.getCalleeAttr());
      if (callee.isExternal())
        continue;
      if (failed(inlineInto(callee)))
        return failure();
      if (!isFinished[callee])
        return refuse(call, "SPIR-V has no recursion; write it as a loop");
      if (!mustInline(callee))
        continue;
      Builder b(call);
      IRMapping copies;
      copies.map(callee.getArguments(), call.getOperands());
      for (Operation &op : callee.front().without_terminator())
        b.clone(op, copies);
      replace(call, map_to_vector(callee.front().getTerminator()->getOperands(),
                                  [&](Value result) { return copies.lookup(result); }));
      inlined.insert(callee);
    }
    isFinished[function] = true;
    return success();
  }

  llvm::SetVector<Operation *> inlined;

private:
  bool mustInline(func::FuncOp callee) const {
    const FunctionType type = callee.getFunctionType();
    if (any_of(type.getInputs(), llvm::IsaPred<BaseMemRefType>) || type.getNumResults() > 1)
      return true;
    // Memory that the callee makes or names is placed and counted with its kernel's.
    if (!collect<memref::GetGlobalOp>(callee).empty() || !collect<memref::AllocOp>(callee).empty())
      return true;
    return any_of(type.getResults(), [&](Type result) {
      result = withoutIndex(result, options);
      return !tryScalarOf(result) || partTypesOf(result, options.target).size() > 1;
    });
  }

  const Options &options;
  SymbolTableCollection symbols;
  DenseMap<Operation *, bool> isFinished;
};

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
  const Value end = loop.getUpperBound();
  const Predicate less = loop.getUnsignedCmp() ? Predicate::ult : Predicate::slt;
  Values initial{b.compare(less, loop.getLowerBound(), end), loop.getLowerBound()};
  append_range(initial, loop.getInitArgs());
  auto replacement = scf::WhileOp::create(
      b, ValueRange(initial).drop_front().getTypes(), initial,
      [](OpBuilder &inner, Location location, ValueRange state) {
        scf::ConditionOp::create(inner, location, state.front(), state.drop_front());
      },
      nullptr);
  replacement.getAfter().takeBody(loop.getRegion());

  // The distance decides, because the last step may wrap the counter.
  Operation *yield = replacement.getAfterBody()->getTerminator();
  const Value counter = replacement.getAfterArguments().front();
  b.setInsertionPoint(yield);
  yield->insertOperands(
      0, {b.compare(Predicate::ult, loop.getStep(), arith::SubIOp::create(b, end, counter)),
          arith::AddIOp::create(b, counter, loop.getStep())});
  replace(loop, replacement.getResults().drop_front());
}

} // namespace

LogicalResult structureControlFlow(Operation *scope, const Options &options) {
  if (failed(lowerAffineAndParallel(scope)) || failed(liftBranches(scope)) ||
      failed(checkIndexConstants(scope, options)))
    return failure();
  for (scf::IndexSwitchOp op : collect<scf::IndexSwitchOp>(scope))
    expandIndexSwitch(op);
  // A device cannot stop, and the source is not defined past a failed assertion.
  for (cf::AssertOp op : collect<cf::AssertOp>(scope))
    op.erase();

  Inliner inliner(options);
  for (FunctionOpInterface function : collect<FunctionOpInterface>(scope))
    if (failed(inliner.inlineInto(function)))
      return failure();
  for (Operation *callee : inliner.inlined)
    if (!isKernel(cast<FunctionOpInterface>(callee)) &&
        (isa<gpu::GPUModuleOp>(scope) || cast<func::FuncOp>(callee).isPrivate()))
      callee->erase();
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

} // namespace spvfit::mlirhost

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How large a module may become.

#include "spvfit/Core/Limits.h"
#include "MLIR/Stages.h"

namespace spvfit::mlirhost {
namespace {

uint64_t estimateSize(OutputEstimate &estimate, Operation *op, const Options &options) {
  auto scalar = [&](Type type) { return scalarOf(withoutIndex(type, options)); };
  uint64_t size = 1;
  for (Type type : llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes()))
    if (!isa<BaseMemRefType, TensorType>(type) && scalar(type).width != 0)
      size = std::max(size, estimate.ofMove(scalar(type), laneCount(type)));
  if (op->getNumResults() == 0 || op->getNumOperands() == 0 ||
      !tryScalarOf(withoutIndex(op->getResult(0).getType(), options)))
    return size;

  const Type result = op->getResult(0).getType();
  if (std::optional<spvfit::Operation> operation = decode(op)) {
    operation->operand = scalar(op->getOperand(isa<arith::SelectOp>(op) ? 1 : 0).getType());
    operation->result = scalar(result);
    return estimate.ofOperation(*operation, laneCount(result));
  }
  if (isLanewise(op) && scalar(result).isFloat())
    return estimate.ofOperation(floatArithmetic(scalar(result)), laneCount(result));
  // These are made of products, at worst.
  SmallVector<int64_t> bounds{laneCount(op->getOperand(0).getType())};
  if (auto contraction = dyn_cast<vector::ContractionOp>(op))
    contraction.getIterationBounds(bounds = {});
  else if (isa<vector::OuterProductOp>(op))
    bounds = {laneCount(result)};

  else if (!isa<vector::ReductionOp, vector::MultiDimReductionOp, vector::ScanOp>(op))
    return size;
  return estimate.ofOperation({Op::Mul, {}, scalar(result), scalar(result)},
                              llvm::product_of(bounds));
}

} // namespace

LogicalResult checkGrowth(Operation *scope, const Options &options) {
  OutputEstimate estimate(options.target);
  SymbolTableCollection symbols;
  DenseMap<Operation *, uint64_t> sizes;
  DenseSet<Operation *> called;
  for (func::CallOp call : collect<func::CallOp>(scope))
    called.insert(symbols.lookupNearestSymbolFrom(call, call.getCalleeAttr()));
  uint64_t total = 0;
  const DenseSet<Operation *> inlined = functionsToInline(scope, options);
  for (Operation *function : functionsCalleesFirst(scope)) {
    const uint64_t before = total;
    for (Operation *op : collect(function)) {
      total += estimateSize(estimate, op, options);
      if (auto call = dyn_cast<func::CallOp>(op))
        total += sizes.lookup(symbols.lookupNearestSymbolFrom(call, call.getCalleeAttr()));
      if (const Status status = OutputEstimate::check(total); !status)
        return refuse(op, status.error().message);
    }
    if (!inlined.contains(function))
      continue;
    sizes[function] = total - before;
    if (goesOnceInlined(function, scope) && called.contains(function))
      total = before;
  }
  return success();
}

} // namespace spvfit::mlirhost

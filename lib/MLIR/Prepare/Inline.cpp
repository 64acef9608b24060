// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Leaves calls only to functions of values, with a result of at most one part.

#include "MLIR/Stages.h"

#include <llvm/ADT/SCCIterator.h>
#include <mlir/Analysis/CallGraph.h>
#include <mlir/IR/IRMapping.h>

namespace spvfit::mlirhost {
namespace {

/// As for brackets in the source: MLIR recurses on nested regions.
constexpr unsigned maxRegionDepth = 512;

unsigned depthIn(Operation *function, Operation *op) {
  unsigned depth = 0;
  while ((op = op->getParentOp()) != function)
    ++depth;
  return depth;
}

unsigned depthOf(Operation *op) {
  unsigned depth = 0;
  for (Region &region : op->getRegions())
    for (Operation &inner : region.getOps())
      depth = std::max(depth, depthOf(&inner) + 1);
  return depth;
}

bool mustInline(func::FuncOp callee, const Options &options) {
  const FunctionType type = callee.getFunctionType();
  if (any_of(type.getInputs(), llvm::IsaPred<BaseMemRefType>) || type.getNumResults() > 1)
    return true;
  // Memory that the callee makes or names is placed and counted with its kernel's.
  if (any_of(collect(callee), llvm::IsaPred<memref::GetGlobalOp, memref::AllocOp>))
    return true;
  return any_of(type.getResults(), [&](Type result) {
    result = withoutIndex(result, options);
    return !tryScalarOf(result) || partTypesOf(result, options.target).size() > 1;
  });
}

void inlineCall(func::CallOp call, func::FuncOp callee) {
  Builder b(call);
  IRMapping copies;
  copies.map(callee.getArguments(), call.getOperands());
  for (Operation &op : callee.front().without_terminator())
    b.clone(op, copies);
  replace(call, map_to_vector(callee.front().getTerminator()->getOperands(),
                              [&](Value result) { return copies.lookup(result); }));
}

} // namespace

SmallVector<Operation *> functionsCalleesFirst(Operation *scope) {
  const CallGraph graph(scope);
  SmallVector<Operation *> functions;
  for (auto group = llvm::scc_begin(&graph); !group.isAtEnd(); ++group)
    for (const CallGraphNode *node : *group)
      if (!node->isExternal())
        functions.push_back(node->getCallableRegion()->getParentOp());
  return functions;
}

LogicalResult inlineCalls(Operation *scope, const Options &options) {
  SymbolTableCollection symbols;
  DenseSet<Operation *> finished;
  llvm::SetVector<Operation *> inlined;
  for (Operation *function : functionsCalleesFirst(scope)) {
    for (func::CallOp call : collect<func::CallOp>(function)) {
      auto callee = symbols.lookupNearestSymbolFrom<func::FuncOp>(call, call.getCalleeAttr());
      if (callee.isExternal())
        continue;
      if (!finished.contains(callee))
        return refuse(call, "SPIR-V has no recursion; write it as a loop");
      if (!mustInline(callee, options))
        continue;
      if (depthIn(function, call) + depthOf(callee) > maxRegionDepth)
        return refuse(call,
                      "inlined, it would nest regions past the limit of " + Twine(maxRegionDepth));
      inlineCall(call, callee);
      inlined.insert(callee);
    }
    finished.insert(function);
  }
  for (Operation *callee : inlined)
    if (!isKernel(cast<FunctionOpInterface>(callee)) &&
        (isa<gpu::GPUModuleOp>(scope) || cast<func::FuncOp>(callee).isPrivate()))
      callee->erase();
  return success();
}

} // namespace spvfit::mlirhost

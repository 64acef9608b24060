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

bool hasUnfitSignature(func::FuncOp callee, const Options &options) {
  const FunctionType type = callee.getFunctionType();
  if (any_of(type.getInputs(), llvm::IsaPred<BaseMemRefType>) || type.getNumResults() > 1)
    return true;

  return any_of(type.getResults(), [&](Type result) {
    result = withoutIndex(result, options);
    return !tryScalarOf(result) || partTypesOf(result, options.target).size() > 1;
  });
}

/// Appends the calls that this uncovers.
void inlineCall(func::CallOp call, func::FuncOp callee, SmallVector<func::CallOp> &uncovered) {
  Builder b(call);
  IRMapping copies;
  copies.map(callee.getArguments(), call.getOperands());
  for (Operation &op : callee.front().without_terminator())
    b.clone(op, copies)->walk([&](func::CallOp inner) { uncovered.push_back(inner); });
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

DenseSet<Operation *> functionsToInline(Operation *scope, const Options &options) {
  SymbolTableCollection symbols;
  // Memory that a function makes or names is placed and counted with its kernel's.
  DenseSet<Operation *> withMemory;
  auto hasMemory = [&](Operation *op) {
    auto call = dyn_cast<func::CallOp>(op);
    return isa<memref::GetGlobalOp, memref::AllocOp>(op) ||
           (call &&
            withMemory.contains(symbols.lookupNearestSymbolFrom(call, call.getCalleeAttr())));
  };
  DenseSet<Operation *> inlined;
  for (Operation *op : functionsCalleesFirst(scope)) {
    if (any_of(collect(op), hasMemory))
      withMemory.insert(op);
    if (auto function = dyn_cast<func::FuncOp>(op);
        function && (withMemory.contains(op) || hasUnfitSignature(function, options)))
      inlined.insert(op);
  }
  return inlined;
}

bool goesOnceInlined(Operation *function, Operation *scope) {
  return !isKernel(cast<FunctionOpInterface>(function)) &&
         (isa<gpu::GPUModuleOp>(scope) || cast<func::FuncOp>(function).isPrivate());
}

LogicalResult inlineCalls(Operation *scope, const Options &options) {
  SymbolTableCollection symbols;
  auto calleeOf = [&](func::CallOp call) {
    return symbols.lookupNearestSymbolFrom<func::FuncOp>(call, call.getCalleeAttr());
  };
  const SmallVector<Operation *> functions = functionsCalleesFirst(scope);
  const DenseSet<Operation *> inlined = functionsToInline(scope, options);
  DenseSet<Operation *> finished;
  llvm::SetVector<Operation *> spent;
  for (Operation *function : functions) {
    for (func::CallOp call : collect<func::CallOp>(function)) {
      const func::FuncOp callee = calleeOf(call);
      if (!callee->getRegion(0).empty() && !finished.contains(callee))
        return refuse(call, "SPIR-V has no recursion; write it as a loop");
      if (inlined.contains(callee) && goesOnceInlined(callee, scope))
        spent.insert(callee);
    }
    finished.insert(function);
  }

  // From the functions that stay down, so that nothing is copied twice.
  for (Operation *function :
       make_filter_range(functions, [&](Operation *op) { return !spent.contains(op); }))
    for (SmallVector<func::CallOp> calls = collect<func::CallOp>(function); !calls.empty();) {
      const func::CallOp call = calls.pop_back_val();
      const func::FuncOp callee = calleeOf(call);
      if (!inlined.contains(callee))
        continue;
      if (depthIn(function, call) + depthOf(callee) > maxRegionDepth)
        return refuse(call,
                      "inlined, it would nest regions past the limit of " + Twine(maxRegionDepth));
      inlineCall(call, callee, calls);
    }
  for (Operation *callee : spent)
    callee->erase();
  return success();
}

} // namespace spvfit::mlirhost

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Gives each memory object its place, and turns each access through a view into
// an access to the object.

#include "Stages.h"
#include "Views.h"

namespace spvfit::mlirhost {
namespace {

/// MLIR's SPIR-V conversion knows workgroup and private memory only as allocations.
void allocateAttributions(gpu::GPUFuncOp function) {
  Block &entry = function.front();
  const unsigned numArguments = function.getFunctionType().getNumInputs();
  Builder b(&entry.front());
  for (BlockArgument attribution : entry.getArguments().drop_front(numArguments)) {
    auto type = cast<MemRefType>(attribution.getType());
    if (!type.getMemorySpace() && is_contained(function.getWorkgroupAttributions(), attribution))
      type = MemRefType::Builder(type).setMemorySpace(
          gpu::AddressSpaceAttr::get(b.getContext(), gpu::AddressSpace::Workgroup));
    b.setLoc(attribution.getLoc());
    attribution.replaceAllUsesWith(memref::AllocaOp::create(b, type));
  }
  entry.eraseArguments(numArguments, entry.getNumArguments() - numArguments);
  function->removeAttr(gpu::GPUFuncOp::getNumWorkgroupAttributionsAttrName());
  function.removeWorkgroupAttribAttrsAttr();
  function.removePrivateAttribAttrsAttr();
}

/// Whether control flow or an unknown operation takes the object, whose type must then stay.
bool isPassedOn(Value object) {
  return any_of(object.getUsers(), [](Operation *user) {
    if (!isa_and_present<memref::MemRefDialect, vector::VectorDialect>(user->getDialect()))
      return true;
    return any_of(user->getResults(), [](Value result) {
      return isa<BaseMemRefType>(result.getType()) && isPassedOn(result);
    });
  });
}

/// Devices allocate once, on entry: workgroup memory by alloc, and all else by alloca.
LogicalResult placeAllocation(Operation *op, const Options &options) {
  auto type = cast<MemRefType>(op->getResult(0).getType());
  auto function = op->getParentOfType<FunctionOpInterface>();
  if (!function || !type.hasStaticShape() || !type.getLayout().isIdentity())
    return refuse(op, "a device cannot allocate at run time; give it a static, contiguous shape");
  Builder b(op->getLoc(), &function.front().front());
  if (storageClassOf(type) == StorageClass::Workgroup) {
    replace(op, memref::AllocOp::create(b, type).getResult());
    return success();
  }
  if (!isPassedOn(op->getResult(0)))
    type = MemRefType::Builder(type).setMemorySpace(
        memorySpaceFor(b.getContext(), StorageClass::Private, options.target.api()));
  replace(op, memref::AllocaOp::create(b, type).getResult());
  return success();
}

LogicalResult appendExtents(FunctionOpInterface function, Views &views) {
  Builder b(&function.front().front());
  for (BlockArgument argument : to_vector(function.getArguments())) {
    if (isa<UnrankedMemRefType>(argument.getType()))
      return refuse(function, "the memref's rank must be known", argument.getType());
    auto type = dyn_cast<MemRefType>(argument.getType());
    if (!type)
      continue;
    const unsigned first = function.getNumArguments();
    for (size_t left = dynamicExtentsOf(type).size(); left > 0; --left)
      if (failed(function.insertArgument(function.getNumArguments(), b.getIndexType(), {},
                                         argument.getLoc())))
        return refuse(function, "it cannot take the memref's sizes as arguments", type);
    views.defineObject(b, argument, function.getArguments().drop_front(first));
  }
  return success();
}

} // namespace

LogicalResult flattenMemory(Operation *scope, const Options &options) {
  scope->walk(allocateAttributions);
  for (Operation *op : collect(scope)) {
    if (isa<memref::DeallocOp, memref::PrefetchOp>(op))
      op->erase();
    else if (isa<memref::AllocOp, memref::AllocaOp>(op) && failed(placeAllocation(op, options)))
      return failure();
  }

  const SmallVector<Operation *> original = collect(scope);
  Views views(options);
  for (FunctionOpInterface function : collect<FunctionOpInterface>(scope))
    if (!function.isExternal() && failed(appendExtents(function, views)))
      return failure();
  for (Operation *op : original)
    if (failed(views.checkRanks(op)) || (!flattenAccess(op, views) && failed(views.visit(op))))
      return failure();
  return views.eraseViews();
}

} // namespace spvfit::mlirhost

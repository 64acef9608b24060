// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Gives each memory object its place, and turns each access through a view into
// an access to the object.

#include "MLIR/Stages.h"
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

/// Follows an allocation through its views and through control flow.
class TripTracer {
public:
  explicit TripTracer(Operation *allocation) : allocation(allocation) {}

  /// Whether the memory is used after a loop around the allocation has begun another trip.
  bool isUsedInLaterTrip() {
    reach(allocation->getResult(0), false);
    while (!pending.empty()) {
      const auto [memref, isOld] = pending.pop_back_val();
      for (OpOperand &use : memref.getUses())
        if (!forward(use, isOld) && isOld &&
            !isa<memref::DeallocOp, memref::PrefetchOp>(use.getOwner()))
          return true;
    }
    return false;
  }

private:
  void reach(Value value, bool isOld) {
    if (isa<BaseMemRefType>(value.getType()) && seen[isOld ? 1 : 0].insert(value).second)
      pending.emplace_back(value, isOld);
  }

  /// False if the use may touch the memory.
  bool forward(OpOperand &use, bool isOld) {
    Operation *user = use.getOwner();
    Operation *parent = user->getParentOp();
    const unsigned position = use.getOperandNumber();
    if (auto loop = dyn_cast<LoopLikeOpInterface>(user); isa<scf::ForOp, scf::WhileOp>(user)) {
      reach(loop.getTiedLoopRegionIterArg(&use), isOld);
      if (isa<scf::ForOp>(user))
        reach(loop.getTiedLoopResult(&use), isOld);
    } else if (isa<scf::ConditionOp>(user)) {
      reach(parent->getResult(position - 1), isOld);
      reach(cast<scf::WhileOp>(parent).getAfterArguments()[position - 1], isOld);
    } else if (isa<scf::YieldOp>(user)) {
      if (auto around = dyn_cast<LoopLikeOpInterface>(parent))
        reach(around.getRegionIterArgs()[position], isOld || parent->isAncestor(allocation));
      if (!isa<scf::WhileOp>(parent))
        reach(parent->getResult(position), isOld);
    } else {
      for (Value result : user->getResults())
        reach(result, isOld);
      return isMemoryEffectFree(user);
    }
    return true;
  }

  Operation *allocation;
  std::array<DenseSet<Value>, 2> seen;
  SmallVector<std::pair<Value, bool>> pending;
};

/// Devices allocate once, on entry: workgroup memory by alloc, and all else by alloca.
LogicalResult placeAllocation(Operation *op, const Options &options) {
  auto type = cast<MemRefType>(op->getResult(0).getType());
  auto function = op->getParentOfType<FunctionOpInterface>();
  if (!function || !type.hasStaticShape() || !type.getLayout().isIdentity())
    return refuse(op, "a device cannot allocate at run time; give it a static, contiguous shape");
  if (op->getParentOfType<LoopLikeOpInterface>() && TripTracer(op).isUsedInLaterTrip())
    return refuse(op, "a later trip of the loop uses it, and a device has one copy for all trips; "
                      "allocate two buffers before the loop, and swap them");
  Builder b(op->getLoc(), &function.front().front());
  if (storageClassOf(type) == StorageClass::Workgroup) {
    replace(op, memref::AllocOp::create(b, type).getResult());
    return success();
  }
  if (!isPassedOn(op->getResult(0)))
    type = MemRefType::Builder(type).setMemorySpace(
        memorySpaceFor(b.getContext(), StorageClass::Private, options.target));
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

  carryViews(scope, options);
  const SmallVector<Operation *> original = collect(scope);
  Views views(options);
  for (FunctionOpInterface function : collect<FunctionOpInterface>(scope))
    if (!function.isExternal() && failed(appendExtents(function, views)))
      return failure();
  for (Operation *op : original)
    if (failed(views.checkRanks(op)) || (!flattenAccess(op, views) && failed(views.visit(op))))
      return failure();
  for (FunctionOpInterface function : collect<FunctionOpInterface>(scope)) {
    if (function.isExternal())
      continue;
    if (failed(views.returnExtents(function)))
      return failure();
    Builder b(function);
    for (Value argument : function.getArguments())
      if (isa<MemRefType>(argument.getType()))
        views.keepForUnknownUsers(b, argument);
  }
  return views.eraseViews();
}

} // namespace spvfit::mlirhost

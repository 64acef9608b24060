// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// gpu.all_reduce, through workgroup memory. Subgroups would be faster, but not every device has
// them, and their operations cannot run a region.

#include "MLIR/Stages.h"

#include <mlir/Dialect/GPU/Utils/GPUUtils.h>
#include <mlir/IR/IRMapping.h>

namespace spvfit::mlirhost {
namespace {

using Predicate = arith::CmpIPredicate;

/// A workgroup of any size takes turns at this many partial results.
constexpr int64_t slots = 64;

Value combine(Builder &b, gpu::AllReduceOp op, Value x, Value y) {
  if (const std::optional<gpu::AllReduceOperation> kind = op.getOp())
    return vector::makeArithReduction(b, b.getLoc(), gpu::convertReductionKind(*kind), x, y);
  auto body = scf::ExecuteRegionOp::create(b, op.getType());
  IRMapping copies;
  copies.map(op.getBody().getArguments(), ValueRange{x, y});
  op.getBody().cloneInto(&body.getRegion(), copies);
  for (Block &block : body.getRegion())
    if (auto exit = dyn_cast<gpu::YieldOp>(block.getTerminator())) {
      Builder inner(exit);
      scf::YieldOp::create(inner, exit.getValues());
      exit.erase();
    }
  return body.getResult(0);
}

void when(Builder &b, Value condition, function_ref<void()> body) {
  const OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(scf::IfOp::create(b, condition).thenBlock());
  body();
}

void expand(gpu::AllReduceOp op, const Options &options) {
  Builder b(op);
  Value own = b.index(0);
  Value count = b.index(1);
  for (gpu::Dimension axis : {gpu::Dimension::z, gpu::Dimension::y, gpu::Dimension::x}) {
    const Value size = gpu::BlockDimOp::create(b, axis);
    const Value id = gpu::ThreadIdOp::create(b, axis);
    own = b.fold<arith::AddIOp>(b.fold<arith::MulIOp>(own, size), id);
    count = b.fold<arith::MulIOp>(count, size);
  }
  const Value partial = memref::AllocOp::create(
      b, MemRefType::get(slots, op.getType(), AffineMap(),
                         memorySpaceFor(b.getContext(), StorageClass::Workgroup, options.target)));
  auto load = [&](Value slot) -> Value { return memref::LoadOp::create(b, partial, slot); };
  auto addTo = [&](Value slot, Value value) {
    memref::StoreOp::create(b, combine(b, op, load(slot), value), partial, slot);
  };
  auto eachTrip = [&](int64_t first, Value end, function_ref<void(Value)> body) {
    const OpBuilder::InsertionGuard guard(b);
    auto loop = scf::ForOp::create(b, b.index(first), end, b.index(1));
    b.setInsertionPointToStart(loop.getBody());
    body(loop.getInductionVar());
    gpu::BarrierOp::create(b);
  };

  const Value turn = arith::DivUIOp::create(b, own, b.index(slots));
  const Value slot = arith::RemUIOp::create(b, own, b.index(slots));
  when(b, b.compare(Predicate::eq, turn, b.index(0)),
       [&] { memref::StoreOp::create(b, op.getValue(), partial, slot); });
  gpu::BarrierOp::create(b);
  const Value turns =
      arith::DivUIOp::create(b, b.fold<arith::AddIOp>(count, b.index(slots - 1)), b.index(slots));
  eachTrip(1, turns, [&](Value trip) {
    when(b, b.compare(Predicate::eq, turn, trip), [&] { addTo(slot, op.getValue()); });
  });

  // The upper half of the slots goes into the lower, until one is left.
  eachTrip(0, b.index(llvm::Log2_64(slots)), [&](Value trip) {
    const Value half = arith::ShRUIOp::create(b, b.index(slots / 2), trip);
    const Value other = arith::AddIOp::create(b, own, half);
    const Value isLower = b.compare(Predicate::ult, own, half);
    when(b, arith::AndIOp::create(b, isLower, b.compare(Predicate::ult, other, count)),
         [&] { addTo(own, load(other)); });
  });
  const Value total = load(b.index(0));
  // In a loop, the next trip writes the slots again.
  gpu::BarrierOp::create(b);
  replace(op, total);
}

} // namespace

LogicalResult expandAllReduce(Operation *scope, const Options &options) {
  for (gpu::AllReduceOp op : collect<gpu::AllReduceOp>(scope)) {
    auto function = dyn_cast<FunctionOpInterface>(op->getParentOp());
    const bool isAlwaysReached = function && isKernel(function) && op->getBlock()->isEntryBlock();
    if (!op.getUniform() && !isAlwaysReached)
      return refuse(op, "it needs barriers, which the whole workgroup must reach; if that does, "
                        "mark it 'uniform'");
    expand(op, options);
  }
  return success();
}

} // namespace spvfit::mlirhost

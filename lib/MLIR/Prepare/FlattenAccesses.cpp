// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Every kind of access, as loads and stores of runs of neighbouring scalars.
// Runs are kept as long as possible, so that the core sees whole words.

#include "Views.h"

namespace spvfit::mlirhost {
namespace {

using Predicate = arith::CmpIPredicate;

/// How one dimension of a vector lies in memory.
struct Axis {
  /// A dimension of the view; negative if the value is broadcast along the axis.
  int64_t dimension;
  bool mayOverrun = false;
};

Value positionIn(Builder &b, const ScalarView &view, ValueRange indices) {
  Value position = view.first;
  for (auto [index, stride] : zip(indices, view.strides))
    position = advance(b, position, index, stride);
  return position;
}

/// Moves the lanes of one value from or to memory.
class Transfer {
public:
  /// A load's lanes start as those of `value`, if it has one, and keep them where masked off.
  Transfer(Operation *op, Views &views, Value memref, ValueRange indices, Value value, Value mask)
      : b(op), op(op), view(views.scalarsOf(b, memref)), indices(indices),
        isLoad(op->getNumResults() != 0),
        type(isLoad ? op->getResult(0).getType() : value.getType()) {
    this->indices.resize(view.sizes.size(), b.index(0));
    lanes = value ? b.scalarsOf(value) : Values(1);
    // One value of padding serves every element.
    for (size_t lane = 0; lanes.size() < laneCount(type); ++lane)
      lanes.push_back(Value(lanes[lane]));
    if (mask)
      enabled = b.scalarsOf(mask);
  }

  /// The leading axes are given; the others are the view's last dimensions.
  void moveBlock(SmallVector<Axis> leading = {}) {
    const ArrayRef<int64_t> shape = shapeOf(type);
    maskStrides = maskStridesOf(leading.empty() ? completed(leading) : leading);
    axes = completed(std::move(leading));
    const int64_t row = shape.empty() ? 1 : shape.back();
    const bool isContiguous =
        row > 1 && axes.back().dimension >= 0 && isOneInteger(view.strides[axes.back().dimension]);
    for (int64_t first = 0; first < std::ssize(lanes); first += row) {
      const MutableArrayRef<Value> run = MutableArrayRef(lanes).slice(first, row);
      auto moveEach = [&] {
        for (int64_t lane = first; lane < first + row; ++lane)
          moveOne(lane, isActive(lane), positionOf(indicesOf(lane)));
      };
      if (!isContiguous) {
        moveEach();
        continue;
      }
      // Without a mask, the ends of a row speak for all of it.
      Value isWhole = isActive(first);
      for (int64_t lane = enabled.empty() ? row - 1 : 1; lane < row; ++lane)
        isWhole = b.fold<arith::AndIOp>(isWhole, isActive(first + lane));
      branch(isWhole, run, [&] { moveRun(run, positionOf(indicesOf(first))); }, moveEach);
    }
    finish();
  }

  /// Each lane is at its own distance along the last dimension.
  void moveScattered(Value distances) {
    const Value start = positionOf(indices);
    for (auto [lane, distance] : enumerate(b.scalarsOf(distances)))
      moveOne(lane, enabled[lane], advance(b, start, b.toIndex(distance), lastStride()));
    finish();
  }

  /// The enabled lanes lie side by side.
  void moveCompressed() {
    Value position = positionOf(indices);
    for (auto [lane, isEnabled] : enumerate(enabled)) {
      moveOne(lane, isEnabled, position);
      position = b.fold<arith::SelectOp>(isEnabled, b.fold<arith::AddIOp>(position, lastStride()),
                                         position);
    }
    finish();
  }

private:
  Value lastStride() { return view.strides.empty() ? b.index(1) : view.strides.back(); }

  SmallVector<Axis> completed(SmallVector<Axis> leading) const {
    const int64_t rank = std::ssize(shapeOf(type));
    while (std::ssize(leading) < rank)
      leading.push_back({std::ssize(view.sizes) - rank + std::ssize(leading)});
    return leading;
  }

  /// A mask has the memref's order of dimensions, and none for a broadcast.
  SmallVector<int64_t> maskStridesOf(ArrayRef<Axis> masked) const {
    SmallVector<int64_t> strides;
    for (const Axis &axis : masked) {
      strides.push_back(axis.dimension < 0 ? 0 : 1);
      for (auto [other, size] : zip(masked, shapeOf(type)))
        strides.back() *= other.dimension > axis.dimension ? size : 1;
    }
    strides.resize(shapeOf(type).size());
    return strides;
  }

  SmallVector<int64_t> coordinatesOf(int64_t lane) const {
    return delinearize(lane, computeStrides(shapeOf(type)));
  }

  Values indicesOf(int64_t lane) {
    Values moved = indices;
    for (auto [axis, coordinate] : zip(axes, coordinatesOf(lane)))
      if (axis.dimension >= 0)
        moved[axis.dimension] = b.fold<arith::AddIOp>(moved[axis.dimension], b.index(coordinate));
    return moved;
  }

  Value positionOf(ValueRange at) { return positionIn(b, view, at); }

  Value isActive(int64_t lane) {
    Value active = enabled.empty() ? b.constant(b.getI1Type(), 1)
                                   : enabled[linearize(coordinatesOf(lane), maskStrides)];
    for (const Axis &axis : axes)
      if (axis.mayOverrun && axis.dimension >= 0)
        active =
            b.fold<arith::AndIOp>(active, b.compare(Predicate::ult, indicesOf(lane)[axis.dimension],
                                                    view.sizes[axis.dimension]));
    return active;
  }

  void moveRun(MutableArrayRef<Value> run, Value position) {
    auto runType = VectorType::get(std::ssize(run), getElementTypeOrSelf(type));
    if (run.size() == 1 && isLoad)
      run.front() = memref::LoadOp::create(b, view.flat, position);
    else if (run.size() == 1)
      memref::StoreOp::create(b, run.front(), view.flat, position);
    else if (isLoad)
      llvm::copy(b.scalarsOf(vector::LoadOp::create(b, runType, view.flat, position)), run.begin());
    else
      vector::StoreOp::create(b, b.fromScalars(runType, run), view.flat, position);
  }

  void moveOne(size_t lane, Value active, Value position) {
    branch(active, lanes[lane], [&] { moveRun(lanes[lane], position); }, [] {});
  }

  /// Both arms may replace the lanes in `run`.
  void branch(Value condition, MutableArrayRef<Value> run, function_ref<void()> taken,
              function_ref<void()> otherwise) {
    if (const std::optional<int64_t> known = getConstantIntValue(condition)) {
      (*known != 0 ? taken : otherwise)();
      return;
    }
    const MutableArrayRef<Value> changed = run.take_front(isLoad ? run.size() : 0);
    const Values before(changed);
    auto choice = scf::IfOp::create(b, ValueRange(before).getTypes(), condition,
                                    /*addThenBlock=*/true, /*addElseBlock=*/true);
    for (auto [region, arm] : zip(choice->getRegions(), std::array{taken, otherwise})) {
      b.setInsertionPointToStart(&region.front());
      llvm::copy(before, changed.begin());
      arm();
      scf::YieldOp::create(b, changed);
    }
    b.setInsertionPointAfter(choice);
    llvm::copy(choice.getResults(), changed.begin());
  }

  void finish() { replace(op, isLoad ? Values{b.fromScalars(type, lanes)} : Values()); }

  Builder b;
  Operation *op;
  ScalarView view;
  Values indices;
  bool isLoad;
  Type type;
  Values lanes;
  Values enabled;
  SmallVector<Axis> axes;
  SmallVector<int64_t> maskStrides;
};

SmallVector<Axis> axesOf(VectorTransferOpInterface op) {
  SmallVector<Axis> axes;
  for (auto [i, expression] : enumerate(op.getPermutationMap().getResults())) {
    auto dimension = dyn_cast<AffineDimExpr>(expression);
    axes.push_back({dimension ? int64_t{dimension.getPosition()} : -1, !op.isDimInBounds(i)});
  }
  return axes;
}

void flattenCopy(memref::CopyOp op, Views &views) {
  Builder b(op);
  const ScalarView from = views.scalarsOf(b, op.getSource());
  const ScalarView to = views.scalarsOf(b, op.getTarget());
  const Values zeros(from.sizes.size(), b.index(0));
  const Values ones(from.sizes.size(), b.index(1));
  scf::buildLoopNest(
      b, b.getLoc(), zeros, from.sizes, ones,
      [&](OpBuilder &outer, Location location, ValueRange indices) {
        Builder inner(location, outer);
        const Value scalar =
            memref::LoadOp::create(inner, from.flat, positionIn(inner, from, indices));
        memref::StoreOp::create(inner, scalar, to.flat, positionIn(inner, to, indices));
      });
  op.erase();
}

template <typename AtomicOpTy> void flattenAtomic(AtomicOpTy op, Views &views) {
  Builder b(op);
  const ScalarView view = views.scalarsOf(b, op.getMemref());
  op.getIndicesMutable().assign(positionIn(b, view, op.getIndices()));
  op.getMemrefMutable().assign(view.flat);
}

} // namespace

bool flattenAccess(Operation *op, Views &views) {
  if (any_of(op->getOperandTypes(), llvm::IsaPred<TensorType>))
    return false;
  bool isAccess = true;
  auto transfer = [&](auto access, Value memref, Value value = {}, Value mask = {}) {
    return Transfer(op, views, memref, access.getIndices(), value, mask);
  };
  using namespace vector;
  TypeSwitch<Operation *>(op)
      .Case<memref::LoadOp, LoadOp>([&](auto a) { transfer(a, op->getOperand(0)).moveBlock(); })
      .Case<memref::StoreOp, StoreOp>(
          [&](auto a) { transfer(a, op->getOperand(1), op->getOperand(0)).moveBlock(); })
      .Case([&](TransferReadOp a) {
        transfer(a, a.getBase(), a.getPadding(), a.getMask()).moveBlock(axesOf(a));
      })
      .Case([&](TransferWriteOp a) {
        transfer(a, a.getBase(), a.getValueToStore(), a.getMask()).moveBlock(axesOf(a));
      })
      .Case([&](MaskedLoadOp a) {
        transfer(a, a.getBase(), a.getPassThru(), a.getMask()).moveBlock();
      })
      .Case([&](MaskedStoreOp a) {
        transfer(a, a.getBase(), a.getValueToStore(), a.getMask()).moveBlock();
      })
      .Case([&](ExpandLoadOp a) {
        transfer(a, a.getBase(), a.getPassThru(), a.getMask()).moveCompressed();
      })
      .Case([&](CompressStoreOp a) {
        transfer(a, a.getBase(), a.getValueToStore(), a.getMask()).moveCompressed();
      })
      .Case([&](GatherOp a) {
        Transfer(a, views, a.getBase(), a.getOffsets(), a.getPassThru(), a.getMask())
            .moveScattered(a.getIndices());
      })
      .Case([&](ScatterOp a) {
        Transfer(a, views, a.getBase(), a.getOffsets(), a.getValueToStore(), a.getMask())
            .moveScattered(a.getIndices());
      })
      .Case([&](memref::CopyOp copy) { flattenCopy(copy, views); })
      .Case<memref::AtomicRMWOp, memref::GenericAtomicRMWOp>(
          [&](auto atomic) { flattenAtomic(atomic, views); })
      .Default([&](Operation *) { isAccess = false; });
  return isAccess;
}

} // namespace spvfit::mlirhost

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Operations that move or combine lanes, at any rank, as operations on scalars.
// Conversion gathers the lanes of a legal element type into vectors again.

#include "MLIR/Stages.h"

#include <mlir/Dialect/Arith/Utils/Utils.h>

namespace spvfit::mlirhost {
namespace {

using Position = SmallVector<int64_t>;

/// Every position in the shape, in row-major order.
SmallVector<Position> positionsIn(ArrayRef<int64_t> shape) {
  const Position strides = computeStrides(shape);
  SmallVector<Position> positions;
  for (int64_t lane = 0; lane < ShapedType::getNumElements(shape); ++lane)
    positions.push_back(delinearize(lane, strides));
  return positions;
}

struct Grid {
  Grid(Builder &b, Value value)
      : shape(shapeOf(value.getType())), strides(computeStrides(shape)), lanes(b.scalarsOf(value)) {
  }
  Value &operator[](ArrayRef<int64_t> position) { return lanes[linearize(position, strides)]; }

  ArrayRef<int64_t> shape;
  Position strides;
  Values lanes;
};

/// Each `expand` gives the lanes of all results, one result after the other.
class Expander {
public:
  /// `mask` is that of an enclosing vector.mask, if any.
  Expander(Operation *op, Value mask, const Options &options) : b(op), op(op), options(options) {
    if (mask)
      enabled = b.scalarsOf(mask);
  }

  void run() {
    using namespace vector;
    const Values lanes =
        TypeSwitch<Operation *, Values>(op)
            .Case<BroadcastOp, ShapeCastOp, TransposeOp, ExtractOp, InsertOp, ShuffleOp,
                  ExtractStridedSliceOp, InsertStridedSliceOp, InterleaveOp, DeinterleaveOp, StepOp,
                  ConstantMaskOp, CreateMaskOp, ReductionOp, MultiDimReductionOp, ScanOp,
                  OuterProductOp, ContractionOp>([&](auto known) { return expand(known); })
            .Default([](Operation *) { return Values(); });
    if (lanes.empty())
      return;
    ArrayRef<Value> rest = lanes;
    Values results;
    for (Type type : op->getResultTypes()) {
      results.push_back(b.fromScalars(type, rest.take_front(laneCount(type))));
      rest = rest.drop_front(laneCount(type));
    }
    replace(op, results);
  }

private:
  Type resultType() { return op->getResult(0).getType(); }
  Values generate(function_ref<Value(Position)> lane) {
    return map_to_vector(positionsIn(shapeOf(resultType())), lane);
  }

  Values expand(vector::BroadcastOp broadcast) {
    Grid source(b, broadcast.getSource());
    return generate([&](const Position &to) {
      Position from(ArrayRef(to).take_back(source.shape.size()));
      for (auto [coordinate, size] : zip(from, source.shape))
        coordinate %= size;
      return source[from];
    });
  }

  Values expand(vector::ShapeCastOp cast) { return b.scalarsOf(cast.getSource()); }

  Values expand(vector::TransposeOp transpose) {
    Grid source(b, transpose.getVector());
    const Position inverse = invertPermutationVector(transpose.getPermutation());
    return generate([&](const Position &to) { return source[applyPermutation(to, inverse)]; });
  }

  /// The first lane at a position. A poison position may give any lane.
  Value firstLane(const Grid &grid, ArrayRef<OpFoldResult> position) {
    Value first = b.index(0);
    for (auto [coordinate, stride] : zip(position, grid.strides)) {
      const Value value = isa<Value>(coordinate)
                              ? cast<Value>(coordinate)
                              : b.index(getConstantIntValue(coordinate).value_or(0));
      first = b.fold<arith::AddIOp>(first, b.fold<arith::MulIOp>(value, b.index(stride)));
    }
    return first;
  }

  static std::optional<size_t> constantLane(Value first, size_t count, const Grid &grid) {
    if (const std::optional<int64_t> known = getConstantIntValue(first))
      return std::clamp<int64_t>(*known, 0, grid.lanes.size() - count);
    return std::nullopt;
  }

  Value flatten(const Grid &grid) {
    return b.fromScalars(VectorType::get(grid.lanes.size(), grid.lanes.front().getType()),
                         grid.lanes);
  }
  OpFoldResult after(Value first, int64_t lane) {
    return b.fold<arith::AddIOp>(first, b.index(lane));
  }

  Values expand(vector::ExtractOp extract) {
    const Grid source(b, extract.getSource());
    const Value first = firstLane(source, extract.getMixedPosition());
    const unsigned count = laneCount(resultType());
    if (const std::optional<size_t> known = constantLane(first, count, source))
      return Values(ArrayRef(source.lanes).slice(*known, count));
    const Value flat = flatten(source);
    Values lanes;
    for (unsigned lane = 0; lane < count; ++lane)
      lanes.push_back(vector::ExtractOp::create(b, flat, after(first, lane)));
    return lanes;
  }

  Values expand(vector::InsertOp insert) {
    Grid whole(b, insert.getDest());
    const Values part = b.scalarsOf(insert.getValueToStore());
    const Value first = firstLane(whole, insert.getMixedPosition());
    if (const std::optional<size_t> known = constantLane(first, part.size(), whole)) {
      llvm::copy(part, whole.lanes.begin() + *known);
      return whole.lanes;
    }
    Value flat = flatten(whole);
    for (auto [lane, value] : enumerate(part))
      flat = vector::InsertOp::create(b, value, flat, after(first, lane));
    return b.scalarsOf(flat);
  }

  Values expand(vector::ShuffleOp shuffle) {
    Values both = b.scalarsOf(shuffle.getV1());
    append_range(both, b.scalarsOf(shuffle.getV2()));
    const size_t row = laneCount(resultType()) / shuffle.getMask().size();
    Values lanes;
    for (int64_t pick : shuffle.getMask())
      append_range(lanes, ArrayRef(both).slice(std::max<int64_t>(pick, 0) * row, row));
    return lanes;
  }

  static Position shifted(Position position, ArrayAttr offsets) {
    for (auto [coordinate, offset] : zip(position, offsets))
      coordinate += cast<IntegerAttr>(offset).getInt();
    return position;
  }

  Values expand(vector::ExtractStridedSliceOp slice) {
    Grid source(b, slice.getSource());
    return generate([&](const Position &to) { return source[shifted(to, slice.getOffsets())]; });
  }

  Values expand(vector::InsertStridedSliceOp slice) {
    Grid whole(b, slice.getDest());
    const Grid part(b, slice.getValueToStore());
    for (auto [position, lane] : zip(positionsIn(part.shape), part.lanes)) {
      Position to(whole.shape.size() - part.shape.size(), 0);
      append_range(to, position);
      whole[shifted(to, slice.getOffsets())] = lane;
    }
    return whole.lanes;
  }

  Values expand(vector::InterleaveOp interleave) {
    const Values evens = b.scalarsOf(interleave.getLhs());
    Values lanes;
    for (auto [even, odd] : zip(evens, b.scalarsOf(interleave.getRhs())))
      lanes.append({even, odd});
    return lanes;
  }

  Values expand(vector::DeinterleaveOp deinterleave) {
    const Values source = b.scalarsOf(deinterleave.getSource());
    Values lanes;
    for (size_t parity : {0, 1})
      for (size_t lane = parity; lane < source.size(); lane += 2)
        lanes.push_back(source[lane]);
    return lanes;
  }

  Values expand(vector::StepOp) {
    return generate([&](const Position &position) { return b.index(position.front()); });
  }

  Values maskBelow(ValueRange limits) {
    return generate([&](Position position) {
      position.resize(limits.size()); // A mask of rank 0 has one limit.
      Value isSet = b.constant(b.getI1Type(), 1);
      for (auto [coordinate, limit] : zip(position, limits))
        isSet = b.fold<arith::AndIOp>(
            isSet, b.compare(arith::CmpIPredicate::slt, b.index(coordinate), limit));
      return isSet;
    });
  }
  Values expand(vector::CreateMaskOp mask) { return maskBelow(mask.getOperands()); }
  Values expand(vector::ConstantMaskOp mask) {
    return maskBelow(
        map_to_vector(mask.getMaskDimSizes(), [&](int64_t size) { return b.index(size); }));
  }

  /// Term `step` of the operation's iteration space joins the total unless it is masked off.
  void accumulate(Value &total, vector::CombiningKind kind, Value term, size_t step = 0) {
    const Value next = total ? vector::makeArithReduction(b, b.getLoc(), kind, term, total) : term;
    total = enabled.empty() ? next : b.fold<arith::SelectOp>(enabled[step], next, total);
  }

  Values expand(vector::ReductionOp reduction) {
    Value total = reduction.getAcc();
    if (!total && !enabled.empty())
      total = identityOf(reduction.getKind(), resultType());
    for (auto [step, lane] : enumerate(b.scalarsOf(reduction.getVector())))
      accumulate(total, reduction.getKind(), lane, step);
    return {total};
  }

  Value identityOf(vector::CombiningKind kind, Type type) {
    using enum arith::AtomicRMWKind;
    const bool isFloat = isa<FloatType>(type);
    // In the order of CombiningKind's enumerators.
    const std::array kinds{isFloat ? addf : addi,
                           isFloat ? mulf : muli,
                           minu,
                           mins,
                           minnumf,
                           maxu,
                           maxs,
                           maxnumf,
                           andi,
                           ori,
                           ori,
                           minimumf,
                           maximumf};
    const Value identity = arith::getIdentityValue(kinds[static_cast<size_t>(kind)],
                                                   withoutIndex(type, options), b, b.getLoc());
    return type.isIndex() ? b.toIndex(identity) : identity;
  }

  Values expand(vector::MultiDimReductionOp reduction) {
    const Grid source(b, reduction.getSource());
    Grid totals(b, reduction.getAcc());
    for (auto [step, position] : enumerate(positionsIn(source.shape))) {
      Position kept;
      for (auto [dimension, coordinate] : enumerate(position))
        if (!reduction.isReducedDim(dimension))
          kept.push_back(coordinate);
      accumulate(totals[kept], reduction.getKind(), source.lanes[step], step);
    }
    return totals.lanes;
  }

  /// As upstream's lowering has it, an inclusive scan ignores the initial value
  /// and the second result is the last slice of the first.
  Values expand(vector::ScanOp scan) {
    Grid source(b, scan.getSource());
    Grid last(b, scan.getInitialValue());
    const size_t dimension = scan.getReductionDim();
    Values lanes = generate([&](Position position) {
      Position rest = position;
      rest.erase(rest.begin() + dimension);
      if (position[dimension] == 0)
        return scan.getInclusive() ? last[rest] = source[position] : last[rest];
      position[dimension] -= scan.getInclusive() ? 0 : 1;
      accumulate(last[rest], scan.getKind(), source[position]);
      return last[rest];
    });
    append_range(lanes, last.lanes);
    return lanes;
  }

  /// In the type of the result's elements, to which operands extend by sign.
  Value multiply(Value x, Value y) {
    const Type type = getElementTypeOrSelf(resultType());
    const bool isFloat = isa<FloatType>(type);
    auto convert = [&](Value value) {
      if (value.getType() == type)
        return value;
      return convertScalarToDtype(b, b.getLoc(), value, type, /*isUnsignedCast=*/false);
    };
    return b.make(isFloat ? "arith.mulf" : "arith.muli", {convert(x), convert(y)}, type);
  }

  /// MLIR defines a sum with an outer product to round once.
  Values fuseProducts(const Values &left, const Values &right, const Values &totals) {
    std::array<Values, 2> factors;
    for (size_t step = 0; step < totals.size(); ++step) {
      factors[0].push_back(left[step / right.size()]);
      factors[1].push_back(right[step % right.size()]);
    }
    const auto type = VectorType::get(std::ssize(totals), totals.front().getType());
    const Values operands{b.fromScalars(type, factors[0]), b.fromScalars(type, factors[1]),
                          b.fromScalars(type, totals)};
    Values sums = b.scalarsOf(b.make("vector.fma", operands, type));
    for (auto [sum, total, isEnabled] : zip(sums, totals, enabled))
      sum = b.fold<arith::SelectOp>(isEnabled, sum, total);
    return sums;
  }

  Values expand(vector::OuterProductOp product) {
    const Values left = b.scalarsOf(product.getLhs());
    const Values right = b.scalarsOf(product.getRhs());
    Values totals = product.getAcc() ? b.scalarsOf(product.getAcc()) : Values();
    totals.resize(left.size() * right.size());
    if (!product.getAcc()) // What is masked off has no value to keep.
      enabled.clear();
    if (product.getAcc() && product.getKind() == vector::CombiningKind::ADD &&
        isa<FloatType>(getElementTypeOrSelf(resultType())))
      return fuseProducts(left, right, totals);
    for (auto [step, total] : enumerate(totals))
      accumulate(total, product.getKind(),
                 multiply(left[step / right.size()], right[step % right.size()]), step);
    return totals;
  }

  Values expand(vector::ContractionOp contraction) {
    Grid left(b, contraction.getLhs());
    Grid right(b, contraction.getRhs());
    Grid totals(b, contraction.getAcc());
    const SmallVector<AffineMap, 4> maps = contraction.getIndexingMapsArray();
    Position bounds;
    contraction.getIterationBounds(bounds);
    for (auto [step, position] : enumerate(positionsIn(bounds))) {
      auto at = [&](size_t operand) {
        return applyPermutationMap<int64_t>(maps[operand], position);
      };
      accumulate(totals[at(2)], contraction.getKind(), multiply(left[at(0)], right[at(1)]), step);
    }
    return totals.lanes;
  }

  Builder b;
  Operation *op;
  const Options &options;
  Values enabled;
};

LogicalResult expandMask(vector::MaskOp op, const Options &options) {
  Operation *masked = op.getMaskableOp();
  const Value mask = op.getMask();
  auto gather = dyn_cast_if_present<vector::GatherOp>(masked);
  auto transfer = dyn_cast_if_present<VectorTransferOpInterface>(masked);
  if (masked != nullptr && !gather && !transfer &&
      !isa<vector::ReductionOp, vector::MultiDimReductionOp, vector::OuterProductOp,
           vector::ContractionOp>(masked))
    return refuse(masked, "spvfit does not know what a mask means to it");
  if ((transfer && transfer.getMask()) ||
      (op.getPassthru() && shapeOf(op.getPassthru().getType()) != shapeOf(mask.getType())))
    return refuse(op, "use one mask, in the shape of the result");

  Builder b(op);
  if (gather)
    gather.getMaskMutable().assign(arith::AndIOp::create(b, mask, gather.getMask()));
  else if (auto read = dyn_cast_if_present<vector::TransferReadOp>(masked))
    read.getMaskMutable().assign(mask);
  else if (auto write = dyn_cast_if_present<vector::TransferWriteOp>(masked))
    write.getMaskMutable().assign(mask);
  if (masked != nullptr) {
    masked->moveBefore(op);
    if (!gather && !transfer)
      Expander(masked, mask, options).run();
  }
  Values results(op.getMaskBlock()->getTerminator()->getOperands());
  if (op.getPassthru())
    results.front() = arith::SelectOp::create(b, mask, results.front(), op.getPassthru());
  replace(op, results);
  return success();
}

} // namespace

LogicalResult expandVectors(Operation *scope, const Options &options) {
  for (vector::MaskOp op : collect<vector::MaskOp>(scope))
    if (failed(expandMask(op, options)))
      return failure();
  for (Operation *op : collect(scope))
    Expander(op, {}, options).run();
  return success();
}

} // namespace spvfit::mlirhost

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Operations that turn values into values. What the target has is cloned for
// each piece of a vector; the rest goes to the core lane by lane.

#include "Core/Float/SmallFloats.h"
#include "Core/OperationFacts.h"
#include "Words.h"
#include "spvfit/Core/Lanes.h"
#include "spvfit/Core/Subgroup.h"

namespace spvfit::mlirhost {
namespace {

LogicalResult convertConstant(const Rewrite &r, arith::ConstantOp op) {
  auto dense = dyn_cast<DenseElementsAttr>(op.getValue());
  SmallVector<Attribute> values{op.getValue()};
  if (dense)
    values = to_vector(dense.getValues<Attribute>());

  Values parts;
  if (r.target.hasScalar(scalarOf(op.getType()))) {
    ArrayRef<Attribute> rest = values;
    for (Type type : partTypesOf(op.getType(), r.target)) {
      auto vector = dyn_cast<VectorType>(type);
      const Attribute piece =
          vector ? DenseElementsAttr::get(vector, rest.take_front(laneCount(type))) : rest.front();
      parts.push_back(arith::ConstantOp::create(r.b, cast<TypedAttr>(piece)));
      rest = rest.drop_front(laneCount(type));
    }
    return r.finish(parts);
  }
  Lanes lanes;
  for (Attribute value : values) {
    auto number = dyn_cast<FloatAttr>(value);
    lanes.push_back(r.words.constant(number ? number.getValue().bitcastToAPInt()
                                            : cast<IntegerAttr>(value).getValue()));
  }
  return r.finishWithLanes(lanes);
}

LogicalResult emulate(const Rewrite &r, const spvfit::Operation &operation) {
  const auto operands =
      map_to_vector(llvm::seq(r.op->getNumOperands()), [&](unsigned i) { return r.lanesOf(i); });
  const std::vector<Lanes> results = lowerLanes(operation, operands);
  SmallVector<Values> parts;
  for (auto [type, lanes] : zip(r.op->getResultTypes(), results))
    parts.push_back(r.words.exportLanes(type, lanes));
  return r.finish(parts);
}

/// vector.fma has no scalar form, so a last odd lane is repeated.
Value fuseOneLane(Builder &b, ValueRange scalars) {
  auto pair = VectorType::get(2, scalars.front().getType());
  const Values repeated =
      map_to_vector(scalars, [&](Value scalar) { return b.fromScalars(pair, {scalar, scalar}); });
  return splitParts(b, b.make("vector.fma", repeated, pair)).front();
}

LogicalResult cloneByPieces(const Rewrite &r) {
  SmallVector<Values> results(r.op->getNumResults());
  for (auto [index, piece] : enumerate(partTypesOf(r.resultType(), r.target))) {
    Values inputs;
    for (ValueRange parts : r.operands)
      inputs.push_back(parts[index % parts.size()]);
    if (isa<vector::FMAOp>(r.op) && !isa<VectorType>(piece)) {
      results.front().push_back(fuseOneLane(r.b, inputs));
      continue;
    }
    Operation *clone = r.b.cloneAs(r.op, inputs, SmallVector<Type>(results.size(), piece));
    for (auto [parts, result] : zip(results, clone->getResults()))
      parts.push_back(result);
  }
  return r.finish(results);
}

bool hasLegalElements(const Rewrite &r) {
  auto isLegal = [&](Type type) { return r.target.hasScalar(scalarOf(type)); };
  return all_of(r.op->getOperandTypes(), isLegal) && all_of(r.op->getResultTypes(), isLegal);
}

LogicalResult convertCarrier(const Rewrite &r) {
  Lanes lanes = r.lanesOf(0);
  for (Integer &lane : lanes)
    lane = isa<arith::ExtFOp>(r.op)
               ? Integer(toCarrier(lane, scalarOf(r.op->getOperand(0).getType())))
               : fromCarrier(lane.lowWord(), scalarOf(r.resultType()));
  return r.finishWithLanes(lanes);
}

LogicalResult convertLanewise(const Rewrite &r) {
  if (r.op->hasAttr(carrierMark))
    return convertCarrier(r);
  const std::optional<spvfit::Operation> operation = decode(r.op);
  if (!operation)
    return hasLegalElements(r) ? cloneByPieces(r) : failure();
  switch (const Action action = decide(r.target, *operation); action.kind) {
  case Action::Kind::Keep:
    return cloneByPieces(r);
  case Action::Kind::Recipe:
    return emulate(r, *operation);
  case Action::Kind::Promote: // Preparation has done that.
  case Action::Kind::Refuse:
    break;
  }
  return failure();
}

Integer positionOf(const Rewrite &r) {
  return r.words.importScalar(r.b.make("arith.index_cast", r.operands.back(), r.b.getI32Type()));
}

LogicalResult convertToElements(const Rewrite &r) {
  const Values scalars = splitParts(r.b, r.operands.front());
  const size_t count = scalars.size() / r.op->getNumResults();
  SmallVector<Values> results;
  for (size_t first = 0; first < scalars.size(); first += count)
    results.emplace_back(ArrayRef(scalars).slice(first, count));
  return r.finish(results);
}

LogicalResult convertFromElements(const Rewrite &r) {
  Values scalars;
  for (ValueRange parts : r.operands)
    append_range(scalars, parts);
  return r.finish(joinParts(r.b, r.resultType(), scalars, r.target));
}

/// gpu.shuffle would need every invocation to be active.
Shuffles shufflesFor(const Rewrite &r, WordExchange unite) {
  const Type word = r.b.getI32Type();
  const Value own =
      r.b.make("arith.index_cast", r.b.make("gpu.lane_id", {}, r.b.getIndexType()), word);
  return {r.words.importScalar(own).lowWord(), std::move(unite),
          [&r, word](Node value, Node source) {
            const Value moved = r.b.make("spirv.GroupNonUniformShuffle",
                                         r.words.emitter.materializeAll({value, source}), word);
            moved.getDefiningOp()->setAttr(
                "execution_scope", spirv::ScopeAttr::get(r.b.getContext(), spirv::Scope::Subgroup));
            return r.words.importScalar(moved).lowWord();
          }};
}

LogicalResult convertSubgroupOperation(const Rewrite &r) {
  Operation *last = nullptr;
  auto runOn = [&](Value scalar) -> Value {
    Values operands{scalar};
    for (ValueRange parts : r.operands.drop_front())
      append_range(operands, parts);
    SmallVector<Type> types(r.op->getResultTypes());
    types.front() = scalar.getType();
    last = r.b.cloneAs(r.op, operands, types);
    return last->getResult(0);
  };
  auto exchange = [&](Node word) {
    return r.words.importScalar(runOn(r.words.emitter.materialize(word))).lowWord();
  };
  auto reduce = [&](GroupOp op, Node word) {
    const Node result = exchange(word);
    cast<gpu::SubgroupReduceOp>(last).setOp(encodeReduction(op));
    return result;
  };

  const SubgroupOperation operation = decodeSubgroup(r.op);
  const std::optional<GroupOp> op = operation.op;
  SmallVector<Values> results;
  if (keepsSubgroupLanes(r.op, r.target)) {
    const Values lanes = map_to_vector(splitParts(r.b, r.operands.front()), runOn);
    results.push_back(joinParts(r.b, r.resultType(), lanes, r.target));
  } else if (operation.floatOp) {
    const Shuffles shuffles = shufflesFor(r, [&](Node word) { return reduce(GroupOp::Or, word); });
    Lanes lanes = r.lanesOf(0);
    for (Integer &lane : lanes)
      lane = scanFloats(operation, lane, GroupResult::Total, Rounding::NearestEven, shuffles);
    results.push_back(r.words.exportLanes(r.resultType(), lanes));
  } else {
    Lanes lanes = r.lanesOf(0);
    for (Integer &lane : lanes)
      lane = op ? reduceInSubgroup(*op, lane, reduce) : exchangeInSubgroup(lane, exchange);
    results.push_back(r.words.exportLanes(r.resultType(), lanes));
  }
  if (r.op->getNumResults() > 1) // Whether the lane was valid, which is the same for each word.
    results.push_back({last->getResult(1)});
  return r.finish(results);
}

} // namespace

bool keepsSubgroupLanes(Operation *op, const Target &target) {
  const SubgroupOperation operation = decodeSubgroup(op);
  // SPIR-V has other instructions for booleans.
  return operation.type.width != 1 && decide(target, operation).kind == Action::Kind::Keep;
}

LogicalResult checkSubgroupOperation(Operation *op, const Target &target) {
  if (!isSubgroupOperation(op) || !tryScalarOf(op->getResult(0).getType()))
    return success();
  const Action action = decide(target, decodeSubgroup(op));
  if (action.kind == Action::Kind::Refuse)
    return refuse(op, action.message);
  if (!action.message.empty())
    emitWarning(op->getLoc()) << "'" << op->getName() << "': " << action.message;
  return success();
}

LogicalResult convertComputation(const Rewrite &r) {
  if (r.op->getNumResults() == 0 || !tryScalarOf(r.resultType()))
    return failure();
  if (auto constant = dyn_cast<arith::ConstantOp>(r.op))
    return convertConstant(r, constant);
  if (isa<arith::BitcastOp, vector::BitCastOp>(r.op))
    return r.finishWithLanes(bitcastLanes(r.lanesOf(0), scalarOf(r.resultType()).width));

  if (isLanewise(r.op))
    return convertLanewise(r);
  if (isSubgroupOperation(r.op))
    return convertSubgroupOperation(r);
  if (isa<vector::ToElementsOp>(r.op))
    return convertToElements(r);
  if (isa<vector::FromElementsOp>(r.op))
    return convertFromElements(r);
  // Preparation leaves these two only with one lane at a run-time position.
  if (isa<vector::ExtractOp>(r.op) && r.operands.size() == 2)
    return r.finishWithLanes({extractLane(r.lanesOf(0), positionOf(r))});
  if (isa<vector::InsertOp>(r.op) && r.operands.size() == 3)
    return r.finishWithLanes(insertLane(r.lanesOf(1), r.lanesOf(0).front(), positionOf(r)));
  return failure();
}

} // namespace spvfit::mlirhost

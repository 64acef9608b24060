// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A view that passes through control flow travels as the indices that place it in its object. The
// object travels too, unless it is always the same one.

#include "MLIR/Stages.h"
#include "Views.h"

#include <llvm/ADT/EquivalenceClasses.h>

namespace spvfit::mlirhost {
namespace {

bool isCarrier(Operation *op) {
  return isa_and_present<scf::ForOp, scf::WhileOp, scf::IfOp, arith::SelectOp>(op);
}

bool isCarried(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  return isCarrier(argument ? argument.getOwner()->getParentOp() : value.getDefiningOp());
}

/// Each list of memrefs that are one value, as it goes round or through the operation.
SmallVector<Values> lanesThrough(Operation *op) {
  SmallVector<Values> lanes;
  auto join = [&](std::initializer_list<ValueRange> rows) {
    for (size_t i = 0; i < rows.begin()->size(); ++i)
      if (isa<MemRefType>((*rows.begin())[i].getType()))
        lanes.push_back(map_to_vector(rows, [&](ValueRange row) { return row[i]; }));
  };
  if (auto loop = dyn_cast<scf::ForOp>(op)) {
    join(
        {loop.getResults(), loop.getInitArgs(), loop.getRegionIterArgs(), loop.getYieldedValues()});
  } else if (auto open = dyn_cast<scf::WhileOp>(op)) {
    join({open.getBeforeArguments(), open.getInits(), open.getYieldOp().getOperands()});
    join({open.getResults(), open.getAfterArguments(), open.getConditionOp().getArgs()});
  } else if (auto choice = dyn_cast<scf::IfOp>(op); choice && op->getNumResults() != 0) {
    join({op->getResults(), choice.thenYield().getOperands(), choice.elseYield().getOperands()});
  } else if (isa<arith::SelectOp>(op)) {
    join({op->getResults(), op->getOperand(1), op->getOperand(2)});
  }
  return lanes;
}

class Carrier {
public:
  Carrier(Operation *scope, const Options &options) : options(options) {
    for (Operation *op : collect(scope)) {
      if (isView(op) || isa<memref::ExtractStridedMetadataOp>(op))
        related.unionSets(op->getOperand(0), op->getResult(0));
      for (const Values &lane : lanesThrough(op))
        for (Value value : lane)
          related.unionSets(lane.front(), value);
    }
    for (const auto *group : related)
      if (group->isLeader())
        plan(Values(related.members(*group)));
  }

  void rewrite(Operation *op) {
    if (none_of(lanesThrough(op), [&](const Values &lane) { return plans.contains(lane.front()); }))
      return;
    Builder b(op);
    Values results;
    if (isa<arith::SelectOp>(op)) {
      for (auto [chosen, other] : zip(split(b, op->getOperand(1)), split(b, op->getOperand(2))))
        results.push_back(arith::SelectOp::create(b, op->getOperand(0), chosen, other));
    } else {
      results = rebuild(b, op)->getResults();
    }
    rejoin(b, op->getResults(), results);
    op->erase();
  }

private:
  /// Exactly one of these is set.
  struct Plan {
    Value onlyObject;
    MemRefType objectType;
  };

  void plan(const Values &group) {
    Values objects;
    copy_if(group, std::back_inserter(objects), [](Value value) {
      Operation *op = value.getDefiningOp();
      return !isCarried(value) && !isView(op) &&
             !isa_and_present<memref::ExtractStridedMetadataOp>(op);
    });
    auto flatTypeOf = [&](Value object) {
      const auto type = cast<BaseMemRefType>(object.getType());
      const Type scalar = getElementTypeOrSelf(withoutIndex(type.getElementType(), options));
      return MemRefType::get(ShapedType::kDynamic, scalar, AffineMap(), type.getMemorySpace());
    };
    // A whole object of a static type needs no indices beside it.
    const bool needsIndices = any_of(group, [](Value value) {
      const auto type = dyn_cast<MemRefType>(value.getType());
      return isa_and_present<memref::ViewOp, vector::TypeCastOp>(value.getDefiningOp()) ||
             (type && isCarried(value) && !dynamicExtentsOf(type).empty());
    });
    if (!needsIndices || objects.empty() || !llvm::all_equal(map_range(objects, flatTypeOf)))
      return;
    const bool staysPut = objects.size() == 1;
    for (Value value : group)
      plans[value] = staysPut ? Plan{objects.front(), {}} : Plan{{}, flatTypeOf(objects.front())};
  }

  SmallVector<Type> partTypesOf(Value value) const {
    const auto found = plans.find(value);
    if (found == plans.end() || !isa<MemRefType>(value.getType()))
      return {value.getType()};
    SmallVector<Type> types(found->second.objectType ? 1 : 0, found->second.objectType);
    types.append(2 + (2 * cast<MemRefType>(value.getType()).getRank()),
                 IndexType::get(value.getContext()));
    return types;
  }

  Values split(Builder &b, ValueRange values) const {
    Values parts;
    for (Value value : values)
      if (const SmallVector<Type> types = partTypesOf(value); types.size() == 1)
        parts.push_back(value);
      else
        append_range(parts, mark(b, splitViewMark, types, value).getResults());
    return parts;
  }

  /// Makes the users of each of `values` take what its parts stand for.
  void rejoin(Builder &b, ValueRange values, ValueRange parts) {
    for (Value value : values) {
      const size_t count = partTypesOf(value).size();
      Values own(parts.take_front(count));
      parts = parts.drop_front(count);
      if (count != 1) {
        const Plan plan = plans.lookup(value);
        if (plan.onlyObject)
          own.insert(own.begin(), plan.onlyObject);
        own = mark(b, joinedViewMark, value.getType(), own).getResults();
        plans.erase(value);
        plans[own.front()] = plan;
      }
      value.replaceAllUsesWith(own.front());
    }
  }

  static UnrealizedConversionCastOp mark(Builder &b, StringRef name, TypeRange types,
                                         ValueRange values) {
    auto cast = UnrealizedConversionCastOp::create(b, types, values);
    cast->setAttr(name, b.getUnitAttr());
    return cast;
  }

  Operation *rebuild(Builder &b, Operation *op) {
    OperationState state(op->getLoc(), op->getName(), split(b, op->getOperands()), {},
                         op->getAttrs());
    for (Value result : op->getResults())
      state.addTypes(partTypesOf(result));
    for (Region &region : op->getRegions()) {
      Block &block = region.front();
      Builder inner(block.getTerminator());
      block.getTerminator()->setOperands(split(inner, block.getTerminator()->getOperands()));
      const Values before(block.getArguments());
      for (Value argument : before)
        for (Type type : partTypesOf(argument))
          block.addArgument(type, argument.getLoc());
      inner.setInsertionPointToStart(&block);
      rejoin(inner, before, block.getArguments().drop_front(before.size()));
      block.eraseArguments(0, before.size());
      state.addRegion()->takeBody(region);
    }
    return b.OpBuilder::create(state);
  }

  const Options &options;
  llvm::EquivalenceClasses<Value> related;
  DenseMap<Value, Plan> plans;
};

} // namespace

void carryViews(Operation *scope, const Options &options) {
  Carrier carrier(scope, options);
  for (Operation *op : collect(scope))
    carrier.rewrite(op);
}

} // namespace spvfit::mlirhost

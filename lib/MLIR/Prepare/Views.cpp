// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Views.h"

#include <mlir/Dialect/Arith/Utils/Utils.h>

namespace spvfit::mlirhost {
namespace {

Value multiply(Builder &b, Value x, Value y) { return b.fold<arith::MulIOp>(x, y); }

Values valuesOf(Builder &b, ArrayRef<OpFoldResult> mixed) {
  return getValueOrCreateConstantIndexOp(b, b.getLoc(), mixed);
}

Values rowMajorStrides(Builder &b, ArrayRef<Value> sizes, Value innermost) {
  Values strides(sizes.size(), innermost);
  for (size_t i = sizes.size(); i-- > 1;)
    strides[i - 1] = multiply(b, strides[i], sizes[i]);
  return strides;
}

/// The dynamic sizes are the leading values.
Values sizesOf(Builder &b, MemRefType type, ValueRange dynamic) {
  return valuesOf(b,
                  getMixedValues(type.getShape(), dynamic.take_front(type.getNumDynamicDims()), b));
}

View slice(Builder &b, memref::SubViewOp op, const View &source) {
  View view{source.object, source.origin, source.offset, {}, {}};
  const llvm::SmallBitVector dropped = op.getDroppedDims();
  const Values offsets = valuesOf(b, op.getMixedOffsets());
  const Values sizes = valuesOf(b, op.getMixedSizes());
  const Values steps = valuesOf(b, op.getMixedStrides());
  for (auto [i, stride] : enumerate(source.strides)) {
    view.offset = advance(b, view.offset, offsets[i], stride);
    if (!dropped.test(i)) {
      view.sizes.push_back(sizes[i]);
      view.strides.push_back(multiply(b, stride, steps[i]));
    }
  }
  return view;
}

View collapse(Builder &b, memref::CollapseShapeOp op, const View &source) {
  View view{source.object, source.origin, source.offset, {}, {}};
  for (const ReassociationIndices &group : op.getReassociationIndices()) {
    Value size = source.sizes[group.front()];
    Value stride = source.strides[group.front()];
    for (int64_t i : drop_begin(group)) {
      size = multiply(b, size, source.sizes[i]);
      // A dimension of size 1 may have any stride.
      stride =
          b.fold<arith::SelectOp>(b.compare(arith::CmpIPredicate::eq, source.sizes[i], b.index(1)),
                                  stride, source.strides[i]);
    }
    view.sizes.push_back(size);
    view.strides.push_back(stride);
  }
  return view;
}

View expand(Builder &b, memref::ExpandShapeOp op, const View &source) {
  View view{source.object, source.origin, source.offset, valuesOf(b, op.getMixedOutputShape()), {}};
  for (auto [group, stride] : zip(op.getReassociationIndices(), source.strides))
    append_range(
        view.strides,
        rowMajorStrides(b, ArrayRef(view.sizes).slice(group.front(), group.size()), stride));
  view.strides.resize(view.sizes.size(), b.index(1));
  return view;
}

/// Whether the operation is of a dialect that has no part in control flow or in calls.
bool isUnknownUser(Operation *user) {
  return !isa_and_present<arith::ArithDialect, cf::ControlFlowDialect, func::FuncDialect,
                          scf::SCFDialect>(user->getDialect()) &&
         !user->hasTrait<OpTrait::IsTerminator>();
}

Value keepView(Builder &b, MemRefType type, const View &view) {
  auto mixed = [&](ArrayRef<int64_t> known, ArrayRef<Value> values) {
    SmallVector<OpFoldResult> result;
    for (auto [constant, value] : zip(known, values))
      result.push_back(ShapedType::isStatic(constant) ? OpFoldResult(b.getIndexAttr(constant))
                                                      : value);
    return result;
  };
  const auto [strides, offset] = type.getStridesAndOffset();
  auto kept = memref::ReinterpretCastOp::create(
      b, type, view.object, mixed(offset, view.offset).front(), mixed(type.getShape(), view.sizes),
      mixed(strides, view.strides));
  kept->setAttr(keptViewMark, b.getUnitAttr());
  return kept;
}

} // namespace

bool isView(Operation *op) {
  return isa_and_present<memref::SubViewOp, memref::CollapseShapeOp, memref::ExpandShapeOp,
                         memref::ViewOp, memref::ReinterpretCastOp, memref::TransposeOp,
                         memref::ReshapeOp, memref::CastOp, memref::MemorySpaceCastOp,
                         memref::AssumeAlignmentOp, vector::TypeCastOp>(op);
}

Value advance(Builder &b, Value base, Value index, Value stride) {
  return b.fold<arith::AddIOp>(base, multiply(b, index, stride));
}

SmallVector<Extent> dynamicExtentsOf(MemRefType type) {
  SmallVector<Extent> extents;
  auto addDynamic = [&](Extent::Kind kind, ArrayRef<int64_t> values) {
    for (auto [dimension, value] : enumerate(values))
      if (ShapedType::isDynamic(value))
        extents.push_back({kind, static_cast<unsigned>(dimension)});
  };
  addDynamic(Extent::Size, type.getShape());
  if (!type.getLayout().isIdentity()) { // Otherwise the sizes give the strides.
    const auto [strides, offset] = type.getStridesAndOffset();
    addDynamic(Extent::Stride, strides);
    addDynamic(Extent::Offset, offset);
  }
  return extents;
}

Values queryExtents(Builder &b, Value memref) {
  Values values;
  memref::ExtractStridedMetadataOp layout;
  for (auto [kind, dimension] : dynamicExtentsOf(cast<MemRefType>(memref.getType()))) {
    if (kind == Extent::Size) {
      values.push_back(memref::DimOp::create(b, memref, dimension));
      continue;
    }
    if (!layout)
      layout = memref::ExtractStridedMetadataOp::create(b, memref);
    values.push_back(kind == Extent::Stride ? layout.getStrides()[dimension]
                                            : Value(layout.getOffset()));
  }
  return values;
}

void Views::define(Builder &b, Value memref, View view) {
  // What the type knows is a constant, however it was derived.
  if (auto type = dyn_cast<MemRefType>(memref.getType())) {
    const auto [strides, offset] = type.getStridesAndOffset();
    auto refine = [&](MutableArrayRef<Value> values, ArrayRef<int64_t> known) {
      for (auto [value, constant] : zip(values, known))
        if (ShapedType::isStatic(constant))
          value = b.index(constant);
    };
    refine(view.sizes, type.getShape());
    refine(view.strides, strides);
    if (!view.offset)
      view.offset = b.index(offset);
  }
  views[memref] = std::move(view);
}

void Views::defineObject(Builder &b, Value object, ValueRange extents) {
  auto type = cast<MemRefType>(object.getType());
  View view{object, b.index(0), {}, sizesOf(b, type, extents), {}};
  view.strides = rowMajorStrides(b, view.sizes, b.index(1));
  for (auto [extent, value] : zip(dynamicExtentsOf(type), extents)) {
    if (extent.kind == Extent::Stride)
      view.strides[extent.dimension] = value;
    else if (extent.kind == Extent::Offset)
      view.offset = value;
  }
  define(b, object, view);
}

View Views::viewOf(Value memref) {
  if (!views.contains(memref)) {
    Builder b(memref.getLoc(), memref.getContext());
    b.setInsertionPointAfterValue(memref);
    defineObject(b, memref, queryExtents(b, memref));
  }
  return views[memref];
}

/// Its result becomes a view of a flat memref that reaches as far.
LogicalResult Views::defineProduced(Builder &b, Operation *op, const Producer &producer) {
  const Value result = op->getResult(0);
  const auto type = cast<MemRefType>(result.getType());
  if (producer.extents.size() != dynamicExtentsOf(type).size())
    return refuse(op, "its Producer must have an extent for each '?' of the type", type);
  if (producer.extents.empty())
    return success();
  defineObject(b, result, producer.extents);
  View &view = views[result];
  Value end = b.fold<arith::AddIOp>(view.offset, b.index(1));
  Value isEmpty = b.constant(b.getI1Type(), 0);
  for (auto [size, stride] : zip(view.sizes, view.strides)) {
    end = advance(b, end, b.fold<arith::SubIOp>(size, b.index(1)), stride);
    isEmpty = b.fold<arith::OrIOp>(isEmpty, b.compare(arith::CmpIPredicate::eq, size, b.index(0)));
  }
  end = b.fold<arith::SelectOp>(isEmpty, view.offset, end);
  const Type element = type.getElementType();
  view.object =
      producer.rebuild(b,
                       MemRefType::get(ShapedType::kDynamic, getElementTypeOrSelf(element),
                                       AffineMap(), type.getMemorySpace()),
                       multiply(b, end, b.index(paddedLaneCount(element, options))));
  viewOps.insert(op);
  return success();
}

/// For the operations that change the element type, and so start a new base.
FailureOr<View> Views::retype(Builder &b, Operation *op, const View &source) {
  auto type = cast<MemRefType>(op->getResult(0).getType());
  const Type from = getElementTypeOrSelf(op->getOperand(0));
  View view{source.object, source.origin, b.index(0), {}, {}};
  view.origin = advance(b, view.origin, source.offset, b.index(paddedLaneCount(from, options)));
  if (auto bytes = dyn_cast<memref::ViewOp>(op)) {
    const unsigned bits = storageBits(type.getElementType(), options);
    const Value shift = b.fold<arith::AddIOp>(view.origin, bytes.getByteShift());
    if (getConstantIntValue(shift).value_or(0) * 8 % bits != 0)
      return refuse(op, "its offset must be a multiple of the element's size");
    view.origin = bits < 8 ? multiply(b, shift, b.index(8 / bits))
                           : b.fold<arith::DivUIOp>(shift, b.index(bits / 8));
  } else if (!isa<VectorType>(from) &&
             paddedLaneCount(type.getElementType(), options) != laneCount(type.getElementType())) {
    return refuse(op, "the vector's rows are padded in memory, and the source's are not");
  }
  view.sizes = sizesOf(b, type, op->getOperands().take_back(type.getNumDynamicDims()));
  view.strides = rowMajorStrides(b, view.sizes, b.index(1));
  return view;
}

FailureOr<View> Views::derive(Builder &b, Operation *op) {
  View view = viewOf(op->getOperand(0));
  if (auto subview = dyn_cast<memref::SubViewOp>(op))
    return slice(b, subview, view);
  if (auto collapsed = dyn_cast<memref::CollapseShapeOp>(op))
    return collapse(b, collapsed, view);
  if (auto expanded = dyn_cast<memref::ExpandShapeOp>(op))
    return expand(b, expanded, view);
  if (isa<memref::ViewOp, vector::TypeCastOp>(op))
    return retype(b, op, view);

  auto type = dyn_cast<MemRefType>(op->getResult(0).getType());
  if (auto cast = dyn_cast<memref::ReinterpretCastOp>(op)) {
    view.offset = valuesOf(b, cast.getMixedOffsets()).front();
    view.sizes = valuesOf(b, cast.getMixedSizes());
    view.strides = valuesOf(b, cast.getMixedStrides());
  } else if (auto transpose = dyn_cast<memref::TransposeOp>(op)) {
    view.sizes = applyPermutationMap<Value>(transpose.getPermutation(), view.sizes);
    view.strides = applyPermutationMap<Value>(transpose.getPermutation(), view.strides);
  } else if (auto reshape = dyn_cast<memref::ReshapeOp>(op); reshape && type) {
    view.sizes.clear();
    const ScalarView shape = scalarsOf(b, reshape.getShape());
    for (int64_t i = 0; i < type.getRank(); ++i)
      view.sizes.push_back(b.toIndex(memref::LoadOp::create(
          b, shape.flat, advance(b, shape.first, b.index(i), shape.strides.front()))));
    view.strides = rowMajorStrides(b, view.sizes, b.index(1));
  } else if (reshape || (type && type.getRank() != std::ssize(view.sizes))) {
    return refuse(op, "the rank must be known, and must be that of the source");
  }
  return view;
}

void Views::splitView(Builder &b, Operation *op) {
  const View view = viewOf(op->getOperand(0));
  Values parts;
  if (const Type first = op->getResult(0).getType(); isa<MemRefType>(first))
    parts.push_back(b.reinterpret(first, view.object).front());
  parts.append({view.origin, view.offset});
  parts.append(view.sizes);
  parts.append(view.strides);
  replace(op, parts);
}

void Views::joinView(Builder &b, Operation *op) {
  const ValueRange parts = op->getOperands();
  // A producer's result stands for the flat memref that was made in its place.
  const auto known = views.find(parts[0]);
  const size_t rank = cast<MemRefType>(op->getResult(0).getType()).getRank();
  define(b, op->getResult(0),
         {known != views.end() ? known->second.object : parts[0], parts[1], parts[2],
          parts.slice(3, rank), parts.take_back(rank)});
  viewOps.insert(op);
}

LogicalResult Views::returnExtents(FunctionOpInterface function) {
  Operation *exit = function.front().getTerminator();
  Builder b(exit);
  Values results(exit->getOperands());
  for (auto [position, result] : enumerate(exit->getOperands())) {
    const auto type = dyn_cast<MemRefType>(result.getType());
    if (!type || dynamicExtentsOf(type).empty())
      continue;
    const View view = viewOf(result);
    if (!isZeroInteger(view.origin) || type.getElementType() != getElementTypeOrSelf(view.object))
      return refuse(exit, "a view of another element type cannot leave its function", type);
    results[position] = b.reinterpret(type, view.object).front();
    for (auto [kind, dimension] : dynamicExtentsOf(type))
      if (kind == Extent::Offset)
        results.push_back(view.offset);
      else
        results.push_back((kind == Extent::Size ? view.sizes : view.strides)[dimension]);
  }
  if (results.size() != exit->getNumOperands()) {
    exit->setOperands(results);
    function_interface_impl::setFunctionType(
        function, function.cloneTypeWith(function.getArgumentTypes(), exit->getOperandTypes()));
  }
  return success();
}

void Views::keepForUnknownUsers(Builder &b, Value object) {
  const auto type = cast<MemRefType>(object.getType());
  auto isUnknown = [](OpOperand &use) {
    return isUnknownUser(use.getOwner()) && !isReinterpretation(use.getOwner()) &&
           !isa_and_present<memref::MemRefDialect, vector::VectorDialect>(
               use.getOwner()->getDialect());
  };
  const bool isFlat = type.getRank() == 1 && type.getLayout().isIdentity();
  if (isFlat || dynamicExtentsOf(type).empty())
    return;
  for (OpOperand &use : llvm::make_early_inc_range(object.getUses()))
    if (isUnknown(use)) {
      b.setInsertionPoint(use.getOwner());
      use.set(keepView(b, type, views[object]));
    }
}

LogicalResult Views::checkRanks(Operation *op) const {
  for (Value operand : op->getOperands())
    if (isa<UnrankedMemRefType>(operand.getType()) && !views.contains(operand))
      return refuse(op, "the memref's rank must be known", operand.getType());
  return success();
}

LogicalResult Views::visit(Operation *op) {
  Builder b(op);
  if (isView(op)) {
    const FailureOr<View> view = derive(b, op);
    if (failed(view))
      return failure();
    define(b, op->getResult(0), view.value_or(View()));
    viewOps.insert(op);
  } else if (op->hasAttr(splitViewMark)) {
    splitView(b, op);
  } else if (op->hasAttr(joinedViewMark)) {
    joinView(b, op);
  } else if (isa<memref::DistinctObjectsOp>(op)) {
    replace(op, op->getOperands());
  } else if (auto layout = dyn_cast<memref::ExtractStridedMetadataOp>(op)) {
    const View view = viewOf(layout.getSource());
    views[layout.getBaseBuffer()] = {view.object, view.origin, b.index(0), {}, {}};
    layout.getOffset().replaceAllUsesWith(view.offset);
    layout.getSizes().replaceAllUsesWith(view.sizes);
    layout.getStrides().replaceAllUsesWith(view.strides);
    viewOps.insert(op);
  } else if (auto dim = dyn_cast<memref::DimOp>(op)) {
    Value size = b.index(0);
    for (auto [i, candidate] : enumerate(viewOf(dim.getSource()).sizes))
      size = b.fold<arith::SelectOp>(
          b.compare(arith::CmpIPredicate::eq, dim.getIndex(), b.index(i)), candidate, size);
    replace(op, size);
  } else if (auto rank = dyn_cast<memref::RankOp>(op)) {
    replace(op, b.index(std::ssize(viewOf(rank.getMemref()).sizes)));
  } else if (const std::optional<Producer> producer = describeProducer(b, op, options)) {
    return defineProduced(b, op, *producer);
  }
  return success();
}

ScalarView Views::scalarsOf(Builder &b, Value memref) {
  const View view = viewOf(memref);
  const Type element = getElementTypeOrSelf(memref);
  const Value lanes = b.index(paddedLaneCount(element, options));
  ScalarView scalars{view.object, advance(b, view.origin, view.offset, lanes), view.sizes, {}};
  for (Value stride : view.strides)
    scalars.strides.push_back(multiply(b, stride, lanes));
  Values padded = map_to_vector(shapeOf(element), [&](int64_t size) { return b.index(size); });
  append_range(scalars.sizes, padded);
  if (!padded.empty())
    padded.back() = b.index(paddedRowLength(element, options));
  append_range(scalars.strides, rowMajorStrides(b, padded, b.index(1)));

  auto whole = cast<MemRefType>(view.object.getType());
  const Type scalar = getElementTypeOrSelf(element);
  if (whole.getRank() != 1 || !whole.getLayout().isIdentity() || whole.getElementType() != scalar ||
      scalar.isIndex())
    scalars.flat = b.reinterpret(MemRefType::get(ShapedType::kDynamic, scalar, AffineMap(),
                                                 whole.getMemorySpace()),
                                 view.object)
                       .front();
  return scalars;
}

LogicalResult Views::eraseViews() {
  for (Operation *op : reverse(viewOps)) {
    const Value result = op->getResult(0);
    if (!result.use_empty()) {
      // Control flow and unknown operations carry an object, and no more.
      const View &view = views[result];
      auto type = dyn_cast<MemRefType>(result.getType());
      auto whole = cast<MemRefType>(view.object.getType());
      const bool isDynamic = type && !dynamicExtentsOf(type).empty();
      if (!type || (isDynamic && !all_of(result.getUsers(), isUnknownUser)) ||
          !isZeroInteger(view.origin) || type.getElementType() != whole.getElementType() ||
          type.getMemorySpace() != whole.getMemorySpace())
        return refuse(*result.user_begin(),
                      "it takes a view that spvfit cannot follow to memory of one type; "
                      "pass its offset and sizes, and take the view afterwards",
                      result.getType());
      Builder b(op);
      op->getResult(0).replaceAllUsesWith(isDynamic ? keepView(b, type, view)
                                                    : b.reinterpret(type, view.object).front());
    }
    op->erase();
  }
  return success();
}

} // namespace spvfit::mlirhost

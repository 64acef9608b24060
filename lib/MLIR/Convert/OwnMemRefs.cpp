// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The memrefs that operations of other dialects make and take.

#include "MLIR/Prepare/Views.h"
#include "Words.h"

#include <numeric>

namespace spvfit::mlirhost {
namespace {

/// How many cells hold that many elements of the flat memref.
Value countCells(const Rewrite &r, Value size, MemRefType flat, MemRefType cells) {
  const Options &options = r.converter.options;
  const unsigned bits = storageBits(flat.getElementType(), options);
  const unsigned cellBits = cells.getElementTypeBitWidth();
  const unsigned common = std::gcd(bits, cellBits);
  const Type type = r.b.getIntegerType(options.addressWidth());
  Value count = r.b.fold<arith::IndexCastOp>(type, size);
  count = r.b.fold<arith::MulIOp>(count, r.b.constant(type, bits / common));
  count = r.b.fold<arith::AddIOp>(count, r.b.constant(type, cellBits / common - 1));
  count = r.b.fold<arith::DivUIOp>(count, r.b.constant(type, cellBits / common));
  return r.b.fold<arith::IndexCastOp>(r.b.getIndexType(), count);
}

/// Whether the converted memref still has the same elements in the same memory.
bool keepsElements(MemRefType type, Type converted) {
  const auto cells = dyn_cast_if_present<MemRefType>(converted);
  return cells && cells.getElementType() == type.getElementType() &&
         cells.getMemorySpace() == type.getMemorySpace();
}

} // namespace

bool isKeptView(Value value) {
  return value.getDefiningOp() != nullptr && value.getDefiningOp()->hasAttr(keptViewMark);
}

LogicalResult convertOwnMemRef(const Rewrite &r) {
  if (r.op->hasAttr(keptViewMark)) {
    const Value cells = r.operands.front().front();
    if (!keepsElements(cast<MemRefType>(r.resultType()), cells.getType()))
      return refuse(r.op->use_empty() ? r.op : *r.op->user_begin(),
                    "the target lacks the type, and spvfit does not know this operation",
                    r.resultType());
    r.rewriter.modifyOpInPlace(r.op, [&] { r.op->setOperand(0, cells); });
    return success();
  }
  const std::optional<Producer> producer = describeProducer(r.b, r.op, r.converter.options);
  if (!producer)
    return failure();
  const auto flat = cast<MemRefType>(r.resultType());
  const auto cells = cast<MemRefType>(r.converter.convertType(flat));
  const Value size =
      cells.hasStaticShape() ? Value() : countCells(r, producer->extents.front(), flat, cells);
  return r.finish(Values{producer->rebuild(r.b, cells, size)});
}

LogicalResult keepMemRefs(Operation *op, const LegalTypeConverter &converter,
                          ConversionPatternRewriter &rewriter) {
  SmallVector<OpOperand *> flattened;
  for (OpOperand &operand : op->getOpOperands()) {
    if (converter.isLegal(operand.get().getType()) || isKeptView(operand.get()))
      continue;
    const auto type = dyn_cast<MemRefType>(operand.get().getType());
    if (!type || !dynamicExtentsOf(type).empty() ||
        !keepsElements(type, converter.convertType(type)))
      return failure();
    flattened.push_back(&operand);
  }
  if (flattened.empty() || op->hasTrait<OpTrait::IsTerminator>() || op->getNumRegions() != 0 ||
      !converter.isLegal(op->getResultTypes()))
    return failure();
  for (OpOperand *operand : flattened) {
    const auto type = cast<MemRefType>(operand->get().getType());
    const auto [strides, offset] = type.getStridesAndOffset();
    auto view = memref::ReinterpretCastOp::create(
        rewriter, op->getLoc(), type, rewriter.getRemappedValue(operand->get()), ValueRange(),
        ValueRange(), ValueRange(), ArrayRef(offset), type.getShape(), strides);
    view->setAttr(keptViewMark, rewriter.getUnitAttr());
    rewriter.modifyOpInPlace(op, [&] { operand->set(view); });
  }
  return success();
}

} // namespace spvfit::mlirhost

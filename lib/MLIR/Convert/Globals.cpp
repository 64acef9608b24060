// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Global memrefs, whose initial values are packed into cells.

#include "Words.h"

namespace spvfit::mlirhost {
namespace {

DenseElementsAttr packInitialValue(DenseElementsAttr values, MemRefType cells,
                                   const Options &options) {
  auto type = RankedTensorType::get(cells.getShape(), cells.getElementType());
  if (values.getElementType() == cells.getElementType() && !values.empty())
    return values.reshape(type);
  const unsigned bits = storageBits(values.getElementType(), options);
  const unsigned cellBits = cells.getElementTypeBitWidth();
  if (isAllZeros(values))
    return cast<DenseElementsAttr>(mlir::Builder(type.getContext()).getZeroAttr(type));
  APInt image(cells.getNumElements() * cellBits, 0);
  for (auto [i, value] : enumerate(values.getValues<Attribute>())) {
    auto number = dyn_cast<FloatAttr>(value);
    const APInt field =
        number ? number.getValue().bitcastToAPInt() : cast<IntegerAttr>(value).getValue();
    image.insertBits(field.zextOrTrunc(bits), i * bits);
  }
  SmallVector<APInt> packed;
  for (unsigned first = 0; first < image.getBitWidth(); first += cellBits)
    packed.push_back(image.extractBits(cellBits, first));
  return DenseElementsAttr::get(type.clone(IntegerType::get(type.getContext(), cellBits)), packed)
      .bitcast(cells.getElementType());
}

} // namespace

LogicalResult convertGlobal(const Rewrite &r) {
  auto op = dyn_cast<memref::GlobalOp>(r.op);
  if (!op)
    return failure();
  auto type = r.converter.convertType<MemRefType>(op.getType());
  auto values = dyn_cast_if_present<DenseElementsAttr>(op.getInitialValueAttr());
  if (!type || !type.hasStaticShape() || (!values && !op.isExternal() && !op.isUninitialized()))
    return failure();
  r.rewriter.modifyOpInPlace(op, [&] {
    op.setType(type);
    if (values)
      op.setInitialValueAttr(packInitialValue(values, type, r.converter.options));
  });
  return success();
}

} // namespace spvfit::mlirhost

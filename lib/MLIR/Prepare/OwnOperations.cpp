// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a compiler's pipeline leaves in device code, besides the standard dialects' own forms.

#include "MLIR/Stages.h"

#include <mlir/IR/DialectResourceBlobManager.h>

namespace spvfit::mlirhost {
namespace {

/// A resource gives each element whole bytes, the lowest first.
FailureOr<Attribute> read(Operation *owner, DenseResourceElementsAttr resource) {
  ShapedType type = resource.getType();
  const Type element = type.getElementType();
  bool isSplat = false;
  if (isa<ComplexType>(element) &&
      DenseElementsAttr::isValidRawBuffer(type, resource.getData(), isSplat))
    return Attribute(DenseElementsAttr::getFromRawBuffer(type, resource.getData()));
  if (!element.isIntOrIndexOrFloat())
    return refuse(owner, "a resource must hold numbers");
  const unsigned bits =
      element.isIndex() ? IndexType::kInternalStorageBitWidth : element.getIntOrFloatBitWidth();
  const size_t stride = llvm::divideCeil(bits, 8);
  const ArrayRef<char> bytes = resource.getData();
  if (stride == 0 || bytes.size() % stride != 0 ||
      std::cmp_not_equal(bytes.size() / stride, type.getNumElements()))
    return refuse(owner, "the resource '" + resource.getRawHandle().getKey() + "' has " +
                             Twine(bytes.size()) + " bytes, and needs " + Twine(stride) +
                             " for each element");
  SmallVector<APInt> values;
  for (size_t first = 0; first < bytes.size(); first += stride) {
    APInt value(8 * stride, 0);
    for (auto [position, byte] : enumerate(bytes.slice(first, stride)))
      value.insertBits(static_cast<uint8_t>(byte), 8 * position, 8);
    values.push_back(value.trunc(bits));
  }
  if (!isa<FloatType>(element))
    return Attribute(DenseElementsAttr::get(type, values));
  return Attribute(
      DenseElementsAttr::get(type.clone(IntegerType::get(type.getContext(), bits)), values)
          .bitcast(element));
}

} // namespace

LogicalResult readResources(Operation *scope) {
  for (Operation *op : collect(scope)) {
    const StringRef name = isa<memref::GlobalOp>(op) ? "initial_value" : "value";
    const auto resource = op->getAttrOfType<DenseResourceElementsAttr>(name);
    if (!resource || !isa<memref::GlobalOp, arith::ConstantOp>(op))
      continue;
    const FailureOr<Attribute> values = read(op, resource);
    if (failed(values))
      return failure();
    op->setAttr(name, values.value_or(Attribute()));
  }
  return success();
}

void dropHints(Operation *scope, const Options &options) {
  if (!options.ownOperations || !options.ownOperations->passesThrough)
    return;
  auto stays = [&](Type type) {
    if (plainTypeOf(type) != type)
      return false;
    if (type.isIndex())
      return options.addressWidth() == options.indexWidth;
    if (tryScalarOf(type))
      return partTypesOf(type, options.target) == SmallVector<Type>{type};
    return !isa<BaseMemRefType, VectorType>(type);
  };
  for (Operation *op : collect(scope))
    if (options.ownOperations->passesThrough(op) && op->getOperandTypes() == op->getResultTypes() &&
        !all_of(op->getResultTypes(), stays))
      replace(op, op->getOperands());
}

} // namespace spvfit::mlirhost

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Refusals that can be made on the input as it is written.

#include "MLIR/Stages.h"
#include "spvfit/Core/Limits.h"

#include <mlir/Dialect/Index/IR/IndexOps.h>

namespace spvfit::mlirhost {
namespace {

SmallVector<Type> typesOf(Operation *op) {
  SmallVector<Type> types(ValueRange(definitionsOf(op)).getTypes());
  types.insert(types.begin() + op->getNumResults(), op->operand_type_begin(),
               op->operand_type_end());
  if (auto global = dyn_cast<memref::GlobalOp>(op))
    types.push_back(global.getType());
  return types;
}

Status checkMemRef(MemRefType type, const Options &options) {
  if (!type.isStrided())
    return Diagnostic{"its layout is not strided; run normalize-memrefs first"};
  uint64_t scalars = paddedLaneCount(type.getElementType(), options);
  for (int64_t size : type.getShape())
    scalars = llvm::SaturatingMultiply<uint64_t>(scalars, ShapedType::isDynamic(size) ? 1 : size);
  if (scalars > uint64_t{1} << std::min(options.addressWidth(), 48U))
    return Diagnostic{"it has more elements than the target can address; split it"};
  return Success{};
}

Status checkType(Type type, const Options &options) {
  if (auto memref = dyn_cast<BaseMemRefType>(type)) {
    if (!isa<IndexType, IntegerType, FloatType, VectorType>(memref.getElementType()))
      return Diagnostic{"a memref must hold numbers or vectors"};
    const Status element = checkType(memref.getElementType(), options);
    return element && memref.hasRank() ? checkMemRef(cast<MemRefType>(type), options) : element;
  }
  if (!isa<IntegerType, FloatType, VectorType>(type))
    return Success{};
  const std::optional<Scalar> scalar = tryScalarOf(withoutIndex(plainTypeOf(type), options));
  if (!scalar) {
    std::string formats;
    for (const NamedFormat &format : allFloatFormats())
      formats.append(format.name).append(", ");
    return Diagnostic{"the supported types are index, integers, complex, " + formats +
                      "and vectors of these with a fixed length"};
  }
  uint64_t lanes = 1;
  for (int64_t size : shapeOf(type))
    lanes = llvm::SaturatingMultiply<uint64_t>(lanes, size);
  return checkLimits(*scalar, lanes);
}

/// Its type has passed checkType, so the size does not overflow.
LogicalResult checkGlobal(memref::GlobalOp global, const Options &options) {
  const Type element = global.getType().getElementType();
  const uint64_t bytes =
      llvm::divideCeil(global.getType().getNumElements() * paddedLaneCount(element, options) *
                           storageBits(element, options),
                       8);
  auto values = dyn_cast_if_present<DenseElementsAttr>(global.getInitialValueAttr());
  const bool hasInitializer = values && !isAllZeros(values);
  const uint64_t limit = hasInitializer ? maxInitializedBytes : maxVariableBytes;
  if (bytes <= limit)
    return success();
  return refuse(global,
                Twine(hasInitializer ? "its initializer" : "it") + " is past the limit of " +
                    Twine(limit) + " bytes; pass it as a buffer",
                global.getType());
}

/// MLIR lets a transfer regroup the bits of the elements, and does not say how.
LogicalResult checkTransfer(VectorTransferOpInterface transfer) {
  const Type stored = transfer.getShapedType().getElementType();
  const VectorType moved = transfer.getVectorType();
  if (getElementTypeOrSelf(stored) == moved.getElementType() &&
      shapeOf(stored) == moved.getShape().take_back(shapeOf(stored).size()))
    return success();
  return refuse(
      transfer,
      "the vector is not made of the memref's elements; move those, and use vector.bitcast", moved);
}

LogicalResult checkConstant(arith::ConstantOp constant) {
  if (isa<BaseMemRefType>(constant.getType()))
    return refuse(constant, "a constant has no address; write it as a memref.global");
  if (isa<VectorType>(constant.getType()) && !isa<DenseElementsAttr>(constant.getValue()))
    return refuse(constant, "write the constant as dense<...>");
  return success();
}

LogicalResult checkOperation(Operation *op, const Options &options) {
  for (Type type : typesOf(op)) {
    if (const Status status = checkType(type, options); !status)
      return refuse(op, status.error().message, type);
  }

  if (auto constant = dyn_cast<arith::ConstantOp>(op))
    return checkConstant(constant);
  if (auto global = dyn_cast<memref::GlobalOp>(op))
    return checkGlobal(global, options);
  if (auto transfer = dyn_cast<VectorTransferOpInterface>(op))
    return checkTransfer(transfer);
  return success();
}

SmallVector<APInt> indexConstantsOf(Operation *op) {
  Attribute value;
  if (auto global = dyn_cast<memref::GlobalOp>(op))
    value = global.getInitialValueAttr();
  else if (isa<arith::ConstantOp, index::ConstantOp>(op))
    value = op->getAttr("value");
  if (auto one = dyn_cast_if_present<IntegerAttr>(value); one && one.getType().isIndex())
    return {one.getValue()};
  if (auto many = dyn_cast_if_present<DenseIntElementsAttr>(value);
      many && many.getElementType().isIndex())
    return many.isSplat() ? SmallVector{many.getSplatValue<APInt>()}
                          : SmallVector<APInt>(many.getValues<APInt>());
  SmallVector<APInt> cases;
  if (auto choice = dyn_cast<scf::IndexSwitchOp>(op))
    for (int64_t key : choice.getCases())
      cases.emplace_back(64, key);
  return cases;
}

} // namespace

LogicalResult checkInput(Operation *scope, const Options &options) {
  const WalkResult result = scope->walk<WalkOrder::PreOrder>(
      [&](Operation *op) { return WalkResult(checkOperation(op, options)); });
  return failure(result.wasInterrupted());
}

LogicalResult checkIndexConstants(Operation *scope, const Options &options) {
  for (Operation *op : collect(scope))
    for (const APInt &value : indexConstantsOf(op))
      if (!value.isIntN(options.indexWidth) && !value.isSignedIntN(options.indexWidth))
        return refuse(op, Twine(value.getSExtValue()) +
                              " does not fit a 32-bit index; set the index width to 64");
  return success();
}

} // namespace spvfit::mlirhost

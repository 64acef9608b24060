// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support.h"

#include "LLVM/FloatSemantics.h"

#include <mlir/Dialect/SPIRV/IR/SPIRVEnums.h>

namespace spvfit::mlirhost {

constexpr StringLiteral reinterpretationMark = "spvfit.same_bits";

Value Builder::make(StringRef name, ValueRange operands, Type result) {
  return OpBuilder::create(getLoc(), getStringAttr(name), operands, result)->getResult(0);
}

Operation *Builder::cloneAs(Operation *op, ValueRange operands, TypeRange results) {
  return OpBuilder::create(getLoc(), op->getName().getIdentifier(), operands, results,
                           op->getAttrs());
}

Value Builder::constant(Type type, int64_t value) {
  const Type element = getElementTypeOrSelf(type);
  const APInt bits(64, value, /*isSigned=*/true);
  TypedAttr attribute =
      getIntegerAttr(element, element.isIndex() ? bits : bits.sextOrTrunc(scalarOf(type).width));
  if (auto vector = dyn_cast<VectorType>(type))
    attribute = DenseElementsAttr::get(vector, attribute);
  return arith::ConstantOp::create(*this, attribute);
}

Value Builder::resize(Value value, Type to, Signedness signedness) {
  if (value.getType() == to)
    return value;
  if (scalarOf(to).width < scalarOf(value.getType()).width)
    return arith::TruncIOp::create(*this, to, value);
  if (signedness == Signedness::Signed)
    return arith::ExtSIOp::create(*this, to, value);
  return arith::ExtUIOp::create(*this, to, value);
}

Value Builder::toIndex(Value value) {
  return value.getType().isIndex() ? value
                                   : arith::IndexCastOp::create(*this, getIndexType(), value);
}

Values Builder::scalarsOf(Value value) {
  if (!isa<VectorType>(value.getType()))
    return {value};
  if (auto built = value.getDefiningOp<vector::FromElementsOp>())
    return built.getElements();
  if (DenseElementsAttr lanes; matchPattern(value, m_Constant(&lanes)))
    return map_to_vector(lanes.getValues<Attribute>(), [&](Attribute lane) -> Value {
      return arith::ConstantOp::create(*this, cast<TypedAttr>(lane));
    });
  return vector::ToElementsOp::create(*this, value).getResults();
}

Value Builder::fromScalars(Type type, ValueRange scalars) {
  return isa<VectorType>(type) ? vector::FromElementsOp::create(*this, type, scalars)
                               : scalars.front();
}

ValueRange Builder::reinterpret(TypeRange types, ValueRange values) {
  auto cast = UnrealizedConversionCastOp::create(*this, types, values);
  cast->setAttr(reinterpretationMark, getUnitAttr());
  return cast.getResults();
}

bool isReinterpretation(Operation *op) {
  return isa_and_present<UnrealizedConversionCastOp>(op) && op->hasAttr(reinterpretationMark);
}

std::optional<Scalar> tryScalarOf(Type type) {
  if (auto vector = dyn_cast<VectorType>(type); vector && !vector.isScalable())
    type = vector.getElementType();
  if (type.isSignlessInteger() && !type.isInteger(0))
    return Scalar::integer(type.getIntOrFloatBitWidth());
  if (type.isF32())
    return Scalar::f32();
  auto number = dyn_cast<FloatType>(type);
  return number ? formatOf(number.getFloatSemantics()) : std::nullopt;
}

Scalar scalarOf(Type type) { return tryScalarOf(type).value_or(Scalar()); }

ArrayRef<int64_t> shapeOf(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.getShape() : ArrayRef<int64_t>();
}

unsigned laneCount(Type type) { return ShapedType::getNumElements(shapeOf(type)); }

Type withElement(Type type, Type element) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.clone(element) : element;
}

Type withoutIndex(Type type, const Options &options) {
  if (!isa<IndexType, VectorType>(type) || !getElementTypeOrSelf(type).isIndex())
    return type;
  return withElement(type, IntegerType::get(type.getContext(), options.indexWidth));
}

SmallVector<Type> partTypesOf(Type type, const Target &target) {
  const TypePlan plan = planType(target, scalarOf(type), laneCount(type));
  SmallVector<Type> parts(size_t{plan.wordsPerLane} * laneCount(type),
                          IntegerType::get(type.getContext(), hostWordBits));
  const Type element = getElementTypeOrSelf(type);
  for (Piece piece : plan.pieces)
    parts.push_back(piece.lanes == 1 ? element : VectorType::get(piece.lanes, element));
  return parts;
}

unsigned storageBits(Type scalar, const Options &options) {
  const Scalar stored = scalarOf(withoutIndex(scalar, options));
  return stored.width == 2 || stored.width == 4 ? stored.width : 8 * stored.bytesInMemory();
}

int64_t paddedRowLength(Type element, const Options &options) {
  if (shapeOf(element).empty())
    return 1;
  return std::max<int64_t>(llvm::PowerOf2Ceil(shapeOf(element).back()),
                           8 / storageBits(element, options));
}

int64_t paddedLaneCount(Type element, const Options &options) {
  const ArrayRef<int64_t> shape = shapeOf(element);
  return shape.empty() ? 1 : laneCount(element) / shape.back() * paddedRowLength(element, options);
}

bool isAllZeros(DenseElementsAttr values) {
  return all_of(values.getRawData(), [](char byte) { return byte == 0; });
}

StorageClass storageClassOf(Type memref) {
  const Attribute space = cast<BaseMemRefType>(memref).getMemorySpace();
  bool isWorkgroup = false;
  bool isPrivate = false;
  if (auto named = dyn_cast_if_present<gpu::AddressSpaceAttr>(space)) {
    isWorkgroup = named.getValue() == gpu::AddressSpace::Workgroup;
    isPrivate = named.getValue() == gpu::AddressSpace::Private;
  } else if (auto storage = dyn_cast_if_present<spirv::StorageClassAttr>(space)) {
    isWorkgroup = storage.getValue() == spirv::StorageClass::Workgroup;
    isPrivate = storage.getValue() == spirv::StorageClass::Function ||
                storage.getValue() == spirv::StorageClass::Private;
  } else if (auto number = dyn_cast_if_present<IntegerAttr>(space)) {
    // The numbering of map-memref-spirv-storage-class.
    isWorkgroup = number.getValue() == 3;
    isPrivate = number.getValue() == 5 || number.getValue() == 6;
  }
  if (isWorkgroup)
    return StorageClass::Workgroup;
  return isPrivate ? StorageClass::Private : StorageClass::Buffer;
}

Attribute memorySpaceFor(MLIRContext *context, StorageClass storage, const Target &target) {
  using enum spirv::StorageClass;
  if (storage == StorageClass::Buffer)
    return spirv::StorageClassAttr::get(context, target.traits().hasDescriptors ? StorageBuffer
                                                                                : CrossWorkgroup);
  return spirv::StorageClassAttr::get(context,
                                      storage == StorageClass::Workgroup ? Workgroup : Function);
}

Values definitionsOf(Operation *op) {
  Values values(op->getResults());
  for (Region &region : op->getRegions())
    for (Block &block : region)
      append_range(values, block.getArguments());
  return values;
}

bool isLanewise(Operation *op) {
  return isa<vector::FMAOp>(op) ||
         (isa_and_present<arith::ArithDialect, math::MathDialect>(op->getDialect()) &&
          op->hasTrait<OpTrait::Elementwise>() && tryScalarOf(op->getResult(0).getType()) &&
          all_of(op->getOperandTypes(), [](Type type) { return tryScalarOf(type).has_value(); }));
}

bool isSubgroupOperation(Operation *op) {
  return isa<gpu::ShuffleOp, gpu::RotateOp, gpu::SubgroupBroadcastOp, gpu::SubgroupReduceOp>(op);
}

LogicalResult refuse(Operation *op, const Twine &reason, Type type) {
  if (!type && op->getNumResults() != 0)
    type = op->getResult(0).getType();
  InFlightDiagnostic error = emitError(op->getLoc());
  error << "cannot compile '" << op->getName() << "'";
  if (type)
    error << " on " << type;
  return error << ": " << reason;
}

} // namespace spvfit::mlirhost

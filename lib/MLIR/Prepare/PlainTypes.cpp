// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Signed and unsigned integers become signless, and a complex number a vector of two lanes.
// Neither changes a byte in memory.

#include "MLIR/Stages.h"

#include <mlir/Conversion/ComplexToStandard/ComplexToStandard.h>
#include <mlir/Dialect/Affine/IR/AffineOps.h>
#include <mlir/Dialect/Complex/IR/Complex.h>
#include <mlir/Dialect/Index/IR/IndexDialect.h>

namespace spvfit::mlirhost {
namespace {

bool isPlain(Type type) { return plainTypeOf(type) == type; }

/// Whether the operation means the same on the plain types.
bool isStandard(Operation *op) {
  return isa_and_present<affine::AffineDialect, arith::ArithDialect, cf::ControlFlowDialect,
                         complex::ComplexDialect, func::FuncDialect, index::IndexDialect,
                         memref::MemRefDialect, scf::SCFDialect, ub::UBDialect,
                         vector::VectorDialect>(op->getDialect()) ||
         isSubgroupOperation(op) ||
         isa<FunctionOpInterface, gpu::ReturnOp, UnrealizedConversionCastOp>(op);
}

bool isComplexArithmetic(Operation *op) {
  return isa_and_present<complex::ComplexDialect>(op->getDialect()) &&
         !isa<complex::CreateOp, complex::ReOp, complex::ImOp, complex::ConstantOp,
              complex::BitcastOp>(op);
}

/// Upstream has no pattern for these.
void expandComplexPowers(Operation *scope) {
  for (complex::PowiOp power : collect<complex::PowiOp>(scope)) {
    Builder b(power);
    const Type part = power.getType().getElementType();
    const Value exponent = complex::CreateOp::create(
        b, power.getType(), arith::SIToFPOp::create(b, part, power.getRhs()),
        arith::ConstantOp::create(b, b.getZeroAttr(part)));
    replace(power, complex::PowOp::create(b, power.getLhs(), exponent).getResult());
  }
}

/// Its operands and results are plain already.
Value expandComplexMove(Builder &b, Operation *op) {
  const Type type = op->getResult(0).getType();
  if (isa<complex::CreateOp>(op))
    return b.fromScalars(type, op->getOperands());
  if (isa<complex::ReOp, complex::ImOp>(op))
    return b.scalarsOf(op->getOperand(0))[isa<complex::ImOp>(op) ? 1 : 0];
  if (isa<complex::ConstantOp>(op))
    return arith::ConstantOp::create(
        b, DenseElementsAttr::get(cast<VectorType>(type),
                                  op->getAttrOfType<ArrayAttr>("value").getValue()));
  auto asVector = [](Type one) {
    return VectorType::get(laneCount(one), getElementTypeOrSelf(one));
  };
  const Value source = op->getOperand(0);
  const Value lanes = b.fromScalars(asVector(source.getType()), b.scalarsOf(source));
  return b.fromScalars(type, b.scalarsOf(vector::BitCastOp::create(b, asVector(type), lanes)));
}

/// The same bytes, as elements of another type.
Attribute withType(Attribute value, ShapedType type) {
  const auto dense = dyn_cast_if_present<DenseElementsAttr>(value);
  if (!dense)
    return value;
  SmallVector<char> bytes(dense.getRawData());
  // One complex number for all is two different lanes.
  if (dense.isSplat() && isa<ComplexType>(dense.getElementType()))
    for (int64_t copies = 1; copies < dense.getNumElements(); ++copies)
      append_range(bytes, dense.getRawData());
  return DenseElementsAttr::getFromRawBuffer(type, bytes);
}

/// No attribute has vectors for elements, so the two parts are one more dimension.
MemRefType plainGlobalType(MemRefType type) {
  const auto number = dyn_cast<ComplexType>(type.getElementType());
  if (!number)
    return cast<MemRefType>(plainTypeOf(type));
  SmallVector<int64_t> shape(type.getShape());
  shape.push_back(2);
  return MemRefType::get(shape, plainTypeOf(number.getElementType()), AffineMap(),
                         type.getMemorySpace());
}

void retypeAttributes(Operation *op) {
  if (auto function = dyn_cast<FunctionOpInterface>(op)) {
    function.setType(function.cloneTypeWith(map_to_vector(function.getArgumentTypes(), plainTypeOf),
                                            map_to_vector(function.getResultTypes(), plainTypeOf)));
  } else if (auto global = dyn_cast<memref::GlobalOp>(op); global && !isPlain(global.getType())) {
    global.setType(plainGlobalType(global.getType()));
    const auto values = cast<ShapedType>(memref::getTensorTypeFromMemRefType(global.getType()));
    if (!global.isExternal())
      global.setInitialValueAttr(withType(global.getInitialValueAttr(), values));
  } else if (auto constant = dyn_cast<arith::ConstantOp>(op);
             constant && isa<VectorType>(constant.getType())) {
    if (constant.getValue().getType() != constant.getType())
      op->setAttr("value", withType(constant.getValue(), cast<ShapedType>(constant.getType())));
  }
}

void retypeGlobalUse(memref::GetGlobalOp use) {
  const Value result = use.getResult();
  const MemRefType declared = use.getType();
  use.getResult().setType(plainGlobalType(declared));
  if (use.getType() == plainTypeOf(declared))
    return;
  Builder b(use);
  b.setInsertionPointAfter(use);
  auto pairs = vector::TypeCastOp::create(b, plainTypeOf(declared), result);
  use.getResult().replaceAllUsesExcept(pairs, pairs);
}

/// An operation of another dialect keeps its types, between casts.
void castAround(Operation *op) {
  Builder b(op);
  auto castTo = [&](Type type, Value value) {
    auto cast = UnrealizedConversionCastOp::create(b, type, value);
    return std::pair(cast.getResult(0), cast);
  };
  for (OpOperand &operand : op->getOpOperands())
    if (!isPlain(operand.get().getType()))
      operand.set(castTo(operand.get().getType(), operand.get()).first);
  for (Value value : definitionsOf(op))
    if (!isPlain(value.getType())) {
      b.setInsertionPointAfterValue(value);
      const auto [plain, cast] = castTo(plainTypeOf(value.getType()), value);
      value.replaceAllUsesExcept(plain, cast);
    }
}

void retype(Operation *op) {
  if (auto use = dyn_cast<memref::GetGlobalOp>(op)) {
    retypeGlobalUse(use);
    return;
  }
  for (Value value : definitionsOf(op))
    value.setType(plainTypeOf(value.getType()));
  retypeAttributes(op);
}

/// Drops the casts that no longer change a type.
void dropCast(UnrealizedConversionCastOp cast) {
  ValueRange sources = cast.getInputs();
  if (auto before =
          sources.empty() ? nullptr : sources.front().getDefiningOp<UnrealizedConversionCastOp>();
      before && sources == before.getResults() && sources.getTypes() != cast.getResultTypes())
    sources = before.getInputs();
  if (sources.getTypes() == cast.getResultTypes())
    replace(cast, sources);
}

bool hasOnlyPlainTypes(Operation *op) {
  auto global = dyn_cast<memref::GlobalOp>(op);
  return all_of(ValueRange(definitionsOf(op)).getTypes(), isPlain) &&
         (!global || isPlain(global.getType()));
}

} // namespace

Type plainTypeOf(Type type) {
  if (auto integer = dyn_cast<IntegerType>(type))
    return IntegerType::get(type.getContext(), integer.getWidth());
  if (auto number = dyn_cast<ComplexType>(type))
    return VectorType::get(2, plainTypeOf(number.getElementType()));
  if (isa<VectorType, MemRefType>(type))
    return cast<ShapedType>(type).clone(plainTypeOf(cast<ShapedType>(type).getElementType()));
  if (auto unranked = dyn_cast<UnrankedMemRefType>(type))
    return unranked.cloneWith(std::nullopt, plainTypeOf(unranked.getElementType()));
  return type;
}

LogicalResult usePlainTypes(Operation *scope, const Options &options) {
  if (all_of(collect(scope), hasOnlyPlainTypes))
    return success();
  expandComplexPowers(scope);
  if (failed(lowerUpstream(scope, isComplexArithmetic, [](RewritePatternSet &patterns) {
        populateComplexToStandardConversionPatterns(patterns);
      })))
    return failure();

  SmallVector<Operation *> standard;
  for (Operation *op : collect(scope)) {
    Builder b(op);
    if (isStandard(op) || describeProducer(b, op, options))
      standard.push_back(op);
    else
      castAround(op);
  }
  for_each(standard, retype);
  for (Operation *op : standard)
    if (Builder b(op); isa_and_present<complex::ComplexDialect>(op->getDialect()))
      replace(op, expandComplexMove(b, op));
  for_each(collect<UnrealizedConversionCastOp>(scope), dropCast);
  return success();
}

} // namespace spvfit::mlirhost

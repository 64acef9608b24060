// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Gives `index` its width. Afterwards it is an integer like any other, and the
// result does not depend on the width that a later conversion assumes.

#include "MLIR/Stages.h"

namespace spvfit::mlirhost {
namespace {

bool isIndex(Type type) {
  return isa<IndexType, VectorType>(type) && getElementTypeOrSelf(type).isIndex();
}

/// Whether the operation means the same on an integer, in all but its positions.
bool takesAnyInteger(Operation *op) {
  return isa_and_present<arith::ArithDialect, math::MathDialect, func::FuncDialect>(
             op->getDialect()) ||
         isSubgroupOperation(op) ||
         isa<FunctionOpInterface, gpu::ReturnOp, scf::ForOp, scf::IfOp, scf::WhileOp, scf::YieldOp,
             scf::ConditionOp, vector::FromElementsOp, vector::ToElementsOp, vector::BitCastOp,
             vector::ExtractOp, vector::InsertOp, vector::LoadOp, vector::StoreOp, memref::LoadOp,
             memref::StoreOp, memref::AtomicRMWOp, memref::GenericAtomicRMWOp,
             memref::AtomicYieldOp>(op);
}

/// After flattening, an operation has at most one position, as its last operand.
bool endsInPosition(Operation *op) {
  return isa<vector::ExtractOp, vector::InsertOp, vector::LoadOp, vector::StoreOp, memref::LoadOp,
             memref::StoreOp, memref::AtomicRMWOp, memref::GenericAtomicRMWOp>(op);
}

bool isBuiltin(Operation *op) {
  return isa<gpu::GlobalIdOp, gpu::ThreadIdOp, gpu::BlockIdOp, gpu::BlockDimOp, gpu::GridDimOp,
             gpu::LaneIdOp, gpu::SubgroupIdOp, gpu::NumSubgroupsOp, gpu::SubgroupSizeOp>(op);
}

class Eliminator {
public:
  explicit Eliminator(const Options &options) : options(options) {}

  LogicalResult run(Operation *scope) {
    // Operands change their types with their definitions, so these are found first.
    SmallVector<OpOperand *> positions;
    const SmallVector<Operation *> operations = collect(scope);
    for (Operation *op : operations) {
      if (endsInPosition(op))
        positions.push_back(&op->getOpOperands().back());
      else if (!takesAnyInteger(op) && failed(findIndexOperands(op, positions)))
        return failure();
    }
    for (Operation *op : operations)
      retypeDefinitions(op);
    for (OpOperand *operand : positions)
      castToIndex(*operand);
    for (Operation *op : operations)
      if (isa<arith::IndexCastOp, arith::IndexCastUIOp>(op) && failed(replaceCast(op)))
        return failure();
    return success();
  }

private:
  Type retyped(Type type) const { return withoutIndex(type, options); }

  /// Of an operation that stays on `index`, between casts.
  LogicalResult findIndexOperands(Operation *op, SmallVectorImpl<OpOperand *> &operands) const {
    bool hasIndex = any_of(ValueRange(definitionsOf(op)).getTypes(), isIndex);
    for (OpOperand &operand : op->getOpOperands()) {
      if (isIndex(operand.get().getType())) {
        operands.push_back(&operand);
        hasIndex = true;
      }
    }
    // The offsets and sizes of a memref fit in an address.
    const bool isAddress = isBuiltin(op) || isa<memref::DimOp>(op) ||
                           any_of(op->getResultTypes(), llvm::IsaPred<BaseMemRefType>);
    if (hasIndex && !isAddress && options.addressWidth() < options.indexWidth)
      return refuse(op,
                    "spvfit does not know this operation, and would have to truncate its "
                    "64-bit index",
                    IndexType::get(op->getContext()));
    return success();
  }

  void retypeDefinitions(Operation *op) const {
    for (Value value : definitionsOf(op)) {
      if (takesAnyInteger(op))
        value.setType(retyped(value.getType()));
      else if (isIndex(value.getType()))
        castFromIndex(op, value);
    }
    // Of memrefs, only the flat one that an access takes needs its new elements.
    if (isReinterpretation(op))
      if (auto type = cast<MemRefType>(op->getResult(0).getType()); !type.hasStaticShape())
        op->getResult(0).setType(type.clone(retyped(type.getElementType())));
    retypeAttributes(op);
  }

  void retypeAttributes(Operation *op) const {
    auto truncate = [&](const APInt &value) { return value.trunc(options.indexWidth); };
    if (auto constant = dyn_cast<arith::ConstantOp>(op);
        constant && isIndex(constant.getValue().getType())) {
      if (auto lanes = dyn_cast<DenseIntElementsAttr>(constant.getValue()))
        constant.setValueAttr(lanes.mapValues(getElementTypeOrSelf(constant.getType()), truncate));
      else
        constant.setValueAttr(IntegerAttr::get(
            constant.getType(), truncate(cast<IntegerAttr>(constant.getValue()).getValue())));
    } else if (auto function = dyn_cast<FunctionOpInterface>(op)) {
      auto all = [&](ArrayRef<Type> types) {
        return map_to_vector(types, [&](Type type) { return retyped(type); });
      };
      function.setType(
          function.cloneTypeWith(all(function.getArgumentTypes()), all(function.getResultTypes())));
    }
  }

  static LogicalResult replaceCast(Operation *op) {
    const Type type = op->getResult(0).getType();
    if (!tryScalarOf(type))
      return refuse(op, "cast the elements, not their container");
    const auto signedness = isa<arith::IndexCastOp>(op) ? Signedness::Signed : Signedness::Unsigned;
    replace(op, Builder(op).resize(op->getOperand(0), type, signedness));
    return success();
  }

  void castToIndex(OpOperand &operand) const {
    Builder b(operand.getOwner());
    const Type type = operand.get().getType();
    const Value address =
        b.resize(operand.get(), withElement(type, b.getIntegerType(options.addressWidth())));
    operand.set(arith::IndexCastOp::create(b, withElement(type, b.getIndexType()), address));
  }

  void castFromIndex(Operation *op, Value index) const {
    Builder b(op);
    b.setInsertionPointAfterValue(index);
    const bool isSubgroupBuiltin =
        isa<gpu::LaneIdOp, gpu::SubgroupIdOp, gpu::NumSubgroupsOp, gpu::SubgroupSizeOp>(op);
    const Type read = b.getIntegerType(isSubgroupBuiltin ? hostWordBits : options.addressWidth());
    auto cast = arith::IndexCastUIOp::create(b, withElement(index.getType(), read), index);
    index.replaceAllUsesExcept(b.resize(cast, retyped(index.getType())), cast);
  }

  const Options &options;
};

} // namespace

LogicalResult eliminateIndex(Operation *scope, const Options &options) {
  return Eliminator(options).run(scope);
}

} // namespace spvfit::mlirhost

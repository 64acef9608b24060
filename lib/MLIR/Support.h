// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Small helpers that all stages of the MLIR host share.

#ifndef SPVFIT_LIB_MLIR_SUPPORT_H
#define SPVFIT_LIB_MLIR_SUPPORT_H

#include "Core/Target/Action.h"
#include "spvfit/Core/Operation.h"
#include "spvfit/Core/TypePlan.h"
#include "spvfit/MLIR/Legalize.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/TypeSwitch.h>
#include <mlir/Dialect/Arith/IR/Arith.h>
#include <mlir/Dialect/ControlFlow/IR/ControlFlowOps.h>
#include <mlir/Dialect/Func/IR/FuncOps.h>
#include <mlir/Dialect/GPU/IR/GPUDialect.h>
#include <mlir/Dialect/Math/IR/Math.h>
#include <mlir/Dialect/MemRef/IR/MemRef.h>
#include <mlir/Dialect/SCF/IR/SCF.h>
#include <mlir/Dialect/SPIRV/IR/TargetAndABI.h>
#include <mlir/Dialect/UB/IR/UBOps.h>
#include <mlir/Dialect/Utils/IndexingUtils.h>
#include <mlir/Dialect/Vector/IR/VectorOps.h>
#include <mlir/IR/Matchers.h>
#include <mlir/IR/TypeUtilities.h>

namespace spvfit::mlirhost {

// Where the core has the same name, MLIR's is the one meant here.
using namespace mlir;
using llvm::all_of, llvm::any_of, llvm::append_range, llvm::drop_begin, llvm::enumerate,
    llvm::find_if, llvm::is_contained, llvm::map_to_vector, llvm::none_of, llvm::reverse,
    llvm::to_vector, llvm::zip;
using mlir::Location;
using mlir::Operation;
namespace spirv = mlir::spirv;

using Values = SmallVector<Value>;

/// On a memref.load of a word that other invocations may be writing a part of.
inline constexpr StringLiteral atomicLoadMark = "spvfit.atomic";

class Builder : public ImplicitLocOpBuilder {
public:
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;
  /// Inserts before the operation, and takes its location.
  explicit Builder(Operation *op) : ImplicitLocOpBuilder(op->getLoc(), op) {}

  template <typename OpTy, typename... Arguments> Value fold(Arguments &&...arguments) {
    return createOrFold<OpTy>(std::forward<Arguments>(arguments)...);
  }
  /// An operation chosen at run time, with one result.
  Value make(StringRef name, ValueRange operands, Type result);
  /// A copy of `op`, which has no regions, on other operands and result types.
  Operation *cloneAs(Operation *op, ValueRange operands, TypeRange results);

  /// An integer, an index, or a vector of equal ones.
  Value constant(Type type, int64_t value);
  Value index(int64_t value) { return constant(getIndexType(), value); }
  Value compare(arith::CmpIPredicate predicate, Value a, Value b) {
    return fold<arith::CmpIOp>(predicate, a, b);
  }
  /// Truncates or extends integers.
  Value resize(Value value, Type to, Signedness signedness = Signedness::Unsigned);
  /// Sign-extends an integer to an index.
  Value toIndex(Value value);

  /// The lanes of a vector in row-major order; a scalar is its own only lane.
  Values scalarsOf(Value value);
  Value fromScalars(Type type, ValueRange scalars);

  /// Changes the type and no bits. Conversion removes it again.
  ValueRange reinterpret(TypeRange types, ValueRange values);
};

bool isReinterpretation(Operation *op);

/// Of a number or of a vector's elements. An index has none.
std::optional<Scalar> tryScalarOf(Type type);
Scalar scalarOf(Type type);
ArrayRef<int64_t> shapeOf(Type type);
unsigned laneCount(Type type);
/// The type's shape, with other elements.
Type withElement(Type type, Type element);
Type withoutIndex(Type type, const Options &options);
/// The legal types that stand for a number or a vector.
SmallVector<Type> partTypesOf(Type type, const Target &target);

/// The bits that a scalar takes in a memref.
unsigned storageBits(Type scalar, const Options &options);
/// How many scalars a memref's element takes: a vector's rows are padded to a
/// power of two bytes.
int64_t paddedRowLength(Type element, const Options &options);
int64_t paddedLaneCount(Type element, const Options &options);
bool isAllZeros(DenseElementsAttr values);
/// Buffer, Workgroup or Private.
StorageClass storageClassOf(Type memref);
Attribute memorySpaceFor(MLIRContext *context, StorageClass storage, const Target &target);

/// Its results, and the arguments of its blocks.
Values definitionsOf(Operation *op);
/// Whether each lane of a result depends on the same lane of the operands alone.
bool isLanewise(Operation *op);
bool isSubgroupOperation(Operation *op);
SubgroupOperation decodeSubgroup(Operation *op);
gpu::AllReduceOperation encodeReduction(GroupOp op);
/// The core's name for the operation, if it has one.
std::optional<spvfit::Operation> decode(Operation *op);

/// Reports "cannot compile 'OPERATION' on TYPE: REASON".
LogicalResult refuse(Operation *op, const Twine &reason, Type type = {});

/// In post-order, so that each can be erased in its turn.
template <typename OpTy = Operation *> SmallVector<OpTy> collect(Operation *scope) {
  SmallVector<OpTy> found;
  scope->walk([&](OpTy op) { found.push_back(op); });
  return found;
}

inline void replace(Operation *op, ValueRange results) {
  op->replaceAllUsesWith(results);
  op->erase();
}

/// Nothing unless the compiler says that the operation produces a memref.
inline std::optional<Producer> describeProducer(OpBuilder &b, Operation *op,
                                                const Options &options) {
  if (!options.ownOperations || !options.ownOperations->describeProducer ||
      op->getNumResults() != 1 || !isa<MemRefType>(op->getResult(0).getType()))
    return std::nullopt;
  return options.ownOperations->describeProducer(b, op);
}

/// On a memref.reinterpret_cast that gives an unknown operation its memref as it was.
constexpr StringLiteral keptViewMark = "spvfit.kept";

/// On an arith.extf or an arith.truncf: it only moves a value into or out of a loop's f32.
constexpr StringLiteral carrierMark = "spvfit.carrier";

} // namespace spvfit::mlirhost

#endif // SPVFIT_LIB_MLIR_SUPPORT_H

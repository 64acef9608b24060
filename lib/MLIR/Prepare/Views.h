// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Where each element of a memref lies in the object that the memref views.

#ifndef SPVFIT_LIB_MLIR_PREPARE_VIEWS_H
#define SPVFIT_LIB_MLIR_PREPARE_VIEWS_H

#include "MLIR/Support.h"

namespace spvfit::mlirhost {

/// All but `object` are index values.
struct View {
  /// An argument, an allocation, or any other memref that is not a view.
  Value object;
  /// In scalars: where memref.view has moved the base address to.
  Value origin;
  /// These count the memref's elements.
  Value offset;
  Values sizes;
  Values strides;
};

/// A view's scalars, with the dimensions of a vector element after its own.
struct ScalarView {
  /// The whole object, as a memref of rank 1.
  Value flat;
  Value first;
  Values sizes;
  Values strides;
};

/// One part of a memref's layout that its type leaves to run time.
struct Extent {
  enum Kind : uint8_t { Size, Stride, Offset } kind;
  unsigned dimension;
};
/// In the order of the kernel interface.
SmallVector<Extent> dynamicExtentsOf(MemRefType type);
/// Asks the memref itself.
Values queryExtents(Builder &b, Value memref);

/// Whether its result is another look at the memory of its first operand.
bool isView(Operation *op);

/// On the casts between a view and its parts: its object unless that is known, then the origin,
/// the offset, the sizes and the strides. A joined view always starts with its object.
constexpr StringLiteral splitViewMark = "spvfit.split_view";
constexpr StringLiteral joinedViewMark = "spvfit.joined_view";
/// Makes scf's operations and arith.select carry views as such parts.
void carryViews(Operation *scope, const Options &options);

class Views {
public:
  explicit Views(const Options &options) : options(options) {}

  void defineObject(Builder &b, Value object, ValueRange extents);
  /// Refuses an unranked operand, unless it is a cast of a ranked one.
  LogicalResult checkRanks(Operation *op) const;
  /// Records a view, or answers a question about one; its operands come first.
  LogicalResult visit(Operation *op);
  ScalarView scalarsOf(Builder &b, Value memref);
  /// A function returns each view's object, and after all results the dynamic extents.
  LogicalResult returnExtents(FunctionOpInterface function);
  /// Gives unknown operations a flat object's elements in the shape that it had.
  void keepForUnknownUsers(Builder &b, Value object);
  /// Erases the operations that made views, once no access is left to use them.
  LogicalResult eraseViews();

private:
  View viewOf(Value memref);
  void define(Builder &b, Value memref, View view);
  LogicalResult defineProduced(Builder &b, Operation *op, const Producer &producer);
  void splitView(Builder &b, Operation *op);
  void joinView(Builder &b, Operation *op);
  FailureOr<View> derive(Builder &b, Operation *op);
  FailureOr<View> retype(Builder &b, Operation *op, const View &source);

  const Options &options;
  DenseMap<Value, View> views;
  llvm::SetVector<Operation *> viewOps;
};

/// base + index * stride.
Value advance(Builder &b, Value base, Value index, Value stride);

/// Rewrites a load, store, atomic or copy to use the flat object. False for other operations.
bool flattenAccess(Operation *op, Views &views);

} // namespace spvfit::mlirhost

#endif // SPVFIT_LIB_MLIR_PREPARE_VIEWS_H

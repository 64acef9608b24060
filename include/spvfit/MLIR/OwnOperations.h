// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a compiler tells spvfit about the operations of its own dialects.

#ifndef SPVFIT_MLIR_OWNOPERATIONS_H
#define SPVFIT_MLIR_OWNOPERATIONS_H

#include <mlir/IR/Builders.h>

#include <functional>
#include <optional>

namespace spvfit::mlirhost {

/// An operation whose one result is a memref of a buffer.
struct Producer {
  /// An index for each `?` of the type: the sizes, the strides, then the offset. They count
  /// elements.
  llvm::SmallVector<mlir::Value> extents;
  /// Creates the operation again, to give the same buffer from its start as `flat`, which has one
  /// dimension. `size` is null if that is static.
  std::function<mlir::Value(mlir::OpBuilder &, mlir::MemRefType flat, mlir::Value size)> rebuild;
};

/// Either may be empty. A pass may call them on several threads at once.
struct OwnOperations {
  /// Gives nothing for any other operation. The builder inserts before this one.
  std::function<std::optional<Producer>(mlir::OpBuilder &, mlir::Operation *)> describeProducer;
  /// Whether its results are its operands, as those of a hint are. It is dropped if their types
  /// must change.
  std::function<bool(mlir::Operation *)> passesThrough;
};

} // namespace spvfit::mlirhost

#endif // SPVFIT_MLIR_OWNOPERATIONS_H

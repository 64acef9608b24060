// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The operations of the arith dialect that the word graph has too, in both directions.

#ifndef SPVFIT_LIB_MLIR_CONVERT_WORDOPERATIONS_H
#define SPVFIT_LIB_MLIR_CONVERT_WORDOPERATIONS_H

#include "MLIR/Support.h"

namespace spvfit::mlirhost {

/// The opcode is one with two operands that arith has.
Value createWordOperation(Builder &b, Opcode opcode, Value x, Value y);

/// Whether this is plain arithmetic on i32, which every target has. Most of what recipes write is.
bool isWordArithmetic(Operation *op);

/// Reads the low word of an integer together with the arithmetic that made it.
/// That is how the core learns that a word is clean, or an address aligned.
class WordReader {
public:
  explicit WordReader(unsigned indexWidth, GraphTraits traits = {})
      : graph(hostWordBits, traits), indexWidth(indexWidth) {}
  virtual ~WordReader() = default;

  /// Looks through at most `depth` operations.
  Node lowWordOf(Value value, unsigned depth);

  Graph graph;

protected:
  /// The value that now stands for this one.
  virtual Value resolve(Value value) { return value; }
  /// For a value whose definition the graph has nothing like.
  virtual Node readOpaque(Value, unsigned /*depth*/) { return graph.input(); }
  virtual void noteRebuilt(Value, Node) {}

private:
  Node rebuild(Operation *definition, unsigned depth);

  unsigned indexWidth;
  llvm::SmallDenseMap<Value, Node, 32> nodes;
};

} // namespace spvfit::mlirhost

#endif // SPVFIT_LIB_MLIR_CONVERT_WORDOPERATIONS_H

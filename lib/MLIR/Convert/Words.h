// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The bridge between MLIR values and the core's word graph, for one pattern.

#ifndef SPVFIT_LIB_MLIR_CONVERT_WORDS_H
#define SPVFIT_LIB_MLIR_CONVERT_WORDS_H

#include "WordOperations.h"
#include "spvfit/Core/Emitter.h"

namespace spvfit::mlirhost {

/// Emits nodes as operations on i32 and i1.
class WordEmitter : public Emitter<Value> {
public:
  WordEmitter(Builder &b, const LegalTypeConverter &converter) : b(b), converter(converter) {}

  Values materializeAll(const Nodes &nodes);

protected:
  Value emit(Node node, std::span<const Value> operands) override;

private:
  Value emitOnFloats(Node node, ValueRange operands);
  Values expand(const Routine &routine, ValueRange arguments);
  Values call(const Routine &routine, ValueRange arguments);

  Builder &b;
  const LegalTypeConverter &converter;
  DenseMap<uint32_t, Values> callResults;
};

/// How far back a pattern looks into the words of an emulated value: enough to see that they are
/// clean or constant.
constexpr unsigned wordLookBackDepth = 3;

class Words : public WordReader {
public:
  Words(Builder &b, ConversionPatternRewriter &rewriter, const LegalTypeConverter &converter)
      : WordReader(converter.options.indexWidth, graphTraitsFor(converter.options.target)),
        emitter(b, converter), b(b), rewriter(rewriter), target(converter.options.target) {}

  /// From the parts of a value of the source type, and back.
  Lanes importLanes(Type type, ValueRange parts, unsigned depth = wordLookBackDepth);
  Values exportLanes(Type type, std::span<const Integer> lanes);

  /// From a scalar that the target has, and back.
  Integer importScalar(Value scalar);
  Value exportScalar(Type type, const Integer &bits);

  Integer constant(const APInt &value);

  WordEmitter emitter;

protected:
  Value resolve(Value value) override;
  Node readOpaque(Value value, unsigned depth) override;
  void noteRebuilt(Value value, Node node) override;

private:
  KnownBits knownBitsOf(Value value, unsigned depth);
  Node input(Value value, KnownBits known = {});
  Integer importWithWide(Scalar scalar, arith::SelectOp both, unsigned depth);
  Value exportWithWide(const Integer &lane);

  Builder &b;
  ConversionPatternRewriter &rewriter;
  const Target &target;
};

/// The scalars in some parts, and the parts of a source type that hold these scalars.
Values splitParts(Builder &b, ValueRange parts);
Values joinParts(Builder &b, Type type, ValueRange scalars, const Target &target);

/// The conversion of one operation.
struct Rewrite {
  Operation *op;
  /// The parts of each operand.
  ArrayRef<ValueRange> operands;
  ConversionPatternRewriter &rewriter;
  const LegalTypeConverter &converter;
  const Target &target;
  Builder &b;
  Words &words;

  Type resultType() const { return op->getResult(0).getType(); }
  Lanes lanesOf(unsigned operand, unsigned depth = wordLookBackDepth) const {
    return words.importLanes(op->getOperand(operand).getType(), operands[operand], depth);
  }
  /// Takes the parts of each result.
  LogicalResult finish(ArrayRef<Values> results = {}) const {
    rewriter.replaceOpWithMultiple(op, results);
    return success();
  }
  LogicalResult finishWithLanes(const Lanes &lanes) const {
    return finish(words.exportLanes(resultType(), lanes));
  }
};

// Each fails without a diagnostic on an operation that is not its kind.
LogicalResult convertComputation(const Rewrite &rewrite);
LogicalResult convertGlobal(const Rewrite &rewrite);
LogicalResult convertMemoryOperation(const Rewrite &rewrite);

/// The flat memref of a prepared load, store or atomic; null for other operations.
Value accessedMemRef(Operation *op);
std::optional<AtomicOp> decodeAtomic(Operation *op);

/// Refuses an atomic or a subgroup reduction that words cannot do exactly.
LogicalResult checkAtomic(Operation *op, const LegalTypeConverter &converter);
LogicalResult checkSubgroupOperation(Operation *op, const Target &target);
/// Whether the device does the subgroup operation itself on each lane.
bool keepsSubgroupLanes(Operation *op, const Target &target);
/// Warns of the buffers that must not be the same memory as one whose atomics are split.
void warnOfOverlaps(Operation *scope, const LegalTypeConverter &converter);

/// For a compiler's producer of a memref, and for a view that an unknown operation takes.
LogicalResult convertOwnMemRef(const Rewrite &r);
bool isKeptView(Value value);
/// If only the shapes of its memrefs are not legal, gives an unknown operation views of those
/// shapes.
LogicalResult keepMemRefs(Operation *op, const LegalTypeConverter &converter,
                          ConversionPatternRewriter &rewriter);

} // namespace spvfit::mlirhost

#endif // SPVFIT_LIB_MLIR_CONVERT_WORDS_H

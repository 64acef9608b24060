// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Which legal type stands for each type of the input.
//
// It is always exactly one type, nested as the original is, so phis, calls,
// composites and access chains into private memory only change their types.
// An illegal scalar becomes a word, or a vector or array of words, whose spare
// bits are arbitrary; an f16 or a bf16 becomes the bits of its f32. A vector that cannot stay one
// becomes an array.

#ifndef SPVFIT_LIB_REWRITE_VALUES_TYPEMAP_H
#define SPVFIT_LIB_REWRITE_VALUES_TYPEMAP_H

#include "Rewrite/Output.h"
#include "spvfit/Core/Target.h"

namespace spvfit::rewriter {

/// A number type, whether or not the input declares it.
struct Shape {
  unsigned numLanes() const { return std::max(lanes, 1U) * std::max(columns, 1U); }
  unsigned numWords() const { return divideCeil(scalar.width, 32); }
  bool isScalar() const { return lanes == 0; }
  unsigned numChildren() const { return columns != 0 ? columns : lanes; }
  /// A matrix's column, or a vector's lane.
  Shape child() const;
  /// One lane gives a scalar.
  Shape withLanes(unsigned count) const;

  Scalar scalar;
  /// The target has the scalar; otherwise words hold it.
  bool isNative = true;
  bool isBool = false;
  bool isSigned = false;
  unsigned lanes = 0;
  unsigned columns = 0;
  /// For a device address that stays a pointer, its type.
  Id pointer = {};
};

/// A pointer into flattened memory: a device address, or else an offset in
/// bytes and an index among descriptors.
inline constexpr Shape flatPointerShape{Scalar::integer(64), false};

class TypeMap {
public:
  TypeMap(const Input &input, const Target &target, Output &output);

  Shape shapeOf(const Type &number) const;
  Id typeFor(const Shape &shape);
  /// For a type whose declaration has been visited.
  Id typeFor(const Type &type) const { return output.resolve(type.id); }
  Id nativeScalar(const Shape &shape);
  /// Whether an emulated f16 or bf16 has the type f32, and not that of a word.
  bool holdsAsFloat(const Shape &shape) const;

  bool changes(const Type &type) const;
  /// Whether the replacement has the size and the alignment of the original.
  bool keepsLayout(const Type &type) const;
  /// Whether it has 8- or 16-bit parts that this memory cannot hold.
  bool lacksStorage(const Type &type, StorageClass storage) const;
  /// Whether memory with an explicit layout must become an array of words.
  bool needsFlattening(const Type &type, StorageClass storage) const {
    return !keepsLayout(type) || lacksStorage(type, storage);
  }

  bool needsWordsBehindAddress(const Type &type) const {
    return needsFlattening(type, StorageClass::Buffer) ||
           (keepsAddressedInWords && input.narrowestBits(type) < 32);
  }
  /// Whether a stage input or output of this type needs another type.
  bool changesInInterface(const Type &type) const;
  /// The 32-bit shape that takes the same locations as a scalar or vector.
  Shape widenedShape(const Type &number) const;
  /// What such a variable holds. With StorageInputOutput16 that may be a
  /// 16-bit type, which can only be loaded, stored and converted.
  Id interfaceType(const Type &type);

  void declare(const Instruction &declaration);

  /// Narrow numbers behind device addresses are accessed through their words, whatever the target
  /// can store. Set it before asking about any type.
  bool keepsAddressedInWords = false;

private:
  bool isLegal(const Shape &shape) const;
  void declareAggregate(const Instruction &declaration);

  const Input &input;
  const Target &target;
  Output &output;
  spirv::Builder &builder;
  bool areHalvesFloats;
  mutable IdMap<bool> changed;
  IdMap<Id> interfaceTypes;
};

bool isStageInterface(spv::StorageClass storage);

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_VALUES_TYPEMAP_H

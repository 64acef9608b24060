// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Moves values between the two forms that the rewriter knows: one id of a legal
// type, and the lanes that the core computes with.
//
// A rewritten instruction defines both. Later rewritten instructions read the
// lanes, so the packed form survives only where something else needs it.

#ifndef SPVFIT_LIB_REWRITE_VALUES_VALUEMAP_H
#define SPVFIT_LIB_REWRITE_VALUES_VALUEMAP_H

#include "TypeMap.h"
#include "WordEmitter.h"
#include "spvfit/Core/Integer.h"

namespace spvfit::rewriter {

class ValueMap {
public:
  ValueMap(const Input &input, TypeMap &types, WordEmitter &words, Output &output)
      : input(input), types(types), words(words), output(output), builder(output.builder) {}

  /// Every scalar of a value of the input, in order. Its arrays have fixed lengths.
  const Lanes &lanesOf(Id value);
  Integer scalarOf(Id value) { return lanesOf(value).at(0); }
  /// Those of a vector or a matrix that has the value in every place.
  Lanes replicate(const Type &number, Id part);
  /// An integer of the input, as an index: sign-extended or cut to a word.
  Id indexOf(Id value);
  void define(Id value, Lanes lanes);
  /// Makes `value` of the input mean `id`, keeping a name or NonUniform.
  void alias(Id value, Id type, Id id);

  Lanes unpack(const Shape &shape, Id id);
  Id pack(const Shape &shape, std::span<const Integer> lanes);

  void startBlock();
  /// Takes over the constants that were rewritten in another graph.
  void inherit(const ValueMap &constants);

private:
  struct Entry {
    Lanes lanes;
    /// The block in which the lanes may be used as they are.
    uint32_t block = 0;
    /// By a rewritten instruction, so that other blocks can use the lanes too.
    bool isDefined = false;
    /// The lanes' words, or their flags if they are booleans, as computed there.
    std::vector<std::pair<Node, Id>> nodes;
  };

  Lanes read(Id value, const Type &type);
  Lanes zeros(const Type &type) const;
  bool fills(const Type &type, const Lanes &lanes) const;
  Lanes unpack(const Type &type, Id id);
  Id pack(const Type &type, std::span<const Integer> &lanes);
  Integer unpackNative(const Shape &shape, Id id);
  Id packNative(const Shape &shape, const Integer &value);
  Id nativeConstant(const Shape &shape, const Integer &value);
  Id reinterpret(const Shape &shape, Id type, Id id);
  Id combine(Id type, const Operands &parts, bool isConstant);

  const Input &input;
  TypeMap &types;
  WordEmitter &words;
  Output &output;
  spirv::Builder &builder;
  IdMap<Entry> entries;
  /// The values that were defined outside functions.
  std::vector<Id> globals;
  uint32_t block = 1;
};

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_VALUES_VALUEMAP_H

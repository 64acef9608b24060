// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The place that each pointer into flattened memory stands for.

#ifndef SPVFIT_LIB_REWRITE_MEMORY_PLACES_H
#define SPVFIT_LIB_REWRITE_MEMORY_PLACES_H

#include "Place.h"
#include "Rewrite/Values/ValueMap.h"

namespace spvfit::rewriter {

/// A lane of a 64-bit vector in a stage interface, which has no pointer of its own.
struct LanePointer {
  Id vector;
  const Type *type;
  Id index;
};

class Places {
public:
  Places(const Input &input, TypeMap &types, Roots &roots, ValueMap &values, WordEmitter &words)
      : input(input), types(types), roots(roots), values(values), words(words), graph(words.graph) {
  }

  /// Whether the pointer is reached through a Place.
  bool isFlat(Id pointer);
  Place placeOf(Id pointer);
  /// The same for a pointer, typed or not, that is taken to point to this type.
  bool isFlat(Id pointer, const Type &pointee);
  Place placeOf(Id pointer, const Type &pointee);
  /// Whether the instruction takes a pointer to lead to a type that the target cannot keep in such
  /// memory.
  bool needsWords(const Instruction &instruction);
  void definePlace(Id pointer, const Place &place);

  IdMap<LanePointer> lanePointers;

private:
  struct DefinedPlace {
    Place place;
    std::vector<std::pair<Node, Id>> nodes;
  };

  const Input &input;
  TypeMap &types;
  Roots &roots;
  ValueMap &values;
  WordEmitter &words;
  Graph &graph;
  IdMap<DefinedPlace> places;
};

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_MEMORY_PLACES_H

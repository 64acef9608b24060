// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The layout that spvfit gives a workgroup variable that it packs: each number is aligned to its
// size, up to a word. Sizes are nodes, since an array's length may be a specialization constant.

#ifndef SPVFIT_LIB_REWRITE_MEMORY_PACKEDLAYOUT_H
#define SPVFIT_LIB_REWRITE_MEMORY_PACKEDLAYOUT_H

#include "Rewrite/Input.h"
#include "spvfit/Core/Graph.h"

namespace spvfit::rewriter {

class PackedLayout {
public:
  using Lengths = std::function<Node(Id constant)>;

  /// Without `specialized`, it knows only arrays of fixed length.
  PackedLayout(const Input &input, Graph &graph, Lengths specialized = {})
      : input(input), graph(graph), specialized(std::move(specialized)) {}

  unsigned alignmentOf(const Type &type) const;
  /// A multiple of the alignment.
  Node sizeOf(const Type &type) const;
  /// Of a struct's member, or past the last.
  Node offsetOf(const Type &structure, size_t member) const;

private:
  const Input &input;
  Graph &graph;
  Lengths specialized;
};

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_MEMORY_PACKEDLAYOUT_H

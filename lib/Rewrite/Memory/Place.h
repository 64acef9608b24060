// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Where a pointer into flattened memory points.

#ifndef SPVFIT_LIB_REWRITE_MEMORY_PLACE_H
#define SPVFIT_LIB_REWRITE_MEMORY_PLACE_H

#include "Rewrite/Values/ValueMap.h"
#include "Roots.h"

namespace spvfit::rewriter {

/// What a struct member's decorations say about the matrices inside it.
struct MatrixLayout {
  uint32_t stride = 0;
  bool isRowMajor = false;
};

/// A type in memory.
struct StoredType {
  const Type *type;
  MatrixLayout matrix = {};
  /// See Root::isPacked.
  bool isPacked = false;
};

/// A child lies at `offset + index * stride` bytes.
struct ChildLayout {
  StoredType child;
  uint32_t offset;
  uint32_t stride;
};
/// Only for a struct does `member` matter. A packed parent has a fixed size.
Result<ChildLayout> layoutOfChild(const Input &input, Graph &graph, const StoredType &parent,
                                  uint32_t member);

struct Place {
  void advance(const Integer &count, uint32_t stride);
  Place after(uint32_t bytes) const;
  /// The form that phis and calls pass on; see flatPointerShape.
  Integer encode() const;

  /// Null behind a device address.
  Root *root;
  StoredType stored;
  /// The device address, or else a word that counts units from the root's start.
  Integer position;
  unsigned unitBytes = 1;
  /// The index in the root's array of descriptors.
  Node descriptor = {};
  bool isNonUniform = false;
  /// A lane or a column was chosen at run time, perhaps differently in each invocation.
  bool mayDiverge = false;
};

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_MEMORY_PLACE_H

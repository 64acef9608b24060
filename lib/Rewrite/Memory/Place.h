// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Where a pointer into flattened memory points, and how the core reaches it.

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
struct Laid {
  const Type *type;
  MatrixLayout matrix = {};
  /// See Root::isPacked.
  bool isPacked = false;
};

/// A child lies at `offset + index * stride` bytes.
struct ChildLayout {
  Laid child;
  uint32_t offset;
  uint32_t stride;
};
/// Only for a struct does `member` matter. A packed parent has a fixed size.
Result<ChildLayout> layoutOfChild(const Input &input, Graph &graph, const Laid &parent,
                                  uint32_t member);

struct Place {
  void advance(const Integer &count, uint32_t stride);
  Place after(uint32_t bytes) const;
  /// The form that phis and calls pass on; see flatPointerShape.
  Integer encode() const;

  /// Null behind a device address.
  Root *root;
  Laid laid;
  /// The device address, or else a word that counts units from the root's start.
  Integer position;
  unsigned unitBytes = 1;
  /// The index in the root's array of descriptors.
  Node descriptor = {};
  bool isNonUniform = false;
  /// A lane or a column was chosen at run time, perhaps differently in each invocation.
  bool mayDiverge = false;
};

/// The optional operands of a load or a store.
struct AccessOperands {
  /// Reads one set of them, and moves past it.
  static AccessOperands take(std::span<const Operand> &operands);
  /// Those that suit the direction. An alignment of 0 is left out.
  Operands encode(bool isStore, uint32_t alignedTo) const;

  uint32_t mask = 0;
  uint32_t alignment = 0;
  Id availableScope;
  Id visibleScope;
};

class CellMemory final : public Memory {
public:
  /// The place is aligned to `alignment` bytes.
  CellMemory(Roots &roots, WordEmitter &words, Output &output, const Place &place,
             unsigned alignment, bool isStore, const AccessOperands &operands = {});

  /// The place, as the core sees it.
  const Address &address() const { return start; }
  Id pointerTo(Cell cell, Id cellType);

  Integer load(Cell cell) override;
  void store(Cell cell, const Integer &value) override;
  Integer atomicLoad(Cell cell) override;
  Integer atomicUpdate(Cell cell, AtomicOp op, const Integer &value) override;

  // Only atomics narrower than a word need these, and Vulkan has no such integers.
  void atomicStore(Cell, const Integer &) override { output.isMalformed = true; }
  Integer compareExchange(Cell, const Integer &expected, const Integer &) override {
    output.isMalformed = true;
    return expected;
  }
  Node retryUpdate(Cell cell, const std::function<Node(Node)> &) override {
    output.isMalformed = true;
    return cell.index;
  }

  /// Of the atomics. Unless these are set they are relaxed, and reach the whole device.
  Id scope;
  Id semantics;

private:
  Id cellType(Cell cell);
  Id performAtomic(spv::Op opcode, Cell cell, Operands values);
  Integer loadEveryWord(Node index);
  Operands withAccessOperands(Operands leading, Cell cell, bool isStore) const;

  Roots &roots;
  WordEmitter &words;
  Output &output;
  spirv::Builder &builder;
  Place place;
  AccessOperands operands;
  Address start;
};

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_MEMORY_PLACE_H

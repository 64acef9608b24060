// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How the core reaches the words of flattened memory.

#ifndef SPVFIT_LIB_REWRITE_MEMORY_CELLMEMORY_H
#define SPVFIT_LIB_REWRITE_MEMORY_CELLMEMORY_H

#include "Place.h"

namespace spvfit::rewriter {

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

#endif // SPVFIT_LIB_REWRITE_MEMORY_CELLMEMORY_H

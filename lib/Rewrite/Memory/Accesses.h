// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Loads and stores: from typed values to runs of bits, which the core moves through the cells of
// flattened memory.

#ifndef SPVFIT_LIB_REWRITE_MEMORY_ACCESSES_H
#define SPVFIT_LIB_REWRITE_MEMORY_ACCESSES_H

#include "CellMemory.h"
#include "WaitingStores.h"

namespace spvfit::rewriter {

struct Run;

class Accesses : Context {
public:
  Accesses(Scope &scope, WaitingStores &waiting) : Context(scope), waiting(waiting) {}

  Status visit(const Instruction &access);
  /// A load or a store of a cooperative matrix, with its stride at this position.
  Status visitMatrix(Instruction access, size_t stride);

private:
  Lanes loadRuns(const Place &place, std::span<const Run> pieces, const AccessOperands &operands);
  void storeRuns(const Place &place, std::span<const Run> pieces, const AccessOperands &operands,
                 const Lanes &lanes);

  WaitingStores &waiting;
};

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_MEMORY_ACCESSES_H

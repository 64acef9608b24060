// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Atomics on memory that changes its layout, and 64-bit ones that are split into words.

#ifndef SPVFIT_LIB_REWRITE_MEMORY_ATOMICS_H
#define SPVFIT_LIB_REWRITE_MEMORY_ATOMICS_H

#include "Rewrite/Context.h"

namespace spvfit::rewriter {

class Atomics : Context {
public:
  using Context::Context;

  Status visit(const Instruction &atomic);

private:
  Status split(const Instruction &atomic);
  void warnOfOverlaps(const Usage &usage);
  void performOnWord(Instruction atomic, Id pointer);

  std::set<const Usage *> warnedOf;
};

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_MEMORY_ATOMICS_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Access chains and array lengths. Into flattened memory they become arithmetic.

#ifndef SPVFIT_LIB_REWRITE_MEMORY_POINTERS_H
#define SPVFIT_LIB_REWRITE_MEMORY_POINTERS_H

#include "PackedLayout.h"
#include "Rewrite/Context.h"
#include "Rewrite/Values/Decode.h"

namespace spvfit::rewriter {

class Pointers : Context {
public:
  using Context::Context;

  Status visitAccessChain(const Instruction &chain);
  Status visitArrayLength(const Instruction &instruction);

private:
  Status visitFlatChain(const Instruction &chain, const Chain &parts);
  void stepIntoPacked(Place &place, Id index);
  void advancePacked(Place &place, Id count, const Type &element);
  Integer indexInDetail(Id index, unsigned depth);
  PackedLayout packedLayout();
};

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_MEMORY_POINTERS_H

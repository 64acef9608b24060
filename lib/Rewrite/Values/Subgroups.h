// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Subgroup operations, which the core splits into the same ones on words.

#ifndef SPVFIT_LIB_REWRITE_VALUES_SUBGROUPS_H
#define SPVFIT_LIB_REWRITE_VALUES_SUBGROUPS_H

#include "Decode.h"
#include "Rewrite/Context.h"

namespace spvfit::rewriter {

class Subgroups : Context {
public:
  using Context::Context;

  Status visit(const Instruction &instruction, const SubgroupInstruction &decoded);

private:
  Node emitOnWord(Instruction instruction, size_t position, Node word);
  Status scanSoftFloats(const Instruction &instruction, const SubgroupOperation &operation);
  void voteByLanes(const Instruction &instruction, const Action &action);
};

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_VALUES_SUBGROUPS_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Instructions that both compute and access memory, as a sequence of plainer ones.

#ifndef SPVFIT_LIB_REWRITE_STEPS_H
#define SPVFIT_LIB_REWRITE_STEPS_H

#include "Context.h"

namespace spvfit::rewriter {

class Steps : Context {
public:
  using Context::Context;

  /// None for an instruction that needs no taking apart.
  Instructions of(const Instruction &instruction);

private:
  Instructions ofCopy(const Instruction &copy);
  Instructions ofSecondResult(const Instruction &instruction);
};

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_STEPS_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Types, constants, specialization constants and variables outside functions.

#ifndef SPVFIT_LIB_REWRITE_CONSTANTS_GLOBALS_H
#define SPVFIT_LIB_REWRITE_CONSTANTS_GLOBALS_H

#include "Rewrite/Context.h"

namespace spvfit::rewriter {

class Globals : Context {
public:
  using Context::Context;

  Status visit(const Instruction &instruction);

private:
  Status visitValue(const Instruction &instruction);
  Status visitType(Instruction declaration);
  Status visitVariable(const Instruction &variable);
  void splitSpecConstant(const Instruction &constant);
  Status visitSpecConstantOp(Instruction constant);

  uint32_t highestSpecId = 0;
  /// About how many instructions the specialization constants have become.
  uint64_t size = 0;
};

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_CONSTANTS_GLOBALS_H

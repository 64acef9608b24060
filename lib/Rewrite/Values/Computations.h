// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Instructions that only turn values into values. What the target has is cloned
// for each piece of a vector; the rest goes to the core lane by lane.

#ifndef SPVFIT_LIB_REWRITE_VALUES_COMPUTATIONS_H
#define SPVFIT_LIB_REWRITE_VALUES_COMPUTATIONS_H

#include "Rewrite/Context.h"
#include "spvfit/Core/Operation.h"

namespace spvfit::rewriter {

class Computations : Context {
public:
  using Context::Context;

  /// Also takes a switch, and whatever no other part of the rewriter knows.
  Status visit(const Instruction &instruction);

private:
  Status visitOperation(const Instruction &instruction, const Operation &operation);
  Status emulate(const Instruction &instruction, const Operation &operation);
  Status visitFloatArithmetic(const Instruction &instruction);
  Status visitExtendedInstruction(const Instruction &instruction);
  Status visitLaneOperation(const Instruction &instruction);
  Status visitCompositeAccess(const Instruction &instruction);
  Status visitReplication(const Instruction &instruction);
  Status visitSelect(const Instruction &instruction);
  Status visitDotProduct(const Instruction &instruction);
  Status visitSwitch(const Instruction &instruction);
};

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_VALUES_COMPUTATIONS_H

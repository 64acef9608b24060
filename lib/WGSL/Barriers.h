// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// WGSL wants proof that all invocations reach a barrier together. Where its analysis finds none,
// every invocation goes through every barrier, and those that the source would have sent elsewhere
// skip the statements in between.

#ifndef SPVFIT_LIB_WGSL_BARRIERS_H
#define SPVFIT_LIB_WGSL_BARRIERS_H

#include "Statements.h"

namespace spvfit::wgsl {

struct BarrierPlan {
  bool waits(const Instruction &instruction) const {
    return instruction.opcode == spv::OpControlBarrier ||
           (instruction.opcode == spv::OpFunctionCall && waiting.contains(idAt(instruction, 0)));
  }

  /// The functions that hold a barrier, or call one that does.
  std::set<Id> waiting;
  /// Those of them that go in lockstep. All but entry points get one more parameter: whether the
  /// invocation takes part.
  std::set<Id> inLockstep;
};

/// Never takes for uniform what WGSL's analysis of the written text would not.
BarrierPlan planBarriers(const Input &input, const std::map<Id, Statements> &functions);

/// The variable that is 0, or the label to which the invocation is on its way.
inline constexpr const char *skipName = "skip_to";
/// Of the function that tells a workgroup whether any of its invocations passes true.
inline constexpr const char *voteName = "any_invocation";
/// In lockstep, the variable that holds what the function will return.
inline constexpr const char *resultName = "result_value";

/// Each of these leaves only the exits that WGSL has. The second makes up labels of its own.
Statements lowerExits(Statements statements);
Statements putInLockstep(Statements statements, const BarrierPlan &plan, uint32_t firstFreeLabel);

} // namespace spvfit::wgsl

#endif // SPVFIT_LIB_WGSL_BARRIERS_H

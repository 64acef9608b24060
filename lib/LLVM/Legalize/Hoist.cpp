// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Half of a long division depends on the divisor alone. A driver may not move a
// division out of a loop, since it cannot tell that the divisor is never zero.

#include "spvfit/LLVM/DeviceCalls.h"
#include "LLVM/Stages.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/LoopIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace spvfit {
namespace {

/// A step of the core's reciprocal, out of line or written out.
bool isSafeDivision(const Instruction &instruction) {
  if (const auto *call = dyn_cast<CallInst>(&instruction))
    return call->getCalledOperand()->getName().starts_with("spvfit.reciprocal");
  return instruction.getOpcode() == Instruction::UDiv &&
         !isa<Constant>(instruction.getOperand(1)) &&
         isKnownNonZero(instruction.getOperand(1), instruction.getDataLayout());
}

/// Only arithmetic on words: a pointer or a narrow cell must stay beside its access.
bool mayMove(const Instruction &instruction) {
  const Type *type = instruction.getType();
  return isSafeDivision(instruction) ||
         (!isa<PHINode, CastInst>(instruction) && !type->isPointerTy() &&
          !instruction.mayReadFromMemory() && isSafeToSpeculativelyExecute(&instruction)) ||
         isa<ZExtInst>(instruction) || deviceCallOf(instruction) == DeviceCall::MulHigh;
}

} // namespace

void hoistDivisors(Function &function) {
  if (none_of(instructions(function), isSafeDivision))
    return;
  LoopInfo loops{DominatorTree(function)};
  const auto outermostFirst = loops.getLoopsInPreorder();
  for (Loop *loop : reverse(outermostFirst)) {
    BasicBlock *before = loop->getLoopPredecessor();
    auto divides = [](const BasicBlock *block) { return any_of(*block, isSafeDivision); };
    if (before == nullptr || none_of(loop->blocks(), divides))
      continue;
    LoopBlocksRPO blocks(loop);
    blocks.perform(&loops);
    for (BasicBlock *block : blocks)
      for (Instruction &instruction : make_early_inc_range(*block))
        if (loop->hasLoopInvariantOperands(&instruction) && mayMove(instruction))
          instruction.moveBefore(before->getTerminator()->getIterator());
  }
}

} // namespace spvfit

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "LoopExits.h"

#include "spvfit/LLVM/DeviceCalls.h"

#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace spvfit {
namespace {

enum class Verdict : uint8_t { Found, Stop, Continue };

/// Searches the values and, transitively, their operands.
bool dependsOn(SmallVector<const Value *> work, function_ref<Verdict(const Value &)> judge) {
  SmallPtrSet<const Value *, 32> seen;
  while (!work.empty()) {
    const Value *value = work.pop_back_val();
    if (isa<Constant>(value) || !seen.insert(value).second)
      continue;
    const Verdict verdict = judge(*value);
    if (verdict == Verdict::Found)
      return true;
    if (verdict == Verdict::Continue)
      append_range(work, cast<Instruction>(value)->operand_values());
  }
  return false;
}

bool isHeaderPhi(const Value &value, const Cycle &loop) {
  const auto *phi = dyn_cast<PHINode>(&value);
  return phi != nullptr && phi->getParent() == loop.getHeader() && loop.isReducible();
}

/// A plain counted loop, with bounds from constants and by-value arguments.
bool isLeftByAllAtOnce(const Cycle &loop) {
  SmallVector<BasicBlock *> exiting;
  loop.getExitingBlocks(exiting);
  if (exiting.size() != 1 || pred_size(loop.getHeader()) != 2 ||
      (exiting.front() != loop.getHeader() &&
       !is_contained(predecessors(loop.getHeader()), exiting.front())))
    return false;
  const Value *condition = cast<BranchInst>(exiting.front()->getTerminator())->getCondition();
  return !dependsOn({condition}, [&](const Value &value) {
    if (const auto *load = dyn_cast<LoadInst>(&value))
      return load->getPointerAddressSpace() == PushConstantSpace ? Verdict::Stop : Verdict::Found;
    const bool mayDiffer = isa<Argument>(value) || deviceCallOf(value) ||
                           cast<Instruction>(value).mayReadFromMemory() ||
                           (isa<PHINode>(value) && !isHeaderPhi(value, loop));
    return mayDiffer ? Verdict::Found : Verdict::Continue;
  });
}

} // namespace

void splitVectorPhis(BasicBlock &header) {
  SmallVector<PHINode *> vectors;
  for (PHINode &phi : header.phis())
    if (phi.getType()->isVectorTy())
      vectors.push_back(&phi);
  Instruction *afterPhis = &*header.getFirstNonPHIIt();
  IRBuilder<> builder(header.getContext());
  for (PHINode *phi : vectors) {
    auto *type = cast<FixedVectorType>(phi->getType());
    Value *joined = Constant::getNullValue(type);
    for (unsigned lane = 0; lane < type->getNumElements(); ++lane) {
      PHINode *part =
          PHINode::Create(type->getElementType(), 2, phi->getName(), phi->getIterator());
      for (auto [value, from] : zip(phi->incoming_values(), phi->blocks())) {
        builder.SetInsertPoint(from->getTerminator());
        part->addIncoming(builder.CreateExtractElement(value, lane), from);
      }
      builder.SetInsertPoint(afterPhis);
      joined = builder.CreateInsertElement(joined, part, lane);
    }
    phi->replaceAllUsesWith(joined);
    phi->eraseFromParent();
  }
}

bool mustLeaveFromHeader(const Cycle &loop) {
  auto isInside = [&](const Value *value) {
    const auto *instruction = dyn_cast<Instruction>(value);
    return instruction != nullptr && loop.contains(instruction->getParent());
  };
  const bool hasResults = any_of(loop.blocks(), [&](const BasicBlock *block) {
    return any_of(*block, [&](const Instruction &instruction) {
      return !isHeaderPhi(instruction, loop) && !all_of(instruction.users(), isInside);
    });
  });
  return hasResults && !isLeftByAllAtOnce(loop);
}

} // namespace spvfit

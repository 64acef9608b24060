// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Tighten.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace spvfit {
namespace {

class Tightener {
public:
  Tightener(Function &function, Constructs &constructs)
      : function(function), constructs(constructs) {
    for (const auto &[header, construct] : constructs) {
      declared.insert(construct.merge);
      if (construct.continueTarget != nullptr) {
        declared.insert(construct.continueTarget);
        loopExits.insert(construct.merge);
      }
    }
  }

  void run() {
    for (BasicBlock &block : function)
      dropSelectionAroundBreak(block);
    for (BasicBlock &block : function)
      while (absorbSuccessor(block))
        continue;
    for (const auto &[header, construct] : constructs)
      if (construct.continueTarget != nullptr)
        testInContinueBlock(construct);
  }

private:
  /// A branch that either breaks or goes on needs no merge.
  void dropSelectionAroundBreak(BasicBlock &block) {
    const Construct construct = constructs.lookup(&block);
    if (construct.merge == nullptr || construct.continueTarget != nullptr ||
        construct.merge->getSinglePredecessor() != &block ||
        none_of(successors(&block), [&](BasicBlock *next) { return loopExits.contains(next); }))
      return;
    declared.erase(construct.merge);
    constructs.erase(&block);
  }

  bool absorbSuccessor(BasicBlock &block) {
    BasicBlock *next = block.getSingleSuccessor();
    if (next == nullptr || next->getSinglePredecessor() != &block || declared.contains(next) ||
        isa<PHINode>(next->front()))
      return false;
    // A block declares one construct, and a loop's header must branch.
    if (constructs.contains(&block) && (constructs.contains(next) || succ_empty(next)))
      return false;
    block.getTerminator()->eraseFromParent();
    next->replaceSuccessorsPhiUsesWith(&block);
    block.splice(block.end(), next);
    if (const Construct construct = constructs.lookup(next); constructs.erase(next))
      constructs[&block] = construct;
    next->eraseFromParent();
    return true;
  }

  /// The last break of a loop, if only the way back follows it.
  void testInContinueBlock(const Construct &loop) {
    BasicBlock *latch = loop.continueTarget;
    BasicBlock *rest = latch->getSinglePredecessor();
    if (rest == nullptr || latch->size() != 1 || succ_empty(latch) || rest->size() != 1 ||
        declared.contains(rest) || rest->getSingleSuccessor() == nullptr)
      return;
    BasicBlock *last = rest->getSinglePredecessor();
    if (last == nullptr ||
        constructs.lookup(last).continueTarget != (constructs.contains(last) ? latch : nullptr) ||
        !is_contained(successors(last), loop.merge))
      return;
    Instruction *test = last->getTerminator();
    test->replaceSuccessorWith(rest, latch->getSingleSuccessor());
    test->moveBefore(latch->begin());
    latch->back().eraseFromParent();
    loop.merge->replacePhiUsesWith(last, latch);
    BranchInst::Create(latch, last);
    rest->eraseFromParent();
  }

  Function &function;
  Constructs &constructs;
  /// Merge blocks and continue targets.
  SmallPtrSet<const BasicBlock *, 32> declared;
  SmallPtrSet<const BasicBlock *, 32> loopExits;
};

} // namespace

void tighten(Function &function, Constructs &constructs) { Tightener(function, constructs).run(); }

} // namespace spvfit

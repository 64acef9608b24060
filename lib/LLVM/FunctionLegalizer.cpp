// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FunctionLegalizer.h"

#include "spvfit/Core/Lanes.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace spvfit {

FunctionLegalizer::FunctionLegalizer(Function &old, const FunctionMap &twins, MemoryLayout &memory,
                                     const Target &target)
    : old(old), twin(*twins.at(&old)), twins(twins), memory(memory),
      pointers(memory.pointersOf(old)), target(target), layout(old.getDataLayout()),
      graph(hostWordBits), builder(old.getContext(), TargetFolder(layout)), words(graph, builder),
      values(target, layout, words) {}

Status FunctionLegalizer::run() {
  for (BasicBlock &block : old)
    firstBlocks[&block] = BasicBlock::Create(old.getContext(), block.getName(), &twin);
  builder.SetInsertPoint(&twin.getEntryBlock());
  if (Status status = bindArgumentsAndRoots(); !status)
    return status;

  const DominatorTree dominators(old);
  std::vector<size_t> marks; // One for each level of the tree above this block.
  for (const DomTreeNode *node : depth_first(dominators.getRootNode())) {
    if (node->getLevel() < marks.size())
      words.rewind(marks[node->getLevel()]);
    marks.resize(node->getLevel());
    marks.push_back(words.mark());
    if (Status status = visitBlock(*node->getBlock()); !status)
      return status;
  }
  completePhis();
  return Success{};
}

Status FunctionLegalizer::bindArgumentsAndRoots() {
  for (Root &root : pointers.roots()) {
    if (const auto *argument = dyn_cast<Argument>(root.object))
      root.replacement = twin.getArg(argument->getArgNo());
    else if (Status status = memory.createReplacement(root, old, builder); !status)
      return status;
    const Integer start({graph.word(0), graph.word(root.tag)});
    values.define(root.object, {values.fromLanes(root.object->getType(), {start})});
  }

  Argument *next = twin.arg_begin();
  for (Argument &argument : old.args()) {
    const bool isRoot = argument.getType()->isPointerTy();
    Parts parts(isRoot ? 1 : partTypes(target, argument.getType(), layout).size());
    for (Value *&part : parts) {
      part = next++;
      part->setName(argument.getName());
    }
    if (!isRoot)
      values.define(&argument, values.unflatten(argument, parts));
  }
  return Success{};
}

Status FunctionLegalizer::visitBlock(BasicBlock &block) {
  builder.SetInsertPoint(firstBlocks[&block]);
  for (Instruction &instruction : block) {
    builder.SetCurrentDebugLocation(instruction.getDebugLoc());
    if (Status status = visit(instruction); !status)
      return status;
  }
  lastBlocks[&block] = builder.GetInsertBlock();
  return Success{};
}

Status FunctionLegalizer::visit(Instruction &instruction) {
  auto *call = dyn_cast<CallInst>(&instruction);
  for (const Value *value : call != nullptr ? call->args() : instruction.operands())
    if (isa<Function, BlockAddress>(value))
      return refuse(instruction, "SPIR-V has no pointers to code");

  if (instruction.isTerminator())
    return visitTerminator(instruction);
  if (accessedPointer(instruction) != nullptr)
    return visitAccess(instruction);
  if (call != nullptr && twins.contains(call->getCalledFunction()))
    return visitCall(*call);
  if (auto *phi = dyn_cast<PHINode>(&instruction))
    visitPhi(*phi);
  else if (isa<FenceInst>(instruction))
    builder.Insert(instruction.clone());
  else if (!isa<AllocaInst>(instruction))
    return visitComputation(instruction);
  return Success{};
}

void FunctionLegalizer::visitPhi(PHINode &phi) {
  Parts parts;
  for (Type *type : partTypes(target, phi.getType(), layout))
    parts.push_back(builder.CreatePHI(type, phi.getNumIncomingValues(), phi.getName()));
  values.define(&phi, values.unflatten(phi, parts));
  phis.emplace_back(&phi, parts);
}

void FunctionLegalizer::completePhis() {
  for (const auto &[phi, parts] : phis)
    for (BasicBlock *from : phi->blocks())
      for (auto [part, value] : zip(parts, incoming[{phi, from}]))
        cast<PHINode>(part)->addIncoming(value, lastBlocks[from]);
}

Status FunctionLegalizer::visitCall(CallInst &call) {
  Parts arguments;
  for (Value *argument : call.args())
    append_range(arguments, values.flatten(operand(argument)));
  Function *callee = twins.at(call.getCalledFunction());
  CallInst *legal = builder.CreateCall(callee, arguments);
  legal->setCallingConv(callee->getCallingConv());
  values.define(&call, values.unflatten(call, unpackResults(builder, legal)));
  return Success{};
}

Status FunctionLegalizer::visitTerminator(Instruction &terminator) {
  BasicBlock *block = terminator.getParent();
  for (BasicBlock *successor : successors(block))
    for (PHINode &phi : successor->phis())
      if (auto [entry, isNew] = incoming.try_emplace({&phi, block}); isNew)
        entry->second =
            values.flatten(operand(phi.getIncomingValueForBlock(block), pointers.unitOf(&phi)));

  if (auto *branch = dyn_cast<BranchInst>(&terminator)) {
    BasicBlock *taken = firstBlocks[branch->getSuccessor(0)];
    if (branch->isConditional())
      builder.CreateCondBr(values.flatten(operand(branch->getCondition())).front(), taken,
                           firstBlocks[branch->getSuccessor(1)]);
    else
      builder.CreateBr(taken);
  } else if (auto *choice = dyn_cast<SwitchInst>(&terminator)) {
    Lanes cases;
    for (auto &option : choice->cases())
      cases.push_back(values.lanesOf(option.getCaseValue()).front());
    const SwitchKeys plan = planSwitch(values.lanesOf(choice->getCondition()).front(), cases);
    SwitchInst *legal = builder.CreateSwitch(words.materialize(plan.selector),
                                             firstBlocks[choice->getDefaultDest()]);
    for (auto [key, option] : zip(plan.keys, choice->cases()))
      legal->addCase(builder.getInt32(key), firstBlocks[option.getCaseSuccessor()]);
  } else if (auto *exit = dyn_cast<ReturnInst>(&terminator)) {
    Value *result = exit->getReturnValue();
    createReturn(builder, result != nullptr ? values.flatten(operand(result)) : Parts());
  } else if (isa<UnreachableInst>(terminator)) {
    builder.CreateUnreachable();
  } else {
    return refuse(terminator, "SPIR-V has no such control flow");
  }
  return Success{};
}

} // namespace spvfit

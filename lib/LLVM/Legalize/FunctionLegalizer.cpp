// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FunctionLegalizer.h"

#include "Core/Float/SmallFloats.h"
#include "spvfit/Core/Lanes.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace spvfit {

/// Whether a phi of an emulated f16 or bf16 stands beside arithmetic, and so should hold an f32.
static bool carriesF32(const PHINode &phi, const Target &target) {
  auto computes = [](const Value *value) {
    return isa<BinaryOperator, IntrinsicInst, FPExtInst, FPTruncInst>(value);
  };
  return phi.getType()->isFPOrFPVectorTy() && staysInF32(scalarOf(phi.getType())) &&
         !hasLegalElements(target, phi.getType()) &&
         (any_of(phi.incoming_values(), computes) || any_of(phi.users(), computes));
}

FunctionLegalizer::FunctionLegalizer(Function &old, const FunctionMap &replacements,
                                     const Target &target)
    : old(old), replacement(*replacements.at(&old)), replacements(replacements), target(target),
      layout(old.getDataLayout()), graph(hostWordBits, graphTraitsFor(target)),
      builder(old.getContext(), TargetFolder(layout)), words(graph, builder),
      values(target, layout, words) {}

Status FunctionLegalizer::run() {
  for (BasicBlock &block : old)
    firstBlocks[&block] = BasicBlock::Create(old.getContext(), block.getName(), &replacement);
  builder.SetInsertPoint(&replacement.getEntryBlock());
  if (Status status = bindRoots(); !status)
    return status;
  bindArguments();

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

void FunctionLegalizer::bindArguments() {
  Argument *next = replacement.arg_begin();
  for (Argument &argument : old.args()) {
    const bool isRoot = values.isDefined(&argument);
    Parts parts(isRoot ? 1 : partTypes(target, argument.getType(), layout).size());
    for (Value *&part : parts) {
      part = next++;
      part->setName(argument.getName());
    }
    if (!isRoot)
      values.define(&argument, values.unflatten(argument, parts));
  }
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
  const Result<bool> isDone = visitPointerInstruction(instruction);
  if (!isDone)
    return isDone.error();
  if (*isDone)
    return Success{};

  auto *call = dyn_cast<CallInst>(&instruction);
  if (instruction.isTerminator())
    return visitTerminator(instruction);
  if (accessedPointer(instruction) != nullptr)
    visitAccess(instruction);
  else if (call != nullptr && replacements.contains(call->getCalledFunction()))
    visitCall(*call);
  else if (deviceCallOf(instruction) == DeviceCall::Subgroup ||
           deviceCallOf(instruction) == DeviceCall::SubgroupScan)
    return visitSubgroupCall(*call);
  else if (auto *phi = dyn_cast<PHINode>(&instruction))
    visitPhi(*phi);
  else if (isa<FenceInst>(instruction))
    builder.Insert(instruction.clone());
  else
    return visitComputation(instruction);
  return Success{};
}

void FunctionLegalizer::visitPhi(PHINode &phi) {
  Parts parts;
  for (Type *type : partTypes(target, phi.getType(), layout))
    parts.push_back(builder.CreatePHI(type, phi.getNumIncomingValues(), phi.getName()));
  values.define(&phi, carriesF32(phi, target) ? Leaves{values.fromCarriers(phi.getType(), parts)}
                                              : values.unflatten(phi, parts));
  phis.emplace_back(&phi, parts);
}

void FunctionLegalizer::completePhis() {
  for (const auto &[phi, parts] : phis)
    for (BasicBlock *from : phi->blocks())
      for (auto [part, value] : zip(parts, incoming[{phi, from}]))
        cast<PHINode>(part)->addIncoming(value, lastBlocks[from]);
}

void FunctionLegalizer::visitCall(CallInst &call) {
  Parts arguments;
  for (Value *argument : ArrayRef<Use>(call.arg_begin(), call.getFunctionType()->getNumParams()))
    append_range(arguments, argumentFor(argument));
  Function *callee = replacements.at(call.getCalledFunction());
  CallInst *legal = builder.CreateCall(callee, arguments);
  legal->setCallingConv(callee->getCallingConv());
  legal->setAttributes(callee->getAttributes().removeFnAttributes(call.getContext()));
  values.define(&call, values.unflatten(call, unpackResults(builder, legal)));
}

Status FunctionLegalizer::visitTerminator(Instruction &terminator) {
  BasicBlock *block = terminator.getParent();
  for (BasicBlock *successor : successors(block))
    for (PHINode &phi : successor->phis())
      if (auto [entry, isNew] = incoming.try_emplace({&phi, block}); isNew) {
        const Leaves leaves = operandFor(&phi, phi.getIncomingValueForBlock(block));
        entry->second =
            carriesF32(phi, target) ? values.toCarriers(leaves.front()) : values.flatten(leaves);
      }

  if (auto *branch = dyn_cast<BranchInst>(&terminator)) {
    BasicBlock *taken = firstBlocks[branch->getSuccessor(0)];
    if (branch->isConditional())
      builder.CreateCondBr(onlyPart(branch->getCondition()), taken,
                           firstBlocks[branch->getSuccessor(1)]);
    else
      builder.CreateBr(taken);
  } else if (auto *choice = dyn_cast<SwitchInst>(&terminator)) {
    Lanes cases;
    for (const auto &option : choice->cases())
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

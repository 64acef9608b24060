// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/LLVM/Survey.h"

#include "Core/Target/Action.h"
#include "Decode.h"
#include "Types.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "spvfit/LLVM/Legalize.h"
#include "LLVM/Legalize/PointerAnalysis.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace spvfit {
namespace {

void noteType(ReportEntry &entry, const Target &target, const Type *type) {
  if (type->isAggregateType())
    for (const Type *member : type->subtypes())
      noteType(entry, target, member);
  else if (const std::optional<Scalar> scalar = tryScalarOf(type); scalar && !type->isPointerTy())
    entry.usesValue(target, *scalar, type->isVectorTy() ? laneCount(type) : 0);
}

void noteAccess(ReportEntry &entry, const Target &target, Instruction &instruction) {
  const Value *pointer = accessedPointer(instruction);
  if (pointer == nullptr)
    return;
  const unsigned bits = accessBits(instruction);
  const StorageClass storage = storageClassOf(*getUnderlyingObject(pointer));
  if (instruction.isAtomic())
    entry.usesAtomic(target, bits,
                     storage == StorageClass::Workgroup ? storage : StorageClass::Buffer);
  else
    entry.usesMemory(target, storage, MinAlign(bits, accessAlignmentBits(instruction)));
}

ReportEntry describe(Instruction &instruction, const Target &target) {
  ReportEntry entry{locationOf(instruction), sourceName(*instruction.getFunction()),
                    operationName(instruction)};
  noteType(entry, target, instruction.getType());
  // Of these, a constant operand is a position, a size or a flag, and its type means nothing.
  const bool takesLiterals =
      isa<GetElementPtrInst, ExtractElementInst, InsertElementInst, AllocaInst, IntrinsicInst>(
          instruction);
  for (const Value *operand : valueOperands(instruction))
    if (!takesLiterals || !isa<ConstantInt>(operand))
      noteType(entry, target, operand->getType());
  noteAccess(entry, target, instruction);
  if (const std::optional<Operation> operation = decodeOperation(instruction))
    entry.usesOperation(target, *operation);
  else if (const auto *call = dyn_cast<IntrinsicInst>(&instruction);
           call != nullptr && isTriviallyVectorizable(call->getIntrinsicID()) &&
           call->getArgOperand(0)->getType()->getScalarType()->isDoubleTy())
    entry.computesWith(target, floatArithmetic(Scalar::f64()));
  return entry;
}

/// One that WordEmitter wrote. Every other definition has entries of its own.
bool isRoutine(const Function &function) { return function.getName().starts_with("spvfit."); }

Cost costOf(const Instruction &instruction) {
  Cost cost{1, instruction.isAtomic() && !isa<FenceInst>(instruction) ? 1U : 0U};
  if (const auto *call = dyn_cast<CallInst>(&instruction))
    if (const Function *callee = call->getCalledFunction(); callee != nullptr && isRoutine(*callee))
      for (const Instruction &inner : instructions(*callee))
        cost += costOf(inner);
  return cost;
}

} // namespace

void survey(Module &module, Report &report) {
  const Result<std::vector<Function *>> functions = functionsBottomUp(module);
  if (!functions)
    return;
  std::vector<std::pair<Instruction *, size_t>> entryNumbers;
  for (Function *function : *functions) {
    for (const Argument &argument : function->args())
      if (isKernel(*function))
        noteType(report.entries.emplace_back(
                     ReportEntry{locationOf(*function), sourceName(*function), "argument"}),
                 report.target, argument.getType());
    for (Instruction &instruction : instructions(*function)) {
      report.entries.push_back(describe(instruction, report.target));
      entryNumbers.emplace_back(&instruction, report.entries.size());
    }
  }

  StripDebugInfo(module);
  DIBuilder builder(module);
  DIFile *file = builder.createFile("report", "");
  builder.createCompileUnit(DISourceLanguageName(dwarf::DW_LANG_C), file, "spvfit", false, "", 0);
  DISubprogram *scope = builder.createFunction(file, "entries", "", file, 0, nullptr, 0,
                                               DINode::FlagZero, DISubprogram::SPFlagDefinition);
  builder.finalize();
  for (auto [instruction, line] : entryNumbers)
    instruction->setDebugLoc(DILocation::get(module.getContext(), line, 0, scope));
}

void countInstructions(const Module &module, Report &report) {
  for (const Function &function : module)
    for (const Instruction &instruction : instructions(function))
      if (const DebugLoc &mark = instruction.getDebugLoc(); mark && mark.getLine() != 0)
        report.entries[mark.getLine() - 1].cost += costOf(instruction);
  report.isCounted = true;
}

} // namespace spvfit

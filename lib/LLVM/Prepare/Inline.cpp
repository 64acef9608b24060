// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The inlining that Vulkan needs.

#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "spvfit/LLVM/Passes.h"
#include "LLVM/Decode.h"
#include "LLVM/Stages.h"
#include "LLVM/Types.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace spvfit {
namespace {

/// SPIR-V's limit on the parameters of a function.
constexpr size_t maxParts = 255;

bool needsKernelContext(Instruction &instruction) {
  return containsPointer(instruction.getType()) ||
         any_of(valueOperands(instruction),
                [](const Use &use) { return containsPointer(use->getType()); }) ||
         deviceCallOf(instruction) == DeviceCall::GroupSize;
}

bool mustInline(Function &function, const Target &target) {
  if (isKernel(function) || function.isVarArg() || containsPointer(function.getFunctionType()))
    return true;
  size_t parts = 0;
  for (Type *type : function.getFunctionType()->subtypes())
    parts += partTypes(target, type, function.getDataLayout()).size();
  return parts > maxParts || any_of(instructions(function), needsKernelContext);
}

SmallVector<CallInst *> callsTo(const SmallPtrSetImpl<const Function *> &callees,
                                Function &caller) {
  SmallVector<CallInst *> calls;
  for (Instruction &instruction : instructions(caller))
    if (auto *call = dyn_cast<CallInst>(&instruction);
        call != nullptr && callees.contains(call->getCalledFunction()))
      calls.push_back(call);
  return calls;
}

Status inlineCalls(ArrayRef<CallInst *> calls) {
  // Last first: each call then splits off only the code up to the next one.
  for (CallInst *call : reverse(calls)) {
    InlineFunctionInfo info;
    const InlineResult result = InlineFunction(*call, info, /*MergeAttributes=*/false, nullptr,
                                               /*InsertLifetime=*/false);
    if (!result.isSuccess())
      return refuse(*call, Twine("it cannot be inlined: ") + result.getFailureReason());
  }
  return Success{};
}

} // namespace

Status inlinePointerFunctions(Module &module, const Target &target) {
  internalize(module);
  // Unoptimized code keeps even plain values in memory.
  runPipeline(module, "globaldce,function(unreachableblockelim,sroa)");
  const Result<std::vector<Function *>> functions = functionsBottomUp(module);
  if (!functions)
    return functions.error();

  SmallPtrSet<const Function *, 16> inlined;
  for (Function *function : *functions) {
    // An address in a constant holds a tag, which means something only within one kernel.
    if (!isKernel(*function))
      expandConstantExpressions(*function);
    if (mustInline(*function, target) || !callsTo(inlined, *function).empty())
      inlined.insert(function);
  }
  // Inlining can double a function's size at each level of calls.
  if (Status status = checkGrowth(*functions, target, inlined); !status)
    return status;
  for (Function *function : *functions)
    if (Status status = inlineCalls(callsTo(inlined, *function)); !status)
      return status;
  return Success{};
}

} // namespace spvfit

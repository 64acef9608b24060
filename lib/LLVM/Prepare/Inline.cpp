// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Inline.h"

#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "spvfit/LLVM/Passes.h"
#include "LLVM/Decode.h"
#include "LLVM/Legalize/PointerAnalysis.h"
#include "LLVM/Stages.h"
#include "LLVM/Types.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace spvfit {
namespace {

/// SPIR-V's limit on the parameters of a function.
constexpr size_t maxParts = 255;
/// In instructions. Inlining one of this size lets its variables become values.
constexpr uint64_t largestSmallFunction = 100;

/// What holds for a function holds for its callers too.
struct Properties {
  bool touchesPointers = false;
  /// An address holds a tag, which means something only within one function.
  bool usesAddresses = false;
  bool needsKernel = false;

  void add(const Properties &other) {
    touchesPointers |= other.touchesPointers;
    usesAddresses |= other.usesAddresses;
    needsKernel |= other.needsKernel;
  }
};

Properties propertiesOf(Instruction &instruction) {
  auto anyType = [&](auto predicate) { return any_of(typesOf(instruction), predicate); };
  const std::optional<DeviceCall> call = deviceCallOf(instruction);
  return {
      anyType(containsPointer),
      isa<PtrToIntInst, PtrToAddrInst, IntToPtrInst>(instruction) ||
          (accessedPointer(instruction) != nullptr && containsPointer(instruction.getAccessType())),
      call == DeviceCall::GroupSize || call == DeviceCall::Range ||
          anyType(std::mem_fn(&Type::isTargetExtTy))};
}

/// Whether such an atomic can be split shows only in a kernel that makes all its accesses itself.
bool hasWideAtomics(Function &function) {
  return any_of(instructions(function), [](Instruction &instruction) {
    return instruction.isAtomic() && accessedPointer(instruction) != nullptr &&
           accessBits(instruction) > hostWordBits;
  });
}

bool hasUnfitSignature(const Function &function, const Target &target) {
  size_t parts = 0;
  for (Type *type : function.getFunctionType()->subtypes()) {
    if (!type->isPointerTy() && containsPointer(type))
      return true;
    parts += type->isTargetExtTy() ? 0 : partTypes(target, type, function.getDataLayout()).size();
  }
  const Type *result = function.getReturnType();
  return parts > maxParts || function.isVarArg() || result->isPointerTy() ||
         result->isTargetExtTy();
}

} // namespace

void keepOnlyKernels(Module &module) {
  internalize(module);
  // Unoptimized code keeps even plain values in memory.
  runPipeline(module, "globaldce,function(unreachableblockelim,sroa)");
}

Result<InliningPlan> planInlining(Module &module, const Target &target, bool inlinesAllPointers) {
  const Result<std::vector<Function *>> functions = functionsBottomUp(module);
  if (!functions)
    return functions.error();
  inlinesAllPointers |= any_of(make_pointee_range(*functions), hasWideAtomics);

  InliningPlan plan;
  DenseMap<const Function *, Properties> known;
  DenseMap<const Function *, uint64_t> lengths;
  for (Function *function : *functions) {
    expandConstantExpressions(*function);
    Properties properties{containsPointer(function->getFunctionType())};
    uint64_t length = function->getInstructionCount();
    for (Instruction &instruction : instructions(*function))
      properties.add(propertiesOf(instruction));
    for (const CallInst *call : callsToDefinitions(*function)) {
      properties.add(known.lookup(call->getCalledFunction()));
      length = SaturatingAdd(length, lengths.lookup(call->getCalledFunction()));
    }
    known[function] = properties;
    if (properties.needsKernel)
      plan.needingKernel.insert(function);

    const bool isNotWorthCall = !function->hasFnAttribute(Attribute::NoInline) &&
                                (length <= largestSmallFunction || function->hasOneUse());
    if (isKernel(*function) || hasUnfitSignature(*function, target) || properties.usesAddresses ||
        ((properties.touchesPointers || properties.needsKernel) &&
         (inlinesAllPointers || isNotWorthCall))) {
      plan.inlined.insert(function);
      lengths[function] = length;
    }
  }
  // Inlining can double a function's size at each level of calls.
  auto sizes = estimateSizes(*functions, target, plan.inlined);
  if (!sizes)
    return sizes.error();
  plan.sizes = std::move(*sizes);
  return plan;
}

SmallVector<CallInst *> callsToDefinitions(Function &function) {
  SmallVector<CallInst *> calls;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallInst>(&instruction);
        call != nullptr && !call->getCalledFunction()->isDeclaration())
      calls.push_back(call);
  return calls;
}

Status inlineCall(CallInst &call, SmallVectorImpl<CallInst *> &uncovered) {
  InlineFunctionInfo info;
  const InlineResult result =
      InlineFunction(call, info, /*MergeAttributes=*/false, nullptr, /*InsertLifetime=*/false);
  if (!result.isSuccess())
    return refuse(call, Twine("it cannot be inlined: ") + result.getFailureReason());
  for (CallBase *inner : info.InlinedCallSites)
    if (!inner->getCalledFunction()->isDeclaration())
      uncovered.push_back(cast<CallInst>(inner));
  return Success{};
}

Status inlineCalls(SmallVectorImpl<CallInst *> &calls, const FunctionSet &callees) {
  SmallVector<CallInst *> others;
  // Last first: each call then splits off only the code up to the next one.
  while (!calls.empty()) {
    CallInst *call = calls.pop_back_val();
    if (!callees.contains(call->getCalledFunction()))
      others.push_back(call);
    else if (Status status = inlineCall(*call, calls); !status)
      return status;
  }
  calls.assign(others.rbegin(), others.rend());
  return Success{};
}

Status inlineCalledKernels(Module &module, const Target &target) {
  FunctionSet kernels;
  for (const Function &kernel : make_filter_range(module, isKernel))
    if (any_of(kernel.users(), IsaPred<CallInst>))
      kernels.insert(&kernel);
  if (kernels.empty())
    return Success{};
  const Result<std::vector<Function *>> functions = functionsBottomUp(module);
  if (!functions)
    return functions.error();
  if (const auto sizes = estimateSizes(*functions, target, kernels); !sizes)
    return sizes.error();
  for (Function *function : *functions) {
    SmallVector<CallInst *> calls = callsToDefinitions(*function);
    if (Status status = inlineCalls(calls, kernels); !status)
      return status;
  }
  return Success{};
}

Status inlinePointerFunctions(Module &module, const Target &target) {
  keepOnlyKernels(module);
  const Result<InliningPlan> plan = planInlining(module, target, /*inlinesAllPointers=*/true);
  if (!plan)
    return plan.error();
  for (Function &kernel : make_filter_range(module, isKernel)) {
    SmallVector<CallInst *> calls = callsToDefinitions(kernel);
    if (Status status = inlineCalls(calls, plan->inlined); !status)
      return status;
  }
  return Success{};
}

} // namespace spvfit

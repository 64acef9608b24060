// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A compute shader has no instruction that ends an invocation, other than its kernel's return. So a
// trap sets a private flag and returns, and each caller that sees the flag returns too.

#include "RustPanics.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "spvfit/LLVM/Import.h"
#include "spvfit/LLVM/Passes.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace spvfit {
namespace {

bool isTrap(const Function &function) {
  return function.isDeclaration() &&
         (isRustPanic(function) ||
          is_contained<StringRef>({"__assertfail", "__assert_fail"}, function.getName()) ||
          is_contained({Intrinsic::trap, Intrinsic::ubsantrap}, function.getIntrinsicID()));
}

SmallVector<CallInst *> callsOf(Function &function) {
  SmallVector<CallInst *> calls;
  for (Use &use : function.uses())
    if (auto *call = dyn_cast<CallInst>(use.getUser()); call != nullptr && call->isCallee(&use))
      calls.push_back(call);
  return calls;
}

/// What no longer holds of a function that may set the flag and return nothing of use.
template <typename Callable> void dropPromises(Callable &callable) {
  for (Attribute::AttrKind kind : {Attribute::NoReturn, Attribute::Memory, Attribute::Speculatable})
    callable.removeFnAttr(kind);
  callable.setAttributes(callable.getAttributes().removeAttributesAtIndex(
      callable.getContext(), AttributeList::ReturnIndex));
  for (unsigned position = 0; position < callable.arg_size(); ++position)
    for (Attribute::AttrKind kind : {Attribute::Returned, Attribute::Initializes})
      callable.removeParamAttr(position, kind);
}

/// In place of `first` and the rest of its block.
void stopAt(Instruction &first, GlobalVariable &hasStopped) {
  BasicBlock *block = first.getParent();
  Function &function = *block->getParent();
  changeToUnreachable(&first);
  block->getTerminator()->eraseFromParent();
  IRBuilder<> builder(block);
  if (!function.use_empty())
    builder.CreateStore(builder.getInt32(1), &hasStopped);
  if (function.getReturnType()->isVoidTy())
    builder.CreateRetVoid();
  else
    builder.CreateRet(Constant::getNullValue(function.getReturnType()));
}

} // namespace

Status lowerTraps(Module &module) {
  dropRustPanicMessages(module);
  SetVector<Function *> stopping;
  for (Function &function : make_filter_range(module, isTrap))
    stopping.insert(&function);
  if (stopping.empty())
    return Success{};
  const bool isLibrary = none_of(module, isKernel);
  std::vector<WeakVH> calls;
  for (size_t next = 0; next < stopping.size(); ++next)
    for (CallInst *call : callsOf(*stopping[next])) {
      if (isLibrary && !call->getFunction()->hasLocalLinkage())
        return refuse(*call, "it may trap, and an exported function cannot stop its caller; link "
                             "the library with its kernels");
      stopping.insert(call->getFunction());
      calls.emplace_back(call);
    }

  IntegerType *word = Type::getInt32Ty(module.getContext());
  auto *hasStopped = new GlobalVariable(module, word, false, GlobalValue::InternalLinkage,
                                        ConstantInt::get(word, 0), "stopped", nullptr,
                                        GlobalValue::NotThreadLocal, PrivateSpace);
  for (Function *function : stopping)
    if (!function->isDeclaration())
      dropPromises(*function);
  // A call is gone if it came after another that stops.
  for (Value *remaining : calls) {
    auto *call = cast_or_null<CallInst>(remaining);
    if (call == nullptr)
      continue;
    if (cast<Function>(call->getCalledOperand())->isDeclaration()) {
      stopAt(*call, *hasStopped);
      continue;
    }
    dropPromises(*call);
    call->setTailCall(false);
    Instruction *after = call->getNextNode();
    if (!isa<UnreachableInst>(after)) {
      IRBuilder<> builder(after);
      after = SplitBlockAndInsertIfThen(
          builder.CreateIsNotNull(builder.CreateLoad(word, hasStopped)), after, true);
    }
    stopAt(*after, *hasStopped);
  }
  // With the messages of the panics, and the functions that no kernel can stop in.
  if (!isLibrary)
    internalize(module);
  runPipeline(module, "function(unreachableblockelim,dce),globaldce");
  return Success{};
}

} // namespace spvfit

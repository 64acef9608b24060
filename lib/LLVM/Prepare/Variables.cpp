// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What SPIR-V cannot say of a variable.

#include "spvfit/LLVM/DeviceCalls.h"
#include "LLVM/Stages.h"

#include <llvm/Analysis/CFG.h>

using namespace llvm;

namespace spvfit {

/// Any function that is not a kernel may be one that it calls.
static bool isUsedIn(const Value &value, const Function &function) {
  return any_of(value.users(), [&](const User *user) {
    const auto *instruction = dyn_cast<Instruction>(user);
    return instruction != nullptr
               ? instruction->getFunction() == &function || !isKernel(*instruction->getFunction())
               : isa<GlobalVariable>(user) || isUsedIn(*user, function);
  });
}

/// Every invocation writes the same bytes, so it does not matter whose store lands last.
void initializeWorkgroupVariables(IRBuilderBase &builder, Function &kernel) {
  Module &module = *kernel.getParent();
  bool needsBarrier = false;
  for (GlobalVariable &variable : module.globals()) {
    if (variable.getAddressSpace() != LocalSpace || !variable.hasInitializer() ||
        isa<UndefValue>(variable.getInitializer()) || !isUsedIn(variable, kernel))
      continue;
    const uint64_t size = module.getDataLayout().getTypeAllocSize(variable.getValueType());
    const Align alignment = variable.getPointerAlignment(module.getDataLayout());
    if (variable.getInitializer()->isNullValue()) {
      builder.CreateMemSet(&variable, builder.getInt8(0), size, alignment);
    } else {
      auto *image =
          new GlobalVariable(module, variable.getValueType(), true, GlobalValue::InternalLinkage,
                             variable.getInitializer(), variable.getName() + ".initial", &variable,
                             GlobalValue::NotThreadLocal, ConstantSpace);
      builder.CreateMemCpy(&variable, alignment, image, alignment, size);
    }
    needsBarrier = true;
  }
  if (needsBarrier)
    createDeviceCall(builder, DeviceCall::Barrier, builder.getVoidTy(),
                     builder.getInt32(LocalFence));
}

AllocaInst *copyToVariable(IRBuilderBase &builder, Type *type, Value *source, MaybeAlign alignment,
                           unsigned space) {
  AllocaInst *copy = builder.CreateAlloca(type, space);
  copy->setAlignment(std::max(copy->getAlign(), alignment.valueOrOne()));
  builder.CreateMemCpy(copy, copy->getAlign(), source, alignment,
                       copy->getDataLayout().getTypeAllocSize(type));
  return copy;
}

bool hasFixedPlace(AllocaInst &allocation) {
  const std::optional<TypeSize> size = allocation.getAllocationSize(allocation.getDataLayout());
  BasicBlock *block = allocation.getParent();
  SmallVector<BasicBlock *> after(successors(block));
  return size && !size->isScalable() &&
         (allocation.isStaticAlloca() || !isPotentiallyReachableFromMany(after, block, nullptr));
}

} // namespace spvfit

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The start of a kernel on Vulkan, which does what OpenCL's dispatch would have done.

#include "spvfit/LLVM/DeviceCalls.h"
#include "LLVM/Handles.h"
#include "LLVM/Legalize/PointerAnalysis.h"
#include "LLVM/Stages.h"

using namespace llvm;

namespace spvfit {
namespace {

Value *loadValue(IRBuilderBase &builder, const Argument &argument, Value *block, uint32_t offset) {
  Type *type = valueTypeOf(argument);
  const Align alignment = naturalAlignment(argument, type);
  Value *address = builder.CreateConstInBoundsGEP1_32(builder.getInt8Ty(), block, offset);
  if (type == argument.getType())
    return builder.CreateAlignedLoad(type, address, alignment, argument.getName());
  // The kernel may write to it, or index it differently in each invocation.
  AllocaInst *copy = builder.CreateAlloca(type, nullptr, argument.getName());
  copy->setAlignment(alignment);
  builder.CreateMemCpy(copy, alignment, address, alignment,
                       argument.getParent()->getDataLayout().getTypeAllocSize(type));
  return builder.CreatePointerBitCastOrAddrSpaceCast(copy, argument.getType());
}

} // namespace

void applyInterface(Function &kernel, const KernelInfo &info) {
  LLVMContext &context = kernel.getContext();
  SmallVector<Type *> parameters;
  for (const Argument &argument : kernel.args())
    if (valueTypeOf(argument) == nullptr)
      parameters.push_back(argument.getType());
  if (info.valueBytes != 0)
    parameters.push_back(
        PointerType::get(context, info.valueBinding ? ConstantSpace : PushConstantSpace));

  // Calls to it were inlined, but functions that are about to go may still have one.
  Function *adapted = moveBody(kernel, parameters);
  adapted->setSubprogram(kernel.getSubprogram());
  adapted->setMetadata("reqd_work_group_size", kernel.getMetadata("reqd_work_group_size"));

  Argument *block = info.valueBytes != 0 ? std::prev(adapted->arg_end()) : nullptr;
  if (block != nullptr) {
    block->setName("values");
    block->addAttr(Attribute::NoAlias);
  }
  IRBuilder<> builder(context);
  builder.SetInsertPointPastAllocas(adapted);
  Argument *next = adapted->arg_begin();
  for (auto [argument, described] : zip(kernel.args(), info.arguments)) {
    if (described.kind == ArgumentKind::Image || described.kind == ArgumentKind::Sampler) {
      argument.replaceAllUsesWith(
          createArgumentHandle(builder, argument.getType(), argument.getArgNo()));
    } else if (described.kind != ArgumentKind::Value) {
      next->takeName(&argument);
      // A buffer starts with its first cell, whatever its address.
      if (described.kind == ArgumentKind::Buffer)
        next->addAttr(Attribute::getWithAlignment(context, Align(largestAlignmentBits / 8)));
      if (argument.hasNoAliasAttr())
        next->addAttr(Attribute::NoAlias);
      argument.replaceAllUsesWith(next++);
    } else if (described.size != 0) {
      argument.replaceAllUsesWith(loadValue(builder, argument, block, described.offset));
    } else {
      argument.replaceAllUsesWith(PoisonValue::get(argument.getType()));
    }
  }
  kernel.eraseFromParent();
  initializeWorkgroupVariables(builder, *adapted);
}

} // namespace spvfit

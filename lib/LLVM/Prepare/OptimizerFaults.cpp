// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "OptimizerFaults.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Vectorize/VectorCombine.h>

using namespace llvm;

namespace spvfit {

static bool hasOddLanes(const Type *type) {
  return type->isIntOrIntVectorTy() && type->isVectorTy() &&
         !isPowerOf2_32(type->getScalarSizeInBits());
}

std::vector<WeakVH> hideRaggedCasts(Module &module) {
  std::vector<WeakVH> hidden;
  for (Function &function : module)
    for (Instruction &cast : make_early_inc_range(instructions(function))) {
      if (!isa<BitCastInst>(cast))
        continue;
      Value *source = cast.getOperand(0);
      if (!hasOddLanes(source->getType()) && !hasOddLanes(cast.getType()))
        continue;
      Function *opaque =
          Function::Create(FunctionType::get(cast.getType(), source->getType(), false),
                           GlobalValue::ExternalLinkage, "spvfit.bitcast", module);
      opaque->setDoesNotAccessMemory();
      opaque->setDoesNotThrow();
      opaque->setWillReturn();
      ReplaceInstWithInst(&cast, CallInst::Create(opaque, source));
      hidden.emplace_back(opaque);
    }
  return hidden;
}

void restoreRaggedCasts(ArrayRef<WeakVH> hidden) {
  for (Value *opaque : hidden) {
    if (opaque == nullptr)
      continue;
    for (User *call : make_early_inc_range(opaque->users()))
      ReplaceInstWithInst(cast<Instruction>(call),
                          new BitCastInst(call->getOperand(0), call->getType()));
    cast<Function>(opaque)->eraseFromParent();
  }
}

bool isSafeToRun(StringRef pass, const Any &unit) {
  return pass != VectorCombinePass::name() ||
         none_of(instructions(*any_cast<const Function *>(unit)), [](const Instruction &load) {
           return isa<LoadInst>(load) && hasOddLanes(load.getType());
         });
}

} // namespace spvfit

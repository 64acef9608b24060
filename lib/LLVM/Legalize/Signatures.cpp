// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What both APIs do to a module's functions before and after their bodies are legalized.

#include "WordEmitter.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Passes.h"
#include "LLVM/Decode.h"
#include "LLVM/Stages.h"
#include "LLVM/Types.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace spvfit {
namespace {

Function *declareBeside(Function &old, FunctionType *type) {
  Function *function = Function::Create(type, old.getLinkage(), old.getAddressSpace());
  old.getParent()->getFunctionList().insert(old.getIterator(), function);
  function->setCallingConv(old.getCallingConv());
  function->setVisibility(old.getVisibility());
  function->setDSOLocal(old.isDSOLocal());
  return function;
}

/// Of a parameter that keeps its type. What it points to may change type.
AttributeSet keptAttributes(const Argument &argument, const Target &target) {
  LLVMContext &context = argument.getContext();
  AttrBuilder attributes(context, argument.getAttributes());
  attributes.removeAttribute(Attribute::Returned);
  for (Attribute::AttrKind kind : {Attribute::ByVal, Attribute::ByRef, Attribute::StructRet})
    if (Type *pointee = attributes.getTypeAttr(kind);
        pointee != nullptr && !isLegalInMemory(target, pointee)) {
      const DataLayout &layout = argument.getParent()->getDataLayout();
      attributes.addTypeAttr(kind, StructType::get(storageTypeFor(target, pointee, layout)));
      attributes.addAlignmentAttr(
          argument.getParamAlign().value_or(layout.getABITypeAlign(pointee)));
    }
  return AttributeSet::get(context, attributes);
}

Function *declareReplacement(Function &old, const Target &target) {
  const DataLayout &layout = old.getDataLayout();
  SmallVector<Type *> parameters;
  SmallVector<AttributeSet> attributes;
  for (const Argument &argument : old.args()) {
    // On Vulkan a pointer that is still a parameter is a root.
    if (isKernel(old) || isLegal(target, argument.getType()) || argument.getType()->isPointerTy()) {
      parameters.push_back(argument.getType());
      attributes.push_back(keptAttributes(argument, target));
    } else {
      append_range(parameters, partTypes(target, argument.getType(), layout));
      attributes.resize(parameters.size());
    }
  }
  Type *result = returnTypeFor(old.getContext(), partTypes(target, old.getReturnType(), layout));
  Function *replacement = declareBeside(old, FunctionType::get(result, parameters, false));
  replacement->copyMetadata(&old, 0);
  const AttributeList before = old.getAttributes();
  replacement->setAttributes(AttributeList::get(
      old.getContext(), before.getFnAttrs(),
      isLegal(target, old.getReturnType()) ? before.getRetAttrs() : AttributeSet(), attributes));
  return replacement;
}

/// SPIR-V has no such instruction, and no poison.
void dropFreezes(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (isa<FreezeInst>(instruction)) {
      instruction.replaceAllUsesWith(instruction.getOperand(0));
      instruction.eraseFromParent();
    }
}

} // namespace

Function *moveBody(Function &old, ArrayRef<Type *> parameters) {
  Function *function =
      declareBeside(old, FunctionType::get(old.getReturnType(), parameters, false));
  function->takeName(&old);
  if (old.hasFnAttribute(exactDivisionAttribute))
    function->addFnAttr(exactDivisionAttribute);
  function->splice(function->end(), &old);
  old.replaceAllUsesWith(function);
  return function;
}

Status prepareFunctions(ArrayRef<Function *> functions, const Target &target) {
  for (Function *function : functions) {
    if (Status status = checkOperations(*function, target); !status)
      return status;
    expandOperations(*function, target);
  }
  return Success{};
}

FunctionMap declareReplacements(ArrayRef<Function *> functions, const Target &target) {
  FunctionMap replacements;
  for (Function *function : functions)
    replacements[function] = declareReplacement(*function, target);
  return replacements;
}

void installReplacements(Module &module, ArrayRef<Function *> functions,
                         const FunctionMap &replacements) {
  for (Function *function : functions)
    function->dropAllReferences();
  for (Function *function : functions) {
    replacements.at(function)->takeName(function);
    function->replaceAllUsesWith(replacements.at(function));
    function->eraseFromParent();
  }
  // It describes a C library, and holds the last i64.
  if (NamedMDNode *aliasing = module.getNamedMetadata("llvm.errno.tbaa"))
    module.eraseNamedMetadata(aliasing);
  // Words that nothing reads go here, those carried round loops among them.
  runPipeline(module, "function(adce,unreachableblockelim),globaldce");
  for (Function &function : module) {
    hoistDivisors(function);
    dropFreezes(function);
  }
}

} // namespace spvfit

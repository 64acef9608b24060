// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FunctionLegalizer.h"
#include "Stages.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Passes.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace spvfit {
namespace {

Function *declareTwin(Function &old, const Target &target) {
  const DataLayout &layout = old.getDataLayout();
  FunctionType *type = old.getFunctionType();
  if (!isKernel(old)) {
    SmallVector<Type *> parameters;
    for (Type *parameter : type->params())
      append_range(parameters, partTypes(target, parameter, layout));
    type = FunctionType::get(
        returnTypeFor(old.getContext(), partTypes(target, old.getReturnType(), layout)), parameters,
        false);
  }
  Function *twin = Function::Create(type, old.getLinkage(), old.getAddressSpace());
  old.getParent()->getFunctionList().insert(old.getIterator(), twin);
  twin->setCallingConv(old.getCallingConv());
  twin->copyMetadata(&old, 0);
  if (isKernel(old))
    twin->setAttributes(old.getAttributes());
  else if (old.isConvergent())
    twin->setConvergent();
  return twin;
}

/// The limit that packing tags into 32-bit addresses puts on the kernel's buffers.
std::optional<uint32_t> bufferLimitOf(const Function &kernel, MemoryLayout &memory) {
  for (const Root &root : memory.pointersOf(kernel).roots())
    if (root.storageClass == StorageClass::Buffer)
      if (const std::optional<uint32_t> limit = memory.sizeLimitOf(root, kernel))
        return limit;
  return std::nullopt;
}

Status legalizeFunctions(Module &module, ArrayRef<Function *> functions, const Target &target,
                         Reflection &reflection) {
  FunctionMap twins;
  for (Function *function : functions)
    twins[function] = declareTwin(*function, target);
  MemoryLayout memory(module, functions, target);
  for (Function *function : functions)
    if (Status status = FunctionLegalizer(*function, twins, memory, target).run(); !status)
      return status;
  for (KernelInfo &kernel : reflection.kernels)
    kernel.maxBufferBytes = bufferLimitOf(*module.getFunction(kernel.name), memory);

  for (Function *function : functions)
    function->dropAllReferences();
  for (Function *function : functions) {
    twins[function]->takeName(function);
    function->replaceAllUsesWith(twins[function]);
    function->eraseFromParent();
  }
  return Success{};
}

Result<Reflection> applyInterfaces(Module &module, const Target &target) {
  Reflection reflection;
  for (Function &kernel : make_early_inc_range(module)) {
    if (!isKernel(kernel))
      continue;
    const Result<KernelInfo> info = describeKernel(kernel, target);
    if (!info)
      return info.error();
    applyInterface(kernel, *info);
    reflection.kernels.push_back(*info);
    reflection.specializesWorkgroupSize |= !info->requiredWorkgroupSize;
  }
  return reflection;
}

} // namespace

Result<Reflection> legalizeForVulkan(Module &module, const Target &target) {
  if (Status status = inlinePointerFunctions(module, target); !status)
    return status.error();
  Result<Reflection> reflection = applyInterfaces(module, target);
  if (!reflection)
    return reflection;
  runPipeline(module, "globaldce,function(lower-constant-intrinsics,scalarize-masked-mem-intrin,"
                      "unreachableblockelim,sroa,adce)");

  const Result<std::vector<Function *>> functions = functionsBottomUp(module);
  if (!functions)
    return functions.error();
  for (Function *function : *functions) {
    if (Status status = checkOperations(*function, target); !status)
      return status.error();
    expandOperations(*function, target);
    reflection->specializesWorkDimensions |=
        any_of(instructions(*function), [](Instruction &instruction) {
          return deviceCallOf(instruction) == DeviceCall::WorkDimensions;
        });
  }
  if (Status status = legalizeFunctions(module, *functions, target, *reflection); !status)
    return status.error();

  // The accesses that this describes have all been replaced.
  if (NamedMDNode *aliasing = module.getNamedMetadata("llvm.errno.tbaa"))
    module.eraseNamedMetadata(aliasing);
  // Words that nothing reads go here, those carried round loops among them.
  runPipeline(module, "function(adce),globaldce");
  return reflection;
}

} // namespace spvfit

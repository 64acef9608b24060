// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The module-level steps for Vulkan.

#include "MemoryLayout.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Passes.h"
#include "LLVM/Legalize/FunctionLegalizer.h"
#include "LLVM/Stages.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace spvfit {
namespace {

/// The limit that packing tags into 32-bit addresses puts on the kernel's buffers.
std::optional<uint32_t> bufferLimitOf(const Function &kernel, MemoryLayout &memory) {
  for (const Root &root : memory.pointersOf(kernel).roots())
    if (root.storageClass == StorageClass::Buffer)
      if (const std::optional<uint32_t> limit = memory.sizeLimitOf(root, kernel))
        return limit;
  return std::nullopt;
}

} // namespace

Result<Reflection> legalizeForVulkan(Module &module, const Target &target) {
  // Only what a kernel reaches can be legalized, and all else is dropped.
  if (none_of(module, isKernel) && !all_of(module, std::mem_fn(&Function::isDeclaration)))
    return Diagnostic{"there is no kernel; mark one with 'kernel' or 'spir_kernel'",
                      {module.getModuleIdentifier()}};
  if (Status status = inlinePointerFunctions(module, target); !status)
    return status.error();
  Result<Reflection> reflection = adaptKernels(module, target, applyInterface);
  if (!reflection)
    return reflection;
  reflection->specializesWorkgroupSize = any_of(
      reflection->kernels, [](const KernelInfo &kernel) { return !kernel.requiredWorkgroupSize; });
  runPipeline(module, "globaldce,function(lower-constant-intrinsics,scalarize-masked-mem-intrin,"
                      "unreachableblockelim,sroa,adce,unreachableblockelim,"
                      // Neighbouring accesses become one, which may cover whole words.
                      "infer-alignment,load-store-vectorizer)");

  const Result<std::vector<Function *>> functions = functionsBottomUp(module);
  if (!functions)
    return functions.error();
  if (Status status = prepareFunctions(*functions, target); !status)
    return status.error();

  const FunctionMap twins = declareTwins(*functions, target);
  MemoryLayout memory(module, *functions, target);
  for (Function *function : *functions) {
    if (Status status = legalizeWithLogicalPointers(*function, twins, target, memory); !status)
      return status.error();
    reflection->specializesWorkDimensions |=
        any_of(instructions(*function), [](Instruction &instruction) {
          return deviceCallOf(instruction) == DeviceCall::WorkDimensions;
        });
  }
  for (KernelInfo &kernel : reflection->kernels)
    kernel.maxBufferBytes = bufferLimitOf(*module.getFunction(kernel.name), memory);
  replaceByTwins(module, *functions, twins);
  return reflection;
}

} // namespace spvfit

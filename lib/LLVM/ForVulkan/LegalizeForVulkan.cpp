// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The module-level steps for Vulkan.

#include "MemoryLayout.h"
#include "Specialize.h"
#include "Tables.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Passes.h"
#include "LLVM/Legalize/FunctionLegalizer.h"
#include "LLVM/Prepare/Inline.h"
#include "LLVM/Stages.h"

#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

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

/// clspv's reflection has the tables as one string of hexadecimal digits, within one instruction.
constexpr uint64_t maxClspvTableBytes = 131000;

SmallVector<CallInst *> rangeCallsIn(Module &module) {
  SmallVector<CallInst *> calls;
  for (Function &function : module)
    for (User *user : function.isDeclaration()
                          ? function.users()
                          : make_range(function.user_end(), function.user_end()))
      if (deviceCallOf(*user) == DeviceCall::Range)
        calls.push_back(cast<CallInst>(user));
  return calls;
}

/// Only the items that some kernel reads take room.
std::map<RangeItem, uint32_t> layOutRange(Module &module) {
  std::map<RangeItem, uint32_t> offsets;
  for (const CallInst *call : rangeCallsIn(module))
    offsets.try_emplace(static_cast<RangeItem>(immediateOf(*call, 0)));
  for (auto [position, item] : enumerate(offsets))
    item.second = position * rangeItemBytes;
  return offsets;
}

void lowerRange(Module &module, const std::map<RangeItem, uint32_t> &offsets) {
  for (CallInst *call : rangeCallsIn(module)) {
    IRBuilder<> builder(call);
    const uint32_t offset =
        offsets.at(static_cast<RangeItem>(immediateOf(*call, 0))) + 4 * immediateOf(*call, 1);
    call->replaceAllUsesWith(createDeviceCall(builder, DeviceCall::PushConstant, call->getType(),
                                              builder.getInt32(offset)));
    call->eraseFromParent();
  }
}

/// A set that would be empty takes no number.
void numberSets(Reflection &reflection, const InterfaceOptions &interface) {
  const uint32_t samplerSets = reflection.literalSamplers.empty() ? 0 : 1;
  reflection.argumentSet = interface.followsClspv ? samplerSets : 0;
  reflection.samplerSet = interface.followsClspv ? 0 : 1;
  reflection.tableSet = 1 + samplerSets;
}

void noteUnusedBuffers(const Function &kernel, KernelInfo &info) {
  const Argument *parameter = kernel.arg_begin();
  for (ArgumentInfo &argument : info.arguments)
    if (argument.kind == ArgumentKind::Buffer)
      argument.isUsed = !(parameter++)->use_empty();
    else if (argument.kind == ArgumentKind::Local)
      ++parameter;
}

/// Gives each kernel its interface, and each function its roots.
Result<Reflection> bindToInterface(Module &module, const Target &target,
                                   const InterfaceOptions &interface) {
  keepOnlyKernels(module);
  if (Status status = inlineCalledKernels(module, target); !status)
    return status.error();
  const std::map<RangeItem, uint32_t> range = layOutRange(module);
  Result<Reflection> reflection =
      adaptKernels(module, target, applyInterface, interface, range.size() * rangeItemBytes);
  if (!reflection)
    return reflection;
  reflection->rangeOffsets = range;
  reflection->hasPartialGroups = interface.pushesRegions;
  reflection->specializesWorkgroupSize =
      interface.pushesRegions || any_of(reflection->kernels, [](const KernelInfo &kernel) {
        return !kernel.requiredWorkgroupSize;
      });
  if (interface.hasTableBuffer)
    reflection->tables =
        moveTablesToBuffer(module, interface.followsClspv ? maxClspvTableBytes : INT32_MAX);
  poolStoredTables(module);
  if (Status status = specializeFunctions(module, target); !status)
    return status.error();
  lowerRange(module, range);
  return reflection;
}

Result<Reflection> legalize(Module &module, const Target &target,
                            const InterfaceOptions &interface) {
  // Only what a kernel reaches can be legalized, and all else is dropped.
  if (none_of(module, isKernel) && !all_of(module, std::mem_fn(&Function::isDeclaration)))
    return Diagnostic{"there is no kernel; mark one with 'kernel' or 'spir_kernel'",
                      {module.getModuleIdentifier()}};
  Result<Reflection> reflection = bindToInterface(module, target, interface);
  if (!reflection)
    return reflection;
  runPipeline(module, "globaldce,function(lower-constant-intrinsics,scalarize-masked-mem-intrin,"
                      "unreachableblockelim,sroa,adce,unreachableblockelim,"
                      // Neighbouring accesses become one, which may cover whole words.
                      "infer-alignment,load-store-vectorizer)");

  const Result<std::vector<Function *>> functions = functionsBottomUp(module);
  if (!functions)
    return functions.error();
  for (KernelInfo &kernel : reflection->kernels)
    for (ArgumentInfo &argument : kernel.arguments)
      argument.isUsed = !argument.hasBinding();
  for (Function *function : *functions)
    if (Status status = lowerImages(*function, *reflection); !status)
      return status.error();
  numberSets(*reflection, interface);
  if (Status status = prepareFunctions(*functions, target); !status)
    return status.error();

  for (Function *function : *functions)
    poolStoredArrays(*function);

  const FunctionMap replacements = declareReplacements(*functions, target);
  MemoryLayout memory(module, *functions, target);
  for (Function *function : *functions) {
    if (Status status = legalizeWithLogicalPointers(*function, replacements, target, memory);
        !status)
      return status.error();
    reflection->specializesWorkDimensions |=
        any_of(instructions(*function), [](Instruction &instruction) {
          return deviceCallOf(instruction) == DeviceCall::WorkDimensions;
        });
  }
  for (KernelInfo &kernel : reflection->kernels)
    kernel.maxBufferBytes = bufferLimitOf(*module.getFunction(kernel.name), memory);
  installReplacements(module, *functions, replacements);
  for (KernelInfo &kernel : reflection->kernels)
    noteUnusedBuffers(*module.getFunction(kernel.name), kernel);
  return reflection;
}

/// Only legalization tells whether a kernel follows a pointer that the host gave as data.
bool compilesAsDeclared(const Module &module, const Target &target,
                        const InterfaceOptions &interface) {
  LLVMContext &context = module.getContext();
  std::unique_ptr<DiagnosticHandler> handler = context.getDiagnosticHandler();
  context.setDiagnosticHandler(std::make_unique<DiagnosticHandler>());
  context.setDiagnosticHandlerCallBack([](const DiagnosticInfo *, void *) {});
  const bool compiles = static_cast<bool>(legalize(*CloneModule(module), target, interface));
  context.setDiagnosticHandler(std::move(handler));
  return compiles;
}

} // namespace

Result<Reflection> legalizeForVulkan(Module &module, const Target &target,
                                     const InterfaceOptions &interface) {
  // Where such pointers are only data, they keep the host's bits. clvk binds only what is declared.
  if (!interface.followsClspv && hasMemberPointers(module) &&
      !compilesAsDeclared(module, target, interface)) {
    if (Status status = inlineCalledKernels(module, target); !status)
      return status.error();
    bindMemberPointers(module);
  }
  return legalize(module, target, interface);
}

} // namespace spvfit

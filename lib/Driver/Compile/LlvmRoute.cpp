// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "LlvmRoute.h"

#include "Rewrite/Memory/WorkgroupMemory.h"
#include "SpirvRoute.h"
#include "WebGpuRoute.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "spvfit/LLVM/Import.h"
#include "spvfit/LLVM/Legalize.h"
#include "spvfit/LLVM/Passes.h"
#include "spvfit/LLVM/Survey.h"
#include "spvfit/OpenCL/Builtins.h"
#include "spvfit/OpenCL/Writer.h"
#include "spvfit/SPIRV/Parse.h"
#include "spvfit/SPIRV/Tools.h"
#include "spvfit/Vulkan/Writer.h"
#include "LLVM/ForVulkan/Tables.h"
#include "LLVM/Warning.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace spvfit {
namespace {

constexpr StringLiteral temporaryDebugInfo = "spvfit.temporary.debug.info";

std::string printIr(const Module &module) {
  const std::unique_ptr<Module> copy = CloneModule(module);
  if (NamedMDNode *mark = copy->getNamedMetadata(temporaryDebugInfo)) {
    copy->eraseNamedMetadata(mark);
    StripDebugInfo(*copy);
  }
  std::string text;
  raw_string_ostream(text) << *copy;
  return text;
}

/// Debian's LLVM has no assertions, so nothing else would notice.
Status verify(const Module &module, const char *suspect) {
  std::string report;
  raw_string_ostream stream(report);
  if (verifyModule(module, &stream))
    return Diagnostic{suspect + (": " + StringRef(report).split('\n').first.str()),
                      {module.getModuleIdentifier()}};
  return Success{};
}

/// The others become plain functions, since the chosen one may call them, and go if it does not.
void dropOtherKernels(Module &module, StringRef name) {
  const Function *wanted = module.getFunction(name);
  if (wanted == nullptr || !isKernel(*wanted))
    return;
  for (Function &function : make_filter_range(module, isKernel))
    if (&function != wanted) {
      function.setCallingConv(CallingConv::SPIR_FUNC);
      for (User *user : function.users())
        if (auto *call = dyn_cast<CallInst>(user))
          call->setCallingConv(CallingConv::SPIR_FUNC);
    }
  internalize(module);
  runPipeline(module, "globaldce");
}

/// Only those that are one instruction of the device's: the others would be formulas of it.
void allowNativeBuiltins(Module &module, ArrayRef<std::string> names) {
  constexpr auto instructions = std::to_array<StringRef>(
      {"acos", "asin", "atan", "atan2", "cos", "cosh", "exp", "exp2", "fma", "log", "log2", "rsqrt",
       "sin", "sinh", "sqrt", "tan", "tanh"});
  for (Function &function : module)
    if (const std::string name = names.empty() ? "" : sourceName(function);
        function.isDeclaration() && is_contained(names, name) && is_contained(instructions, name))
      for (User *user : function.users())
        if (isa<CallInst>(user) && isa<FPMathOperator>(user))
          cast<CallInst>(user)->setHasApproxFunc(true);
}

/// Brings what a front end wrote to the form that the later steps take, or refuses it.
Status accept(Module &module, const CompileOptions &options) {
  if (isForOtherGpu(module)) {
    if (Status status = importFromOtherGpu(module); !status)
      return status;
    if (Status status = verify(module, "the import failed, which is a fault in spvfit"); !status)
      return status;
  }
  dropOtherKernels(module, options.onlyKernel);
  allowNativeBuiltins(module, options.nativeBuiltins);
  if (Status status = fixWorkgroupSizes(module, options); !status)
    return status;
  if (Status status = lowerTraps(module); !status)
    return status;
  if (Status status = checkInput(module); !status)
    return status;
  const bool isLibrary =
      options.target.traits().hasLinkage && any_of(module, [](const Function &function) {
        return !function.isDeclarationForLinker() && !function.hasLocalLinkage();
      });
  if (none_of(module, isKernel) && !isLibrary)
    return Diagnostic{"there is no kernel; mark one with 'kernel' or 'spir_kernel'",
                      {module.getModuleIdentifier()}};
  return Success{};
}

/// Each completes the sentence "kernel 'k' ...".
std::vector<std::string> limitsThatBind(const KernelInfo &kernel, const DeviceLimits &limits) {
  std::vector<std::string> phrases;
  if (kernel.maxBufferBytes)
    phrases.push_back("keeps buffer addresses in 32 bits, so no buffer may exceed " +
                      std::to_string(*kernel.maxBufferBytes) +
                      " bytes; --index-width 64 lifts the limit");
  auto check = [&](uint64_t needed, const Twine &what, uint32_t limit) {
    if (limit != 0 && needed > limit)
      phrases.push_back(
          ("needs " + Twine(needed) + " " + what + ", and the device promises only " + Twine(limit))
              .str());
  };
  check(std::ranges::count(kernel.arguments, ArgumentKind::Buffer, &ArgumentInfo::kind) +
            (kernel.valueBinding ? 1 : 0),
        "storage buffers", limits.storageBuffers);
  const WorkgroupSize size = kernel.requiredWorkgroupSize.value_or(WorkgroupSize{});
  check(SaturatingMultiply<uint64_t>(uint64_t{size[0]} * size[1], size[2]),
        "invocations in a workgroup", limits.workgroupInvocations);
  for (size_t axis = 0; axis < size.size(); ++axis)
    check(size[axis], Twine("invocations along ") + Twine("XYZ"[axis]), limits.workgroupSize[axis]);
  return phrases;
}

void warnOfLimits(const Module &module, const DeviceLimits &limits, Compiled &compiled) {
  for (const KernelInfo &kernel : compiled.reflection.kernels)
    for (const std::string &phrase : limitsThatBind(kernel, limits))
      compiled.warnings.push_back({"kernel '" + kernel.name + "' " + phrase,
                                   locationOf(*module.getFunction(kernel.name)), true});
}

void collectWarning(const DiagnosticInfo *info, void *warnings) {
  if (const auto *warning = dyn_cast<Warning>(info))
    static_cast<std::vector<Diagnostic> *>(warnings)->push_back(warning->diagnostic);
}

Result<Reflection> legalize(Module &module, const Target &target, const InterfaceOptions &interface,
                            std::vector<Diagnostic> &warnings) {
  module.getContext().setDiagnosticHandlerCallBack(collectWarning, &warnings);
  const scope_exit forget([&] { module.getContext().setDiagnosticHandlerCallBack(nullptr); });
  switch (target.api()) {
  case Api::Vulkan:
  case Api::WebGPU:
    return legalizeForVulkan(module, target, interface);
  case Api::OpenCL:
    break;
  }
  return legalizeForOpenCL(module, target);
}

Result<spirv::Words> write(Module &module, const Reflection &reflection, const Target &target) {
  switch (target.api()) {
  case Api::Vulkan:
  case Api::WebGPU:
    return writeVulkanSpirv(module, reflection, target);
  case Api::OpenCL:
    break;
  }
  return writeOpenCLSpirv(module, target);
}

Status checkWorkgroupMemory(const spirv::Words &words, const Target &target) {
  if (target.limits.workgroupBytes == 0)
    return Success{};
  const Result<spirv::Parsed> parsed = spirv::parse(words);
  return parsed ? rewriter::checkWorkgroupMemory(parsed->module, target) : parsed.error();
}

} // namespace

void markDebugInfoTemporary(Module &module) { module.getOrInsertNamedMetadata(temporaryDebugInfo); }

Result<Compiled> compileModule(Module &module, const CompileOptions &options, bool shouldOptimize,
                               Report *report) {
  if (Status status = accept(module, options); !status)
    return status.error();
  InterfaceOptions interface = options.interface;
  interface.globalOffset = options.globalOffset;
  lowerOpenCLBuiltinsFor(module, options.target, interface);
  if (Status status = verify(module, "lowering the builtins failed, which is a fault in spvfit");
      !status)
    return status.error();
  if (shouldOptimize) {
    optimize(module);
    if (Status status = verify(module, "LLVM's optimizer left invalid IR; try -O0"); !status)
      return status.error();
    // It may have merged two calls whose constants differ.
    if (Status status = checkDeviceCalls(module); !status)
      return status.error();
  }

  if (report != nullptr && report->entries.empty())
    survey(module, *report);
  if (report != nullptr && !interface.hasTableBuffer && options.target.traits().hasDescriptors)
    for (const GlobalVariable &table : make_filter_range(module.globals(), suitsTableBuffer))
      report->privateTableBytes += module.getDataLayout().getTypeAllocSize(table.getValueType());
  std::vector<Diagnostic> warnings;
  const Result<Reflection> reflection = legalize(module, options.target, interface, warnings);
  if (!reflection)
    return reflection.error();
  if (report != nullptr) {
    countInstructions(module, *report);
    return Compiled{};
  }
  if (Status status = verify(module, "legalization failed, which is a fault in spvfit"); !status)
    return status.error();
  Compiled compiled{{}, *reflection, warnings};
  warnOfLimits(module, options.target.limits, compiled);
  if (options.outputKind == OutputKind::LlvmIr)
    compiled.output = printIr(module);

  const Result<spirv::Words> words = write(module, *reflection, options.target);
  if (!words)
    return words.error();
  if (const Status valid = spirv::validate(*words, options.target); !valid)
    return Diagnostic{"the output failed validation, which is a fault in spvfit: " +
                      valid.error().message};
  const Result<std::string> output =
      options.target.api() == Api::WebGPU
          ? finishForWebGpu(*words, module.getModuleIdentifier(), options, compiled)
          : formatSpirv(*words, options);
  if (!output)
    return output.error();
  if (const Status room = checkWorkgroupMemory(*words, options.target); !room)
    return Diagnostic{room.error().message, {module.getModuleIdentifier()}};
  if (options.outputKind != OutputKind::LlvmIr)
    compiled.output = *output;
  return compiled;
}

} // namespace spvfit

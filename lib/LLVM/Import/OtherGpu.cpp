// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "OtherGpu.h"

#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Import.h"
#include "spvfit/LLVM/Passes.h"
#include "LLVM/RequiredSize.h"
#include "LLVM/Stages.h"

#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace spvfit {
namespace {

void keepRequiredSize(Function &kernel) {
  const Attribute required = kernel.getFnAttribute("nvvm.reqntid");
  if (!required.isValid())
    return;
  SmallVector<uint32_t> lengths;
  for (StringRef text : split(required.getValueAsString(), ','))
    text.getAsInteger(10, lengths.emplace_back());
  requireWorkgroupSize(kernel, lengths);
}

void adoptConventions(Module &module) {
  // Zig exports a private function through an alias.
  for (GlobalAlias &alias : module.aliases())
    if (auto *function = dyn_cast<Function>(alias.getAliasee());
        function != nullptr && function->hasLocalLinkage() && !alias.hasLocalLinkage()) {
      function->takeName(&alias);
      function->setLinkage(alias.getLinkage());
    }
  resolveAliases(module);
  for (Function &function : module) {
    if (function.hasKernelCallingConv())
      function.setCallingConv(CallingConv::SPIR_KERNEL);
    keepRequiredSize(function);
    for (User *user : function.users())
      if (auto *call = dyn_cast<CallInst>(user);
          call != nullptr && call->getCalledFunction() == &function)
        call->setCallingConv(function.getCallingConv());
  }
  // The rest is for the vendor's runtime, such as the variable by which HIP knows a module.
  if (any_of(module, isKernel)) {
    internalize(module);
    runPipeline(module, "globaldce");
  }
}

} // namespace

bool isForOtherGpu(const Module &module) {
  return is_contained({Triple::nvptx64, Triple::amdgcn}, module.getTargetTriple().getArch());
}

Status importFromOtherGpu(Module &module) {
  adoptConventions(module);
  if (Status status = lowerGpuIntrinsics(module); !status)
    return status;
  return renumberAddressSpaces(module);
}

} // namespace spvfit

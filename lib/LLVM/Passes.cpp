// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/LLVM/Passes.h"

#include "Stages.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "LLVM/Prepare/OptimizerFaults.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>

using namespace llvm;

namespace spvfit {

void internalize(Module &module) {
  for (const char *name : {"llvm.used", "llvm.compiler.used", "llvm.global.annotations"})
    if (GlobalVariable *list = module.getNamedGlobal(name))
      list->eraseFromParent();
  for (GlobalObject &object : module.global_objects()) {
    auto *function = dyn_cast<Function>(&object);
    object.setComdat(nullptr);
    if (function != nullptr && isKernel(*function))
      object.setLinkage(GlobalValue::ExternalLinkage);
    else if (!object.isDeclaration())
      object.setLinkage(GlobalValue::InternalLinkage);
  }
  resolveAliases(module);
}

void resolveAliases(Module &module) {
  for (GlobalAlias &alias : make_early_inc_range(module.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
}

void optimize(Module &module) {
  // Otherwise the body of a C99 inline function would be dropped unless inlined.
  if (any_of(module, isKernel))
    internalize(module);
  const std::vector<WeakVH> hidden = hideRaggedCasts(module);
  runPipeline(module, "default<O2>");
  restoreRaggedCasts(hidden);
}

static void run(Module &module, function_ref<void(PassBuilder &, ModulePassManager &)> addPasses) {
  // A device has no C library for the optimizer to call.
  TargetLibraryInfoImpl library(module.getTargetTriple());
  library.disableAllFunctions();

  PipelineTuningOptions tuning;
  tuning.LoopVectorization = true;
  tuning.SLPVectorization = true;
  PassInstrumentationCallbacks callbacks;
  callbacks.registerShouldRunOptionalPassCallback(isSafeToRun);
  PassBuilder builder(nullptr, tuning, std::nullopt, &callbacks);
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  functions.registerPass([&] { return TargetLibraryAnalysis(library); });
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);

  ModulePassManager passes;
  addPasses(builder, passes);
  passes.run(module, modules);
}

void inferAddressSpaces(Module &module, unsigned wide) {
  run(module, [&](PassBuilder &, ModulePassManager &passes) {
    passes.addPass(createModuleToFunctionPassAdaptor(InferAddressSpacesPass(wide)));
  });
}

void runPipeline(Module &module, StringRef pipeline) {
  run(module, [&](PassBuilder &builder, ModulePassManager &passes) {
    cantFail(builder.parsePassPipeline(passes, pipeline));
  });
}

} // namespace spvfit

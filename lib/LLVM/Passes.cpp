// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/LLVM/Passes.h"

#include "spvfit/LLVM/DeviceCalls.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Vectorize/VectorCombine.h>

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
  for (GlobalAlias &alias : make_early_inc_range(module.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
}

static constexpr StringLiteral hiddenCast = "spvfit.bitcast";

static bool hasOddLanes(const Type *type) {
  return type->isIntOrIntVectorTy() && type->isVectorTy() &&
         !isPowerOf2_32(type->getScalarSizeInBits());
}

/// LLVM 22 folds a bitcast wrongly unless the one lane width divides the other. Its optimizer
/// makes such a cast of any two, so it sees none with lanes of an odd width.
static void hideRaggedCasts(Module &module) {
  for (Function &function : module)
    for (Instruction &cast : make_early_inc_range(instructions(function))) {
      if (!isa<BitCastInst>(cast))
        continue;
      Value *source = cast.getOperand(0);
      if (!hasOddLanes(source->getType()) && !hasOddLanes(cast.getType()))
        continue;
      Function *opaque =
          Function::Create(FunctionType::get(cast.getType(), source->getType(), false),
                           GlobalValue::ExternalLinkage, hiddenCast, module);
      opaque->setDoesNotAccessMemory();
      opaque->setDoesNotThrow();
      opaque->setWillReturn();
      ReplaceInstWithInst(&cast, CallInst::Create(opaque, source));
    }
}

static void restoreRaggedCasts(Module &module) {
  for (Function &opaque : make_early_inc_range(module)) {
    if (!opaque.getName().starts_with(hiddenCast))
      continue;
    for (User *call : make_early_inc_range(opaque.users()))
      ReplaceInstWithInst(cast<Instruction>(call),
                          new BitCastInst(call->getOperand(0), call->getType()));
    opaque.eraseFromParent();
  }
}

void optimize(Module &module) {
  // Otherwise the body of a C99 inline function would be dropped unless inlined.
  internalize(module);
  hideRaggedCasts(module);
  runPipeline(module, "default<O2>");
  restoreRaggedCasts(module);
}

/// LLVM 22's VectorCombine addresses a lane as an element of an array, which pads i24 to 4 bytes.
static bool isSafeToRun(StringRef pass, const Any &unit) {
  return pass != VectorCombinePass::name() ||
         none_of(instructions(*any_cast<const Function *>(unit)), [](const Instruction &load) {
           return isa<LoadInst>(load) && hasOddLanes(load.getType());
         });
}

void runPipeline(Module &module, StringRef pipeline) {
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
  cantFail(builder.parsePassPipeline(passes, pipeline));
  passes.run(module, modules);
}

} // namespace spvfit

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// spvfit-legalize for the stock opt and clang. docs/opencl.md shows its use.

#include "spvfit/LLVM/Diagnostics.h"
#include "spvfit/LLVM/Hlsl.h"
#include "spvfit/LLVM/Import.h"
#include "spvfit/LLVM/Legalize.h"
#include "spvfit/OpenCL/Builtins.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Operator.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Support/CommandLine.h>

using namespace llvm;

namespace spvfit {
namespace {

constexpr StringLiteral passName = "spvfit-legalize";

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): how LLVM registers an option.
cl::opt<std::string> defaultParameters("spvfit-parameters", cl::init("capabilities=Float64"),
                                       cl::desc("For spvfit-legalize where it is given none"));

/// "target-env=opencl2.0;capabilities=Float64+Float16". A comma would end the pass.
Result<Target> parseParameters(StringRef parameters, StringRef environment) {
  StringRef capabilities;
  StringRef floats = "exact";
  for (StringRef parameter : split(parameters, ';')) {
    if (parameter.consume_front("target-env="))
      environment = parameter;
    else if (parameter.consume_front("capabilities="))
      capabilities = parameter;
    else if (parameter.consume_front("floats="))
      floats = parameter;
    else if (!parameter.empty())
      return Diagnostic{"unknown parameter '" + parameter.str() +
                        "'; choose from target-env capabilities floats"};
  }
  Result<Target> target = Target::forEnvironment(environment);
  if (!target)
    return target;
  for (StringRef name : split(capabilities, '+'))
    if (const Status status = target->enable(name); !status)
      return status.error();
  const Result<Floats> kind = parseFloats(floats);
  if (!kind)
    return kind.error();
  target->floats = *kind;
  if (const Status status = target->checkCapabilities(); !status)
    return status.error();
  return target;
}

Status legalize(Module &module, StringRef parameters) {
  const bool isHlsl = hasHlslEntryPoint(module);
  const Result<Target> target = parseParameters(parameters, isHlsl ? "vulkan1.3" : "opencl2.2");
  if (!target)
    return target.error();
  if (isHlsl)
    return legalizeHlsl(module, *target);
  if (Status status = lowerTraps(module); !status)
    return status;
  if (Status status = checkInput(module); !status)
    return status;
  lowerOpenCLBuiltins(module, *target);
  const Result<Reflection> result = target->traits().hasDescriptors
                                        ? legalizeForVulkan(module, *target)
                                        : legalizeForOpenCL(module, *target);
  return result ? Status(Success{}) : result.error();
}

/// The command has a writer of its own, but a pass leaves that to LLVM's back end.
void warnOfStoredAddresses(const Module &module) {
  for (const GlobalVariable &table : module.globals())
    if (table.hasInitializer() && table.getInitializer()->needsRelocation() &&
        !table.getName().starts_with("llvm."))
      module.getContext().diagnose(DiagnosticInfoGeneric(
          locationOf(table).render() + ": the initializer of '" + table.getName() +
              "' holds an address, for which LLVM's back end writes an "
              "invalid module; use the spvfit command, or SPIRV-LLVM-Translator",
          DS_Warning));
}

struct LegalizePass : PassInfoMixin<LegalizePass> {
  explicit LegalizePass(std::string parameters) : parameters(std::move(parameters)) {}
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) const {
    if (const Status status = legalize(module, parameters); !status) {
      // The tool goes on after an error, and must not meet half-written functions.
      for (Function &function : module)
        function.deleteBody();
      const Diagnostic &error = status.error();
      module.getContext().diagnose(
          DiagnosticInfoGeneric(error.location.render() + ": " + error.message));
    }
    warnOfStoredAddresses(module);
    return PreservedAnalyses::none();
  }

  std::string parameters;
};

void registerCallbacks(PassBuilder &builder) {
  builder.registerPipelineParsingCallback(
      [](StringRef name, ModulePassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
        if (!PassBuilder::checkParametrizedPassName(name, passName))
          return false;
        const StringRef parameters = name.drop_front(passName.size());
        passes.addPass(
            LegalizePass(parameters.empty() ? defaultParameters : parameters.trim("<>").str()));
        return true;
      });
  builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &passes, OptimizationLevel, ThinOrFullLTOPhase) {
        passes.addPass(LegalizePass(defaultParameters));
      });
}

} // namespace
} // namespace spvfit

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "spvfit", SPVFIT_VERSION, spvfit::registerCallbacks};
}

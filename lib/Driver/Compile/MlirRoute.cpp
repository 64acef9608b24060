// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MlirRoute.h"

#include "LlvmRoute.h"
#include "spvfit/MLIR/Frontend.h"

namespace spvfit {

Result<Compiled> compileFromMlir(const Source &source, const CompileOptions &options,
                                 Report *report) {
  const mlirhost::Request request{options.target, options.isEnvironmentGiven,
                                  options.areCapabilitiesGiven, options.indexWidth};
  llvm::LLVMContext context;
  const auto translated =
      mlirhost::translateText(context, source.path, source.contents, request, report);
  if (!translated)
    return translated.error();
  markDebugInfoTemporary(*translated->module);

  CompileOptions completed = options;
  completed.target = translated->target;
  Result<Compiled> compiled =
      compileModule(*translated->module, completed, options.optimize.value_or(false), report);
  if (!compiled || report != nullptr)
    return compiled;
  compiled->target = completed.target;
  compiled->warnings.insert(compiled->warnings.begin(), translated->warnings.begin(),
                            translated->warnings.end());
  for (KernelInfo &kernel : compiled->reflection.kernels)
    for (size_t position = 0; position < kernel.arguments.size(); ++position)
      if (const auto found = translated->elementTypes.find({kernel.name, position});
          found != translated->elementTypes.end())
        kernel.arguments[position].scalarType = found->second.name();
  if (options.outputKind == OutputKind::Mlir) {
    const Result<std::string> text = mlirhost::legalizeText(source.path, source.contents, request);
    if (!text)
      return text.error();
    compiled->output = *text;
  }
  return compiled;
}

} // namespace spvfit

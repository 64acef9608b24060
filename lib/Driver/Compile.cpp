// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Driver/Compile.h"

#include "LlvmRoute.h"
#include "MlirRoute.h"
#include "SpirvRoute.h"
#include "spvfit/OpenCL/Frontend.h"

#include <llvm/ADT/StringSwitch.h>

namespace spvfit {
namespace {

Result<Compiled> compileFromOpenCLC(const Source &source, const CompileOptions &options) {
  llvm::LLVMContext context;
  std::vector<Diagnostic> warnings;
  const auto module = compileOpenCLC(
      context, source.path, source.contents,
      {options.defines, options.includeDirectories, options.openCLStandard}, options.target,
      options.indexWidth.value_or(options.target.defaultIndexWidth()), warnings);
  if (!module)
    return module.error();
  markDebugInfoTemporary(**module);
  Result<Compiled> compiled = compileModule(**module, options, options.optimize.value_or(true));
  if (compiled)
    compiled->warnings.insert(compiled->warnings.begin(), warnings.begin(), warnings.end());
  return compiled;
}

Result<Compiled> compileFromLlvmIr(const Source &source, const CompileOptions &options) {
  llvm::LLVMContext context;
  const auto module = readLlvmIr(context, source);
  if (!module)
    return module.error();
  return compileModule(**module, options, options.optimize.value_or(false));
}

} // namespace

std::optional<Language> languageFor(std::string_view suffix) {
  return llvm::StringSwitch<std::optional<Language>>(suffix)
      .CaseLower("cl", Language::OpenCLC)
      .CasesLower({"ll", "bc"}, Language::LlvmIr)
      .CaseLower("mlir", Language::Mlir)
      .CaseLower("spv", Language::Spirv)
      .CaseLower("spvasm", Language::SpirvAssembly)
      .Default(std::nullopt);
}

Result<Compiled> compile(const Source &source, const CompileOptions &options) {
  const bool isSpirv =
      source.language == Language::Spirv || source.language == Language::SpirvAssembly;
  if (options.outputKind == OutputKind::Mlir && source.language != Language::Mlir)
    return Diagnostic{"--emit mlir needs an MLIR input", {source.path}};
  if (options.outputKind == OutputKind::LlvmIr && isSpirv)
    return Diagnostic{"--emit llvm does not apply to a SPIR-V input", {source.path}};
  switch (source.language) {
  case Language::Mlir:
    return compileFromMlir(source, options);
  case Language::Spirv:
  case Language::SpirvAssembly:
    return compileFromSpirv(source, options);
  case Language::OpenCLC:
    return compileFromOpenCLC(source, options);
  case Language::LlvmIr:
    break;
  }
  return compileFromLlvmIr(source, options);
}

} // namespace spvfit

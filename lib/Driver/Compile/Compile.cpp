// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Driver/Compile.h"

#include "LlvmRoute.h"
#include "MlirRoute.h"
#include "Nesting.h"
#include "SourceFormat.h"
#include "SpirvRoute.h"
#include "spvfit/OpenCL/Frontend.h"

#include <llvm/ADT/StringSwitch.h>

namespace spvfit {
namespace {

Result<Compiled> compileFromOpenCLC(const Source &source, const CompileOptions &options,
                                    Report *report) {
  llvm::LLVMContext context;
  std::vector<Diagnostic> warnings;
  std::vector<std::string> includes;
  const bool isCpp =
      source.path.ends_with(".clcpp") && !options.openCLStandard.starts_with("CLC++");
  const auto module = compileOpenCLC(
      context, source.path, source.contents,
      {options.defines, options.includeDirectories, isCpp ? "CLC++" : options.openCLStandard,
       options.buildFlags},
      options.target, options.indexWidth.value_or(options.target.defaultIndexWidth()), warnings,
      &includes);
  if (!module)
    return module.error();
  markDebugInfoTemporary(**module);
  Result<Compiled> compiled = compileModule(
      **module, options,
      options.optimize.value_or(!llvm::is_contained(options.buildFlags, "-cl-opt-disable")),
      report);
  if (!compiled)
    return compiled;
  compiled->warnings.insert(compiled->warnings.begin(), warnings.begin(), warnings.end());
  compiled->includes = includes;
  return compiled;
}

Result<Compiled> compileFromLlvmIr(const Source &source, const CompileOptions &options,
                                   Report *report) {
  llvm::LLVMContext context;
  const auto module = readLlvmIr(context, source);
  if (!module)
    return module.error();
  return compileModule(**module, options, options.optimize.value_or(false), report);
}

Result<Compiled> route(const Source &given, const CompileOptions &options, Report *report) {
  const Result<Source> checked = checkFormat(given);
  if (!checked)
    return checked.error();
  const Source &source = *checked;
  if (source.language == Language::LlvmIr || source.language == Language::Mlir)
    if (const Status status = checkNesting(source); !status)
      return status.error();
  switch (source.language) {
  case Language::Mlir:
    return compileFromMlir(source, options, report);
  case Language::Spirv:
  case Language::SpirvAssembly:
    return compileFromSpirv(source, options, report);
  case Language::OpenCLC:
    return compileFromOpenCLC(source, options, report);
  case Language::LlvmIr:
    break;
  }
  return compileFromLlvmIr(source, options, report);
}

} // namespace

std::optional<Language> languageFor(std::string_view suffix) {
  return llvm::StringSwitch<std::optional<Language>>(suffix)
      .CasesLower({"cl", "clcpp"}, Language::OpenCLC)
      .CasesLower({"ll", "bc"}, Language::LlvmIr)
      .CaseLower("mlir", Language::Mlir)
      .CaseLower("spv", Language::Spirv)
      .CaseLower("spvasm", Language::SpirvAssembly)
      .Default(std::nullopt);
}

Result<Compiled> compile(const Source &source, const CompileOptions &options) {
  if (options.outputKind == OutputKind::Mlir && source.language != Language::Mlir)
    return Diagnostic{"--emit mlir needs an MLIR input", {source.path}};
  if (options.outputKind == OutputKind::LlvmIr && isSpirv(source.language))
    return Diagnostic{"--emit llvm does not apply to a SPIR-V input", {source.path}};
  return route(source, options, nullptr);
}

std::optional<Report> makeReport(const Source &source, const CompileOptions &options) {
  Report report{options.target};
  if (!route(source, options, &report) && report.entries.empty())
    return std::nullopt;
  for (ReportEntry &entry : report.entries)
    if (entry.location.file.empty())
      entry.location.file = source.path;
  report.finish();
  return report;
}

} // namespace spvfit

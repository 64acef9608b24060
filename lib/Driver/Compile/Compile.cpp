// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Driver/Compile.h"

#include "LlvmRoute.h"
#include "MlirRoute.h"
#include "Nesting.h"
#include "SourceFormat.h"
#include "SpirvRoute.h"
#include "spvfit/LLVM/Import.h"
#include "spvfit/OpenCL/Frontend.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/Linker/Linker.h>

namespace spvfit {
namespace {

Result<Source> check(const Source &given) {
  Result<Source> source = checkFormat(given);
  if (source && (source->language == Language::LlvmIr || source->language == Language::Mlir))
    if (const Status status = checkNesting(*source); !status)
      return status.error();
  return source;
}

/// Adds the warnings and the includes to `read`.
Result<std::unique_ptr<llvm::Module>> readModule(llvm::LLVMContext &context, const Source &given,
                                                 const CompileOptions &options, Compiled &read) {
  const Result<Source> source = check(given);
  if (!source)
    return source.error();
  if (source->language == Language::LlvmIr)
    return readLlvmIr(context, *source);
  if (source->language != Language::OpenCLC)
    return Diagnostic{"only OpenCL C and LLVM IR can be linked", {source->path}};
  const bool isCpp =
      source->path.ends_with(".clcpp") && !options.openCLStandard.starts_with("CLC++");
  std::vector<std::string> includes;
  auto module = compileOpenCLC(
      context, source->path, source->contents,
      {options.defines, options.includeDirectories, isCpp ? "CLC++" : options.openCLStandard,
       options.buildFlags, options.announcesSubgroups},
      options.target, options.indexWidth.value_or(options.target.defaultIndexWidth()),
      read.warnings, &includes);
  llvm::append_range(read.includes, includes);
  if (module)
    markDebugInfoTemporary(**module);
  return module;
}

void keepError(const llvm::DiagnosticInfo *info, void *message) {
  llvm::raw_string_ostream stream(*static_cast<std::string *>(message));
  llvm::DiagnosticPrinterRawOStream printer(stream);
  if (info->getSeverity() == llvm::DS_Error)
    info->print(printer);
}

Result<std::unique_ptr<llvm::Module>> readAndLink(llvm::LLVMContext &context,
                                                  std::span<const Source> sources,
                                                  const CompileOptions &options, Compiled &read) {
  if (sources.empty())
    return Diagnostic{"there is no input"};
  Result<std::unique_ptr<llvm::Module>> all = readModule(context, sources.front(), options, read);
  for (const Source &source : sources.subspan(all ? 1 : sources.size())) {
    Result<std::unique_ptr<llvm::Module>> module = readModule(context, source, options, read);
    if (!module)
      return module;
    if ((*module)->getDataLayout().getPointerSize() != (*all)->getDataLayout().getPointerSize())
      return Diagnostic{"cannot link it: its pointers have another width than those of " +
                            sources.front().path,
                        {source.path}};
    if ((isForOtherGpu(**module) || isForOtherGpu(**all)) &&
        (*module)->getTargetTriple().getArch() != (*all)->getTargetTriple().getArch())
      return Diagnostic{"cannot link it: it is for another target than " + sources.front().path,
                        {source.path}};
    std::string message;
    context.setDiagnosticHandlerCallBack(keepError, &message);
    const bool hasFailed = llvm::Linker::linkModules(**all, std::move(*module));
    context.setDiagnosticHandlerCallBack(nullptr);
    if (hasFailed)
      return Diagnostic{"cannot link it: " + message, {source.path}};
  }
  return all;
}

Result<Compiled> compileThroughLlvm(std::span<const Source> sources, const CompileOptions &options,
                                    Report *report) {
  llvm::LLVMContext context;
  Compiled read;
  const auto module = readAndLink(context, sources, options, read);
  if (!module)
    return module.error();
  const bool isUsuallyOptimized =
      std::ranges::count(sources, Language::OpenCLC, &Source::language) != 0 &&
      !llvm::is_contained(options.buildFlags, "-cl-opt-disable");
  Result<Compiled> compiled =
      compileModule(**module, options, options.optimize.value_or(isUsuallyOptimized), report);
  if (!compiled)
    return compiled;
  compiled->warnings.insert(compiled->warnings.begin(), read.warnings.begin(), read.warnings.end());
  compiled->includes = read.includes;
  return compiled;
}

Result<Compiled> route(const Source &given, const CompileOptions &options, Report *report) {
  if (given.language == Language::OpenCLC || given.language == Language::LlvmIr)
    return compileThroughLlvm({&given, 1}, options, report);
  const Result<Source> source = check(given);
  if (!source)
    return source.error();
  return isSpirv(source->language) ? compileFromSpirv(*source, options, report)
                                   : compileFromMlir(*source, options, report);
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

Result<Compiled> compileTogether(std::span<const Source> sources, const CompileOptions &options) {
  return compileThroughLlvm(sources, options, nullptr);
}

Result<Compiled> linkToBitcode(std::span<const Source> sources, const CompileOptions &options) {
  llvm::LLVMContext context;
  Compiled linked;
  const auto module = readAndLink(context, sources, options, linked);
  if (!module)
    return module.error();
  llvm::raw_string_ostream stream(linked.output);
  llvm::WriteBitcodeToFile(**module, stream);
  return linked;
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

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/MLIR/Frontend.h"

#include "MLIR/Stages.h"
#include "Translate.h"
#include "spvfit/Core/Report.h"

#include <llvm/IR/Module.h>
#include <mlir/IR/Verifier.h>
#include <mlir/InitAllDialects.h>
#include <mlir/Parser/Parser.h>

namespace spvfit::mlirhost {
namespace {

/// A parsed module, and the first error that MLIR has reported about it.
class Input {
public:
  Input(const std::string &path, const std::string &text)
      : context(MLIRContext::Threading::DISABLED), path(path) {
    registerAllDialects(context);
    DialectRegistry created;
    registerCreatedDialects(created);
    for (StringRef name : created.getDialectNames())
      context.getOrLoadDialect(name);
    context.allowUnregisteredDialects(); // Host code may use any.
    context.printOpOnDiagnostic(false);
    context.getDiagEngine().registerHandler(
        [this](mlir::Diagnostic &reported) { record(reported); });
    module = parseSourceString<ModuleOp>(text, &context, path);
  }

  Diagnostic error() const { return firstError.value_or(Diagnostic{"cannot compile it", {path}}); }

  MLIRContext context;
  OwningOpRef<ModuleOp> module;
  std::vector<Diagnostic> warnings;

private:
  void record(mlir::Diagnostic &reported) {

    spvfit::Location location{path};
    if (auto place = reported.getLocation()->findInstanceOf<FileLineColLoc>())
      location = {place.getFilename().str(), place.getLine(), place.getColumn()};
    if (reported.getSeverity() == DiagnosticSeverity::Warning)
      warnings.push_back({reported.str(), location, /*isWarning=*/true});
    else if (reported.getSeverity() == DiagnosticSeverity::Error && !firstError)
      firstError = {reported.str(), location};
  }

  std::string path;
  std::optional<Diagnostic> firstError;
};

bool isSameTarget(const Target &a, const Target &b) {
  return a.environment().name == b.environment().name &&
         all_of(allCapabilities(), [&](Capability one) { return a.has(one) == b.has(one); });
}

/// The scopes become one SPIR-V module, which has one target.
FailureOr<Options> resolveCommonOptions(ArrayRef<Operation *> scopes, const Request &request) {
  std::optional<Options> common;
  for (Operation *scope : scopes) {
    const Result<Options> options = resolveOptions(scope, request);
    if (!options)
      return emitError(scope->getLoc(), options.error().message);
    if (common && !isSameTarget(common->target, options->target))
      return refuse(scope,
                    "its spirv.target_env differs from that of the first gpu.module; compile "
                    "them apart, or choose one with --target-env and --capabilities");
    common = *options;
  }
  return common.value_or(Options());
}

void noteElementTypes(Operation *scope, const Options &options, Translated &translated) {
  for (FunctionOpInterface kernel : collect<FunctionOpInterface>(scope))
    for (auto [position, type] : enumerate(kernel.getArgumentTypes())) {
      const auto memref = dyn_cast<MemRefType>(plainTypeOf(type));
      const std::optional<Scalar> scalar =
          memref ? tryScalarOf(withoutIndex(memref.getElementType(), options)) : std::nullopt;
      if (isKernel(kernel) && scalar && scalar->width == 8 * scalar->bytesInMemory())
        translated.elementTypes[{kernel.getName().str(), position}] = *scalar;
    }
}

LogicalResult translateScope(Operation *scope, const Options &options, Translator &translator) {
  if (failed(prepare(scope, options)))
    return failure();
  SmallVector<std::pair<FunctionOpInterface, ArrayRef<Type>>> signatures;
  for (FunctionOpInterface function : collect<FunctionOpInterface>(scope))
    if (isKernel(function))
      signatures.emplace_back(function, function.getArgumentTypes());
  if (failed(convert(scope, LegalTypeConverter(scope, options))))
    return failure();
  for (auto [kernel, types] : signatures)
    restoreArguments(kernel, types, options);
  return translator.translate(scope);
}

} // namespace

Result<std::string> legalizeText(const std::string &path, const std::string &text,
                                 const Request &request) {
  Input input(path, text);
  if (!input.module || failed(legalize(*input.module, request)) || failed(verify(*input.module)))
    return input.error();
  std::string printed;
  llvm::raw_string_ostream(printed) << *input.module << '\n';
  return printed;
}

Result<Translated> translateText(llvm::LLVMContext &context, const std::string &path,
                                 const std::string &text, const Request &request, Report *report) {
  Input input(path, text);
  if (!input.module)
    return input.error();
  const SmallVector<Operation *> scopes = deviceScopesOf(*input.module);
  if (none_of(collect<FunctionOpInterface>(*input.module), isKernel))
    return Diagnostic{"there is no kernel; mark a gpu.func with 'kernel', or run "
                      "gpu-kernel-outlining",
                      {path}};
  const std::optional<Options> options = resolveCommonOptions(scopes, request);
  if (!options)
    return input.error();
  if (report != nullptr) {
    report->target = options->target;
    for (Operation *scope : scopes)
      survey(scope, path, *options, *report);
  }

  Translated translated{std::make_unique<llvm::Module>(path, context), options->target, {}};
  for (Operation *scope : scopes)
    noteElementTypes(scope, *options, translated);
  Translator translator(*translated.module, *options);
  for (Operation *scope : scopes)
    if (failed(translateScope(scope, *options, translator)))
      return input.error();
  translator.finish();
  translated.warnings = input.warnings;
  return translated;
}

} // namespace spvfit::mlirhost

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/MLIR/Frontend.h"

#include "Stages.h"
#include "Translate.h"
#include "spvfit/Core/Report.h"

#include <llvm/IR/Module.h>
#include <mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h>
#include <mlir/Dialect/Math/Transforms/Passes.h>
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

private:
  void record(mlir::Diagnostic &reported) {
    if (firstError || reported.getSeverity() != DiagnosticSeverity::Error)
      return;
    spvfit::Location location{path};
    if (auto place = reported.getLocation()->findInstanceOf<FileLineColLoc>())
      location = {place.getFilename().str(), place.getLine(), place.getColumn()};
    firstError = {reported.str(), location};
  }

  std::string path;
  std::optional<Diagnostic> firstError;
};

/// Rewrites the operations that `isChosen` picks, and no others.
LogicalResult lower(Operation *scope, RewritePatternSet &&patterns,
                    const std::function<bool(Operation *)> &isChosen) {
  ConversionTarget target(*scope->getContext());
  target.markUnknownOpDynamicallyLegal([&](Operation *op) { return !isChosen(op); });
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::Never;
  return applyPartialConversion(scope, target, std::move(patterns), config);
}

/// The functions of the math dialect that have no LLVM intrinsic.
LogicalResult expandMath(Operation *scope) {
  const SmallVector<StringRef> expanded{"asinh", "acosh", "atanh", "rsqrt", "clampf"};
  auto isApproximated = [](StringRef name) {
    return is_contained<StringRef>(
        {"math.erf", "math.erfc", "math.expm1", "math.log1p", "math.cbrt"}, name);
  };
  RewritePatternSet patterns(scope->getContext());
  math::populateExpansionPatterns(patterns, expanded);
  populateMathF32ExpansionPatterns(patterns, isApproximated);
  populateMathPolynomialApproximationPatterns(patterns, isApproximated);
  return lower(scope, std::move(patterns), [&](Operation *op) {
    return isApproximated(op->getName().getStringRef()) ||
           (isa_and_present<math::MathDialect>(op->getDialect()) &&
            is_contained(expanded, op->getName().stripDialect()));
  });
}

LogicalResult lowerToBranches(Operation *scope) {
  RewritePatternSet patterns(scope->getContext());
  populateSCFToControlFlowConversionPatterns(patterns);
  return lower(scope, std::move(patterns), llvm::IsaPred<scf::ForOp, scf::IfOp, scf::WhileOp>);
}

/// The interface follows from the source's signature, so by-value arguments
/// get their types back, and the kernel starts by cutting them into parts.
void restoreArguments(FunctionOpInterface kernel, ArrayRef<Type> sourceTypes,
                      const Options &options) {
  Block &entry = kernel.front();
  Builder b(kernel.getLoc(), &entry.front());
  for (auto [position, type] : enumerate(sourceTypes)) {
    if (!tryScalarOf(type))
      continue;
    const Value argument = entry.insertArgument(position, type, kernel.getLoc());
    // LLVM's vectors have rank 1.
    if (isa<VectorType>(type))
      entry.getArgument(position).setType(
          VectorType::get(laneCount(type), getElementTypeOrSelf(type)));
    for (Value part : splitArgument(b, argument, options)) {
      entry.getArgument(position + 1).replaceAllUsesWith(part);
      entry.eraseArgument(position + 1);
    }
  }
  kernel.setType(kernel.cloneTypeWith(entry.getArgumentTypes(), kernel.getResultTypes()));
}

LogicalResult translateScope(Operation *scope, const Options &options, Translator &translator) {
  if (failed(checkInput(scope, options)) || failed(expandMath(scope)) ||
      failed(prepare(scope, options)))
    return failure();
  SmallVector<std::pair<FunctionOpInterface, ArrayRef<Type>>> signatures;
  for (FunctionOpInterface function : collect<FunctionOpInterface>(scope))
    if (isKernel(function))
      signatures.emplace_back(function, function.getArgumentTypes());
  if (failed(convert(scope, LegalTypeConverter(scope, options))))
    return failure();
  for (auto [kernel, types] : signatures)
    restoreArguments(kernel, types, options);
  return failure(failed(lowerToBranches(scope)) || failed(translator.translate(scope)));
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
  const Result<Options> options = resolveOptions(scopes.front(), request);
  if (!options)
    return Diagnostic{options.error().message, {path}};
  if (report != nullptr) {
    report->target = options->target;
    for (Operation *scope : scopes)
      survey(scope, path, *options, *report);
  }

  auto module = std::make_unique<llvm::Module>(path, context);
  Translator translator(*module, *options);
  for (Operation *scope : scopes)
    if (failed(translateScope(scope, *options, translator)))
      return input.error();
  translator.finish();
  return Translated{std::move(module), options->target};
}

} // namespace spvfit::mlirhost

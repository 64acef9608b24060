// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs the stages in order.

#include "Stages.h"
#include "Words.h"

#include <mlir/Dialect/Affine/IR/AffineOps.h>
#include <mlir/Dialect/Func/Transforms/FuncConversions.h>
#include <mlir/Dialect/SCF/Transforms/Patterns.h>
#include <mlir/Dialect/SPIRV/IR/SPIRVDialect.h>
#include <mlir/IR/Dominance.h>
#include <mlir/Transforms/CSE.h>
#include <mlir/Transforms/GreedyPatternRewriteDriver.h>

namespace spvfit::mlirhost {
namespace {

/// Offers every operation to one of the `convert` functions of Words.h.
class Delegate : public ConversionPattern {
public:
  using Function = LogicalResult (*)(const Rewrite &);
  Delegate(const LegalTypeConverter &converter, MLIRContext *context, Function function)
      : ConversionPattern(converter, MatchAnyOpTypeTag(), /*benefit=*/1, context),
        function(function) {
    // A recipe or the body of an atomic may hold operations that need this pattern again.
    setHasBoundedRewriteRecursion();
  }

  using ConversionPattern::matchAndRewrite;
  LogicalResult matchAndRewrite(Operation *op, ArrayRef<ValueRange> operands,
                                ConversionPatternRewriter &rewriter) const override {
    const auto &converter = *getTypeConverter<LegalTypeConverter>();
    Builder b(op->getLoc(), rewriter);
    Words words(b, rewriter, converter.options.target);
    return function({op, operands, rewriter, converter, converter.options.target, b, words});
  }

private:
  Function function;
};

struct RefuseUnknown : RewritePattern {
  RefuseUnknown(const LegalTypeConverter &converter, MLIRContext *context)
      : RewritePattern(MatchAnyOpTypeTag(), /*benefit=*/0, context), converter(converter) {}

  LogicalResult matchAndRewrite(Operation *op, PatternRewriter &) const override {
    SmallVector<Type> types(op->getOperandTypes());
    append_range(types, op->getResultTypes());
    const auto *illegal = find_if(types, [&](Type type) { return !converter.isLegal(type); });
    return refuse(op, "the target lacks the type, and spvfit does not know this operation",
                  illegal != types.end() ? *illegal : Type());
  }

  const LegalTypeConverter &converter;
};

/// Only folds, and the patterns that drop what loops and branches carry for nothing:
/// other canonicalizations bring back operations that SPIR-V lacks.
void cleanUp(Operation *scope) {
  MLIRContext *context = scope->getContext();
  RewritePatternSet patterns(context);
  scf::ForOp::getCanonicalizationPatterns(patterns, context);
  scf::IfOp::getCanonicalizationPatterns(patterns, context);
  scf::WhileOp::getCanonicalizationPatterns(patterns, context);
  const FrozenRewritePatternSet frozen(std::move(patterns));
  IRRewriter rewriter(context);
  DominanceInfo dominance;
  std::ignore =
      applyPatternsGreedily(scope, frozen, GreedyRewriteConfig().setUseTopDownTraversal());
  eliminateCommonSubExpressions(rewriter, dominance, scope);
}

/// MLIR's SPIR-V conversion reads the workgroup size only from its own attribute.
void declareEntryPoint(gpu::GPUFuncOp kernel, Api api) {
  const DenseI32ArrayAttr size = workgroupSizeOf(kernel);
  if (kernel.isKernel() && (size || api == Api::OpenCL) &&
      !kernel->hasAttr(spirv::getEntryPointABIAttrName()))
    kernel->setAttr(spirv::getEntryPointABIAttrName(),
                    spirv::getEntryPointABIAttr(kernel.getContext(),
                                                size ? size.asArrayRef() : ArrayRef<int32_t>()));
}

} // namespace

void registerCreatedDialects(DialectRegistry &registry) {
  registry.insert<affine::AffineDialect, arith::ArithDialect, cf::ControlFlowDialect,
                  func::FuncDialect, gpu::GPUDialect, math::MathDialect, memref::MemRefDialect,
                  scf::SCFDialect, spirv::SPIRVDialect, ub::UBDialect, vector::VectorDialect>();
}

LogicalResult prepare(Operation *scope, const Options &options) {
  if (failed(checkInput(scope, options)) || failed(checkGrowth(scope, options)) ||
      failed(structureControlFlow(scope, options)) || failed(expandVectors(scope, options)) ||
      failed(flattenMemory(scope, options)))
    return failure();
  expandArithmetic(scope, options);
  // What is left of a size that nothing reads must not be taken for an unknown operation.
  const SmallVector<Operation *> operations = collect(scope);
  for (Operation *op : reverse(operations))
    if (op->getNumRegions() == 0 && isOpTriviallyDead(op))
      op->erase();
  if (failed(eliminateIndex(scope, options)))
    return failure();
  expandCountedLoops(scope, options);
  scope->walk([&](gpu::GPUFuncOp kernel) { declareEntryPoint(kernel, options.target.api()); });
  return success();
}

void populateLegalizePatterns(const LegalTypeConverter &converter, RewritePatternSet &patterns) {
  patterns.add<Delegate>(converter, patterns.getContext(), convertMemoryOperation);
  patterns.add<Delegate>(converter, patterns.getContext(), convertComputation);
  populateAnyFunctionOpInterfaceTypeConversionPattern(patterns, converter);
  populateCallOpTypeConversionPattern(patterns, converter);
  populateReturnOpTypeConversionPattern(patterns, converter);
  scf::populateSCFStructuralTypeConversions(converter, patterns);
  patterns.add<RefuseUnknown>(converter, patterns.getContext());
}

LogicalResult convert(Operation *scope, const LegalTypeConverter &converter,
                      const ExtraPatterns &extraPatterns) {
  for (Operation *op : collect(scope))
    if (failed(checkAtomic(op, converter)) || failed(checkSubgroupOperation(op)))
      return failure();

  MLIRContext *context = scope->getContext();
  ConversionTarget target(*context);
  populateLegality(converter, target);
  RewritePatternSet patterns(context);
  if (extraPatterns)
    extraPatterns(converter, patterns);
  populateLegalizePatterns(converter, patterns);

  // One error is enough: the driver would add its own to that of RefuseUnknown.
  bool hasFailed = false;
  const ScopedDiagnosticHandler firstErrorOnly(context, [&](mlir::Diagnostic &diagnostic) {
    return success(diagnostic.getSeverity() == DiagnosticSeverity::Error &&
                   std::exchange(hasFailed, true));
  });
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::Never;
  if (failed(applyFullConversion(scope, target, std::move(patterns), config)))
    return failure();
  cleanUp(scope);
  return success();
}

LogicalResult legalize(ModuleOp module, const Request &request,
                       const ExtraPatterns &extraPatterns) {
  if (const auto launches = collect<gpu::LaunchOp>(module); !launches.empty())
    return refuse(launches.front(), "its body is not a kernel yet; run gpu-kernel-outlining first");
  for (Operation *scope : deviceScopesOf(module)) {
    const Result<Options> options = resolveOptions(scope, request);
    if (!options)
      return emitError(scope->getLoc(), options.error().message);
    if (failed(prepare(scope, *options)) ||
        failed(convert(scope, LegalTypeConverter(scope, *options), extraPatterns)))
      return failure();
    module.walk([&](gpu::LaunchFuncOp launch) {
      auto kernel =
          SymbolTable::lookupNearestSymbolFrom<FunctionOpInterface>(launch, launch.getKernel());
      if (kernel && kernel->getParentOp() == scope)
        adaptLaunch(launch, kernel, *options);
    });
  }
  return success();
}

} // namespace spvfit::mlirhost

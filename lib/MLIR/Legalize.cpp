// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs the stages in order.

#include "MLIR/Convert/Words.h"
#include "Routines.h"
#include "Stages.h"

#include <mlir/Dialect/Affine/IR/AffineOps.h>
#include <mlir/Dialect/Func/Transforms/FuncConversions.h>
#include <mlir/Dialect/SCF/Transforms/Patterns.h>
#include <mlir/Dialect/SPIRV/IR/SPIRVDialect.h>
#include <mlir/IR/Dominance.h>
#include <mlir/Transforms/CSE.h>
#include <mlir/Transforms/FoldUtils.h>
#include <mlir/Transforms/GreedyPatternRewriteDriver.h>

namespace spvfit::mlirhost {
namespace {

/// Offers every operation to the `convert` functions of Words.h.
class Delegate : public ConversionPattern {
public:
  Delegate(const LegalTypeConverter &converter, MLIRContext *context)
      : ConversionPattern(converter, MatchAnyOpTypeTag(), /*benefit=*/1, context) {
    // A recipe or the body of an atomic may hold operations that need this pattern again.
    setHasBoundedRewriteRecursion();
  }

  using ConversionPattern::matchAndRewrite;
  LogicalResult matchAndRewrite(Operation *op, ArrayRef<ValueRange> operands,
                                ConversionPatternRewriter &rewriter) const override {
    const auto &converter = *getTypeConverter<LegalTypeConverter>();
    Builder b(op->getLoc(), rewriter);
    Words words(b, rewriter, converter);
    const Rewrite r{op, operands, rewriter, converter, converter.options.target, b, words};
    return success(succeeded(convertMemoryOperation(r)) || succeeded(convertGlobal(r)) ||
                   succeeded(convertComputation(r)) || succeeded(convertOwnMemRef(r)));
  }
};

struct RefuseUnknown : RewritePattern {
  RefuseUnknown(const LegalTypeConverter &converter, MLIRContext *context)
      : RewritePattern(MatchAnyOpTypeTag(), /*benefit=*/0, context), converter(converter) {}

  LogicalResult matchAndRewrite(Operation *op, PatternRewriter &rewriter) const override {
    if (succeeded(keepMemRefs(op, converter, static_cast<ConversionPatternRewriter &>(rewriter))))
      return success();
    SmallVector<Type> types(op->getOperandTypes());
    append_range(types, op->getResultTypes());
    const auto *illegal = find_if(types, [&](Type type) { return !converter.isLegal(type); });
    return refuse(op, "the target lacks the type, and spvfit does not know this operation",
                  illegal != types.end() ? *illegal : Type());
  }

  const LegalTypeConverter &converter;
};

/// Takes them in the order of their definitions.
void eraseUnused(ArrayRef<Operation *> operations) {
  for (Operation *op : reverse(operations))
    if (op->getNumRegions() == 0 && isOpTriviallyDead(op))
      op->erase();
}

/// Only folds, and the patterns that drop what loops and branches carry for nothing:
/// other canonicalizations bring back operations that SPIR-V lacks.
void simplifyControlFlow(Operation *scope) {
  MLIRContext *context = scope->getContext();
  RewritePatternSet patterns(context);
  scf::ForOp::getCanonicalizationPatterns(patterns, context);
  scf::IfOp::getCanonicalizationPatterns(patterns, context);
  scf::WhileOp::getCanonicalizationPatterns(patterns, context);
  GreedyRewriteConfig config;
  config.setUseTopDownTraversal().setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled);
  std::ignore = applyPatternsGreedily(scope, std::move(patterns), config);
}

/// Enough for straight code, and far cheaper than the greedy driver. Returns false
/// on meeting control flow, and leaves the rest undone.
bool simplifyStraightCode(Operation *scope) {
  OperationFolder folder(scope->getContext());
  SmallVector<Operation *> kept;
  const WalkResult result = scope->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op->getNumRegions() != 0)
      return isa<SymbolOpInterface>(op) ? WalkResult::advance() : WalkResult::interrupt();
    bool isInPlace = false;
    if (failed(folder.tryToFold(op, &isInPlace)) || isInPlace)
      kept.push_back(op);
    return WalkResult::skip();
  });
  eraseUnused(kept);
  return !result.wasInterrupted();
}

SmallVector<gpu::LaunchFuncOp> launchesIn(ModuleOp module) {
  SmallVector<gpu::LaunchFuncOp> launches;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (auto launch = dyn_cast<gpu::LaunchFuncOp>(op))
      launches.push_back(launch);
    return isa<gpu::GPUModuleOp>(op) ? WalkResult::skip() : WalkResult::advance();
  });
  return launches;
}

/// MLIR's SPIR-V conversion reads the workgroup size only from its own attribute.
void declareEntryPoint(gpu::GPUFuncOp kernel, const Target &target) {
  const DenseI32ArrayAttr size = workgroupSizeOf(kernel);
  if (kernel.isKernel() && (size || !target.traits().hasDescriptors) &&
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
  dropHints(scope, options);
  if (failed(readResources(scope)) || failed(usePlainTypes(scope, options)) ||
      failed(expandAllReduce(scope, options)) || failed(checkInput(scope, options)) ||
      failed(checkGrowth(scope, options)) || failed(structureControlFlow(scope, options)) ||
      failed(expandVectors(scope, options)) || failed(flattenMemory(scope, options)))
    return failure();
  mergeNarrowStores(scope, options);
  expandArithmetic(scope, options);
  expandFloats(scope, options.target);
  // What is left of a size that nothing reads must not be taken for an unknown operation.
  eraseUnused(collect(scope));
  if (failed(eliminateIndex(scope, options)))
    return failure();
  expandCountedLoops(scope, options);
  scope->walk([&](gpu::GPUFuncOp kernel) { declareEntryPoint(kernel, options.target); });
  return success();
}

void populateLegalizePatterns(const LegalTypeConverter &converter, RewritePatternSet &patterns) {
  patterns.add<Delegate>(converter, patterns.getContext());
  populateAnyFunctionOpInterfaceTypeConversionPattern(patterns, converter);
  populateCallOpTypeConversionPattern(patterns, converter);
  populateReturnOpTypeConversionPattern(patterns, converter);
  scf::populateSCFStructuralTypeConversions(converter, patterns);
  patterns.add<RefuseUnknown>(converter, patterns.getContext());
}

void finish(Operation *scope) {
  scope->walk([](memref::ReinterpretCastOp view) { view->removeAttr(keptViewMark); });
  do {
    if (!simplifyStraightCode(scope))
      simplifyControlFlow(scope);
    IRRewriter rewriter(scope->getContext());
    DominanceInfo dominance;
    eliminateCommonSubExpressions(rewriter, dominance, scope);
  } while (shareRoutineCalls(scope));
  expandWrappingLoops(scope);
}

LogicalResult convert(Operation *scope, const LegalTypeConverter &converter,
                      const ExtraPatterns &extraPatterns) {
  for (Operation *op : collect(scope))
    if (failed(checkAtomic(op, converter)) ||
        failed(checkSubgroupOperation(op, converter.options.target)))
      return failure();
  warnOfOverlaps(scope, converter);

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
  finish(scope);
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
    for (gpu::LaunchFuncOp launch : launchesIn(module)) {
      auto kernel =
          SymbolTable::lookupNearestSymbolFrom<FunctionOpInterface>(launch, launch.getKernel());
      if (kernel && kernel->getParentOp() == scope)
        adaptLaunch(launch, kernel, *options);
    }
  }
  return success();
}

LogicalResult legalizeFunction(FunctionOpInterface function, const Request &request,
                               const ExtraPatterns &extraPatterns) {
  if (function.isExternal())
    return success();
  if (const auto calls = collect<func::CallOp>(function); !calls.empty())
    return refuse(calls.front(), "a pass on one function cannot change another; inline it first, "
                                 "or use spvfit-legalize");
  const Result<Options> options = resolveOptions(function, request);
  if (!options)
    return emitError(function.getLoc(), options.error().message);
  if (failed(prepare(function, *options)))
    return failure();
  const LegalTypeConverter converter(function, *options);
  for (memref::GetGlobalOp global : collect<memref::GetGlobalOp>(function))
    if (!converter.isLegal(global.getType()))
      return refuse(global, "a pass on one function cannot change a global; use spvfit-legalize");
  return convert(function, converter, extraPatterns);
}

} // namespace spvfit::mlirhost

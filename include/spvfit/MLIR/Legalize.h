// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The MLIR host: rewrites device code in the standard dialects until only the
// target's types are left. Failures are reported as MLIR diagnostics.

#ifndef SPVFIT_MLIR_LEGALIZE_H
#define SPVFIT_MLIR_LEGALIZE_H

#include "spvfit/Core/Atomic.h"
#include "spvfit/MLIR/Options.h"
#include "spvfit/MLIR/OwnOperations.h"

#include <mlir/IR/BuiltinOps.h>
#include <mlir/Interfaces/FunctionInterfaces.h>
#include <mlir/Pass/Pass.h>
#include <mlir/Transforms/DialectConversion.h>

namespace spvfit::mlirhost {

/// Completes the request from the spirv.target_env that applies to `scope`.
Result<Options> resolveOptions(mlir::Operation *scope, const Request &request);

/// Registers the dialects that legalization creates operations of.
void registerCreatedDialects(mlir::DialectRegistry &registry);

/// Reduces the device code in `scope` to the forms that the patterns take:
/// structured control flow, no views, and an integer type in place of `index`.
/// Functions gain an argument for each dynamic size, stride and offset.
mlir::LogicalResult prepare(mlir::Operation *scope, const Options &options);

/// A number or a vector becomes its parts: i64 is two i32, low word first, and
/// vector<2x3xf32> is vector<4xf32>, vector<2xf32>. The bits of a word above its
/// value's width are arbitrary. A memref becomes one flat memref of cells that
/// starts at its base address: memref<4x8xi4> is memref<4xi32>.
class LegalTypeConverter : public mlir::TypeConverter {
public:
  /// Reads the prepared `scope`, as the choice of cells depends on the accesses.
  LegalTypeConverter(mlir::Operation *scope, Options options);
  LegalTypeConverter(const LegalTypeConverter &) = delete;
  LegalTypeConverter &operator=(const LegalTypeConverter &) = delete;

  /// What `scope` does with one memory object.
  struct Usage {
    Sharing sharing = Sharing::Exclusive;
    AccessCensus census;
    StorageClass storage = StorageClass::Buffer;
  };
  /// Of the object that a load, store or atomic of `scope` accesses.
  const Usage *usageOf(mlir::Operation *access) const;

  const Options options;
  /// If this is a symbol table, long recipes become functions in it.
  mlir::Operation *const scope;

private:
  void recordAccess(mlir::Operation *access, mlir::Value memref);
  void keepNeighboursInWords(llvm::ArrayRef<mlir::Operation *> accesses);
  mlir::Type cellTypeOf(mlir::Type element) const;
  mlir::Type convertMemRef(mlir::MemRefType type) const;

  /// Element types that must lie in words even if the target can store them.
  llvm::DenseSet<mlir::Type> keptInWords;
  llvm::DenseMap<mlir::Operation *, const void *> objectOfAccess;
  llvm::DenseMap<const void *, Usage> usages;
};

/// The last of these patterns refuses any operation that no other has converted.
void populateLegalizePatterns(const LegalTypeConverter &converter,
                              mlir::RewritePatternSet &patterns);
/// Makes an operation legal if the target has its types and an instruction for it.
void populateLegality(const LegalTypeConverter &converter, mlir::ConversionTarget &target);

/// Must follow conversion. Removes the words that nothing reads, and rewrites
/// each scf.for whose last step may wrap its counter.
void finish(mlir::Operation *scope);

/// Adds a compiler's patterns for its own operations.
using ExtraPatterns = std::function<void(const LegalTypeConverter &, mlir::RewritePatternSet &)>;

/// Converts a prepared `scope`, and finishes it.
mlir::LogicalResult convert(mlir::Operation *scope, const LegalTypeConverter &converter,
                            const ExtraPatterns &extraPatterns = {});

/// Prepares and converts each gpu.module, and adapts the launches of its kernels.
/// A module without a gpu.module is device code as a whole.
mlir::LogicalResult legalize(mlir::ModuleOp module, const Request &request,
                             const ExtraPatterns &extraPatterns = {});

/// Prepares and converts one function, and touches nothing outside it. So it refuses calls, and
/// globals whose type would change, and it adapts no launch.
mlir::LogicalResult legalizeFunction(mlir::FunctionOpInterface function, const Request &request,
                                     const ExtraPatterns &extraPatterns = {});

/// The same as a pass, to nest under any kind of function.
std::unique_ptr<mlir::Pass> createLegalizeFunctionPass(Request request);

/// Registers spvfit-legalize, spvfit-legalize-function and spvfit-repair-atomics.
void registerPasses();

} // namespace spvfit::mlirhost

#endif // SPVFIT_MLIR_LEGALIZE_H

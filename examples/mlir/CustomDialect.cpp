// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A compiler with an operation of its own that produces a memref, and the one
// pattern that it needs for spvfit to legalize it. Prints the legalized file.

#include "spvfit/MLIR/Legalize.h"

#include <mlir/InitAllDialects.h>
#include <mlir/Parser/Parser.h>

using namespace mlir;
using namespace spvfit::mlirhost;

namespace {

/// `"toy.binding"() {slot = 0} : () -> memref<...>` names a buffer that the runtime binds.
struct BindingOp : Op<BindingOp, OpTrait::ZeroOperands, OpTrait::OneResult> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(BindingOp)
  using Op::Op;
  static StringRef getOperationName() { return "toy.binding"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }
};

struct ToyDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ToyDialect)
  explicit ToyDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<ToyDialect>()) {
    addOperations<BindingOp>();
  }
  static StringRef getDialectNamespace() { return "toy"; }
};

/// The buffer keeps its bytes, so only the type changes.
struct ConvertBinding : ConversionPattern {
  ConvertBinding(const TypeConverter &converter, MLIRContext *context)
      : ConversionPattern(converter, BindingOp::getOperationName(), /*benefit=*/1, context) {}

  using ConversionPattern::matchAndRewrite;
  LogicalResult matchAndRewrite(Operation *op, ArrayRef<Value> operands,
                                ConversionPatternRewriter &rewriter) const override {
    const Type cells = getTypeConverter()->convertType(op->getResult(0).getType());
    rewriter.replaceOp(op, rewriter.create(op->getLoc(), op->getName().getIdentifier(), operands,
                                           cells, op->getAttrs()));
    return success();
  }
};

} // namespace

int main(int argc, char **argv) {
  DialectRegistry registry;
  registerAllDialects(registry);
  registry.insert<ToyDialect>();
  MLIRContext context(registry);

  auto module = parseSourceFile<ModuleOp>(argc > 1 ? argv[1] : "-", &context);
  auto addPatterns = [](const LegalTypeConverter &converter, RewritePatternSet &patterns) {
    patterns.add<ConvertBinding>(converter, patterns.getContext());
  };
  context.loadAllAvailableDialects();
  if (!module || failed(legalize(*module, Request(), addPatterns)))
    return 1;
  module->print(llvm::outs());
  return 0;
}

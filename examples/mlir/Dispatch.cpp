// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A compiler whose kernels are functions without arguments. They get their buffers and constants
// from its own operations. Runs spvfit under each function, and prints the result.

#include "spvfit/MLIR/Legalize.h"

#include <mlir/Dialect/Arith/IR/Arith.h>
#include <mlir/Dialect/Func/IR/FuncOps.h>
#include <mlir/InitAllDialects.h>
#include <mlir/Parser/Parser.h>
#include <mlir/Pass/PassManager.h>

using namespace mlir;
using namespace spvfit::mlirhost;

namespace {

/// `"flow.subspan"(%offset, %sizes...) {binding = 0}` is a vector or a matrix in a buffer. The
/// offset counts elements. `"flow.constant"() {ordinal = 0}` is a push constant, and
/// `"flow.assume"(%x)` a hint.
struct FlowDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FlowDialect)
  explicit FlowDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<FlowDialect>()) {
    allowUnknownOperations();
  }
  static StringRef getDialectNamespace() { return "flow"; }
};

bool isHint(Operation *op) { return op->getName().getStringRef() == "flow.assume"; }

std::optional<Producer> describeSubspan(OpBuilder & /*builder*/, Operation *op) {
  if (op->getName().getStringRef() != "flow.subspan")
    return std::nullopt;
  SmallVector<Value> extents(op->getOperands().drop_front());
  const auto type = cast<MemRefType>(op->getResult(0).getType());
  if (!type.getLayout().isIdentity()) {
    // Rows follow each other, so the stride of a matrix is the length of a row.
    if (ShapedType::isDynamic(type.getStridesAndOffset().first.front()))
      extents.push_back(op->getOperands().back());
    extents.push_back(op->getOperand(0));
  }
  auto rebuild = [op](OpBuilder &builder, MemRefType flat, Value size) {
    SmallVector<Value> operands{arith::ConstantIndexOp::create(builder, op->getLoc(), 0)};
    if (size)
      operands.push_back(size);
    return builder
        .create(op->getLoc(), op->getName().getIdentifier(), operands, flat, op->getAttrs())
        ->getResult(0);
  };
  return Producer{extents, rebuild};
}

void addLegalization(OpPassManager &passes) {
  Request request;
  request.ownOperations = std::make_shared<OwnOperations>(OwnOperations{describeSubspan, isHint});
  passes.addNestedPass<func::FuncOp>(createLegalizeFunctionPass(request));
}

} // namespace

int main(int argc, char **argv) {
  DialectRegistry registry;
  registerAllDialects(registry);
  registry.insert<FlowDialect>();
  MLIRContext context(registry);

  auto module = parseSourceFile<ModuleOp>(argc > 1 ? argv[1] : "-", &context);
  PassManager passes(&context);
  addLegalization(passes);
  if (!module || failed(passes.run(*module)))
    return 1;
  module->print(llvm::outs());
  return 0;
}

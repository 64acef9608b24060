// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Legal MLIR as LLVM IR. Upstream's lowering would pass each memref as a
// descriptor of pointers; here it is the one pointer that the kernel is given.

#ifndef SPVFIT_LIB_MLIR_TOLLVM_TRANSLATE_H
#define SPVFIT_LIB_MLIR_TOLLVM_TRANSLATE_H

#include "MLIR/Support.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/IRBuilder.h>

namespace spvfit::mlirhost {

using LlvmValues = SmallVector<llvm::Value *>;

/// From an operation's name to its number in LLVM or SPIR-V.
using NamedCode = std::pair<StringRef, unsigned>;

inline std::optional<unsigned> lookUp(std::span<const NamedCode> rows, StringRef name) {
  const auto row = std::ranges::find(rows, name, &NamedCode::first);
  return row != rows.end() ? std::optional(row->second) : std::nullopt;
}

class Translator {
public:
  Translator(llvm::Module &module, const Options &options);

  /// Takes a converted scope whose control flow is scf.
  LogicalResult translate(Operation *scope);
  void finish() { debug.finalize(); }

private:
  llvm::Type *typeOf(Type type);
  llvm::Constant *constantOf(Attribute value, Type type);
  void locate(Operation *op);
  void declare(FunctionOpInterface function);
  LogicalResult declare(memref::GlobalOp global);
  LogicalResult translateBody(FunctionOpInterface function);
  LogicalResult translateOperation(Operation *op);
  LogicalResult translateRegion(Region &region);

  /// A block, with a phi for each value that its predecessors pass.
  struct Join {
    llvm::BasicBlock *block;
    SmallVector<Type> types;
    LlvmValues phis;
  };
  Join createJoin(TypeRange types);
  llvm::BasicBlock *edgeTo(const Join &join, ValueRange operands);
  void enter(const Join &join, ValueRange names);
  LlvmValues operandsAs(ValueRange operands, TypeRange types);

  // Each gives the results, or nothing if the operation is not its kind.
  std::optional<LlvmValues> translateControl(Operation *op, const LlvmValues &in);
  std::optional<LlvmValues> translateMemory(Operation *op, const LlvmValues &in);
  std::optional<LlvmValues> translateGpu(Operation *op, const LlvmValues &in);
  std::optional<LlvmValues> translateArithmetic(Operation *op, const LlvmValues &in);
  std::optional<LlvmValues> translateIf(scf::IfOp op);
  std::optional<LlvmValues> translateFor(scf::ForOp op);
  std::optional<LlvmValues> translateWhile(scf::WhileOp op);
  std::optional<LlvmValues> translateRetryLoop(memref::GenericAtomicRMWOp op, llvm::Value *pointer);
  llvm::Value *translateLanes(Operation *op, const LlvmValues &in);
  llvm::Value *callBuiltin(StringRef mangledName, llvm::Type *result,
                           ArrayRef<llvm::Value *> arguments);

  llvm::Module &module;
  const Options &options;
  llvm::IRBuilder<> builder;
  llvm::DIBuilder debug;
  llvm::DIFile *file;
  DenseMap<Value, llvm::Value *> values;

  llvm::StringMap<llvm::GlobalValue *> symbols;
};

} // namespace spvfit::mlirhost

#endif // SPVFIT_LIB_MLIR_TOLLVM_TRANSLATE_H

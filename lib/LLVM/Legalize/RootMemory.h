// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The core's accesses to cells, as LLVM's loads, stores and atomics.

#ifndef SPVFIT_LIB_LLVM_LEGALIZE_ROOTMEMORY_H
#define SPVFIT_LIB_LLVM_LEGALIZE_ROOTMEMORY_H

#include "PointerAnalysis.h"
#include "WordEmitter.h"

namespace spvfit {

class ValueMap;

/// One root, for the accesses that one instruction becomes. They inherit its
/// ordering, scope and volatility.
class RootMemory final : public Memory {
public:
  RootMemory(const Root &root, const llvm::Instruction &access, WordEmitter &words,
             ValueMap &values);

  Integer load(Cell cell) override;
  void store(Cell cell, const Integer &value) override;
  Integer atomicLoad(Cell cell) override;
  void atomicStore(Cell cell, const Integer &value) override;
  Integer atomicUpdate(Cell cell, AtomicOp op, const Integer &value) override;
  Integer compareExchange(Cell cell, const Integer &expected, const Integer &desired) override;
  Node retryUpdate(Cell cell, const std::function<Node(Node)> &update) override;

  const Root &root;

private:
  llvm::Type *typeOf(Cell cell, bool isAtomic) const;
  llvm::Value *pointerTo(Cell cell, llvm::Type *type);
  llvm::LoadInst *createLoad(Cell cell, bool isAtomic);
  llvm::StoreInst *createStore(Cell cell, const Integer &value, bool isAtomic);
  llvm::Value *createCompareExchange(llvm::Value *pointer, llvm::Value *expected,
                                     llvm::Value *desired);
  Integer import(llvm::Value *value);
  llvm::Value *exportAs(llvm::Type *type, const Integer &value);

  WordEmitter &words;
  ValueMap &values;
  llvm::IRBuilderBase &builder;
  bool isVolatile;
  /// Unordered for the atomics that only protect a plain access's neighbours.
  llvm::AtomicOrdering ordering = llvm::AtomicOrdering::Unordered;
  llvm::AtomicOrdering failureOrdering = llvm::AtomicOrdering::Monotonic;
  llvm::SyncScope::ID scope;
};

} // namespace spvfit

#endif // SPVFIT_LIB_LLVM_LEGALIZE_ROOTMEMORY_H

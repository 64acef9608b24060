// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes the legal twin of one function, leaving the original as it is.
//
// Blocks are visited down the dominator tree, so every operand is ready before
// its use, and a node emitted in one block serves all the blocks below it.

#ifndef SPVFIT_LIB_LLVM_FUNCTIONLEGALIZER_H
#define SPVFIT_LIB_LLVM_FUNCTIONLEGALIZER_H

#include "MemoryLayout.h"
#include "RootMemory.h"
#include "ValueMap.h"
#include "spvfit/Core/Operation.h"

#include <llvm/Analysis/TargetFolder.h>

namespace spvfit {

using FunctionMap = llvm::DenseMap<const llvm::Function *, llvm::Function *>;

class FunctionLegalizer {
public:
  /// `twins` has a declaration for this function and for each that it calls.
  FunctionLegalizer(llvm::Function &old, const FunctionMap &twins, MemoryLayout &memory,
                    const Target &target);
  Status run();

private:
  // FunctionLegalizer.cpp: blocks, phis, calls and terminators.
  Status bindArgumentsAndRoots();
  Status visitBlock(llvm::BasicBlock &block);
  Status visit(llvm::Instruction &instruction);
  void visitPhi(llvm::PHINode &phi);
  Status visitCall(llvm::CallInst &call);
  Status visitTerminator(llvm::Instruction &terminator);
  void completePhis();

  // Computations.cpp: everything that only turns values into values.
  Status visitComputation(llvm::Instruction &instruction);
  void emulate(llvm::Instruction &instruction, const Operation &operation, unsigned numOperands);
  void cloneByPieces(llvm::Instruction &instruction);
  void visitSelect(llvm::SelectInst &select);
  void visitLaneOperation(llvm::Instruction &instruction);
  void visitAggregateOperation(llvm::Instruction &instruction);
  Lanes broadcast(Lanes lanes, const llvm::Type *to);
  void defineLanes(llvm::Instruction &instruction, const Lanes &lanes);

  // Pointers.cpp: pointers as an offset and a tag.
  /// The value, with a pointer's offset counted in `unit` bytes.
  Leaves operand(llvm::Value *value, unsigned unit = 1);
  void visitGetElementPtr(llvm::GetElementPtrInst &gep);
  void visitPointerComparison(llvm::ICmpInst &compare, const Operation &operation);
  Integer encodeAddress(const Integer &pointer, llvm::Type *type);
  Integer decodeAddress(const Integer &address);
  void visitPointerCast(llvm::CastInst &cast);

  // Accesses.cpp: loads, stores and atomics.
  using AccessBody = llvm::function_ref<Integer(RootMemory &, const Address &)>;
  Status visitAccess(llvm::Instruction &access);
  Status checkAtomic(const llvm::Instruction &access, const Root &root) const;
  bool needsSplit(const llvm::Instruction &access, const Root &root) const;
  Integer onEachRoot(llvm::Instruction &access, AccessBody body);
  Integer toMemory(const Leaf &leaf, const llvm::Value *old);
  Leaf fromMemory(llvm::Type *type, const Integer &bits);
  void visitLoad(llvm::LoadInst &load);
  void visitStore(llvm::StoreInst &store);
  void visitAtomicUpdate(llvm::AtomicRMWInst &update, AtomicOp op);
  void visitCompareExchange(llvm::AtomicCmpXchgInst &exchange);

  llvm::Function &old;
  llvm::Function &twin;
  const FunctionMap &twins;
  MemoryLayout &memory;
  PointerAnalysis &pointers;
  const Target &target;
  const llvm::DataLayout &layout;

  Graph graph;
  llvm::IRBuilder<llvm::TargetFolder> builder;
  WordEmitter words;
  ValueMap values;

  /// An old block may become several: where it starts, and where it ends.
  llvm::DenseMap<llvm::BasicBlock *, llvm::BasicBlock *> firstBlocks;
  llvm::DenseMap<llvm::BasicBlock *, llvm::BasicBlock *> lastBlocks;
  std::vector<std::pair<llvm::PHINode *, Parts>> phis;
  llvm::DenseMap<std::pair<llvm::PHINode *, llvm::BasicBlock *>, Parts> incoming;
};

} // namespace spvfit

#endif // SPVFIT_LIB_LLVM_FUNCTIONLEGALIZER_H

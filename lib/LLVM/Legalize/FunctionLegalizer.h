// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes the legal replacement of one function, leaving the original as it is.
//
// Blocks are visited down the dominator tree, so every operand is ready before
// its use, and a node emitted in one block serves all the blocks below it. What
// a pointer is depends on the API, and is left to a subclass.

#ifndef SPVFIT_LIB_LLVM_LEGALIZE_FUNCTIONLEGALIZER_H
#define SPVFIT_LIB_LLVM_LEGALIZE_FUNCTIONLEGALIZER_H

#include "RootMemory.h"
#include "ValueMap.h"
#include "spvfit/Core/Operation.h"
#include "LLVM/Stages.h"

#include <llvm/Analysis/TargetFolder.h>

namespace spvfit {

class FunctionLegalizer {
public:
  /// `replacements` has a declaration for this function and for each that it calls.
  FunctionLegalizer(llvm::Function &old, const FunctionMap &replacements, const Target &target);
  virtual ~FunctionLegalizer() = default;
  Status run();

protected:
  using AccessBody = llvm::function_ref<Integer(RootMemory &, const Address &)>;

  /// Defines values before the first instruction; arguments may be among them.
  virtual Status bindRoots() { return Success{}; }
  /// The value, in the form in which `user` passes it on.
  virtual Leaves operandFor(const llvm::Value * /*user*/, llvm::Value *value) {
    return values.get(value);
  }
  /// What a call passes for the value.
  virtual Parts argumentFor(llvm::Value *value) { return values.flatten(operand(value)); }
  /// Gets each instruction first, and returns whether it dealt with it.
  virtual Result<bool> visitPointerInstruction(llvm::Instruction &instruction) = 0;
  /// Runs `body` on the memory that the access reaches, and returns its result.
  virtual Integer onMemoryOf(llvm::Instruction &access, AccessBody body) = 0;
  /// Between a pointer's lane and the integer that memory holds for it.
  virtual Integer encodeAddress(const Integer &pointer, llvm::Type *type) = 0;
  virtual Integer decodeAddress(const Integer &address) = 0;

  Leaves operand(llvm::Value *value) { return operandFor(nullptr, value); }
  /// Of a value of a legal type.
  llvm::Value *onlyPart(llvm::Value *value) { return values.flatten(operand(value)).front(); }
  static Lanes broadcast(Lanes lanes, const llvm::Type *to);
  void defineLanes(llvm::Instruction &instruction, const Lanes &lanes);
  void emulate(llvm::Instruction &instruction, const Operation &operation);
  bool needsSplit(const llvm::Instruction &access, const Root &root) const;
  Status checkAtomic(const llvm::Instruction &access, const Root &root) const;

  llvm::Function &old;
  llvm::Function &replacement;
  const FunctionMap &replacements;
  const Target &target;
  const llvm::DataLayout &layout;

  Graph graph;
  llvm::IRBuilder<llvm::TargetFolder> builder;
  WordEmitter words;
  ValueMap values;

private:
  // FunctionLegalizer.cpp: blocks, phis, calls and terminators.
  void bindArguments();
  Status visitBlock(llvm::BasicBlock &block);
  Status visit(llvm::Instruction &instruction);
  void visitPhi(llvm::PHINode &phi);
  void visitCall(llvm::CallInst &call);
  Status visitTerminator(llvm::Instruction &terminator);
  void completePhis();

  // Computations.cpp: everything that only turns values into values.
  Status visitComputation(llvm::Instruction &instruction);
  void cloneByPieces(llvm::Instruction &instruction);
  void visitSelect(llvm::SelectInst &select);
  void visitLaneOperation(llvm::Instruction &instruction);
  void visitAggregateOperation(llvm::Instruction &instruction);
  void visitPointerCast(llvm::CastInst &cast);

  // Subgroups.cpp
  Status visitSubgroupCall(llvm::CallInst &call);

  // Accesses.cpp: loads, stores and atomics.
  void visitAccess(llvm::Instruction &access);

  Integer toMemory(const Leaf &leaf, const llvm::Value *old);
  Leaf fromMemory(llvm::Type *type, const Integer &bits);
  void visitLoad(llvm::LoadInst &instruction);
  void visitStore(llvm::StoreInst &instruction);
  void visitAtomicUpdate(llvm::AtomicRMWInst &update, AtomicOp op);
  void visitCompareExchange(llvm::AtomicCmpXchgInst &exchange);

  /// An old block may become several: where it starts, and where it ends.
  llvm::DenseMap<llvm::BasicBlock *, llvm::BasicBlock *> firstBlocks;
  llvm::DenseMap<llvm::BasicBlock *, llvm::BasicBlock *> lastBlocks;
  std::vector<std::pair<llvm::PHINode *, Parts>> phis;
  llvm::DenseMap<std::pair<llvm::PHINode *, llvm::BasicBlock *>, Parts> incoming;
};

class MemoryLayout;

/// For Vulkan, where a pointer becomes an offset and a tag.
Status legalizeWithLogicalPointers(llvm::Function &old, const FunctionMap &replacements,
                                   const Target &target, MemoryLayout &memory);
/// For OpenCL, where it stays a pointer.
Status legalizeWithPhysicalPointers(llvm::Function &old, const FunctionMap &replacements,
                                    const Target &target);

} // namespace spvfit

#endif // SPVFIT_LIB_LLVM_LEGALIZE_FUNCTIONLEGALIZER_H

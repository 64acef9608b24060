// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The word graph as LLVM IR on i32 and i1.

#ifndef SPVFIT_LIB_LLVM_LEGALIZE_WORDEMITTER_H
#define SPVFIT_LIB_LLVM_LEGALIZE_WORDEMITTER_H

#include "spvfit/Core/Emitter.h"
#include "spvfit/Core/Integer.h"

#include <llvm/IR/IRBuilder.h>

namespace spvfit {

using Parts = llvm::SmallVector<llvm::Value *, 4>;

class WordEmitter final : public Emitter<llvm::Value *> {
public:
  WordEmitter(Graph &graph, llvm::IRBuilderBase &builder) : graph(graph), builder(builder) {}

  /// A node for an i32 or an i1.
  Node input(llvm::Value *value, KnownBits known = {});
  Parts materializeAll(const Nodes &nodes);

  /// A new block, placed after the one being written.
  llvm::BasicBlock *createBlock(const llvm::Twine &name) const;

  struct Trip {
    Parts next;
    llvm::Value *isLast;
  };
  /// Emits a loop that runs at least once, and leaves the builder after it.
  /// Returns the last trip's `next`.
  Parts emitLoop(llvm::ArrayRef<llvm::Value *> initial,
                 llvm::function_ref<Trip(llvm::ArrayRef<llvm::Value *> state)> body);

  Graph &graph;
  llvm::IRBuilderBase &builder;

protected:
  llvm::Value *emit(Node node, std::span<llvm::Value *const> operands) override;

private:
  llvm::Function *functionFor(const Routine &routine);
};

/// Several results leave a function as one struct, and none as void.
llvm::Type *returnTypeFor(llvm::LLVMContext &context, llvm::ArrayRef<llvm::Type *> parts);
void createReturn(llvm::IRBuilderBase &builder, llvm::ArrayRef<llvm::Value *> parts);
Parts unpackResults(llvm::IRBuilderBase &builder, llvm::Value *returned);

} // namespace spvfit

#endif // SPVFIT_LIB_LLVM_LEGALIZE_WORDEMITTER_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Gives every root of a module a tag, a cell size and an object to live in.

#ifndef SPVFIT_LIB_LLVM_FORVULKAN_MEMORYLAYOUT_H
#define SPVFIT_LIB_LLVM_FORVULKAN_MEMORYLAYOUT_H

#include "AddressFormat.h"
#include "LLVM/Legalize/PointerAnalysis.h"

#include <llvm/IR/IRBuilder.h>

namespace spvfit {

class MemoryLayout {
public:
  /// Analyzes the functions, which must not change while this lives.
  MemoryLayout(llvm::Module &module, llvm::ArrayRef<llvm::Function *> functions,
               const Target &target);

  PointerAnalysis &pointersOf(const llvm::Function &function) { return *analyses[&function]; }

  const AddressFormat &addresses() const { return format; }
  /// The format's limit, if the function has pointers that it applies to.
  std::optional<uint32_t> sizeLimitOf(const Root &root, const llvm::Function &function);

  /// Creates the array of cells that replaces a global or an alloca.
  Status createReplacement(Root &root, const llvm::Function &function, llvm::IRBuilderBase &entry);

private:
  void assignTags();
  Result<llvm::Constant *> wordsOf(llvm::GlobalVariable &variable, llvm::ArrayType *type);
  Result<llvm::GlobalVariable *> replaceGlobal(llvm::GlobalVariable &variable,
                                               llvm::ArrayType *type);

  llvm::Module &module;
  /// Those whose address is in an initializer. They have the first tags.
  std::vector<llvm::GlobalVariable *> storedGlobals;
  llvm::DenseMap<const llvm::Function *, std::unique_ptr<PointerAnalysis>> analyses;
  llvm::DenseMap<std::pair<llvm::Value *, llvm::Type *>, llvm::GlobalVariable *> replacements;
  AddressFormat format;
};

} // namespace spvfit

#endif // SPVFIT_LIB_LLVM_FORVULKAN_MEMORYLAYOUT_H

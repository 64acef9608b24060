// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The variables and specialization constants of a shader.

#ifndef SPVFIT_LIB_VULKAN_SHADERDECLARATIONS_H
#define SPVFIT_LIB_VULKAN_SHADERDECLARATIONS_H

#include "spvfit/SPIRV/Reflection.h"
#include "LLVM/Write/Declarations.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

namespace spvfit {

/// A variable that is an array of cells, or a block whose one member is.
struct CellArray {
  Id variable;
  spv::StorageClass storage;
  bool isBlock;
};

class ShaderDeclarations final : public Declarations {
public:
  using Declarations::Declarations;

  Id specializationConstant(uint32_t id, uint32_t defaultValue);

  /// A global or a kernel's argument, seen as an array of `cell`.
  CellArray cellArray(llvm::Value &object, llvm::Type *cell, const KernelInfo &kernel);

private:
  Id blockType(Id array, llvm::Type *cell, spv::Decoration kind);
  CellArray declareGlobal(llvm::GlobalVariable &global);
  CellArray declareBuffer(const llvm::Argument &argument, llvm::Type *cell, uint32_t binding);
  CellArray declareLocal(const ArgumentInfo &argument, llvm::Type *cell);
  CellArray declareArgument(const llvm::Argument &argument, llvm::Type *cell,
                            const KernelInfo &kernel);

  llvm::DenseMap<std::pair<llvm::Value *, llvm::Type *>, CellArray> cellArrays;
  llvm::DenseMap<llvm::Type *, Id> bufferTypes;

  std::map<uint32_t, Id> specializationConstants;
};

} // namespace spvfit

#endif // SPVFIT_LIB_VULKAN_SHADERDECLARATIONS_H

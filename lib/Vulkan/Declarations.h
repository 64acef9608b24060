// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The module-level SPIR-V for LLVM's types, constants and memory objects.

#ifndef SPVFIT_LIB_VULKAN_DECLARATIONS_H
#define SPVFIT_LIB_VULKAN_DECLARATIONS_H

#include "spvfit/Core/Target.h"
#include "spvfit/SPIRV/Builder.h"
#include "spvfit/SPIRV/Reflection.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

namespace spvfit {

using spirv::Id;

/// A variable that is an array of cells, or a block whose one member is.
struct CellArray {
  Id variable;
  spv::StorageClass storage;
  bool isBlock;
};

class Declarations {
public:
  Declarations(spirv::Builder &builder, const Target &target) : builder(builder), target(target) {}

  Id type(llvm::Type *type);
  Id constant(llvm::Constant &value);
  /// Whether the target can load and store this type, but not compute in it.
  bool isStorageOnly(const llvm::Type *type) const;

  Id builtinVariable(spv::BuiltIn builtin, Id type);
  Id specializationConstant(uint32_t id, uint32_t defaultValue);

  /// A global or a kernel's argument, seen as an array of `cell`.
  CellArray cellArray(llvm::Value &object, llvm::Type *cell, const KernelInfo &kernel);

  spirv::Builder &builder;
  const Target &target;

private:
  Id declareType(llvm::Type *declared);
  Id variable(spv::StorageClass storage, Id pointee, Id initializer = {});
  Id blockType(Id array, llvm::Type *cell, spv::Decoration kind);
  CellArray declareGlobal(llvm::GlobalVariable &global);
  CellArray declareBuffer(const llvm::Argument &argument, llvm::Type *cell, uint32_t binding);
  CellArray declareLocal(const ArgumentInfo &argument, llvm::Type *cell);
  CellArray declareArgument(const llvm::Argument &argument, llvm::Type *cell,
                            const KernelInfo &kernel);

  llvm::DenseMap<llvm::Type *, Id> types;
  llvm::DenseMap<llvm::Constant *, Id> constants;
  llvm::DenseMap<std::pair<llvm::Value *, llvm::Type *>, CellArray> cellArrays;
  llvm::DenseMap<llvm::Type *, Id> bufferTypes;
  std::map<spv::BuiltIn, Id> builtins;
  std::map<uint32_t, Id> specializationConstants;
};

} // namespace spvfit

#endif // SPVFIT_LIB_VULKAN_DECLARATIONS_H

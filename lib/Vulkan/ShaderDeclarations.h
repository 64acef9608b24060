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

/// The variable of an image or a sampler.
struct Handle {
  Id variable;
  Id type;
};

class ShaderDeclarations final : public Declarations {
public:
  ShaderDeclarations(spirv::Builder &builder, const Target &target, const Reflection &reflection)
      : Declarations(builder, target), reflection(reflection) {}

  Id specializationConstant(uint32_t id, uint32_t defaultValue);

  /// These two see the object as an array of `cell`.
  CellArray cellArray(llvm::GlobalVariable &global, llvm::Type *cell);
  CellArray cellArray(llvm::Argument &argument, llvm::Type *cell, const KernelInfo &kernel);
  CellArray pushConstants(const KernelInfo &kernel);

  /// The scalar type of a texel. Vulkan wants its signedness to be that of the image's format.
  Id texelElement(llvm::Type *texel, bool isSigned);
  Handle image(const ArgumentInfo &argument, Id element);
  /// By its number in DeviceCall::ReadImage.
  Handle sampler(const KernelInfo &kernel, uint32_t number);

  const Reflection &reflection;

private:
  Id blockType(Id array, uint32_t stride, spv::Decoration kind);
  Id boundVariable(spv::StorageClass storage, Id type, uint32_t set, uint32_t binding);
  CellArray declareBlock(llvm::Type *cell, uint32_t set, uint32_t binding);
  CellArray declareGlobal(llvm::GlobalVariable &global);
  CellArray declareBuffer(const llvm::Argument &argument, llvm::Type *cell, uint32_t binding);
  CellArray declareLocal(const ArgumentInfo &argument, llvm::Type *cell);
  CellArray declareArgument(const llvm::Argument &argument, llvm::Type *cell,
                            const KernelInfo &kernel);

  llvm::DenseMap<std::pair<llvm::Value *, llvm::Type *>, CellArray> cellArrays;
  llvm::DenseMap<llvm::Type *, Id> bufferTypes;

  std::map<uint32_t, Id> specializationConstants;
  std::map<const KernelInfo *, Id> pushBlocks;
  std::map<std::pair<const ArgumentInfo *, Id>, Handle> handles;
  std::map<uint32_t, Handle> literalSamplers;
};

} // namespace spvfit

#endif // SPVFIT_LIB_VULKAN_SHADERDECLARATIONS_H

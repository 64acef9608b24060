// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The pointers, handles, variables and functions of an OpenCL module.
//
// SPIR-V's pointers have a pointee and LLVM's have none. Nothing here guesses one: every pointer
// that is a value points to bytes, and is cast where it is used.

#ifndef SPVFIT_LIB_OPENCL_BACKEND_KERNELDECLARATIONS_H
#define SPVFIT_LIB_OPENCL_BACKEND_KERNELDECLARATIONS_H

#include "LLVM/Write/Declarations.h"
#include <llvm/ADT/SmallPtrSet.h>

namespace spvfit {

/// None for an address space that OpenCL lacks.
std::optional<spv::StorageClass> storageOf(unsigned addressSpace);

/// What an object of this type is declared as. SPIR-V cannot give the offsets of a kernel's
/// struct, so a type with one inside becomes an array of the same size and alignment.
llvm::Type *objectTypeFor(llvm::Type *type, const llvm::DataLayout &layout);

/// Whether it is an image, a sampler or another handle that this writer knows.
bool isKnownHandle(const llvm::Type *type);

class KernelDeclarations final : public Declarations {
public:
  using Declarations::Declarations;

  Id pointerTo(llvm::Type *pointee, const llvm::Type *pointer);
  /// Declares it, after the variables that its initializer points into.
  Status declareGlobal(llvm::GlobalVariable &global);
  /// A function's id, or a declared variable's.
  Id symbol(const llvm::GlobalValue &value);
  /// Exports or imports it, unless it is local to the module.
  void link(const llvm::GlobalValue &value);
  /// Every builtin variable that has been asked for.
  spirv::Operands interface() const;

  /// The functions that an OpFunctionCall names.
  llvm::SmallPtrSet<const llvm::Function *, 16> called;

protected:
  Id declareType(llvm::Type *declared) override;
  Id declareConstant(llvm::Constant &value) override;

private:
  Id declareHandle(const llvm::TargetExtType &handle);
  Status declarePointees(llvm::Constant &initializer);

  llvm::DenseMap<const llvm::GlobalValue *, Id> symbols;
  llvm::DenseMap<const llvm::GlobalValue *, llvm::Type *> objectTypes;
};

} // namespace spvfit

#endif // SPVFIT_LIB_OPENCL_BACKEND_KERNELDECLARATIONS_H

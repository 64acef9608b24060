// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The module-level SPIR-V for LLVM's types and constants, on any API.

#ifndef SPVFIT_LIB_LLVM_WRITE_DECLARATIONS_H
#define SPVFIT_LIB_LLVM_WRITE_DECLARATIONS_H

#include "spvfit/SPIRV/Builder.h"

#include <llvm/IR/Constants.h>

namespace spvfit {

using spirv::Id;

class Declarations {
public:
  Declarations(spirv::Builder &builder, const Target &target) : builder(builder), target(target) {}
  virtual ~Declarations() = default;

  Id type(llvm::Type *type);
  Id constant(llvm::Constant &value);
  /// Whether the target can load and store this type, but not compute in it.
  bool isStorageOnly(const llvm::Type *type) const;
  Id builtinVariable(spv::BuiltIn builtin, Id type);
  Id variable(spv::StorageClass storage, Id pointee, Id initializer = {});

  spirv::Builder &builder;
  const Target &target;

protected:
  // These know numbers, and composites of what they know. A subclass adds what its API has.
  virtual Id declareType(llvm::Type *declared);
  virtual Id declareConstant(llvm::Constant &value);

  std::map<spv::BuiltIn, Id> builtins;

private:
  llvm::DenseMap<llvm::Type *, Id> types;
  llvm::DenseMap<llvm::Constant *, Id> constants;
};

} // namespace spvfit

#endif // SPVFIT_LIB_LLVM_WRITE_DECLARATIONS_H

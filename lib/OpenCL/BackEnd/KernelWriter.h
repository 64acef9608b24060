// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes one function of an OpenCL module.

#ifndef SPVFIT_LIB_OPENCL_BACKEND_KERNELWRITER_H
#define SPVFIT_LIB_OPENCL_BACKEND_KERNELWRITER_H

#include "KernelDeclarations.h"
#include "LLVM/Write/FunctionWriter.h"

#include <llvm/IR/IntrinsicInst.h>

namespace spvfit {

class KernelWriter final : public FunctionWriter {
public:
  KernelWriter(llvm::Function &function, KernelDeclarations &kernels)
      : FunctionWriter(function, kernels), kernels(kernels) {}

  /// A function that is only declared has no blocks.
  Result<spirv::Function> run();

  /// The pointer, as one to `pointee`.
  Id typedPointer(llvm::Value *pointer, llvm::Type *pointee);
  /// Makes `id`, which is a pointer to anything, the value.
  void definePointer(llvm::Value &value, Id id);

  KernelDeclarations &kernels;

protected:
  uint32_t semanticsOf(llvm::AtomicOrdering ordering, bool reads, bool writes) const override;

private:
  void writeHeader();
  void writeVariables();
  Status write(llvm::Instruction &instruction);
  Status writePointerCast(llvm::CastInst &cast);
  void writeAccess(llvm::Instruction &access);
  spv::Scope scopeOf(const llvm::Value *pointer) const;
  Status writeCall(llvm::CallInst &call);

  /// The ids of the parameters that point to something other than bytes.
  std::vector<std::pair<llvm::Argument *, Id>> typedParameters;
};

} // namespace spvfit

#endif // SPVFIT_LIB_OPENCL_BACKEND_KERNELWRITER_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes one structured function, an instruction at a time.

#ifndef SPVFIT_LIB_VULKAN_SHADERWRITER_H
#define SPVFIT_LIB_VULKAN_SHADERWRITER_H

#include "ShaderDeclarations.h"
#include "Structurize.h"
#include "LLVM/Write/FunctionWriter.h"

#include <llvm/IR/IntrinsicInst.h>

namespace spvfit {

struct WrittenFunction {
  Id id;
  /// The variables that it and its callees use, as an entry point lists them.
  std::set<Id> interface;
};
using WrittenFunctions = llvm::DenseMap<const llvm::Function *, WrittenFunction>;

class ShaderWriter final : public FunctionWriter {
public:
  /// `kernel` is the one that the function is or belongs to, if any. Its callees are in `written`.
  ShaderWriter(llvm::Function &function, const KernelInfo *kernel, ShaderDeclarations &shader,
               const WrittenFunctions &written)
      : FunctionWriter(function, shader), kernel(kernel), shader(shader), written(written) {}

  Result<WrittenFunction> run();

protected:
  uint32_t semanticsOf(llvm::AtomicOrdering ordering, bool reads, bool writes) const override;

private:
  // ShaderWriter.cpp: blocks and calls.
  void writeHeader();
  Status write(llvm::Instruction &instruction);
  void declareConstruct(const Construct &construct);
  void writeCall(llvm::CallInst &call);

  // WriteDeviceCalls.cpp
  void writeDeviceCall(llvm::CallInst &call);
  Id loadBuiltin(spv::BuiltIn builtin, Id type);
  void writeSubgroupOperation(llvm::CallInst &call);

  // WriteArithmetic.cpp
  /// These two return false for an instruction that is written as on any API.
  bool writePattern(llvm::Instruction &instruction);
  bool writeCarry(llvm::Instruction &instruction);
  void writeHighPart(llvm::Instruction &result, spv::Op opcode, llvm::Value *a, llvm::Value *b);
  void markLine(const llvm::Instruction &instruction);
  Status writeIntrinsic(llvm::IntrinsicInst &call);
  spirv::Operands extended(uint32_t instruction, llvm::iterator_range<llvm::Use *> uses);

  // WriteImages.cpp
  Id loadHandle(const Handle &handle);
  void writeImageRead(llvm::CallInst &call);
  void writeImageWrite(llvm::CallInst &call);
  void writeImageSize(llvm::CallInst &call);

  // WriteMemory.cpp
  Id cellPointer(const CellArray &array, llvm::Type *cell, Id index);
  void writeCellPointer(llvm::GetElementPtrInst &gep);
  void writeAccess(llvm::Instruction &access);

  void writeBarrier(spv::Scope group, uint32_t fences);
  void writeFence(const llvm::FenceInst &fence);

  const KernelInfo *kernel;
  ShaderDeclarations &shader;
  const WrittenFunctions &written;
  WrittenFunction result;
  /// The operands of the subtractions in this block.
  llvm::DenseSet<std::pair<llvm::Value *, llvm::Value *>> subtractions;
};

} // namespace spvfit

#endif // SPVFIT_LIB_VULKAN_SHADERWRITER_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes one structured function, an instruction at a time.

#ifndef SPVFIT_LIB_VULKAN_FUNCTIONWRITER_H
#define SPVFIT_LIB_VULKAN_FUNCTIONWRITER_H

#include "Declarations.h"
#include "Structurize.h"

#include <llvm/IR/IntrinsicInst.h>

namespace spvfit {

struct WrittenFunction {
  Id id;
  /// The variables that it and its callees use, as an entry point lists them.
  std::set<Id> interface;
};
using WrittenFunctions = llvm::DenseMap<const llvm::Function *, WrittenFunction>;

class FunctionWriter {
public:
  /// `kernel` is null for any other function. Its callees are in `written`.
  FunctionWriter(llvm::Function &function, const KernelInfo *kernel, Declarations &declarations,
                 const WrittenFunctions &written)
      : function(function), kernel(kernel), declarations(declarations),
        builder(declarations.builder), written(written) {}

  Result<WrittenFunction> run();

private:
  // FunctionWriter.cpp: blocks, calls and values.
  Id idOf(llvm::Value *value);
  Id emit(spv::Op opcode, Id type, spirv::Operands operands);
  void emitVoid(spv::Op opcode, spirv::Operands operands);
  /// Emits the instruction that gives `instruction` its value.
  void define(llvm::Instruction &instruction, spv::Op opcode, spirv::Operands operands);
  spirv::Operands idsOf(llvm::iterator_range<llvm::Use *> uses);
  void writeHeader();
  Status write(llvm::Instruction &instruction);
  void writeTerminator(llvm::Instruction &terminator, const Construct &construct);
  void writeCall(llvm::CallInst &call);

  // WriteDeviceCalls.cpp
  void writeDeviceCall(llvm::CallInst &call);
  Id loadBuiltin(spv::BuiltIn builtin, Id type);
  void writeSubgroupOperation(llvm::CallInst &call);

  // WriteArithmetic.cpp
  void writeBinary(llvm::BinaryOperator &instruction);
  void writeComparison(llvm::Instruction &result, llvm::CmpInst &compare,
                       llvm::CmpInst::Predicate predicate);
  void writeCast(llvm::CastInst &cast);
  void writeFromBoolean(llvm::CastInst &cast);
  void writeHighPart(llvm::Instruction &result, spv::Op opcode, llvm::Value *a, llvm::Value *b);
  void writeSelect(llvm::SelectInst &select);
  void writeComposite(llvm::Instruction &instruction);
  Status writeIntrinsic(llvm::IntrinsicInst &call);
  spirv::Operands extended(uint32_t instruction, llvm::iterator_range<llvm::Use *> uses);

  // WriteMemory.cpp
  void writeCellPointer(llvm::GetElementPtrInst &gep);
  void writeAccess(llvm::Instruction &access);
  void writeAtomic(llvm::Instruction &access);
  void writeBarrier(uint32_t fences);
  void writeFence(const llvm::FenceInst &fence);

  llvm::Function &function;
  const KernelInfo *kernel;
  Declarations &declarations;
  spirv::Builder &builder;
  const WrittenFunctions &written;

  spirv::Function output;
  WrittenFunction result;
  llvm::DenseMap<llvm::Value *, Id> ids;
  /// The operands of the subtractions in this block.
  llvm::DenseSet<std::pair<llvm::Value *, llvm::Value *>> subtractions;
};

} // namespace spvfit

#endif // SPVFIT_LIB_VULKAN_FUNCTIONWRITER_H

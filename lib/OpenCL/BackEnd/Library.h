// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Calls to the functions that an OpenCL device has: SPIR-V spells each as an instruction.

#ifndef SPVFIT_LIB_OPENCL_BACKEND_LIBRARY_H
#define SPVFIT_LIB_OPENCL_BACKEND_LIBRARY_H

#include "KernelWriter.h"

namespace spvfit {

/// False for a function that the device does not have, and so must be linked in.
Result<bool> writeLibraryCall(KernelWriter &writer, llvm::CallInst &call);

/// `name` is that of an instruction of OpenCL.std.
void defineByLibrary(KernelWriter &writer, llvm::Instruction &instruction, llvm::StringRef name,
                     spirv::Operands operands);

struct LibraryCall {
  llvm::Value *operator[](unsigned position) const { return call.getArgOperand(position); }
  Id id(unsigned position) const { return writer.idOf((*this)[position]); }
  Id typeOf(llvm::Type *type) const { return writer.kernels.type(type); }
  bool has(llvm::StringRef signature) const;
  /// Gives the call its value, if it has one, and returns true.
  bool finish(spv::Op opcode, spirv::Operands operands) const;

  KernelWriter &writer;
  spirv::Builder &builder;
  llvm::CallInst &call;
  /// Demangled. The parameters are without their parentheses.
  llvm::StringRef name;
  llvm::StringRef parameters;
};

// Each family returns false for a call that is not its own.
Result<bool> writeMathCall(const LibraryCall &c);
Result<bool> writeWorkItemCall(const LibraryCall &c);
Result<bool> writeGroupCall(const LibraryCall &c);
Result<bool> writeImageCall(const LibraryCall &c);
/// `__spirv_IAdd` and the like, as SYCL and the Translator write them.
Result<bool> writeNamedInstruction(const LibraryCall &c);

/// Turns the loads of variables such as `__spirv_BuiltInWorkgroupId` into calls.
void replaceBuiltinVariables(llvm::Module &module);

/// Such as get_global_id for GlobalInvocationId. Empty if there is none.
llvm::StringRef queryOfVariable(llvm::StringRef variable);

} // namespace spvfit

#endif // SPVFIT_LIB_OPENCL_BACKEND_LIBRARY_H

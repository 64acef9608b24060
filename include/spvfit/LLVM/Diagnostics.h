// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Diagnostics that point at the source of a piece of LLVM IR.

#ifndef SPVFIT_LLVM_DIAGNOSTICS_H
#define SPVFIT_LLVM_DIAGNOSTICS_H

#include "spvfit/Core/Diagnostic.h"

#include <llvm/IR/Instruction.h>

namespace spvfit {

/// Of an instruction, function, argument or global: from debug information if
/// there is any, else the module's file.
Location locationOf(const llvm::Value &value);

std::string typeName(const llvm::Type &type);

/// As the source spells it: demangled, and without its parameters.
std::string sourceName(const llvm::Function &function);

/// Its opcode, or the name of what it calls.
std::string operationName(const llvm::Instruction &instruction);

/// "cannot compile 'OPERATION' on TYPE: REASON"
Diagnostic refuse(const llvm::Instruction &instruction, const llvm::Twine &reason);

} // namespace spvfit

#endif // SPVFIT_LLVM_DIAGNOSTICS_H

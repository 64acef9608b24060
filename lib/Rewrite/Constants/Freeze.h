// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Turns specialization constants into plain ones.

#ifndef SPVFIT_LIB_REWRITE_CONSTANTS_FREEZE_H
#define SPVFIT_LIB_REWRITE_CONSTANTS_FREEZE_H

#include "Rewrite/Input.h"
#include "spvfit/Core/Integer.h"
#include "spvfit/Rewrite/Rewrite.h"

namespace spvfit::rewriter {

Status freezeConstants(spirv::Module &module, const RewriteOptions &options);

/// Makes the instruction a plain constant. The value's words must be constants.
void makeConstant(Instruction &instruction, const Type &type, const Integer &value);

/// Computes the integers and booleans that depend on plain constants alone, so that arrays get
/// their lengths. `input` only gives the types.
void foldConstants(Instructions &globals, const Input &input);

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_CONSTANTS_FREEZE_H

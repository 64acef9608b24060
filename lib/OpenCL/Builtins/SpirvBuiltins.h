// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The __spirv_ functions of SYCL, Julia and the Translator, as OpenCL C's builtins.

#ifndef SPVFIT_LIB_OPENCL_BUILTINS_SPIRVBUILTINS_H
#define SPVFIT_LIB_OPENCL_BUILTINS_SPIRVBUILTINS_H

#include "BuiltinCall.h"

namespace spvfit {

/// Parameter lists that say no more than the signedness.
inline constexpr llvm::StringLiteral asSigned = "int";
inline constexpr llvm::StringLiteral asUnsigned = "unsigned int";

/// Lowers a call to another builtin in the place of this one. OpenCL C has no bool, so an i1 is
/// passed and returned as an int.
llvm::Value *forward(BuiltinCall &c, const llvm::Twine &name, llvm::StringRef parameters,
                     llvm::ArrayRef<llvm::Value *> arguments, llvm::Type *result);

/// Queries, barriers, atomics and group instructions. `name` is what follows "__spirv_".
llvm::Value *lowerSpirvGroupBuiltin(BuiltinCall &c, llvm::StringRef name);

} // namespace spvfit

#endif // SPVFIT_LIB_OPENCL_BUILTINS_SPIRVBUILTINS_H

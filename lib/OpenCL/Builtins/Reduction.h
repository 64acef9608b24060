// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the names of the subgroup and the work-group functions share, as in scan_exclusive_min.

#ifndef SPVFIT_LIB_OPENCL_BUILTINS_REDUCTION_H
#define SPVFIT_LIB_OPENCL_BUILTINS_REDUCTION_H

#include "BuiltinCall.h"

#include <spirv/unified1/spirv.hpp>

namespace spvfit {

struct Reduction {
  spv::GroupOperation extent;
  /// An OpGroupNonUniform instruction for the call's type.
  spv::Op opcode;
  /// It takes and gives 0 or 1.
  bool isLogical;
};

/// `name` is without its prefix, such as sub_group_.
std::optional<Reduction> parseReduction(const BuiltinCall &call, llvm::StringRef name);

/// What the reduction with this opcode does to two values.
llvm::Value *combine(llvm::IRBuilderBase &builder, spv::Op opcode, llvm::Value *x, llvm::Value *y);

/// Whether an OpenCL device that has the group functions has them for the call's type.
bool hasGroupFunctionsFor(const BuiltinCall &call);

/// This work-item's position in its work-group, and their number, in 32 bits.
llvm::Value *localLinearId(llvm::IRBuilderBase &builder);
llvm::Value *localLinearSize(llvm::IRBuilderBase &builder);

} // namespace spvfit

#endif // SPVFIT_LIB_OPENCL_BUILTINS_REDUCTION_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What both LLVM's intrinsics and OpenCL C's builtins are expanded into.

#ifndef SPVFIT_LLVM_FORMULAS_H
#define SPVFIT_LLVM_FORMULAS_H

#include "spvfit/LLVM/Real.h"

namespace spvfit {

/// From integers to integers, clamped to the range of the result.
llvm::Value *createSaturatingCast(llvm::IRBuilderBase &builder, llvm::Value *value, bool isSigned,
                                  llvm::Type *to, bool toSigned);

/// x to the power n, or 1 / n, for signed integers n with as many lanes.
Real integerPower(const Real &x, llvm::Value *n);
Real integerRoot(const Real &x, llvm::Value *n);

/// The device's own instructions, at whatever precision it has.
llvm::Value *createDeviceRoot(llvm::IRBuilderBase &builder, llvm::Value *x);
llvm::Value *createDeviceInverseRoot(llvm::IRBuilderBase &builder, llvm::Value *x);

} // namespace spvfit

#endif // SPVFIT_LLVM_FORMULAS_H

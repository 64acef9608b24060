// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM's instructions and intrinsics as the core's operations.

#ifndef SPVFIT_LIB_LLVM_DECODE_H
#define SPVFIT_LIB_LLVM_DECODE_H

#include "spvfit/Core/Access.h"
#include "spvfit/Core/Operation.h"

#include <llvm/IR/Instructions.h>

namespace spvfit {

/// On a function whose divisions and roots of f32 must be correctly rounded on every device.
inline constexpr llvm::StringLiteral exactDivisionAttribute = "spvfit-exact-division";
/// On a function whose f64 must keep its subnormals, which a device with Float64 may flush.
inline constexpr llvm::StringLiteral exactDoublesAttribute = "spvfit-exact-doubles";

/// The operands, without a call's callee.
inline auto valueOperands(llvm::Instruction &instruction) {
  auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr ? call->args() : instruction.operands();
}

/// Of the result and the operands.
inline llvm::SmallVector<llvm::Type *> typesOf(const llvm::Instruction &instruction) {
  llvm::SmallVector<llvm::Type *> types{instruction.getType()};
  for (const llvm::Value *operand : instruction.operand_values())
    types.push_back(operand->getType());
  return types;
}

/// For an element-wise operation that the core has a recipe for.
/// Its leading operands are values; any others are flags, already read.
std::optional<Operation> decodeOperation(const llvm::Instruction &instruction);

Operation decodeComparison(const llvm::ICmpInst &compare);

/// The operation that an integer reduction combines lanes with.
std::optional<Operation> decodeReduction(const llvm::Instruction &instruction);

std::optional<AtomicOp> decodeAtomic(const llvm::AtomicRMWInst &update);
llvm::AtomicRMWInst::BinOp encodeAtomic(AtomicOp op);

} // namespace spvfit

#endif // SPVFIT_LIB_LLVM_DECODE_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// From SPIR-V's opcodes and literals to the core's operations and values.

#ifndef SPVFIT_LIB_REWRITE_DECODE_H
#define SPVFIT_LIB_REWRITE_DECODE_H

#include "Input.h"
#include "spvfit/Core/Atomic.h"
#include "spvfit/Core/Operation.h"

namespace spvfit::rewriter {

/// Computes the results of an instruction for one lane.
using Recipe = std::function<std::vector<Integer>(std::span<const Integer>)>;
/// A scalar operand serves every lane.
Lanes applyToLane(const Recipe &recipe, std::span<const Lanes *const> operands, size_t lane);

/// For the instructions outside GLSL.std.450 that are one operation of the core.
std::optional<Operation> decodeOperation(const Input &input, const Instruction &instruction);
/// The core's recipe for an instruction on integers or a conversion, if it is one.
Recipe decodeCore(const Input &input, const Instruction &instruction);
/// Likewise, for an instruction of GLSL.std.450.
Recipe decodeGlsl(const Input &input, const Instruction &instruction);
/// Vulkan has the bit instructions only at 32 bits, even with other types.
inline bool needsWordOperands(spv::Op opcode) {
  return opcode >= spv::OpBitFieldInsert && opcode <= spv::OpBitCount;
}

/// The word-level operation behind an atomic instruction that updates an integer.
std::optional<AtomicOp> decodeAtomic(spv::Op opcode);
bool isAtomic(spv::Op opcode);
bool isAccessChain(spv::Op opcode);

/// Words that are missing count as zero.
Integer integerOfLiteral(Graph &graph, unsigned width, std::span<const Operand> literal);

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_DECODE_H

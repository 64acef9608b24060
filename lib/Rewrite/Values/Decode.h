// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// From SPIR-V's opcodes and literals to the core's operations and values.

#ifndef SPVFIT_LIB_REWRITE_VALUES_DECODE_H
#define SPVFIT_LIB_REWRITE_VALUES_DECODE_H

#include "Core/Target/Action.h"
#include "Rewrite/Input.h"
#include "SPIRV/GroupOps.h"
#include "spvfit/Core/Atomic.h"
#include "spvfit/Core/Operation.h"

namespace spvfit::rewriter {

/// For an instruction that is one operation of the core, in GLSL.std.450 or outside it.
std::optional<Operation> decodeOperation(const Input &input, const Instruction &instruction);

/// For each result, its lanes. Gives none if the operands do not suit the operation, which the
/// validator may not have seen.
std::vector<Lanes> lowerIfSound(const Operation &operation, std::span<const Lanes> operands);

/// Vulkan has the bit fields, counts and scans only at 32 bits, even with other types.
bool needsWordOperands(const Input &input, const Instruction &instruction);
/// That, or extended arithmetic where the target has none.
bool lacksInstruction(const Input &input, const Target &target, const Instruction &instruction);
bool lacksAnyInstruction(const Input &input, const Target &target);

/// For a shuffle, a vote, a reduction or a scan.
struct SubgroupInstruction {
  SubgroupOperation operation;
  /// Of the value among the operands.
  size_t position;
};
std::optional<SubgroupInstruction> decodeSubgroup(const Input &input,
                                                  const Instruction &instruction);
using spirv::opcodeOf;

/// The word-level operation behind an atomic instruction that updates an integer.
std::optional<AtomicOp> decodeAtomic(spv::Op opcode);
bool isAtomic(spv::Op opcode);
bool isAccessChain(spv::Op opcode);
bool isReplication(spv::Op opcode);

/// A typed or an untyped access chain.
struct Chain {
  Id base;
  /// What the indices take `base` to point to.
  const Type &type;
  /// The position of the operand after `base`.
  size_t firstIndex;
  /// That operand counts whole objects of `type`.
  bool stepsOverElements;
};
Chain decodeChain(const Input &input, const Instruction &chain);

/// Visits the pointers that the instruction accesses or indexes, each with the type that it is
/// taken to point to.
template <typename Visit>
void forEachTypedUse(const Input &input, const Instruction &instruction, Visit visit) {
  const spv::Op opcode = instruction.opcode;
  if (isAccessChain(opcode)) {
    const Chain chain = decodeChain(input, instruction);
    visit(chain.base, chain.type);
  } else if (opcode == newer::OpUntypedArrayLengthKHR) {
    visit(idAt(instruction, 1), input.type(idAt(instruction, 0)));
  } else if (opcode == spv::OpLoad || opcode == spv::OpStore || opcode == spv::OpCopyMemory ||
             isAtomic(opcode)) {
    for (size_t i = 0; i < (opcode == spv::OpCopyMemory ? 2U : 1U); ++i)
      visit(idAt(instruction, i), input.accessedBy(instruction, i));
  }
}

/// For a load or a store of a cooperative matrix, the position of its stride.
std::optional<size_t> positionOfStride(spv::Op opcode);

/// Words that are missing count as zero.
Integer integerOfLiteral(Graph &graph, unsigned width, std::span<const Operand> literal);

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_VALUES_DECODE_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// SPIR-V's instructions for the core's reductions.

#ifndef SPVFIT_LIB_SPIRV_GROUPOPS_H
#define SPVFIT_LIB_SPIRV_GROUPOPS_H

#include "spvfit/Core/Operation.h"
#include "spvfit/Core/Subgroup.h"

#include <spirv/unified1/spirv.hpp>

namespace spvfit::spirv {

/// In the order of GroupOp.
inline constexpr std::array groupOpcodes{
    spv::OpGroupNonUniformIAdd,       spv::OpGroupNonUniformIMul,
    spv::OpGroupNonUniformBitwiseAnd, spv::OpGroupNonUniformBitwiseOr,
    spv::OpGroupNonUniformBitwiseXor, spv::OpGroupNonUniformSMin,
    spv::OpGroupNonUniformSMax,       spv::OpGroupNonUniformUMin,
    spv::OpGroupNonUniformUMax};

constexpr spv::Op opcodeOf(GroupOp op) { return groupOpcodes[static_cast<size_t>(op)]; }

constexpr std::optional<GroupOp> groupOpOf(spv::Op opcode) {
  for (size_t i = 0; i < groupOpcodes.size(); ++i)
    if (groupOpcodes[i] == opcode)
      return static_cast<GroupOp>(i);
  return std::nullopt;
}

/// What a reduction of floats applies to each pair.
constexpr std::optional<Op> floatOpOf(spv::Op opcode) {
  for (auto [reduction, op] : {std::pair(spv::OpGroupNonUniformFAdd, Op::FloatAdd),
                               std::pair(spv::OpGroupNonUniformFMul, Op::FloatMul),
                               std::pair(spv::OpGroupNonUniformFMin, Op::FloatMinNumber),
                               std::pair(spv::OpGroupNonUniformFMax, Op::FloatMaxNumber)})
    if (reduction == opcode)
      return op;
  return std::nullopt;
}

/// For the OpGroupNonUniform instructions.
constexpr spv::Capability capabilityOf(spv::Op opcode, bool isClustered) {
  if (opcode == spv::OpGroupNonUniformElect)
    return spv::CapabilityGroupNonUniform;
  if (opcode <= spv::OpGroupNonUniformAllEqual)
    return spv::CapabilityGroupNonUniformVote;
  if (opcode < spv::OpGroupNonUniformShuffle)
    return spv::CapabilityGroupNonUniformBallot;
  if (opcode < spv::OpGroupNonUniformShuffleUp)
    return spv::CapabilityGroupNonUniformShuffle;
  if (opcode <= spv::OpGroupNonUniformShuffleDown)
    return spv::CapabilityGroupNonUniformShuffleRelative;
  return isClustered ? spv::CapabilityGroupNonUniformClustered
                     : spv::CapabilityGroupNonUniformArithmetic;
}

} // namespace spvfit::spirv

#endif // SPVFIT_LIB_SPIRV_GROUPOPS_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Facts that a module spreads over several operands or instructions.

#ifndef SPVFIT_LIB_SPIRV_QUERIES_H
#define SPVFIT_LIB_SPIRV_QUERIES_H

#include "spvfit/SPIRV/Index.h"

namespace spvfit::spirv {

inline std::string entryPointName(const Instruction &entryPoint) {
  return readString(std::span(entryPoint.operands).subspan(2));
}

/// A literal or a constant for each axis. The builtin overrides the execution mode.
inline std::span<const Operand> workgroupAxes(const Index &index, Id function) {
  for (const Instruction &global : index.module.globals)
    if (index.decoration(global.result, spv::DecorationBuiltIn) == spv::BuiltInWorkgroupSize)
      return global.operands;
  for (const Instruction &mode : index.module.executionModes)
    if (const uint32_t kind = mode.operands.at(1).word;
        mode.operands[0].id() == function &&
        (kind == spv::ExecutionModeLocalSize || kind == spv::ExecutionModeLocalSizeId))
      return std::span(mode.operands).subspan(2);
  return {};
}

using BlocksByLabel = std::map<Id, const Block *>;

inline BlocksByLabel blocksOf(const Function &function) {
  BlocksByLabel blocks;
  for (const Block &block : function.blocks)
    blocks[block.label] = &block;
  return blocks;
}

/// What a phi takes from the block `from`. None for any other instruction.
inline Id incomingValue(const Instruction &phi, Id from) {
  for (size_t i = 0; phi.opcode == spv::OpPhi && i + 1 < phi.operands.size(); i += 2)
    if (phi.operands[i + 1].id() == from)
      return phi.operands[i].id();
  return {};
}

} // namespace spvfit::spirv

#endif // SPVFIT_LIB_SPIRV_QUERIES_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The validator, assembler and disassembler of SPIRV-Tools, for a target.

#ifndef SPVFIT_SPIRV_TOOLS_H
#define SPVFIT_SPIRV_TOOLS_H

#include "spvfit/Core/Target.h"
#include "spvfit/SPIRV/Module.h"

namespace spvfit::spirv {

/// The rules for offsets in buffers: the environment's own, or the looser ones
/// of the scalarBlockLayout feature.
enum class BlockLayout : uint8_t { Standard, Scalar };

Status validate(const Words &words, const Target &target,
                BlockLayout layout = BlockLayout::Standard);
Result<Words> assemble(const std::string &text, const Target &target);
/// "OpIAdd".
std::string opcodeName(spv::Op opcode);
Result<std::string> disassemble(const Words &words, const Target &target);

} // namespace spvfit::spirv

#endif // SPVFIT_SPIRV_TOOLS_H

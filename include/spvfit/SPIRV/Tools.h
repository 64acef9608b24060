// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The validator and disassembler of SPIRV-Tools, for a target.

#ifndef SPVFIT_SPIRV_TOOLS_H
#define SPVFIT_SPIRV_TOOLS_H

#include "spvfit/Core/Target.h"
#include "spvfit/SPIRV/Module.h"

namespace spvfit::spirv {

Status validate(const Words &words, const Target &target);
Result<std::string> disassemble(const Words &words, const Target &target);

} // namespace spvfit::spirv

#endif // SPVFIT_SPIRV_TOOLS_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Takes the place of Tools.cpp in a build without SPIRV-Tools.

#include "SPIRV/Validator.h"
#include "spvfit/SPIRV/Tools.h"

namespace spvfit::spirv {

constexpr const char *absence = "spvfit was built without SPIRV-Tools";

bool hasValidator() { return false; }
std::optional<std::string> whyNotValidated(const Words &) { return absence; }
Status validate(const Words &, const Target &, BlockLayout) { return Diagnostic{absence}; }
Result<Words> assemble(const std::string &, const Target &) { return Diagnostic{absence}; }
Result<std::string> disassemble(const Words &, const Target &) { return Diagnostic{absence}; }

} // namespace spvfit::spirv

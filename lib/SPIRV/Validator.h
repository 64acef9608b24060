// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the validator of this build can judge.

#ifndef SPVFIT_LIB_SPIRV_VALIDATOR_H
#define SPVFIT_LIB_SPIRV_VALIDATOR_H

#include "spvfit/SPIRV/Module.h"

#include <optional>

namespace spvfit::spirv {

/// False in a build without SPIRV-Tools.
bool hasValidator();

/// For a module that parse() accepts: why the validator's verdict on it means nothing, if so.
std::optional<std::string> whyNotValidated(const Words &words);

} // namespace spvfit::spirv

#endif // SPVFIT_LIB_SPIRV_VALIDATOR_H

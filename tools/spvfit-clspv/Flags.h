// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// clspv's command line.

#ifndef SPVFIT_TOOLS_SPVFIT_CLSPV_FLAGS_H
#define SPVFIT_TOOLS_SPVFIT_CLSPV_FLAGS_H

#include "spvfit/Driver/Compile.h"
#include "spvfit/SPIRV/Clspv.h"

namespace spvfit {

struct ClspvFlags {
  std::vector<std::string> inputs;
  std::string output;
  Language language = Language::OpenCLC;
  bool writesBitcode = false;
  /// The host expects the kernel to swap their channels, which spvfit does not do.
  bool refusesImageBuffers = false;
  CompileOptions options;
  std::vector<spirv::FloatMode> floatModes;
};

Result<ClspvFlags> parseClspvFlags(std::span<const std::string> arguments);

} // namespace spvfit

#endif // SPVFIT_TOOLS_SPVFIT_CLSPV_FLAGS_H

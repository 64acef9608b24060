// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reads a binary into the module model.

#ifndef SPVFIT_SPIRV_PARSE_H
#define SPVFIT_SPIRV_PARSE_H

#include "spvfit/Core/Diagnostic.h"
#include "spvfit/SPIRV/Module.h"

namespace spvfit::spirv {

struct Parsed {
  Module module;
  /// The binary declared integers of any width or vectors of any length, which
  /// not every SPIRV-Tools knows. The module lacks those declarations.
  bool hasExtendedTypes = false;
};

/// Takes words in the host's byte order. Checks the encoding and the order of
/// functions and blocks, and nothing else. Decoration groups become decorations.
Result<Parsed> parse(const Words &words);

} // namespace spvfit::spirv

#endif // SPVFIT_SPIRV_PARSE_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SpirvRoute.h"

namespace spvfit {

Result<Compiled> compileFromSpirv(const Source &source, const CompileOptions &) {
  return Diagnostic{"this language is not supported", {source.path}};
}

} // namespace spvfit

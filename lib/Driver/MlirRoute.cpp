// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MlirRoute.h"

namespace spvfit {

Result<Compiled> compileFromMlir(const Source &source, const CompileOptions &) {
  return Diagnostic{"this language is not supported", {source.path}};
}

} // namespace spvfit

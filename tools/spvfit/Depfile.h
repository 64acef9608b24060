// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPVFIT_TOOLS_SPVFIT_DEPFILE_H
#define SPVFIT_TOOLS_SPVFIT_DEPFILE_H

#include "spvfit/Core/Diagnostic.h"

#include <span>

namespace spvfit {

/// A rule for Make, Ninja or CMake. The source comes first; each other dependency also
/// gets an empty rule, so that Make goes on after it is deleted.
Result<std::string> formatDepfile(const std::string &output,
                                  std::span<const std::string> dependencies);

} // namespace spvfit

#endif // SPVFIT_TOOLS_SPVFIT_DEPFILE_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Core/Diagnostic.h"

namespace spvfit {

std::string Diagnostic::render() const {
  std::string place = location.file.empty() ? "spvfit" : location.file;
  if (location.line != 0)
    place += ":" + std::to_string(location.line);
  if (location.line != 0 && location.column != 0)
    place += ":" + std::to_string(location.column);
  return place + (isWarning ? ": warning: " : ": error: ") + message;
}

} // namespace spvfit

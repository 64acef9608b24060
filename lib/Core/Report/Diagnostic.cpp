// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Core/Diagnostic.h"

namespace spvfit {

std::string Location::render() const {
  std::string place = file.empty() ? "spvfit" : file;
  if (line != 0)
    place += ":" + std::to_string(line);
  if (line != 0 && column != 0)
    place += ":" + std::to_string(column);
  return place;
}

std::string Diagnostic::render() const {
  return location.render() + (isWarning ? ": warning: " : ": error: ") + message;
}

} // namespace spvfit

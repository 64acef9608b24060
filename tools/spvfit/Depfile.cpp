// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Depfile.h"

#include <clang/Basic/MakeSupport.h>
#include <llvm/ADT/SmallString.h>

namespace spvfit {

static std::string quote(const std::string &path) {
  llvm::SmallString<128> quoted;
  clang::quoteMakeTarget(path, quoted);
  return quoted.str().str();
}

Result<std::string> formatDepfile(const std::string &output,
                                  std::span<const std::string> dependencies) {
  std::vector<std::string> paths{output};
  paths.insert(paths.end(), dependencies.begin(), dependencies.end());
  // Make, Ninja and CMake have no common way to quote these.
  for (const std::string &path : paths)
    if (path.find_first_of("\n\r\t:;=|") != std::string::npos || path.ends_with('\\'))
      return Diagnostic{"a depfile cannot name a file with a line break, a tab or one of :;=| in "
                        "its path, or a backslash at its end",
                        {path}};

  std::string rule = quote(output) + ":";
  std::string emptyRules;
  for (const std::string &path : dependencies) {
    rule += " \\\n  " + quote(path);
    if (&path != dependencies.data())
      emptyRules += quote(path) + ":\n";
  }
  return rule + "\n" + emptyRules;
}

} // namespace spvfit

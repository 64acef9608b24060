// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Core/Spelling.h"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

namespace spvfit {
namespace {

bool isSameLetter(unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); }

/// Insertions, deletions and replacements, whatever the letter case. The core links no LLVM.
size_t editDistance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 0; i < to.size(); ++i) {
      const size_t replacing = diagonal + (isSameLetter(letter, to[i]) ? 0 : 1);
      diagonal = std::exchange(row[i + 1], std::min({replacing, row[i] + 1, row[i + 1] + 1}));
    }
  }
  return row.back();
}

} // namespace

Diagnostic unknownName(std::string_view what, std::string_view name,
                       std::span<const std::string_view> known) {
  std::string_view closest;
  size_t least = name.size() / 3 + 2;
  std::string choices;
  for (std::string_view candidate : known) {
    choices.append(" ").append(candidate);
    // Vulkan's features have names such as shaderInt8.
    const size_t distance = name.ends_with(candidate) ? 1 : editDistance(name, candidate);
    if (distance < least) {
      least = distance;
      closest = candidate;
    }
  }
  const std::string advice =
      closest.empty() ? "choose" : "did you mean '" + std::string(closest) + "'? Choose";
  return {"unknown " + std::string(what) + " '" + std::string(name) + "'; " + advice + " from" +
          choices};
}

} // namespace spvfit

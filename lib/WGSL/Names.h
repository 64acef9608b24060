// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Identifiers that WGSL accepts, and that hide nothing which the text needs.

#ifndef SPVFIT_LIB_WGSL_NAMES_H
#define SPVFIT_LIB_WGSL_NAMES_H

#include <map>
#include <set>
#include <string>

namespace spvfit::wgsl {

/// Whether WGSL takes it as a declaration's name. That may hide a builtin.
bool isIdentifier(const std::string &name);
/// Whether the text has it as a word that is neither a member nor an attribute.
bool refersTo(const std::string &text, const std::string &name);

class Names {
public:
  /// A function's names keep clear of the module's.
  explicit Names(const Names *outer = nullptr) : outer(outer) {}

  /// As near to `wish` as is allowed, and different from all others.
  std::string take(std::string wish, const char *ifEmpty = "v");
  void reserve(const std::string &name) { taken.insert(name); }

private:
  bool isFree(const std::string &name) const;

  const Names *outer;
  std::set<std::string> taken;
  /// The last number that each stem was given.
  std::map<std::string, unsigned> counts;
};

} // namespace spvfit::wgsl

#endif // SPVFIT_LIB_WGSL_NAMES_H

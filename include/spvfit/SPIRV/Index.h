// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A parsed module, with the definition, the decorations and the name of each id.

#ifndef SPVFIT_SPIRV_INDEX_H
#define SPVFIT_SPIRV_INDEX_H

#include "spvfit/SPIRV/IdMap.h"

#include <map>
#include <tuple>

namespace spvfit::spirv {

/// The module need not be valid: what it lacks throws std::out_of_range.
class Index {
public:
  static constexpr uint32_t noMember = ~0U;

  explicit Index(Module source);
  Index(const Index &) = delete;
  Index &operator=(const Index &) = delete;

  bool isDefined(Id id) const { return definitions.contains(id); }
  const Instruction &definition(Id id) const { return *definitions.at(id); }
  /// The decoration's first literal, or 0 if it has none.
  std::optional<uint32_t> decoration(Id target, spv::Decoration kind,
                                     uint32_t member = noMember) const;
  /// Empty if it has none.
  std::string nameOf(Id target, uint32_t member = noMember) const;

  /// It must not change.
  Module module;

private:
  void addAnnotation(const Instruction &annotation);

  IdMap<const Instruction *> definitions;
  std::map<std::pair<Id, uint32_t>, std::string> names;
  std::map<std::tuple<Id, uint32_t, uint32_t>, uint32_t> decorations;
};

} // namespace spvfit::spirv

#endif // SPVFIT_SPIRV_INDEX_H

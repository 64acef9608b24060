// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Which variables each pointer may come from, and which entry points reach each function.

#ifndef SPVFIT_LIB_REWRITE_MEMORY_ORIGINS_H
#define SPVFIT_LIB_REWRITE_MEMORY_ORIGINS_H

#include "Rewrite/Input.h"
#include <set>

namespace spvfit::rewriter {

template <typename Visit> void forEachInBody(const spirv::Function &function, Visit visit) {
  for (const spirv::Block &block : function.blocks)
    std::ranges::for_each(block.instructions, visit);
}

class Origins {
public:
  explicit Origins(const Input &input);

  /// Variables outside functions.
  const std::set<Id> &of(Id pointer) const;
  /// Whether the pointer may come from an instruction that makes it out of something else.
  bool hasNoVariable(Id pointer) const { return madeUp.contains(pointer); }
  /// Whether a phi, a call or the like takes the pointer.
  bool isPassedOn(Id pointer) const { return passedOn.contains(pointer); }
  /// Whether the variable is among several origins of one pointer.
  bool sharesPointer(Id variable) const { return sharers.contains(variable); }
  /// By their positions in the module.
  const std::set<size_t> &entryPointsOf(Id function) const;

private:
  bool trace(const spirv::Function &function);
  bool flowsInto(Id from, Id to, bool isDirect = false);
  void findEntryPoints(const spirv::Module &module);

  IdMap<std::set<Id>> origins;
  IdMap<std::vector<Id>> parameters;
  IdMap<std::set<size_t>> entryPoints;
  std::set<Id> passedOn;
  std::set<Id> sharers;
  std::set<Id> madeUp;
};

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_MEMORY_ORIGINS_H

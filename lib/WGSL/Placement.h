// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Which values need a name, and which of those a variable.

#ifndef SPVFIT_LIB_WGSL_PLACEMENT_H
#define SPVFIT_LIB_WGSL_PLACEMENT_H

#include "Expressions.h"

namespace spvfit::wgsl {

struct Placement {
  /// Written out at their only use.
  std::set<Id> inlined;
  /// Used outside the braces in which they are computed, so a `let` will not do.
  std::set<Id> hoisted;
  /// Not written: only a counter or a test that is gone used them.
  std::set<Id> unused;
  /// The phis that a `for` declares and steps.
  std::set<Id> counters;
};

/// Whether it is written as several statements that assign to its result.
bool needsVariable(const Input &input, const Instruction &instruction);

/// Gives loops a counter in place of their test, where they can have one. Dawn adds a 64-bit count
/// of trips to every loop but these, lest it be endless.
void findCounters(const Input &input, const Expressions &expressions,
                  const spirv::Function &function, Statements &statements);

Placement placeValues(const Input &input, const Expressions &expressions,
                      const spirv::Function &function, const Statements &body);

} // namespace spvfit::wgsl

#endif // SPVFIT_LIB_WGSL_PLACEMENT_H

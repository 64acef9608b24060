// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The stated limits on input. Each is checked before the work that it bounds,
// so that a refusal is quick and takes little memory.

#ifndef SPVFIT_CORE_LIMITS_H
#define SPVFIT_CORE_LIMITS_H

#include "spvfit/Core/Operation.h"

#include <map>
#include <set>
#include <tuple>

namespace spvfit {

/// Of a variable, or an argument by value.
constexpr uint64_t maxVariableBytes = 1 << 24;
/// A SPIR-V instruction, here the initializer, has at most 65,535 words.
constexpr uint64_t maxInitializedBytes = uint64_t{65532} * 4;

Status checkLimits(Scalar element, uint64_t lanes);

/// A type's definition, as if each type inside it were written out in full. A
/// few lines that double a struct each time would make any walk over it endless.
struct TypeExtent {
  void addPart(const TypeExtent &part);
  Status check() const;

  unsigned depth = 1;
  uint64_t parts = 1;
};

/// About how many instructions some code will become.
class OutputEstimate {
public:
  explicit OutputEstimate(const Target &target) : target(target) {}

  /// The widths and lengths that these take must be within the limits. A routine counts once.
  uint64_t ofOperation(const Operation &operation, uint64_t lanes);
  /// For where nothing can be called, and so each trip of each routine is written out.
  static uint64_t ofInlinedOperation(const Operation &operation, uint64_t lanes);
  /// For loads, stores, shuffles and all else that has no recipe.
  uint64_t ofMove(Scalar element, uint64_t lanes) const;

  static Status check(uint64_t instructions);

private:
  const Target &target;
  std::map<std::tuple<Op, std::string, std::string>, uint64_t> recipeSizes;
  std::set<std::string> countedRoutines;
};

} // namespace spvfit

#endif // SPVFIT_CORE_LIMITS_H

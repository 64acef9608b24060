// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Decides what becomes of an operation on a target. Hosts only carry the decision out.

#ifndef SPVFIT_LIB_CORE_TARGET_ACTION_H
#define SPVFIT_LIB_CORE_TARGET_ACTION_H

#include "spvfit/Core/Operation.h"
#include "spvfit/Core/Subgroup.h"

#include <optional>

namespace spvfit {

struct Action {
  enum class Kind : uint8_t {
    /// The device's own instruction, on each piece of a vector: `add i32`.
    Keep,
    /// The device's instruction in `format`, and one rounding back: `floor(half)` without Float16.
    Promote,
    /// The core's recipe, lane by lane: `mul i64` without Int64.
    Recipe,
    /// Nothing would be exact: a subgroup's product of i64 without Int64.
    Refuse,
  };

  Kind kind;
  Scalar format = {};
  /// Why it is refused. With any other kind, a warning.
  std::string message = {};
};

Action decide(const Target &target, const Operation &operation);

/// For float arithmetic that a host has no other name for.
inline Operation floatArithmetic(Scalar type) { return {Op::FloatArithmetic, {}, type, type}; }

struct SubgroupOperation {
  Scalar type;
  /// False for a shuffle or a broadcast, which only moves bits.
  bool computes = false;
  /// For a reduction or a scan of integers.
  std::optional<GroupOp> op = {};
  GroupExtent extent = GroupExtent::Reduce;
  /// For one of floats.
  std::optional<Op> floatOp = {};
};

/// The recipe for a reduction or a scan that has a `floatOp`.
Integer scanFloats(const SubgroupOperation &operation, const Integer &value, GroupResult result,
                   Rounding rounding, const Shuffles &host);

/// A recipe is that, or one of those in Subgroup.h.
Action decide(const Target &target, const SubgroupOperation &operation);

} // namespace spvfit

#endif // SPVFIT_LIB_CORE_TARGET_ACTION_H

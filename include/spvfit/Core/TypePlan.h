// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Decides which legal values stand for a value of any number type.

#ifndef SPVFIT_CORE_TYPEPLAN_H
#define SPVFIT_CORE_TYPEPLAN_H

#include "spvfit/Core/Target.h"

#include <vector>

namespace spvfit {

/// The width of the words that hosts cut illegal scalars into.
inline constexpr unsigned hostWordBits = 32;

/// A run of lanes that one legal value holds. One lane is a scalar.
struct Piece {
  unsigned firstLane;
  unsigned lanes;
  bool operator==(const Piece &) const = default;
};

/// Exactly one of the two fields is in use.
struct TypePlan {
  /// The target has the element type: <7 x float> is <4 x float>, <3 x float>.
  std::vector<Piece> pieces;
  /// It does not, and each lane is this many words: <3 x i40> is six.
  unsigned wordsPerLane = 0;
};

TypePlan planType(const Target &target, Scalar element, unsigned lanes);

/// Cuts any number of lanes into the target's vector lengths, longest first.
std::vector<Piece> splitLanes(const Target &target, unsigned lanes);

} // namespace spvfit

#endif // SPVFIT_CORE_TYPEPLAN_H

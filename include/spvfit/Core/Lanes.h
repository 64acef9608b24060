// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Operations across the lanes of a vector, and choices among many values.

#ifndef SPVFIT_CORE_LANES_H
#define SPVFIT_CORE_LANES_H

#include "spvfit/Core/Operation.h"

namespace spvfit {

/// The same bits as `laneWidth`-bit lanes. Lane 0 has the lowest bits.
Lanes bitcastLanes(std::span<const Integer> lanes, unsigned laneWidth);

/// Picks from `a` followed by `b`. A negative pick, an undefined lane, gives
/// zero: the lane may end up in one word with defined ones.
Lanes shuffleLanes(const Lanes &a, const Lanes &b, std::span<const int> picks);

/// An index past the end gives some lane.
Integer extractLane(Lanes lanes, const Integer &index);
/// An index past the end changes no lane, or some lane.
Lanes insertLane(Lanes lanes, const Integer &value, const Integer &index);

/// Combines all lanes with an associative, commutative operation.
Integer reduceLanes(const Operation &operation, Lanes lanes);

/// A switch on any integer, as a switch on one word.
struct SwitchKeys {
  Node selector;
  /// One for each case, in order.
  std::vector<uint32_t> keys;
};
/// The cases are distinct constants.
SwitchKeys planSwitch(const Integer &selector, std::span<const Integer> cases);

} // namespace spvfit

#endif // SPVFIT_CORE_LANES_H

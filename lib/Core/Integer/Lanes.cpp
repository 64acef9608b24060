// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Core/Lanes.h"

#include "spvfit/Core/Recipes.h"

namespace spvfit {
namespace {

/// Halves the list until one is left. `combine` also gets the round's number.
template <typename Combine> Integer combinePairs(Lanes lanes, Combine combine) {
  for (unsigned round = 0; lanes.size() > 1; ++round) {
    Lanes next;
    for (size_t i = 0; i < lanes.size(); i += 2)
      next.push_back(i + 1 < lanes.size() ? combine(lanes[i], lanes[i + 1], round) : lanes[i]);
    lanes = std::move(next);
  }
  return lanes.front();
}

} // namespace

Lanes bitcastLanes(std::span<const Integer> lanes, unsigned laneWidth) {
  if (lanes.front().width() == laneWidth)
    return {lanes.begin(), lanes.end()};
  const Integer bits = concatenate(lanes);
  Lanes result;
  for (unsigned first = 0; first < bits.width(); first += laneWidth)
    result.push_back(extractBits(bits, first, laneWidth));
  return result;
}

Lanes shuffleLanes(const Lanes &a, const Lanes &b, std::span<const int> picks) {
  Lanes result;
  for (int pick : picks) {
    const auto at = static_cast<size_t>(pick);
    if (pick < 0)
      result.push_back(a.front().constant(0));
    else
      result.push_back(at < a.size() ? a[at] : b[at - a.size()]);
  }
  return result;
}

Integer extractLane(Lanes lanes, const Integer &index) {
  const Node position = index.lowWord();
  if (position.isConstant())
    return lanes[position.immediate() % lanes.size()];
  return combinePairs(std::move(lanes), [&](const Integer &even, const Integer &odd, unsigned bit) {
    return select(nonZero(position & 1U << bit), odd, even);
  });
}

Lanes insertLane(Lanes lanes, const Integer &value, const Integer &index) {
  const Node position = index.lowWord();
  for (uint32_t i = 0; i < lanes.size(); ++i)
    lanes[i] = select(equal(position, i), value, lanes[i]);
  return lanes;
}

Integer reduceLanes(const Operation &operation, Lanes lanes) {
  return combinePairs(std::move(lanes), [&](const Integer &a, const Integer &b, unsigned) {
    return lower(operation, std::array{a, b}).front();
  });
}

SwitchKeys planSwitch(const Integer &selector, std::span<const Integer> cases) {
  const bool fitsWord = selector.numWords() == 1;
  SwitchKeys plan{fitsWord ? selector.lowWord() : selector.graph().word(0), {}};
  for (const Integer &value : cases) {
    if (fitsWord) {
      plan.keys.push_back(value.lowWord().immediate());
    } else {
      plan.keys.push_back(static_cast<uint32_t>(plan.keys.size() + 1));
      plan.selector = select(equal(selector, value), plan.keys.back(), plan.selector);
    }
  }
  return plan;
}

} // namespace spvfit

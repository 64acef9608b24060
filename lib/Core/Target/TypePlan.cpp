// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Core/TypePlan.h"

#include <algorithm>

namespace spvfit {

std::vector<Piece> splitLanes(const Target &target, unsigned lanes) {

  std::vector<Piece> pieces;
  for (unsigned first = 0; first < lanes; first += pieces.back().lanes) {
    unsigned length = std::min(lanes - first, target.traits().longestVector);
    while (length > 1 && !target.hasVector(length))
      --length;
    pieces.push_back({first, length});
  }
  return pieces;
}

TypePlan planType(const Target &target, Scalar element, unsigned lanes) {
  if (target.hasScalar(element))
    return {splitLanes(target, lanes), 0};
  return {{}, divideCeil(element.width, hostWordBits)};
}

} // namespace spvfit

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// IEEE 754's remainder, whose quotient is rounded to nearest.

#include "Core/Float/FloatParts.h"
#include "Functions.h"
#include "spvfit/Core/FloatRecipes.h"

namespace spvfit::math {
namespace {

constexpr int quotientBits = 7;

/// Of the magnitudes, and modulo 2^quotientBits.
struct Divided {
  Node quotient;
  Extended remainder;
};

/// After fmod has taken off multiples of 128 y, the rest of the quotient is so short that widened
/// arithmetic is exact.
Divided divideToNearest(const Extended &x, const Extended &y) {
  const Extended divisor = y.abs().widened();
  const Extended rest =
      Extended::unpack(
          floatRemainder(x.abs().pack(), divisor.timesPowerOfTwo(quotientBits).pack(), x.format),
          x.format)
          .abs();
  // It may be 1 too low where the remainder is nearly 0. The next step then rounds up.
  const Node low = (rest / y.abs()).toFixed(32, 64).dirtyWords().back();
  const Extended left = choose(equal(low, 0), rest, rest - x.fromSigned(Integer(low)) * divisor);
  const Extended half = divisor.timesPowerOfTwo(-1);
  const Node roundsUp =
      select(nonZero(low & 1), ~hasLessMagnitude(left, half), hasLessMagnitude(half, left));
  return {(low + select(roundsUp, 1, 0)) & lowMask(quotientBits),
          choose(roundsUp, left - divisor, left)};
}

} // namespace

Extended remainder(const Extended &x, const Extended &y) {
  return divideToNearest(x, y).remainder.negatedIf(x.isNegative);
}

Extended quotient(const Extended &x, const Extended &y) {
  const Divided divided = divideToNearest(x, y);
  return choose(divided.remainder.isNan | equal(divided.quotient, 0), 0,
                x.fromSigned(Integer(divided.quotient)).withSign(x.isNegative ^ y.isNegative));
}

} // namespace spvfit::math

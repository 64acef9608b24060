// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What follows from the order of floats, which is that of their magnitudes' bits.

#include "SoftFloat.h"
#include "spvfit/Core/FloatRecipes.h"
#include "spvfit/Core/Operation.h"

namespace spvfit {

/// With -0 before +0. Neither is a NaN.
static Node comesBefore(const Integer &a, const Integer &b) {
  auto key = [](const Integer &bits) {
    const Integer flipped(bits.width(), Nodes(bits.numWords(), bits.signWord()));
    return bits ^ (flipped & bits.mask(0, bits.width() - 1));
  };
  return less(key(a), key(b), Signedness::Signed);
}

Node compareFloats(const Integer &a, const Integer &b, Scalar format, unsigned relations) {
  const Classified x(a, format);
  const Classified y(b, format);
  auto wants = [&](FloatRelation relation) { return a.graph().flag((relations & relation) != 0); };
  const Node isSame = equal(a, b) | equal(x.summary | y.summary, 0);
  const Node ordered =
      select(isSame, wants(IsEqual), select(comesBefore(a, b), wants(IsLess), wants(IsGreater)));
  return select(below(x.ofInfinity, maximumWord(x.summary, y.summary)), wants(IsUnordered),
                ordered);
}

Integer extremeFloat(const Integer &a, const Integer &b, Scalar format, bool isMaximum,
                     bool passesNan) {
  const Node isFirstNan = Classified(a, format).isNotANumber();
  const Node isSecondNan = Classified(b, format).isNotANumber();
  const Node wins = isMaximum ? comesBefore(b, a) : comesBefore(a, b);
  return select(passesNan ? isFirstNan | (~isSecondNan & wins) : isSecondNan | (~isFirstNan & wins),
                a, b);
}

Integer roundToWhole(const Integer &bits, Scalar format, Rounding rounding) {
  return outOfLine(routineName("whole", format, rounding), {bits}, [&](const Lanes &operands) {
    const FloatParts x(operands[0], format);
    const Node negative = isNegative(x.bits);
    const Integer zero = x.bits.constant(0);
    // A carry out of the fraction raises the exponent. The bias is odd, as the 1 of 1.5 is.
    const Node numPlaces = (format.bias() + format.fractionBits()) - x.exponent();
    const Integer rounded =
        shiftLeft(shiftRightRounding(x.magnitude(), numPlaces, rounding, negative), numPlaces);

    const Integer half = x.one() - x.smallestNormal();
    Node reachesOne = roundsAway(rounding, negative) & ~isZero(x.magnitude());
    if (isNearest(rounding))
      reachesOne = rounding == Rounding::NearestEven ? less(half, x.magnitude())
                                                     : ~less(x.magnitude(), half);
    const Integer magnitude =
        select(below(x.exponent(), format.bias()), select(reachesOne, x.one(), zero), rounded);
    return select(lessSigned(0, numPlaces), magnitude | x.sign(), x.bits);
  });
}

} // namespace spvfit

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// With x = a * 2^i and y = b * 2^j for whole a and b, and i >= j,
// fmod(x, y) = (a * 2^(i - j) mod b) * 2^j.

#include "SoftFloat.h"
#include "spvfit/Core/FloatRecipes.h"

namespace spvfit {
namespace {

/// a * 2^distance mod b, for significands of the format. Each trip shifts as far as there is room.
Integer shiftedModulo(const Integer &a, Node distance, const Integer &b, Scalar format) {
  const unsigned precision = format.fractionBits() + 1;
  const unsigned room = format.width <= 32 ? 32 : 2 * format.width;
  const unsigned stride = room - precision;
  const unsigned count = a.numWords();
  auto trip = [&](const Nodes &state) {
    auto significand = [&](unsigned first) {
      const auto words = state.begin() + first;
      return resize(Integer(precision, Nodes(words, words + count)), room);
    };
    const Node shift = minimumWord(state[count], stride);
    const Division division =
        divide(shiftLeft(significand(0), shift), significand(count + 1), Signedness::Unsigned);
    Nodes next = resize(division.remainder, precision).dirtyWords();
    next.push_back(state[count] - shift);
    return next;
  };

  Nodes state = a.dirtyWords();
  state.push_back(distance);
  state.insert(state.end(), b.dirtyWords().begin(), b.dirtyWords().end());
  state = a.graph().repeat("fmod." + format.name(), divideCeil(2 * format.bias() - 1, stride),
                           state, trip);
  state.pop_back();
  return resize(Integer(precision, state), format.width);
}

} // namespace

Integer floatRemainder(const Integer &dividend, const Integer &divisor, Scalar format) {
  const FloatParts x(dividend, format);
  const FloatParts y(divisor, format);
  const Unpacked a = unpackPlainly(x);
  const Unpacked b = unpackPlainly(y);
  const Integer modulus = resize(b.significand, format.width);
  const Node isByZero = isZero(y.magnitude());
  const Integer rest = shiftedModulo(resize(a.significand, format.width), a.exponent - b.exponent,
                                     select(isByZero, modulus.constant(1), modulus), format);

  // The highest one moves up as far as the exponent allows. As the leading one, it adds 1 to that.
  const Node wanted = format.fractionBits() - normalize(rest).highestBit;
  const Node shift = select(below(wanted, b.exponent), wanted, b.exponent - 1);
  const Integer magnitude =
      shiftLeft(rest, shift) + placedExponent(b.exponent - 1 - shift, format, format.width);
  const Integer reduced = x.sign() | select(isZero(rest), rest, magnitude);
  return select(~x.isFinite() | y.isNan() | isByZero, x.nan(),
                select(less(x.magnitude(), y.magnitude()), dividend, reduced));
}

} // namespace spvfit

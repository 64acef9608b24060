// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SoftFloat.h"

#include <array>

namespace spvfit {
namespace {

Nodes wordsOf(const Lanes &values) {
  Nodes words;
  for (const Integer &value : values)
    words.insert(words.end(), value.dirtyWords().begin(), value.dirtyWords().end());
  return words;
}

/// Cuts the words into as many of the widths of `model` as they fill.
Lanes shapedLike(const Lanes &model, const Nodes &words) {
  Lanes values;
  for (auto next = words.begin(); next != words.end();) {
    const Integer &like = model[values.size()];
    values.emplace_back(like.width(), Nodes(next, next + like.numWords()));
    next += like.numWords();
  }
  return values;
}

} // namespace

Lanes updateIf(Node flag, const std::string &name, const Lanes &state,
               const std::function<Lanes(const Lanes &)> &body) {
  return shapedLike(state, flag.graph().callIf(flag, name, wordsOf(state), [&](const Nodes &words) {
    return wordsOf(body(shapedLike(state, words)));
  }));
}

Integer outOfLine(const std::string &name, const Lanes &operands, const LanesBody &body) {
  const Integer &first = operands.front();
  return {first.width(), first.graph().call(name, wordsOf(operands), [&](const Nodes &words) {
            return body(shapedLike(operands, words)).dirtyWords();
          })};
}

Integer eitherOf(Node isOrdinary, const std::string &name, const Lanes &operands,
                 const LanesBody &ordinary, const LanesBody &special) {
  // The first operand is the result of the routine that does not run, so the other still gets it.
  Lanes state = operands;
  auto runIf = [&](Node flag, const char *suffix, const LanesBody &body) {
    state.front() =
        updateIf(flag, name + suffix, state, [&](const Lanes &in) { return Lanes{body(in)}; })[0];
  };
  runIf(isOrdinary, ".ordinary", ordinary);
  runIf(~isOrdinary, ".special", special);
  return state.front();
}

std::string routineName(const char *operation, Scalar format, Rounding rounding) {
  constexpr std::array suffixes{"", ".zero", ".up", ".down", ".away"};
  return operation + ("." + format.name()) + suffixes[static_cast<size_t>(rounding)];
}

Classified::Classified(const Integer &bits, Scalar format)
    : FloatParts(bits, format), summary(magnitude().extendedWords().back()),
      ofInfinity(infinity().dirtyWords().back()) {
  if (bits.numWords() > 1)
    summary = summary | minimumWord(bits.dirtyWords().front(), 1U);
}

Integer specialQuotient(const Classified &a, const Classified &b) {
  const Node isNan = a.isNotANumber() | b.isNotANumber() | equal(a.summary, b.summary);
  const Integer magnitude = select(a.isInfinite() | b.isZero(), a.infinity(), a.bits.constant(0));
  return select(isNan, a.nan(), magnitude | signOfProduct(a, b));
}

Integer specialRoot(const Classified &a) {
  return select(a.isNotANumber() | (isNegative(a.bits) & ~a.isZero()), a.nan(), a.bits);
}

Unpacked unpackPlainly(const FloatParts &value) {
  const Scalar format = value.format;
  const Node exponent = maximumWord(value.exponent(), 1U);
  return {resize(value.magnitude() - placedExponent(exponent - 1, format, format.width),
                 format.fractionBits() + 1),
          exponent};
}

Unpacked normalizeSubnormal(const FloatParts &value) {
  const Scalar format = value.format;
  const Normalized normalized = normalize(value.fraction());
  const Node excess = normalized.shift.constant(workWidth(format) - 1 - format.fractionBits());
  return {shiftRight(normalized.value, excess),
          normalized.highestBit - (format.fractionBits() - 1)};
}

Unpacked unpack(const FloatParts &value) {
  const Scalar format = value.format;
  const Lanes state =
      updateIf(equal(value.exponent(), 0), "normalize." + format.name(),
               {value.bits, Integer(value.exponent())}, [&](const Lanes &in) {
                 const Unpacked normal = normalizeSubnormal({in[0], format});
                 return Lanes{resize(normal.significand, format.width), Integer(normal.exponent)};
               });
  return {resize(FloatParts(state[0], format).significand(), workWidth(format)),
          state[1].lowWord()};
}

Integer shiftRightSticky(const Integer &value, Node amount) {
  const unsigned wordBits = amount.bits();
  const Node inWord = amount & (wordBits - 1);
  const Integer moved = shiftRight(value, amount & (value.width() - wordBits));
  Node lost =
      shiftRight(Integer(Nodes{amount.constant(0), moved.dirtyWords().front()}), inWord).lowWord();
  for (unsigned i = 0; i + 1 < value.numWords(); ++i)
    lost = lost | select(below(amount, (i + 1) * wordBits), 0, value.dirtyWords()[i]);
  return shiftRight(moved, inWord) | resize(Integer(minimumWord(lost, 1U)), value.width());
}

Integer alignSticky(const Integer &value, unsigned leading, Scalar format) {
  const unsigned width = workWidth(format);
  if (leading <= width - 2)
    return placed(value, width - 2 - leading, width);
  const unsigned dropped = leading - (width - 2);
  Node lost = value.graph().word(0);
  for (Node word : resize(value, dropped).extendedWords())
    lost = lost | word;
  return resize(shiftRight(value, lost.constant(dropped)), width) |
         resize(Integer(minimumWord(lost, 1U)), width);
}

Integer roundInRange(const Integer &significand, Node exponent, Scalar format, Rounding rounding,
                     Node isNegative) {
  const Node spare = exponent.constant(workWidth(format) - 2 - format.fractionBits());
  // The leading one adds 1 to the exponent, and so may the rounding's carry.
  return resize(shiftRightRounding(significand, spare, rounding, isNegative), format.width) +
         placedExponent(exponent - 1, format, format.width);
}

Integer roundMagnitude(const Integer &significand, Node exponent, Scalar format, Rounding rounding,
                       Node isNegative) {
  const unsigned width = workWidth(format);
  const uint32_t largestExponent = 2 * format.bias();

  auto bringIntoRange = [&](const Lanes &state) {
    const Node given = state[1].lowWord();
    const Node isTiny = lessSigned(given, 0);
    const Integer tiny = shiftRightSticky(state[0], minimumWord(0 - given, width - 1));
    // What is too large has left only a sticky bit, so the exponent makes it infinite.
    if (isNearest(rounding))
      return Lanes{tiny, Integer(select(isTiny, 0, largestExponent + 1))};
    // It becomes a little more than the largest number, and rounds as the mode says.
    return Lanes{select(isTiny, tiny, tiny.mask(0, width - 1)),
                 Integer(select(isTiny, 0, largestExponent - 1))};
  };
  const Lanes state =
      updateIf(~below(exponent - 1, largestExponent), routineName("range", format, rounding),
               {significand, Integer(exponent - 1)}, bringIntoRange);
  return roundInRange(state[0], state[1].lowWord() + 1, format, rounding, isNegative);
}

} // namespace spvfit

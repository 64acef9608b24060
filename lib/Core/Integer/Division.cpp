// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Division, without branches and never one bit at a time.
//
//   one word             the device's own instruction
//   two words, constant  a high multiply (Granlund and Montgomery), word by word for a small one
//   two words            float estimates (DivisionByEstimates.cpp)
//   more words           Knuth's algorithm D on word digits, each found by
//                        multiplying with a reciprocal (Moller and Granlund)

#include "DivisionByEstimates.h"

#include <algorithm>

namespace spvfit {
namespace {

/// Longer divisions run in a loop, one quotient word per trip.
constexpr unsigned maxUnrolledWords = 4;

Integer slice(const Nodes &words, size_t first, size_t count) {
  const auto begin = words.begin() + static_cast<ptrdiff_t>(first);
  return Integer(Nodes(begin, begin + static_cast<ptrdiff_t>(count)));
}

Nodes join(Nodes low, const Nodes &high) {
  low.insert(low.end(), high.begin(), high.end());
  return low;
}

/// high:low / divisor, where the divisor's top bit is set and high < divisor.
/// For other dividends the result is arbitrary, but still defined.
Node divideNormalized(Node high, Node low, Node divisor) {
  const unsigned half = divisor.bits() / 2;
  const Node divisorHigh = divisor >> half;
  const Node divisorLow = divisor & lowMask(half);
  auto digit = [&](Node rest, Node next) {
    // The estimate is at most two too large, and its product fits in a word.
    const Node estimate = rest / divisorHigh;
    const Node available = (rest - estimate * divisorHigh) << half | next;
    const Node needed = estimate * divisorLow;
    const Node excess = select(below(divisor, needed - available), 2, 1);
    return estimate - select(below(available, needed), excess, 0);
  };
  const Node upper = digit(high, low >> half);
  const Node rest = (high << half | low >> half) - upper * divisor;
  return upper << half | digit(rest, low & lowMask(half));
}

/// floor((B^2 - 1) / divisor) - B, where B is 2 to the word width.
Node reciprocalOf(Node divisor) {
  return divideNormalized(~divisor, divisor.constant(~0U), divisor);
}

/// As divideNormalized, by multiplication.
Division divideByReciprocal(Node high, Node low, Node divisor, Node reciprocal) {
  const Integer product =
      multiplyExtended(Integer(reciprocal), Integer(high), Signedness::Unsigned);
  const Nodes guess = (product + Integer({low, high + 1})).dirtyWords();
  Node quotient = guess[1];
  Node rest = low - quotient * divisor;
  const Node tooLarge = below(guess[0], rest);
  quotient = quotient - select(tooLarge, 1, 0);
  rest = rest + select(tooLarge, divisor, 0);
  const Node isDone = below(rest, divisor);
  return {Integer(quotient + select(isDone, 0, 1)), Integer(select(isDone, rest, rest - divisor))};
}

/// floor((B^3 - 1) / divisor) - B, for two words: up to four less than the top word's.
Node reciprocalOfTwo(Node high, Node low) {
  Node reciprocal = reciprocalOf(high);
  auto lowerIf = [&](Node flag) { reciprocal = reciprocal - select(flag, 1, 0); };
  Node rest = high * reciprocal + low;
  const Node once = below(rest, low);
  const Node twice = once & ~below(rest, high);
  lowerIf(once);
  lowerIf(twice);
  rest = rest - select(once, high, 0) - select(twice, high, 0);

  const Nodes product =
      multiplyExtended(Integer(reciprocal), Integer(low), Signedness::Unsigned).dirtyWords();
  rest = rest + product[1];
  const Node again = below(rest, product[1]);
  lowerIf(again);
  lowerIf(again & ~less(Integer({product[0], rest}), Integer({low, high})));
  return reciprocal;
}

/// As divideByReciprocal, for three words by two.
Division divideThreeByTwo(const Integer &high, Node next, const Integer &divisor, Node reciprocal) {
  const Nodes &words = high.dirtyWords();
  const Nodes guess =
      (multiplyExtended(Integer(reciprocal), Integer(words[1]), Signedness::Unsigned) + high)
          .dirtyWords();
  Integer rest =
      Integer({next, words[0]}) - divisor - divisor * resize(Integer(guess[1]), divisor.width());
  const Node isEnough = ~below(rest.dirtyWords()[1], guess[0]);
  rest = select(isEnough, rest + divisor, rest);
  const Node isDone = less(rest, divisor);
  return {Integer(guess[1] + select(isEnough, 0, 1) + select(isDone, 0, 1)),
          select(isDone, rest, rest - divisor)};
}

/// One word of rest:next / divisor, where rest < divisor.
Division longDivisionStep(const Integer &rest, Node next, const Integer &divisor, Node reciprocal) {
  if (divisor.numWords() == 2)
    return divideThreeByTwo(rest, next, divisor, reciprocal);
  const Nodes dividend = join({next}, rest.dirtyWords());
  const Node high = dividend.back();
  const Node top = divisor.dirtyWords().back();
  Division guess = divideByReciprocal(high, dividend[dividend.size() - 2], top, reciprocal);
  if (divisor.numWords() == 1)
    return guess;

  Node digit = select(equal(high, top), ~0U, guess.quotient.lowWord());
  const Integer wide = resize(divisor, divisor.width() + next.bits());
  Integer left = Integer(dividend) - wide * resize(Integer(digit), wide.width());
  for (int correction = 0; correction < 2; ++correction) {
    const Node isOver = left.signWord();
    left = left + (wide & Integer(Nodes(wide.numWords(), isOver)));
    digit = digit + isOver;
  }
  return {Integer(digit), resize(left, divisor.width())};
}

/// One step on a state of `count` dividend words, then the running remainder.
/// The dividend leaves at the top as the quotient enters at the bottom.
Nodes advance(const Nodes &state, size_t count, const Integer &divisor, Node reciprocal) {
  const Division step = longDivisionStep(slice(state, count, divisor.numWords()), state[count - 1],
                                         divisor, reciprocal);
  Nodes next = step.quotient.dirtyWords();
  next.insert(next.end(), state.begin(), state.begin() + static_cast<ptrdiff_t>(count - 1));
  return join(next, step.remainder.dirtyWords());
}

std::string routineName(const char *stem, const Integer &a, const Integer &b) {
  return stem + std::to_string(a.width()) + "." + std::to_string(b.width());
}

/// All that depends on the divisor alone: its normalized words, the shift and the
/// reciprocal. It is defined even for zero, so that it may run ahead of a test.
Nodes prepareDivisor(const Nodes &words) {
  const Normalized normalized = normalize(Integer(words));
  Nodes divisor = normalized.value.dirtyWords();
  Node &top = divisor.back();
  top = top | 1U << (top.bits() - 1);
  return join(divisor, {normalized.shift, divisor.size() == 2 ? reciprocalOfTwo(top, divisor[0])
                                                              : reciprocalOf(top)});
}

Division divideLong(const Integer &a, const Nodes &prepared) {
  const size_t count = a.numWords();
  const size_t divisorCount = prepared.size() - 2;
  const Integer divisor = slice(prepared, 0, divisorCount);
  // The mask tells the graph how far the shift can go.
  const Node shift = prepared[divisorCount] & (std::bit_ceil(divisor.width()) - 1);
  const Node reciprocal = prepared.back();

  Nodes state = shiftLeft(resize(a, a.width() + divisor.width()), shift).dirtyWords();
  if (count <= maxUnrolledWords) {
    for (size_t i = 0; i < count; ++i)
      state = advance(state, count, divisor, reciprocal);
  } else {
    state = a.graph().repeat(
        routineName("divide.steps.", a, divisor), a.numWords(),
        join(join(state, divisor.dirtyWords()), {reciprocal}), [&](const Nodes &parameters) {
          return advance(parameters, count, slice(parameters, count + divisorCount, divisorCount),
                         parameters.back());
        });
  }
  return {slice(state, 0, count), shiftRight(slice(state, count, divisorCount), shift)};
}

Division divideOutOfLine(const Integer &a, const Integer &b) {
  const size_t count = a.numWords();
  const Nodes prepared =
      a.graph().call("reciprocal." + std::to_string(b.width()), b.dirtyWords(), prepareDivisor);
  const Nodes results = a.graph().call(
      routineName("divide.", a, b), join(a.dirtyWords(), prepared), [&](const Nodes &parameters) {
        const Division division = divideLong(
            slice(parameters, 0, count), slice(parameters, count, prepared.size()).dirtyWords());
        return join(division.quotient.dirtyWords(), division.remainder.dirtyWords());
      });
  return {slice(results, 0, count), slice(results, count, b.numWords())};
}

/// a / b for a constant b that is no power of two.
Integer divideByMultiplying(const Integer &a, const Integer &b) {
  Graph &graph = a.graph();
  const unsigned width = a.width();
  const unsigned log = b.significantBits(Signedness::Unsigned) - 1;
  // The graph folds these, which saves the core a big-number library.
  auto powerOverDivisor = [&](unsigned power) {
    return divideLong(Integer::mask(graph, 2 * width, power, 1), prepareDivisor(b.extendedWords()));
  };
  const Division scaled = powerOverDivisor(width + log);

  // Rounding 2^(width + log) / b up is exact while the error times the largest
  // dividend stays below that power of two.
  const Integer error = b - scaled.remainder;
  const Integer down = resize(scaled.quotient, width);
  if (error.significantBits(Signedness::Unsigned) + a.significantBits(Signedness::Unsigned) <=
      width + log)
    return shiftRight(multiplyHigh(a, down + b.constant(1), Signedness::Unsigned), graph.word(log));

  // Otherwise rounding down is exact for a + 1 (Robison); a * m + m cannot wrap.
  const Integer product = multiplyExtended(a, down, Signedness::Unsigned) + resize(down, 2 * width);
  return shiftRight(extractBits(product, width, width), graph.word(log));
}

/// Two words by a constant of half a word, which is no power of two. That takes five half
/// products, where the high half of a whole product takes seven.
Division divideByWords(const Integer &a, Node divisor) {
  auto divideWord = [&](Node word) {
    const Node quotient = divideByMultiplying(Integer(word), Integer(divisor)).lowWord();
    return std::pair(quotient, word - quotient * divisor);
  };
  // Each unit that the high word leaves is worth `whole` divisors and `excess`. So is a carry.
  const uint32_t whole = lowMask(divisor.bits()) / divisor.immediate();
  const uint32_t excess = lowMask(divisor.bits()) % divisor.immediate() + 1;
  const auto [high, left] = divideWord(a.extendedWords()[1]);
  const Node sum = a.lowWord() + left * excess;
  const Node carries = below(sum, a.lowWord());
  const auto [low, rest] = divideWord(sum + select(carries, excess, 0));
  return {Integer({(left + select(carries, 1, 0)) * whole + low, high}), Integer(rest)};
}

/// Without the words that are known to be zero.
Integer trimmed(const Integer &value) {
  const unsigned wordBits = value.graph().wordBits();
  return resize(value,
                divideCeil(value.significantBits(Signedness::Unsigned), wordBits) * wordBits);
}

/// The results may have any width.
Division divideUnsigned(const Integer &a, const Integer &b) {
  const Integer n = trimmed(a);
  const Integer d = trimmed(b);
  if (d.isConstant() && countOnes(d).lowWord().isConstant(1))
    return {shiftRight(a, countTrailingZeros(b).lowWord()), a & (b - b.constant(1))};
  if (isZero(d).isConstant(1)) // The source program is undefined.
    return {d, d};
  if (d.numWords() > n.numWords()) {
    // Only a divisor that fits the dividend's words can be at most the dividend.
    const Node fits = isZero(extractBits(d, n.width(), d.width() - n.width()));
    const Division narrow =
        divide(n, select(fits, resize(d, n.width()), n.constant(1)), Signedness::Unsigned);
    return {select(fits, narrow.quotient, n.constant(0)), select(fits, narrow.remainder, n)};
  }
  if (n.numWords() == 1)
    return {Integer(n.lowWord() / d.lowWord()), Integer(n.lowWord() % d.lowWord())};
  if (n.numWords() > 2)
    return d.isConstant() ? divideLong(n, prepareDivisor(d.dirtyWords())) : divideOutOfLine(n, d);

  const Integer divisor = resize(d, n.width());
  if (d.isConstant() && 2 * d.significantBits(Signedness::Unsigned) <= a.graph().wordBits())
    return divideByWords(n, d.lowWord());
  if (d.isConstant()) {
    const Integer quotient = divideByMultiplying(n, divisor);
    return {quotient, resize(n - quotient * divisor, d.width())};
  }
  if (!a.graph().hasFloats)
    return divideOutOfLine(n, d);
  const Division division = divideByEstimates(n, divisor);
  return {division.quotient, resize(division.remainder, d.width())};
}

} // namespace

Division divide(const Integer &a, const Integer &b, Signedness signedness) {
  const unsigned width = a.width();
  if (signedness == Signedness::Unsigned) {
    const Division division = divideUnsigned(a, b);
    return {resize(division.quotient, width), resize(division.remainder, width)};
  }
  if (a.numWords() == 1) {
    // Vulkan leaves OpSRem undefined for negative operands, but not OpSDiv.
    const Node n = a.extendedWords(signedness).front();
    const Node d = b.extendedWords(signedness).front();
    const Node quotient = a.graph().create(Opcode::SDiv, n, d);
    return {{width, {quotient}}, {width, {n - quotient * d}}};
  }
  const Division magnitudes = divide(absolute(a), absolute(b), Signedness::Unsigned);
  return {negateIf(a.signWord() ^ b.signWord(), magnitudes.quotient),
          negateIf(a.signWord(), magnitudes.remainder)};
}

Division divideFloor(const Integer &a, const Integer &b) {
  const auto [quotient, remainder] = divide(a, b, Signedness::Signed);
  const Node roundedUp = ~isZero(remainder) & isNegative(a ^ b);
  return {quotient - resize(Integer::fromFlag(roundedUp), a.width()),
          select(roundedUp, remainder + b, remainder)};
}

Integer divideCeiling(const Integer &a, const Integer &b, Signedness signedness) {
  const auto [quotient, remainder] = divide(a, b, signedness);
  Node roundedDown = ~isZero(remainder);
  if (signedness == Signedness::Signed)
    roundedDown = roundedDown & ~isNegative(a ^ b);
  return quotient + resize(Integer::fromFlag(roundedDown), a.width());
}

} // namespace spvfit

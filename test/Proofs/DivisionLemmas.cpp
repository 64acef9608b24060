// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Why the steps of wide division are right for large words too.
//
// These are about the algorithms, written again by hand. They read no graph, so
// they say nothing of whether Division.cpp follows them; the small words do.
//
// The variables are reals. What it takes from being integers, that x < y means
// x + 1 <= y, each lemma spells out.

#include "Claim.h"

namespace spvfit::proofs {
namespace {

Term anyNumber(Problem &problem, const char *name) {
  Term number = problem.real(name);
  problem.assume(number >= 0);
  return number;
}

Term numberBelow(Problem &problem, const char *name, const Term &bound) {
  Term number = anyNumber(problem, name);
  problem.assume(number + 1 <= bound);
  return number;
}

/// A digit of base `base` whose top bit is set.
Term normalizedDigit(Problem &problem, const char *name, const Term &base) {
  Term digit = numberBelow(problem, name, base);
  problem.assume(2 * digit >= base);
  return digit;
}

/// Knuth's step on half words: (rest * base + next) / (high * base + low).
void stateHalfWordDigit(Problem &problem) {
  const Term base = problem.context.real_val(1 << 16);
  const Term high = normalizedDigit(problem, "high", base);
  const Term low = numberBelow(problem, "low", base);
  const Term divisor = high * base + low;
  const Term estimate = anyNumber(problem, "estimate");
  const Term left = numberBelow(problem, "left", high);
  problem.assume(estimate * high + left + 1 <= divisor);
  problem.require(estimate < base + 2, "the estimate is too large");

  // The dividend less estimate * divisor is available - needed.
  const Term available = left * base + numberBelow(problem, "next", base);
  const Term needed = estimate * low;
  const Term isSmall = estimate <= base + 1;
  problem.require(available < divisor, "the estimate is too small");
  problem.require(!isSmall || needed < base * base, "the product overflows");
  problem.require(!isSmall || needed - available <= 2 * divisor, "two corrections are too few");
}

/// Knuth's step on words. `unit` is the weight of the divisor's top word.
void stateWordDigit(Problem &problem) {
  const Term base = problem.context.real_val(int64_t{1} << 32);
  const Term unit = anyNumber(problem, "unit");
  const Term top = normalizedDigit(problem, "top", base);
  const Term divisor = top * unit + numberBelow(problem, "lower words", unit);
  const Term estimate = numberBelow(problem, "estimate", base);
  const Term left = anyNumber(problem, "left");
  const Term dividend = (estimate * top + left) * unit + numberBelow(problem, "lower", unit);
  problem.require(left + 1 > top || dividend < (estimate + 1) * divisor,
                  "the estimate is too small");
  problem.require((estimate - 2) * divisor <= dividend, "two corrections are too few");
}

/// Moller and Granlund: two words by one, with base + reciprocal = (base^2 - slack) / divisor.
void stateReciprocalStep(Problem &problem) {
  const Term base = problem.context.real_val(int64_t{1} << 32);
  const Term divisor = normalizedDigit(problem, "divisor", base);
  const Term slack = numberBelow(problem, "slack", divisor) + 1;
  const Term high = numberBelow(problem, "high", divisor);
  const Term low = numberBelow(problem, "low", base);
  const Term fraction = numberBelow(problem, "fraction", base);

  // (base + reciprocal) * high + low = guess * base + fraction, and the rest is
  // high * base + low - (guess + 1) * divisor. Eliminating the guess leaves this.
  const Term rest = (high * slack + low * (base - divisor) + fraction * divisor) / base - divisor;
  problem.require(rest >= -divisor && rest + base > fraction, "a negative rest goes unseen");
  problem.require(rest < fraction || rest < base - divisor, "a correction overflows");
}

/// Multiplying by power / divisor, rounded up if the error allows, else down.
void stateConstantDivisor(Problem &problem) {
  const Term divisor = anyNumber(problem, "divisor");
  const Term left = numberBelow(problem, "left", divisor);
  const Term power = anyNumber(problem, "power");
  // The multiplier's error times the dividend; or, rounding down, times one more.
  const Term drift = anyNumber(problem, "drift");
  // These are divisor * (product - quotient * power).
  const Term up = left * power + drift;
  const Term down = (left + 1) * power - drift;
  problem.require(drift >= power || up < divisor * power, "rounding up is not exact");
  problem.require(drift <= 0 || drift > power || (down >= 0 && down < divisor * power),
                  "rounding down is not exact");
}

} // namespace

void addDivisionLemmas(Claims &claims) {
  auto add = [&](const char *row, void (*state)(Problem &)) {
    claims.push_back({row, 0, "", {{solveAsLemma, Verdict::Modelled}}, state});
  };
  add("Lemma: a half-word digit needs at most two corrections", stateHalfWordDigit);
  add("Lemma: a word digit needs at most two corrections", stateWordDigit);
  add("Lemma: the remainder after multiplying by a reciprocal is in range", stateReciprocalStep);
  add("Lemma: a rounded multiplier for a constant divisor is exact", stateConstantDivisor);
}

} // namespace spvfit::proofs

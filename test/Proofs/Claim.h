// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What is to be proved, and how to try.

#ifndef SPVFIT_TEST_PROOFS_CLAIM_H
#define SPVFIT_TEST_PROOFS_CLAIM_H

#include "Solvers.h"

namespace spvfit::proofs {

/// The columns of the table.
inline constexpr std::array widths{1U, 4U, 8U, 16U, 31U, 32U, 33U, 64U, 65U, 96U, 128U};
inline constexpr std::array bothSigns{Signedness::Unsigned, Signedness::Signed};
inline constexpr std::array roundings{
    std::pair(Rounding::NearestEven, "to nearest"), std::pair(Rounding::TowardZero, "toward zero"),
    std::pair(Rounding::Up, "up"), std::pair(Rounding::Down, "down"),
    std::pair(Rounding::NearestAway, "ties away")};
inline constexpr unsigned smallWord = 4;

inline std::string nameOf(Signedness sign) {
  return sign == Signedness::Signed ? "signed" : "unsigned";
}

/// From the weakest to the strongest.
enum class Verdict : uint8_t { Failed, Tested, Modelled, SmallWord, ByAlgebra, Proved };

struct Attempt {
  Outcome (*solve)(Problem &);
  /// What a success is worth. SmallWord also makes the words small.
  Verdict verdict;
};
/// Tried in order, until one proves the claim.
using Strategy = std::vector<Attempt>;

inline constexpr Attempt satAttempt{solveBySat, Verdict::Proved};
inline constexpr Attempt enumerationAttempt{solveByEnumeration, Verdict::Proved};
inline constexpr Attempt algebraAttempt{solveByAlgebra, Verdict::ByAlgebra};
inline constexpr Attempt samplingAttempt{solveBySampling, Verdict::Tested};
inline constexpr Attempt smallWordAttempt{solveByEnumeration, Verdict::SmallWord};

inline Strategy bySat() { return {satAttempt, samplingAttempt}; }
/// For multipliers and dividers, on which a SAT solver is hopeless.
inline Strategy byAlgebra() { return {algebraAttempt, samplingAttempt, smallWordAttempt}; }
inline Strategy bySmallWord() { return {samplingAttempt, smallWordAttempt}; }

struct Claim {
  /// The claims of one row and width make one cell of the table.
  std::string row;
  /// Zero if the claim has no integer width.
  unsigned width;
  std::string variant;
  Strategy strategy;
  std::function<void(Problem &)> state;
  GraphTraits traits = {};
};
using Claims = std::vector<Claim>;

void addIntegerClaims(Claims &claims);
void addEstimateClaims(Claims &claims);
void addFloatClaims(Claims &claims);
void addFloatArithmeticClaims(Claims &claims);
void addTinyFloatClaims(Claims &claims);
void addRecipeClaims(Claims &claims);
void addAccessClaims(Claims &claims);
void addInterleavingClaims(Claims &claims);
void addGraphClaims(Claims &claims);
void addMutantClaims(Claims &claims);
void addDivisionLemmas(Claims &claims);

/// For a dividend of 64 bits, where each float operation may be wrong by `ulps`.
void stateDivisionByEstimates(Problem &problem, unsigned divisorWidth, unsigned ulps);

/// Each of these is false, and must be refuted.
Claims plantedFaults();

struct Finding {
  Verdict verdict;
  /// For Failed: whether there is a counterexample, and that or the error.
  Outcome outcome;
};

/// Makes each attempt in a process of its own.
Finding prove(const Claim &claim);

} // namespace spvfit::proofs

#endif // SPVFIT_TEST_PROOFS_CLAIM_H

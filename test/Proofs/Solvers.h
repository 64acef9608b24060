// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The ways to settle a Problem. Their limits count work, not time, so that an
// answer does not depend on the machine or its load.

#ifndef SPVFIT_TEST_PROOFS_SOLVERS_H
#define SPVFIT_TEST_PROOFS_SOLVERS_H

#include "Problem.h"

namespace spvfit::proofs {

enum class Answer : uint8_t { Holds, Refuted, Unknown, Error };

struct Outcome {
  Answer answer;
  /// The counterexample, or the error.
  std::string detail = {};
};

/// Turns the problem into a boolean circuit, for Z3's SAT solver.
Outcome solveBySat(Problem &problem);
/// Runs the same circuit on every input, if there are few enough.
Outcome solveByEnumeration(Problem &problem);
/// Reads the bit-vectors as integers, with the product of two words uninterpreted.
Outcome solveByAlgebra(Problem &problem);
/// For a problem that is stated in nonlinear arithmetic.
Outcome solveAsLemma(Problem &problem);
/// For a problem that has run its own cases.
Outcome solveByRunning(Problem &problem);
/// No proof: Holds means that no sample was a counterexample.
Outcome solveBySampling(Problem &problem);

/// Whether any input meets the assumptions; otherwise a proof would be empty.
bool hasValidInput(Problem &problem);

/// Leaves a goal with only boolean variables and connectives.
z3::tactic bitBlaster(z3::context &context);

} // namespace spvfit::proofs

#endif // SPVFIT_TEST_PROOFS_SOLVERS_H

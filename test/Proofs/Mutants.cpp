// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A check on the algebra, which is the project's own code: with any one node of
// a graph off by one, it must not prove what a sample refutes.

#include "Claim.h"
#include "Definitions.h"

namespace spvfit::proofs {
namespace {

/// Changes the `count`th word that the recipe computes. False if there is none.
bool stateMutant(Problem &problem, const Operation &operation, uint64_t divisor, unsigned count) {
  const unsigned width = operation.operand.width;
  const Value a = problem.input("a", width, operation.signedness);
  const Value b = divisor != 0 ? problem.constant(width, divisor)
                               : problem.input("b", width, operation.signedness);
  bool isChanged = false;
  expectRecipe(problem, operation, {a, b}, [&](const Operation &, std::span<const Integer> in) {
    std::vector<Integer> results = lower(operation, in);
    for (uint32_t id = 0; id < problem.graph.size() && !isChanged; ++id) {
      const Node node(problem.graph, id);
      isChanged = node.numOperands() != 0 && !node.isFlag() && count-- == 0;
      if (isChanged)
        problem.bind(node, problem.encode(node) + 1);
    }
    return results;
  });
  return isChanged;
}

void stateMutants(Problem &problem, const Operation &operation, uint64_t divisor) {
  for (unsigned count = 0;; ++count) {
    Problem mutant(32);
    if (!stateMutant(mutant, operation, divisor, count))
      return;
    if (solveByAlgebra(mutant).answer != Answer::Holds)
      ++problem.casesRun;
    else if (const Outcome sampled = solveBySampling(mutant); sampled.answer != Answer::Holds)
      problem.fail("the algebra proves a wrong graph, in which " + sampled.detail);
  }
}

} // namespace

void addMutantClaims(Claims &claims) {
  auto add = [&](const char *variant, const Operation &operation, uint64_t divisor = 0) {
    claims.push_back({"The algebra proves no graph with one wrong node",
                      0,
                      variant,
                      {{solveByRunning, Verdict::Tested}},
                      [=](Problem &problem) { stateMutants(problem, operation, divisor); }});
  };
  add("product", {Op::MulExtended, Signedness::Unsigned, Scalar::integer(64)});
  add("overflow", {Op::MulChecked, Signedness::Signed, Scalar::integer(31)});
  add("modulus", {Op::FloorMod, Signedness::Signed, Scalar::integer(31)});
  add("constant divisor", {Op::Div, Signedness::Unsigned, Scalar::integer(64)}, 7);
}

} // namespace spvfit::proofs

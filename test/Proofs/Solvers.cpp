// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Solvers.h"

#include <random>

namespace spvfit::proofs {
namespace {

constexpr unsigned satResourceLimit = 50'000'000;
constexpr unsigned lemmaResourceLimit = 5'000'000;
constexpr unsigned sampleCount = 1000;

Outcome ask(Problem &problem, const z3::tactic &tactic, unsigned resourceLimit) {
  for (const Term &violated : problem.violatedBySigns()) {
    z3::solver solver = tactic.mk_solver();
    solver.set("rlimit", resourceLimit);
    solver.add(violated);
    const z3::check_result result = solver.check();
    if (result == z3::sat)
      return {Answer::Refuted, problem.describe(solver.get_model())};
    if (result == z3::unknown)
      return {Answer::Unknown};
  }
  return {Answer::Holds};
}

/// Crowds the values at which carries, signs and corrections matter.
uint64_t edgeBiased(std::mt19937_64 &random, unsigned width) {
  const uint64_t uniform = random();
  const uint64_t nudge = random() % 3 - 1;
  const uint64_t position = random() % width;
  const std::array<uint64_t, 6> choices{
      uniform, uniform & lowMask(position),       0,
      nudge,   (uint64_t{1} << position) + nudge, (uint64_t{1} << (width - 1)) + nudge};
  return choices[random() % choices.size()];
}

z3::model sample(Problem &problem, std::mt19937_64 &random) {
  z3::model model(problem.context);
  for (const Term &variable : problem.variables) {
    z3::func_decl name = variable.decl();
    Term value = problem.context.bv_val(edgeBiased(random, widthOf(variable)), widthOf(variable));
    model.add_const_interp(name, value);
  }
  return model;
}

// NOLINTNEXTLINE(bugprone-random-generator-seed): the verdicts must repeat.
std::mt19937_64 seededGenerator() { return std::mt19937_64(1); }

} // namespace

z3::tactic bitBlaster(z3::context &context) {
  auto step = [&](const char *name) { return z3::tactic(context, name); };
  return step("simplify") & step("fpa2bv") & step("simplify") & step("bit-blast");
}

Outcome solveBySat(Problem &problem) {
  return ask(problem, bitBlaster(problem.context) & z3::tactic(problem.context, "sat"),
             satResourceLimit);
}

Outcome solveAsLemma(Problem &problem) {
  return ask(problem, z3::tactic(problem.context, "qfnra-nlsat"), lemmaResourceLimit);
}

Outcome solveByRunning(Problem &problem) {
  if (problem.violated().simplify().is_false())
    return {Answer::Holds};
  return {Answer::Refuted, problem.describe(z3::model(problem.context))};
}

Outcome solveBySampling(Problem &problem) {
  std::mt19937_64 random = seededGenerator();
  const Term violated = problem.violated();
  for (unsigned i = 0; i < sampleCount; ++i)
    if (const z3::model model = sample(problem, random); !model.eval(violated, true).is_false())
      return {Answer::Refuted, problem.describe(model)};
  return {Answer::Holds};
}

bool hasValidInput(Problem &problem) {
  std::mt19937_64 random = seededGenerator();
  const Term assumed = problem.assumed();
  for (unsigned i = 0; i < 20; ++i)
    if (sample(problem, random).eval(assumed, true).is_true())
      return true;
  z3::solver solver(problem.context);
  solver.set("rlimit", satResourceLimit);
  solver.add(assumed);
  return solver.check() == z3::sat;
}

} // namespace spvfit::proofs

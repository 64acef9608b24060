// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Claim.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

namespace spvfit::proofs {
namespace {

// Z3 does not count all of its work. The kernel ends an attempt that runs away,
// and that is an error, not a verdict.
constexpr rlimit cpuSeconds{120, 120};
constexpr rlimit memoryBytes{rlim_t{4} << 30, rlim_t{4} << 30};

[[noreturn]] void runAttempt(const Claim &claim, const Attempt &attempt, int pipe) {
  setrlimit(RLIMIT_CPU, &cpuSeconds);
  setrlimit(RLIMIT_AS, &memoryBytes);
  // Without this, a float conversion that is out of range is no circuit.
  z3::set_param("rewriter.hi_fp_unspecified", true);
  // The older simplex counts its work more faithfully.
  z3::set_param("smt.arith.solver", 2);
  Problem problem(attempt.verdict == Verdict::SmallWord ? smallWord : 32, claim.traits);
  Outcome outcome{Answer::Error, "no input meets the assumptions"};
  try {
    claim.state(problem);
    if (hasValidInput(problem))
      outcome = attempt.solve(problem);
  } catch (const std::exception &error) {
    outcome.detail = error.what();
  }
  dprintf(pipe, "%d%s", static_cast<int>(outcome.answer), outcome.detail.c_str());
  _exit(0);
}

Outcome makeAttempt(const Claim &claim, const Attempt &attempt) {
  std::array<int, 2> ends{};
  const pid_t child = pipe(ends.data()) == 0 ? fork() : -1;
  if (child < 0)
    return {Answer::Error, "cannot start the solver's process"};
  if (child == 0)
    runAttempt(claim, attempt, ends[1]);

  close(ends[1]);
  std::string report;
  std::array<char, 4096> buffer{};
  for (ssize_t count = 0; (count = read(ends[0], buffer.data(), buffer.size())) > 0;)
    report.append(buffer.data(), count);
  close(ends[0]);
  int status = 0;
  if (waitpid(child, &status, 0) != child || status != 0 || report.empty())
    return {Answer::Error, "the solver crashed, or ran out of CPU time or memory"};
  return {static_cast<Answer>(report.front() - '0'), report.substr(1)};
}

} // namespace

Finding prove(const Claim &claim) {
  Finding finding{Verdict::Failed, {Answer::Unknown, "no attempt settled it"}};
  for (const Attempt &attempt : claim.strategy) {
    const Outcome outcome = makeAttempt(claim, attempt);
    if (outcome.answer == Answer::Refuted || outcome.answer == Answer::Error)
      return {Verdict::Failed, outcome};
    if (outcome.answer == Answer::Holds)
      finding = {attempt.verdict, outcome};
    if (finding.verdict > Verdict::Tested)
      break;
  }
  return finding;
}

} // namespace spvfit::proofs

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// spvfit-prove: proves the core's recipes, and keeps the manual's table true.

#include "Table.h"

#include <CLI/CLI.hpp>

#include <fstream>
#include <iomanip>
#include <iostream>
#include <sys/resource.h>

using namespace spvfit;
using namespace spvfit::proofs;

namespace {

struct Options {
  std::string only;
  std::vector<unsigned> widths;
  std::string checkedPage;
  std::string writtenPage;
  bool isVerbose = false;
};

Claims allClaims() {
  Claims claims;
  for (auto add : {addIntegerClaims, addEstimateClaims, addFloatClaims, addFloatArithmeticClaims,
                   addTinyFloatClaims, addRecipeClaims, addAccessClaims, addInterleavingClaims,
                   addGraphClaims, addMutantClaims, addDivisionLemmas})
    add(claims);
  return claims;
}

std::string titleOf(const Claim &claim) {
  return claim.row + (claim.width != 0 ? ", i" + std::to_string(claim.width) : "") +
         (claim.variant.empty() ? "" : ", " + claim.variant);
}

Claims chosen(Claims claims, const Options &options) {
  std::erase_if(claims, [&](const Claim &claim) {
    return titleOf(claim).find(options.only) == std::string::npos ||
           (!options.widths.empty() && std::ranges::count(options.widths, claim.width) == 0);
  });
  return claims;
}

double solverSeconds() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

/// This and the next return the number of failures.
unsigned refuteAll(const Claims &faults) {
  unsigned failures = 0;
  for (const Claim &fault : faults) {
    const Outcome outcome = prove(fault).outcome;
    const bool isRefuted = outcome.answer == Answer::Refuted;
    std::cout << titleOf(fault) << (isRefuted ? ": refuted\n  " : ": NOT REFUTED\n  ")
              << outcome.detail << '\n';
    failures += isRefuted ? 0 : 1;
  }
  return failures;
}

unsigned proveAll(const Claims &claims, bool isVerbose, Table &table) {
  std::map<Verdict, unsigned> counts;
  for (const Claim &claim : claims) {
    const double start = solverSeconds();
    const auto [verdict, outcome] = prove(claim);
    table.record(claim, verdict);
    ++counts[verdict];
    if (isVerbose || verdict == Verdict::Failed)
      std::cout << titleOf(claim) << ": " << nameOf(verdict) << " in " << solverSeconds() - start
                << " s\n";
    if (verdict == Verdict::Failed)
      std::cout << "  " << outcome.detail << '\n';
  }
  std::cout << claims.size() << " claims in " << solverSeconds() << " s of CPU time";
  for (const auto &[verdict, count] : counts)
    std::cout << ", " << count << ' ' << nameOf(verdict);
  std::cout << '\n';
  return counts[Verdict::Failed];
}

std::string readPage(const std::string &path) {
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

int run(const Options &options) {
  const Claims faults = chosen(plantedFaults(), options);
  const Claims claims = chosen(allClaims(), options);
  if (faults.empty() && claims.empty()) {
    std::cerr << "error: no claim matches\n";
    return 2;
  }
  Table table;
  if (const unsigned missed = refuteAll(faults);
      missed + proveAll(claims, options.isVerbose, table) != 0)
    return 1;

  if (!options.checkedPage.empty()) {
    const std::vector<std::string> differences =
        table.differencesFrom(readPage(options.checkedPage));
    for (const std::string &difference : differences)
      std::cerr << "error: " << difference << "; scripts/prove rewrites the table\n";
    return differences.empty() ? 0 : 1;
  }
  if (!options.writtenPage.empty()) {
    const Result<std::string> page = table.placedIn(readPage(options.writtenPage));
    if (!page || !(std::ofstream(options.writtenPage) << *page << std::flush)) {
      std::cerr << "error: " << (page ? "cannot write the page" : page.error().message) << '\n';
      return 1;
    }
  }
  return 0;
}

} // namespace

int main(int argc, char **argv) {
  CLI::App app("Proves that the core's recipes compute what the operations mean.", "spvfit-prove");
  Options options;
  CLI::Option *only =
      app.add_option("--only", options.only, "Only the claims whose title has this text");
  CLI::Option *someWidths =
      app.add_option("--widths", options.widths, "Only these widths; 0 for the claims without one")
          ->delimiter(',');
  CLI::Option *check =
      app.add_option("--check", options.checkedPage, "Fail if this page's table says otherwise")
          ->check(CLI::ExistingFile);
  app.add_option("--write", options.writtenPage, "Rewrite this page's table")
      ->check(CLI::ExistingFile)
      ->excludes(only, someWidths, check);
  app.add_flag("-v,--verbose", options.isVerbose, "Print each claim, with its verdict and time");
  CLI11_PARSE(app, argc, argv);
  std::cout << std::unitbuf << std::fixed << std::setprecision(2);
  return run(options);
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The table of verdicts, which lives between two marks in a Markdown page.

#ifndef SPVFIT_TEST_PROOFS_TABLE_H
#define SPVFIT_TEST_PROOFS_TABLE_H

#include "Claim.h"
#include "spvfit/Core/Diagnostic.h"

namespace spvfit::proofs {

const char *nameOf(Verdict verdict);

class Table {
public:
  /// A cell has the weakest verdict of its claims.
  void record(const Claim &claim, Verdict verdict);

  /// The page with this table in the place of its own.
  Result<std::string> placedIn(const std::string &page) const;
  /// One line for each cell of this table that the page has differently.
  std::vector<std::string> differencesFrom(const std::string &page) const;

private:
  std::string render() const;

  std::vector<std::string> rows;
  /// By row, then by width.
  std::map<std::string, std::map<unsigned, Verdict>> cells;
};

} // namespace spvfit::proofs

#endif // SPVFIT_TEST_PROOFS_TABLE_H

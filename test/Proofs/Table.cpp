// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Table.h"

#include <algorithm>
#include <sstream>

namespace spvfit::proofs {
namespace {

constexpr std::string_view startMark = "<!-- scripts/prove writes from here -->\n";
constexpr std::string_view endMark = "<!-- to here -->";

/// What the page says in a row, for a width.
std::string cellIn(const std::string &page, const std::string &row, unsigned width) {
  const std::string lead = "\n| " + row + " |";
  const size_t start = page.find(lead, page.find(startMark));
  if (start == std::string::npos)
    return "nothing";
  std::istringstream line(page.substr(start + lead.size()));
  const auto column = width == 0 ? 0 : std::ranges::find(widths, width) - widths.begin();
  for (int i = 0; i < column; ++i)
    line.ignore(std::numeric_limits<std::streamsize>::max(), '|');
  std::string text;
  line >> text;
  return text;
}

} // namespace

const char *nameOf(Verdict verdict) {
  constexpr std::array names{"FAILED", "tested", "model", "small", "proved†", "proved"};
  return names[static_cast<size_t>(verdict)];
}

void Table::record(const Claim &claim, Verdict verdict) {
  if (!cells.contains(claim.row))
    rows.push_back(claim.row);
  Verdict &cell = cells[claim.row].try_emplace(claim.width, verdict).first->second;
  cell = std::min(cell, verdict);
}

std::string Table::render() const {
  std::string grid = "| Recipe |";
  std::string rule = "|---|";
  for (unsigned width : widths) {
    grid += " i" + std::to_string(width) + " |";
    rule += "---|";
  }
  grid += "\n" + rule + "\n";
  std::string list = "| Claim without an integer width | Verdict |\n|---|---|\n";
  for (const std::string &row : rows) {
    const std::map<unsigned, Verdict> &verdicts = cells.at(row);
    if (verdicts.contains(0)) {
      list += "| " + row + " | " + nameOf(verdicts.at(0)) + " |\n";
      continue;
    }
    grid += "| " + row + " |";
    for (unsigned width : widths)
      grid +=
          std::string(" ") + (verdicts.contains(width) ? nameOf(verdicts.at(width)) : "-") + " |";
    grid += "\n";
  }
  return "\n" + grid + "\n" + list + "\n";
}

Result<std::string> Table::placedIn(const std::string &page) const {
  const size_t start = page.find(startMark);
  const size_t end = page.find(endMark, start);
  if (end == std::string::npos)
    return Diagnostic{"the page lacks the marks around its table"};
  return page.substr(0, start + startMark.size()) + render() + page.substr(end);
}

std::vector<std::string> Table::differencesFrom(const std::string &page) const {
  std::vector<std::string> differences;
  for (const std::string &row : rows)
    for (const auto &[width, verdict] : cells.at(row))
      if (const std::string stated = cellIn(page, row, width); stated != nameOf(verdict))
        differences.push_back((std::ostringstream()
                               << row << (width != 0 ? ", i" + std::to_string(width) : "") << " is "
                               << nameOf(verdict) << ", but the page says " << stated)
                                  .str());
  return differences;
}

} // namespace spvfit::proofs

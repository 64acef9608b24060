// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Driver/ReportFormat.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <map>

using namespace llvm;

namespace spvfit {
namespace {

using Names = SmallVector<std::string>;

Names namesOf(const std::set<Capability> &capabilities) {
  return map_to_vector(capabilities,
                       [](Capability one) { return std::string(capabilityName(one)); });
}

std::string describeNeeds(const std::set<Capability> &capabilities, bool hasForeignTypes,
                          bool hasForbiddenInstructions) {
  std::string text = join(namesOf(capabilities), ", ");
  if (hasForeignTypes)
    text += std::string(text.empty() ? "" : " and ") + "types that no device has";
  if (hasForbiddenInstructions)
    text +=
        std::string(text.empty() ? "" : " and ") + "instructions that Vulkan has only at 32 bits";
  return text;
}

std::string describeNeeds(const Report &report) {
  std::string text =
      describeNeeds(report.capabilities, report.hasForeignTypes, report.hasForbiddenInstructions);
  if (report.misfits.empty())
    return text;
  return text + (text.empty() ? "" : " and ") + "forms that only Vulkan has";
}

std::string counted(uint64_t count, const char *noun) {
  return formatv("{0} {1}{2}", count, noun, count == 1 ? "" : "s");
}

/// The column is left out, as an entry sums a whole line.
std::string placeOf(const ReportEntry &entry) {
  const std::string place = Location{entry.location.file, entry.location.line}.render();
  return entry.location.line != 0 ? place : place + " (" + entry.function + ")";
}

std::string remedyFor(const ReportEntry &entry) {
  if (entry.hasForeignType)
    return "another type";
  return entry.needs.empty() ? "-" : join(namesOf(entry.needs), ",");
}

std::string noteOn(const ReportEntry &entry) {
  if (entry.addsAtomics())
    return counted(entry.cost.atomics, "atomic");
  if (entry.isSoftwareFloat)
    return "software f64";
  if (entry.isDivision)
    return "division";
  return entry.lacksInstruction && !entry.hasForeignType ? "never one instruction" : "";
}

using Row = std::array<std::string, 6>;

/// The first column holds numbers.
void printTable(raw_ostream &out, ArrayRef<Row> rows) {
  std::array<size_t, std::tuple_size_v<Row>> widths{};
  for (const Row &row : rows)
    for (auto [width, cell] : zip(widths, row))
      width = std::max(width, cell.size());
  for (const Row &row : rows) {
    std::string line;
    raw_string_ostream stream(line);
    for (auto [column, cell] : enumerate(row))
      stream << "  " << (column == 0 ? right_justify : left_justify)(cell, widths[column]);
    out << StringRef(line).rtrim() << '\n';
  }
}

void printAdvice(raw_ostream &out, const Report &report) {
  std::set<Capability> storage;
  bool addsAtomics = false;
  bool divides = false;
  for (const ReportEntry &entry : report.entries) {
    divides |= entry.isDivision && entry.cost.instructions != 0;
    addsAtomics |= entry.addsAtomics();
    if (entry.addsAtomics() && !entry.hasForeignType)
      storage.insert(entry.needs.begin(), entry.needs.end());
  }
  if (addsAtomics)
    out << "Atomics: other invocations may write the rest of a word that is accessed in part.\n"
        << "  To avoid them, write only whole, aligned words"
        << (storage.empty() ? "" : ", or add " + join(namesOf(storage), ",")) << ".\n";
  if (any_of(report.entries, std::mem_fn(&ReportEntry::isSoftwareFloat)))
    out << "Software f64: if no double was meant, look for a literal such as 0.1 without its f.\n";
  if (divides)
    out << "Division: it is cheaper by a constant, and cheapest in 32 bits or by a power of two.\n";
  if (any_of(report.entries, [](const ReportEntry &entry) { return entry.location.line == 0; }))
    out << "To see lines in place of functions, build the input with debug information (-g).\n";
}

/// Paths and names are bytes, and JSON takes only UTF-8.
json::Value text(StringRef bytes) {
  return json::isUTF8(bytes) ? bytes.str() : json::fixUTF8(bytes);
}

json::Value describe(const ReportEntry &entry, bool isCounted) {
  json::Object object{{"file", text(entry.location.file)},
                      {"function", text(entry.function)},
                      {"operation", text(entry.name)},
                      {"types", json::Array(entry.types)},
                      {"count", entry.count},
                      {"needs", json::Array(namesOf(entry.needs))},
                      {"noDeviceHasType", entry.hasForeignType},
                      {"noDeviceHasInstruction", entry.lacksInstruction},
                      {"division", entry.isDivision},
                      {"softwareFloat", entry.isSoftwareFloat}};
  if (entry.location.line != 0)
    object["line"] = entry.location.line;
  if (isCounted) {
    object["instructions"] = entry.cost.instructions;
    object["addedAtomics"] = entry.addsAtomics() ? entry.cost.atomics : 0;
  }
  return object;
}

} // namespace

std::string formatReportAsText(const std::string &input, const Report &report) {
  std::string result;
  raw_string_ostream out(result);
  out << input << " on " << report.target.environment().name << ": "
      << (report.fits()
              ? "fits as it is"
              : (report.isCounted ? "removed " : "refused; it needs ") + describeNeeds(report))
      << '\n';

  if (report.privateTableBytes != 0)
    out << "Tables: each invocation has its own copy of " << report.privateTableBytes
        << " constant bytes. With --table-buffer they share one.\n";

  std::vector<Row> rows{{"Cost", "Where", "Operation", "Type", "Needs", "Note"}};
  uint64_t operations = 0;
  uint64_t free = 0;
  for (const ReportEntry &entry : report.entries) {
    (entry.cost.instructions != 0 ? operations : free) += entry.count;
    if (entry.cost.instructions != 0)
      rows.push_back({std::to_string(entry.cost.instructions), placeOf(entry),
                      entry.name + (entry.count == 1 ? "" : " x" + std::to_string(entry.count)),
                      join(entry.types, ", "), remedyFor(entry), noteOn(entry)});
  }
  if (operations == 0)
    return result;
  printTable(out, rows);
  out << counted(operations, "operation") << " became "
      << counted(report.total().instructions, "instruction")
      << (free == 0 ? "" : ", and " + std::to_string(free) + " more became none") << ".\n";
  printAdvice(out, report);
  return result;
}

std::string formatReportAsJson(const std::string &input, const Report &report) {
  json::Object object{
      {"input", text(input)},
      {"environment", std::string(report.target.environment().name)},
      {"fits", report.fits()},
      {"needs", json::Array(namesOf(report.capabilities))},
      {"noDeviceHasType", report.hasForeignTypes},
      {"operations", json::Array(map_range(report.entries, [&](const ReportEntry &entry) {
         return describe(entry, report.isCounted);
       }))}};
  if (report.isCounted)
    object["instructions"] = report.total().instructions;
  if (report.privateTableBytes != 0)
    object["privateTableBytes"] = report.privateTableBytes;
  return formatv("{0}", json::Value(std::move(object)));
}

std::string joinJsonReports(std::span<const std::string> members) {
  json::Array inputs;
  for (const std::string &member : members)
    inputs.push_back(cantFail(json::parse(member)));
  return formatv("{0:2}\n", json::Value(json::Object{{"formatVersion", reportFormatVersion},
                                                     {"inputs", std::move(inputs)}}));
}

std::vector<Diagnostic> explainMisfit(const std::string &input, const Report &report) {
  if (report.fits())
    return {};
  struct Line {
    std::set<Capability> needs;
    bool hasForeignTypes = false;
    bool hasForbiddenInstructions = false;
    std::set<unsigned> columns;
    /// By the types that they work on.
    std::map<std::string, std::set<std::string>> operations;
  };
  std::map<std::tuple<std::string, unsigned, std::string>, Line> lines;
  for (const ReportEntry &entry : report.entries) {
    const bool isForbidden = entry.lacksInstruction && report.hasForbiddenInstructions;
    if (!entry.lacksType() && !isForbidden)
      continue;
    const auto &[file, number, column] = entry.location;
    Line &line = lines[{file, number, number == 0 ? entry.function : ""}];
    line.needs.insert(entry.needs.begin(), entry.needs.end());
    line.hasForeignTypes |= entry.hasForeignType;
    line.hasForbiddenInstructions |= isForbidden;
    line.columns.insert(column);
    line.operations[join(entry.types, " and ")].insert(entry.name);
  }

  std::vector<Diagnostic> errors;
  for (const auto &[place, line] : lines) {
    const auto &[file, number, function] = place;
    const Names uses = map_to_vector(line.operations, [](const auto &group) {
      return join(group.second, ", ") + (group.first.empty() ? "" : " on ") + group.first;
    });
    errors.push_back(
        {(function.empty() ? "" : "'" + function + "' ") + "needs " +
             describeNeeds(line.needs, line.hasForeignTypes, line.hasForbiddenInstructions) + ": " +
             join(uses, "; "),
         {file, number, *line.columns.begin()}});
  }
  for (const Diagnostic &misfit : report.misfits)
    errors.push_back(
        {misfit.message, misfit.location.file.empty() ? Location{input} : misfit.location});
  errors.push_back({"it does not fit the target, which lacks " + describeNeeds(report), {input}});
  return errors;
}

} // namespace spvfit

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A report as a table, as JSON, and as the diagnostics of --check.
// docs/report.md describes all three.

#ifndef SPVFIT_DRIVER_REPORTFORMAT_H
#define SPVFIT_DRIVER_REPORTFORMAT_H

#include "spvfit/Core/Report.h"

namespace spvfit {

inline constexpr unsigned reportFormatVersion = 1;

std::string formatReportAsText(const std::string &input, const Report &report);

/// One member of the "inputs" array, and the document that holds several.
std::string formatReportAsJson(const std::string &input, const Report &report);
std::string joinJsonReports(std::span<const std::string> members);

/// One error for each line that needs what the target lacks, in the order of the
/// source, and one that sums them up. None if the module fits.
std::vector<Diagnostic> explainMisfit(const std::string &input, const Report &report);

} // namespace spvfit

#endif // SPVFIT_DRIVER_REPORTFORMAT_H

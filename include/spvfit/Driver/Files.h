// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Whole files, with errors as diagnostics. "-" is standard input or output.

#ifndef SPVFIT_DRIVER_FILES_H
#define SPVFIT_DRIVER_FILES_H

#include "spvfit/Core/Diagnostic.h"

#include <span>

namespace spvfit {

Result<std::string> readFile(const std::string &path);

struct OutputFile {
  std::string path;
  std::string contents;
};

/// Replaces no file until all are written in full.
Status writeFiles(std::span<const OutputFile> files);

} // namespace spvfit

#endif // SPVFIT_DRIVER_FILES_H

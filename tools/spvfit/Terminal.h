// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Diagnostics as a person sees them. A pipe gets one plain line for each.

#ifndef SPVFIT_TOOLS_SPVFIT_TERMINAL_H
#define SPVFIT_TOOLS_SPVFIT_TERMINAL_H

#include "spvfit/Driver/Compile.h"

namespace spvfit {

enum class ColorMode : uint8_t { Auto, Always, Never };
void setColorMode(ColorMode mode);

/// Lines for standard error. On a terminal they show the source line, with a caret.
/// `source` supplies that line for standard input.
std::string display(const Diagnostic &diagnostic, const Source *source = nullptr);

} // namespace spvfit

#endif // SPVFIT_TOOLS_SPVFIT_TERMINAL_H

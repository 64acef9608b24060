// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPVFIT_LIB_WGSL_OVERRIDES_H
#define SPVFIT_LIB_WGSL_OVERRIDES_H

#include "Expressions.h"

namespace spvfit::wgsl {

/// Declares the specialization constants. Sets `constants.failure` if WGSL cannot.
std::string writeOverrides(Declarations &declarations, Expressions &constants,
                           std::vector<Diagnostic> &warnings);

} // namespace spvfit::wgsl

#endif // SPVFIT_LIB_WGSL_OVERRIDES_H

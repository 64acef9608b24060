// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The diagnostic for a name that is not one of a known few.

#ifndef SPVFIT_CORE_SPELLING_H
#define SPVFIT_CORE_SPELLING_H

#include "spvfit/Core/Diagnostic.h"

#include <span>
#include <string_view>

namespace spvfit {

/// "unknown WHAT 'NAME'; choose from ...", with the known name that was probably meant.
Diagnostic unknownName(std::string_view what, std::string_view name,
                       std::span<const std::string_view> known);

} // namespace spvfit

#endif // SPVFIT_CORE_SPELLING_H

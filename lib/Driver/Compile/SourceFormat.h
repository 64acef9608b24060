// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a source's first bytes say, before any front end reads it.

#ifndef SPVFIT_LIB_DRIVER_COMPILE_SOURCEFORMAT_H
#define SPVFIT_LIB_DRIVER_COMPILE_SOURCEFORMAT_H

#include "spvfit/Driver/Compile.h"

namespace spvfit {

/// Drops a byte-order mark. Refuses an empty file, and a binary of another
/// format, which a parser would blame on its first character.
Result<Source> checkFormat(Source source);

} // namespace spvfit

#endif // SPVFIT_LIB_DRIVER_COMPILE_SOURCEFORMAT_H

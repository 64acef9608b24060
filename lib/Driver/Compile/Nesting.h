// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The parsers of LLVM IR and MLIR recurse without a limit, and so would overflow the stack.

#ifndef SPVFIT_LIB_DRIVER_COMPILE_NESTING_H
#define SPVFIT_LIB_DRIVER_COMPILE_NESTING_H

#include "spvfit/Driver/Compile.h"

namespace spvfit {

/// Refuses text in either language whose brackets nest too deeply.
Status checkNesting(const Source &source);

} // namespace spvfit

#endif // SPVFIT_LIB_DRIVER_COMPILE_NESTING_H

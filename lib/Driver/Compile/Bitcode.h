// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM's reader trusts its input, and damaged bitcode can crash it or take all memory. A library
// cannot guard against that, so the command tries the reader first in a process that may die.

#ifndef SPVFIT_LIB_DRIVER_COMPILE_BITCODE_H
#define SPVFIT_LIB_DRIVER_COMPILE_BITCODE_H

#include "spvfit/Driver/Compile.h"

namespace spvfit {

bool isBitcode(const Source &source);
void readAndDiscard(const Source &bitcode);

} // namespace spvfit

#endif // SPVFIT_LIB_DRIVER_COMPILE_BITCODE_H

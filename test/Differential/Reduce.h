// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Shrinks a failing program.

#ifndef SPVFIT_TEST_DIFFERENTIAL_REDUCE_H
#define SPVFIT_TEST_DIFFERENTIAL_REDUCE_H

#include "Program.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace spvfit::fuzz {

/// Takes out and simplifies pieces for as long as the program stays defined and `fails`.
Program reduce(Program program, llvm::function_ref<bool(const Program &)> fails);

} // namespace spvfit::fuzz

#endif // SPVFIT_TEST_DIFFERENTIAL_REDUCE_H

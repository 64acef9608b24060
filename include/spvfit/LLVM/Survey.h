// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The LLVM host's part in a report. Legalization passes each instruction's debug
// location on to all that it becomes, so a location can name an entry: its
// line is the entry's number, from 1. A module marked so is fit only for counting.

#ifndef SPVFIT_LLVM_SURVEY_H
#define SPVFIT_LLVM_SURVEY_H

#include "spvfit/Core/Report.h"

#include <llvm/IR/Module.h>

namespace spvfit {

/// Adds an entry for each instruction and kernel argument, and marks the instructions.
/// Takes a module that passed checkInput.
void survey(llvm::Module &module, Report &report);

/// After legalization: charges each instruction to the entry that its line names.
void countInstructions(const llvm::Module &module, Report &report);

} // namespace spvfit

#endif // SPVFIT_LLVM_SURVEY_H

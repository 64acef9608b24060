// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Random memory, laid out by the rules of the program's form.

#ifndef SPVFIT_TEST_DIFFERENTIAL_REGIONS_H
#define SPVFIT_TEST_DIFFERENTIAL_REGIONS_H

#include "Expressions.h"

namespace spvfit::fuzz {

/// The field of a buffer that a variable of the kernel comes from and ends in.
struct Home {
  unsigned region;
  unsigned field;
};

/// Returns a home for each of the types.
std::vector<Home> addRegions(Program &program, llvm::ArrayRef<Type> variables,
                             ExpressionMaker &maker, Dice &dice);

/// In bytes, in a buffer whose start is aligned to 16.
unsigned alignmentOf(const Region &region, const Field &field);

} // namespace spvfit::fuzz

#endif // SPVFIT_TEST_DIFFERENTIAL_REGIONS_H

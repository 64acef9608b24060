// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What each operation means, in SMT-LIB's bit-vectors and floats, on whole
// values. Nothing here calls the core.

#ifndef SPVFIT_TEST_PROOFS_DEFINITIONS_H
#define SPVFIT_TEST_PROOFS_DEFINITIONS_H

#include "Problem.h"
#include "spvfit/Core/Operation.h"

namespace spvfit::proofs {

/// Assumes that the operation is defined on the operands, and expects the
/// results to be its own.
void expectOperation(Problem &problem, const Operation &operation, const Terms &operands,
                     const Terms &results);
void expectFloatOperation(Problem &problem, const Operation &operation, const Terms &operands,
                          const Terms &results);

/// A shipped recipe, or a faulty one.
using Recipe = std::function<std::vector<Integer>(const Operation &, std::span<const Integer>)>;

/// Builds the recipe's graph and expects it to compute the operation.
void expectRecipe(Problem &problem, const Operation &operation, const std::vector<Value> &operands,
                  const Recipe &recipe = lower);

} // namespace spvfit::proofs

#endif // SPVFIT_TEST_PROOFS_DEFINITIONS_H

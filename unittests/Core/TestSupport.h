// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs graphs on LLVM's arbitrary-precision integers, the tests' reference.

#ifndef SPVFIT_UNITTESTS_CORE_TESTSUPPORT_H
#define SPVFIT_UNITTESTS_CORE_TESTSUPPORT_H

#include "spvfit/Core/Integer.h"
#include "spvfit/Core/Interpreter.h"

#include <llvm/ADT/APInt.h>

#include <random>

namespace spvfit::testing {

using llvm::APInt;

class Sampler {
public:
  /// Crowds the values at which carries, signs and word boundaries matter.
  APInt integer(unsigned width);
  APInt uniform(unsigned width);
  unsigned below(unsigned bound) { return static_cast<unsigned>(random() % bound); }

private:
  std::mt19937_64 random{1}; // NOLINT(bugprone-random-generator-seed): failures must repeat.
};

Integer constantOf(Graph &graph, const APInt &value);

/// Gives the input words their value, and the spare bits noise.
void assign(Interpreter &interpreter, const Integer &input, const APInt &value, Sampler &sampler);

/// Empty if the graph did something undefined.
std::optional<APInt> valueOf(Interpreter &interpreter, const Integer &value);

/// Hexadecimal, or "undefined".
std::string show(const std::optional<APInt> &value);

} // namespace spvfit::testing

#endif // SPVFIT_UNITTESTS_CORE_TESTSUPPORT_H

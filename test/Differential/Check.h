// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs a program and compares the buffers with what it means. Each run is in a
// child process, so that a crash or a hang is one more verdict.

#ifndef SPVFIT_TEST_DIFFERENTIAL_CHECK_H
#define SPVFIT_TEST_DIFFERENTIAL_CHECK_H

#include "Program.h"

namespace spvfit::fuzz {

enum class Outcome : uint8_t { Right, Wrong, Refused, DriverFailed, Crashed, Undefined };

struct Verdict {
  Outcome outcome;
  std::string detail = {};
};

/// Through spvfit, on the program's device. `spoil` flips one bit of the result,
/// to show that the comparison can fail.
Verdict check(const Program &program, bool spoil);

/// Without spvfit: LLVM IR through LLVM's code generator for the CPU, and SPIR-V
/// on lavapipe. Gives nothing for a program that neither takes.
std::optional<Verdict> checkOriginal(const Program &program);

} // namespace spvfit::fuzz

#endif // SPVFIT_TEST_DIFFERENTIAL_CHECK_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Software f64 on a device, against the CPU's hardware.

#ifndef SPVFIT_TEST_DOUBLES_DOUBLES_H
#define SPVFIT_TEST_DOUBLES_DOUBLES_H

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace spvfit::doubles {

struct Operands {
  double a;
  double b;
  double c;
  int64_t n;
};

/// They crowd ties, cancellation, subnormals and the ends of each format's range.
std::vector<Operands> makeOperands(size_t count, uint64_t seed);

struct Case {
  /// OpenCL C on the members of Operands, inside one of the kernel's macros that give bits.
  std::string source;
  /// Every NaN gives the same bits.
  std::function<uint64_t(const Operands &)> expected;
  /// The CPU's, as <cfenv> names it.
  int rounding;
};

std::vector<Case> allCases();
std::string kernelFor(const Case &tested);
std::vector<uint64_t> expectedResults(const Case &tested, const std::vector<Operands> &inputs);

} // namespace spvfit::doubles

#endif // SPVFIT_TEST_DOUBLES_DOUBLES_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs OpenCL C on many inputs, for the tools that measure floats.

#ifndef SPVFIT_TEST_COMPARE_RUNKERNEL_H
#define SPVFIT_TEST_COMPARE_RUNKERNEL_H

#include "spvfit/Core/Target.h"

#include <span>
#include <vector>

namespace spvfit {

/// The kernel takes a buffer with one ulong for each of `count` work-items, and then the inputs.
Result<std::vector<uint64_t>> runKernel(const std::string &source, const Target &target,
                                        const std::string &device, size_t count,
                                        std::span<const std::byte> inputs);

} // namespace spvfit

#endif // SPVFIT_TEST_COMPARE_RUNKERNEL_H

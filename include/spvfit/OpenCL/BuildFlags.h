// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPVFIT_OPENCL_BUILDFLAGS_H
#define SPVFIT_OPENCL_BUILDFLAGS_H

#include <array>
#include <string_view>

namespace spvfit {

struct BuildFlag {
  std::string_view name;
  std::string_view help;
  /// False for one that only permits something, or that spvfit carries out itself.
  bool isForClang = true;
};

/// The options of clBuildProgram that take no value.
inline constexpr auto openCLBuildFlags = std::to_array<BuildFlag>({
    {"-w", "Hide warnings", false},
    {"-Werror", "Make warnings errors", false},
    {"-g", "No effect", false},
    {"-cl-denorms-are-zero", "No effect: the device decides", false},
    {"-cl-fast-relaxed-math", "Use the device's math functions, and assume finite values"},
    {"-cl-finite-math-only", "Assume that there are no infinities or NaNs"},
    {"-cl-fp32-correctly-rounded-divide-sqrt", "Divide floats in software, rounding once"},
    {"-cl-kernel-arg-info", "Keep the names of the arguments"},
    {"-cl-mad-enable", "No effect: a * b + c may always be fused"},
    {"-cl-no-signed-zeros", "Ignore the sign of zero"},
    {"-cl-no-subgroup-ifp", "No effect", false},
    {"-cl-opt-disable", "As -O0", false},
    {"-cl-single-precision-constant", "Take 0.1 as a float"},
    {"-cl-strict-aliasing", "No effect", false},
    {"-cl-uniform-work-group-size", "No effect"},
    {"-cl-unsafe-math-optimizations", "Use the device's math functions, and reorder arithmetic"},
});

inline constexpr auto openCLStandards = std::to_array<std::string_view>(
    {"CL1.0", "CL1.1", "CL1.2", "CL2.0", "CL3.0", "CLC++", "CLC++1.0", "CLC++2021"});

} // namespace spvfit

#endif // SPVFIT_OPENCL_BUILDFLAGS_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs a program and compares the buffers with what it means. Each run is in a
// child process, so that a crash or a hang is one more verdict.

#ifndef SPVFIT_TEST_DIFFERENTIAL_CHECK_H
#define SPVFIT_TEST_DIFFERENTIAL_CHECK_H

#include "Program.h"

namespace spvfit {
class WebGpuDevice;
} // namespace spvfit

namespace spvfit::fuzz {

/// RightAlone: SwiftShader and lavapipe lose what a loop computed for invocations
/// that left it before others. A shader keeps its own loops, so if one with a
/// loop is wrong, it runs again with one invocation in each workgroup.
/// RightAsWgsl: spvfit said that wgpu cannot take the SPIR-V, so it got WGSL.
/// RightOnReferee: another driver runs the same module right.
enum class Outcome : uint8_t {
  Right,
  RightAsWgsl,
  RightAlone,
  RightOnReferee,
  Wrong,
  Refused,
  DriverFailed,
  Crashed,
  Undefined
};

struct Verdict {
  Outcome outcome;
  std::string detail = {};
};

struct CheckOptions {
  /// Flips one bit of the result, to show that the comparison can fail.
  bool spoils = false;
  /// The manifest of a second Vulkan driver, which has every capability.
  std::string referee;
  /// Runs there in the first place.
  bool usesOnlyReferee = false;
  /// For a program whose target is WebGPU.
  const WebGpuDevice *webGpu = nullptr;
};

/// Through spvfit, on the program's device.
Verdict check(const Program &program, const CheckOptions &options);

/// Without spvfit: LLVM IR through LLVM's code generator for the CPU, and SPIR-V
/// on lavapipe. Gives nothing for a program that neither takes.
std::optional<Verdict> checkOriginal(const Program &program);

} // namespace spvfit::fuzz

#endif // SPVFIT_TEST_DIFFERENTIAL_CHECK_H

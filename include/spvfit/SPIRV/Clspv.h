// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The reflection in clspv's form, which is all that clvk reads.

#ifndef SPVFIT_SPIRV_CLSPV_H
#define SPVFIT_SPIRV_CLSPV_H

#include "spvfit/Core/Diagnostic.h"
#include "spvfit/SPIRV/Module.h"
#include "spvfit/SPIRV/Reflection.h"

namespace spvfit::spirv {

/// A rounding or a denormal mode that the host has promised its users.
struct FloatMode {
  spv::ExecutionMode mode;
  uint32_t width;
  auto operator<=>(const FloatMode &) const = default;
};

/// Adds NonSemantic.ClspvReflection to a module that was compiled with clspv's interface. Each
/// entry point gets those of the modes whose width the module has.
Result<Words> describeForClvk(const Words &words, const Reflection &reflection,
                              std::span<const FloatMode> modes);

} // namespace spvfit::spirv

#endif // SPVFIT_SPIRV_CLSPV_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The rows of Capabilities.def, apart from what needs SPIR-V's or Vulkan's headers.

#ifndef SPVFIT_LIB_CORE_TARGET_CAPABILITIES_H
#define SPVFIT_LIB_CORE_TARGET_CAPABILITIES_H

#include "spvfit/Core/Target.h"

#include <optional>

namespace spvfit {

struct Extension {
  static constexpr unsigned neverCore = ~0U;
  /// Empty if none is needed.
  std::string_view name;
  /// The minor version of the API, or of SPIR-V, that has it without asking.
  unsigned coreSinceMinor = 0;
};

/// What a capability gives.
struct Subject {
  /// A format has values and conversions, and no arithmetic.
  enum class Kind : uint8_t { Arithmetic, Format, Storage, Atomics, Subgroups, FloatMode };
  Kind kind;
  /// For storage, an integer as wide as what can be stored.
  Scalar type = {};
  /// None for stage interfaces, and for atomics in all memory.
  std::optional<StorageClass> memory = {};
};

struct CapabilityFacts {
  Capability capability;
  std::string_view name;
  /// Such as "shaderInt8". Empty if it stands for several.
  std::string_view vulkanFeature;
  Subject subject;
  Extension vulkanExtension;
  Extension spirvExtension;
  Capability implies;
};

const CapabilityFacts &factsOf(Capability capability);

/// None for a type that every device has, or that none has.
std::optional<Capability> capabilityForArithmetic(Scalar type);
std::optional<Capability> capabilityForFormat(Scalar type);
std::optional<Capability> capabilityForStorage(StorageClass memory, unsigned width);
/// Of 64 bits.
Capability capabilityForAtomics(StorageClass memory);

} // namespace spvfit

#endif // SPVFIT_LIB_CORE_TARGET_CAPABILITIES_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a device has: its environment's guarantees plus optional capabilities.

#ifndef SPVFIT_CORE_TARGET_H
#define SPVFIT_CORE_TARGET_H

#include "spvfit/Core/Diagnostic.h"
#include "spvfit/Core/Type.h"

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace spvfit {

enum class Api : uint8_t { Vulkan, OpenCL, WebGPU };

/// What an API gives every device. Code asks for these, and not for the API.
struct ApiTraits {
  /// A pointer is an address, which can be cast, chosen, stored and passed to a function.
  bool hasPhysicalPointers;
  /// Images, samplers and the like pass through as they are.
  bool hasHandles;
  /// A module may call functions that it only declares.
  bool hasLinkage;
  /// The device has OpenCL C's work-item, math and conversion functions, at every type.
  bool hasOpenCLBuiltins;
  /// By-value arguments are push constants, and buffers have bindings.
  bool hasDescriptors;
  /// Storing a narrow type is a feature of its own, apart from computing in it.
  bool hasStorageFeatures;
  bool hasBitReverse;
  unsigned longestVector;
  /// GLSL's PackHalf2x16 and UnpackHalf2x16.
  bool hasHalfPacking = false;
  /// OpIAddCarry, OpISubBorrow and the two extended products.
  bool hasExtendedArithmetic = true;
  /// Several variables, of different types, may be bound to one buffer.
  bool hasAliasedBindings = true;
  /// Memory that gets atomics may get plain loads and stores too.
  bool hasPlainAccessToAtomics = true;
  /// A buffer's offsets and strides are the module's choice, and do not follow from its types.
  bool hasExplicitLayouts = true;
};

/// The SPIR-V capabilities that are about types, and the features of Vulkan that refine them.
enum class Capability : uint8_t {
  Int8,
  Int16,
  Int64,
  Float16,
  Float64,
  Int64Atomics,
  StorageBuffer8BitAccess,
  UniformAndStorageBuffer8BitAccess,
  StoragePushConstant8,
  StorageBuffer16BitAccess,
  UniformAndStorageBuffer16BitAccess,
  StoragePushConstant16,
  StorageInputOutput16,
  /// The two halves of Int64Atomics.
  BufferInt64Atomics,
  WorkgroupInt64Atomics,
  /// Subgroup operations on 8-, 16- and 64-bit integers, and on f16.
  SubgroupExtendedTypes,
  /// bf16 can be held and converted, and is still computed with in f32.
  BFloat16TypeKHR,
  /// The same for f8E4M3FN and f8E5M2.
  Float8EXT,
  /// A kernel may ask that f32 arithmetic keeps -0, infinities and NaNs.
  SignedZeroInfNanPreserve,
};

std::span<const Capability> allCapabilities();
std::string_view capabilityName(Capability capability);
Result<Capability> parseCapability(std::string_view name);
/// "exact" or "device".
Result<Floats> parseFloats(std::string_view name);

enum class StorageClass : uint8_t { Buffer, Uniform, PushConstant, Workgroup, Private };

struct Environment {
  /// spirv-val's name, such as "vulkan1.1".
  std::string_view name;
  Api api;
  /// The newest SPIR-V that the environment guarantees is 1.spirvMinor.
  unsigned spirvMinor;
  bool embedded = false;
};

/// What a device allows a compute shader. Zero stands for a limit that is not known.
struct DeviceLimits {
  uint32_t workgroupBytes = 0;
  uint32_t workgroupInvocations = 0;
  std::array<uint32_t, 3> workgroupSize{};
  uint32_t storageBuffers = 0;
};

class Target {
public:
  /// Plain Vulkan 1.1: 32-bit only.
  Target();
  static Result<Target> forEnvironment(std::string_view name);
  /// The same capabilities and limits, and what that environment guarantees.
  Result<Target> inEnvironment(std::string_view name) const;

  const Environment &environment() const { return *env; }
  Api api() const { return env->api; }
  ApiTraits traits() const;

  /// Adds the capability and those that it implies.
  Target &enable(Capability capability);
  /// The same by name; an empty name adds nothing.
  Status enable(std::string_view name);
  bool has(Capability capability) const;
  /// Fails if it has a capability that no device of its API has.
  Status checkCapabilities() const;

  /// Whether the device can compute in this type. i1 is the boolean type.
  bool hasScalar(Scalar scalar) const;
  /// Whether a module may declare this type, if only to move and convert its values.
  bool holdsScalar(Scalar scalar) const;
  bool hasVector(unsigned lanes) const;
  /// Whether a scalar of this width can be loaded from and stored to memory.
  bool hasStorage(StorageClass storage, unsigned width) const;
  /// In all memory that has atomics, or in this.
  bool hasAtomic(unsigned width) const;
  bool hasAtomic(StorageClass storage, unsigned width) const;
  bool hasSubgroupOperations(Scalar scalar) const;

  /// The default width of size_t and of MLIR's index.
  unsigned defaultIndexWidth() const;

  unsigned maxPushConstantBytes = 128;
  DeviceLimits limits;
  /// The target describes a device or a profile, so what it does not list is known to be missing.
  bool isDevice = false;
  /// False where Vulkan's memory model is enabled without its Device scope.
  bool hasDeviceScope = true;
  Floats floats = Floats::Exact;
  /// For a driver whose OpUMulExtended is broken. Recipes then multiply halves of words.
  bool avoidsExtendedProducts = false;

private:
  explicit Target(const Environment &environment);

  const Environment *env;
  uint32_t capabilities = 0;
};

} // namespace spvfit

#endif // SPVFIT_CORE_TARGET_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Core/Target.h"

#include "Capabilities.h"
#include "spvfit/Core/Spelling.h"

#include <array>
#include <vector>

namespace spvfit {
namespace {

constexpr auto environments = std::to_array<Environment>({
    {"vulkan1.0", Api::Vulkan, 0},
    {"vulkan1.1", Api::Vulkan, 3},
    {"vulkan1.1spv1.4", Api::Vulkan, 4},
    {"vulkan1.2", Api::Vulkan, 5},
    {"vulkan1.3", Api::Vulkan, 6},
    {"vulkan1.4", Api::Vulkan, 6},
    {"opencl1.2", Api::OpenCL, 0},
    {"opencl2.0", Api::OpenCL, 0},
    {"opencl2.1", Api::OpenCL, 0},
    {"opencl2.2", Api::OpenCL, 2},
    {"opencl3.0", Api::OpenCL, 0},
    {"opencl1.2embedded", Api::OpenCL, 0, true},
    {"opencl2.0embedded", Api::OpenCL, 0, true},
    {"opencl2.1embedded", Api::OpenCL, 0, true},
    {"opencl2.2embedded", Api::OpenCL, 2, true},
    {"webgpu", Api::WebGPU, 3},
});
constexpr const Environment &vulkan11 = environments[1];

constexpr DeviceLimits defaultWebGpuLimits{.workgroupBytes = 16384,
                                           .workgroupInvocations = 256,
                                           .workgroupSize = {256, 256, 64},
                                           .storageBuffers = 8};

uint32_t bitOf(Capability capability) { return 1U << static_cast<unsigned>(capability); }

} // namespace

Result<Floats> parseFloats(std::string_view name) {
  constexpr auto names = std::to_array<std::string_view>({"exact", "device"});
  if (name != names[0] && name != names[1])
    return unknownName("kind of floats", name, names);
  return name == names[0] ? Floats::Exact : Floats::Device;
}

Target::Target() : Target(vulkan11) {}

Target::Target(const Environment &environment) : env(&environment) {
  if (api() == Api::WebGPU) {
    maxPushConstantBytes = 0;
    limits = defaultWebGpuLimits;
    isDevice = true;
  }
  if (api() != Api::OpenCL)
    return;
  enable(Capability::Int8).enable(Capability::Int16);
  if (!environment.embedded)
    enable(Capability::Int64);
}

Result<Target> Target::forEnvironment(std::string_view name) {
  std::vector<std::string_view> known;
  for (const Environment &environment : environments) {
    if (environment.name == name)
      return Target(environment);
    known.push_back(environment.name);
  }
  return unknownName("target environment", name, known);
}

Result<Target> Target::inEnvironment(std::string_view name) const {
  const Result<Target> plain = forEnvironment(name);
  if (!plain)
    return plain.error();
  Target moved = *this;
  moved.env = plain->env;
  if (api() == Api::WebGPU || plain->api() == Api::WebGPU) { // Its limits are the environment's.
    moved.maxPushConstantBytes = plain->maxPushConstantBytes;
    moved.limits = plain->limits;
    moved.isDevice = plain->isDevice;
  }
  moved.capabilities |= plain->capabilities;
  return moved;
}

ApiTraits Target::traits() const {
  switch (api()) {
  case Api::Vulkan:
  case Api::WebGPU:
    return {.hasPhysicalPointers = false,
            .hasHandles = false,
            .hasLinkage = false,
            .hasOpenCLBuiltins = false,
            .hasDescriptors = true,
            .hasStorageFeatures = true,
            .hasBitReverse = true,
            .longestVector = 4,
            .hasHalfPacking = true,
            .hasExtendedArithmetic = api() == Api::Vulkan,
            .hasAliasedBindings = api() == Api::Vulkan,
            .hasPlainAccessToAtomics = api() == Api::Vulkan,
            .hasExplicitLayouts = api() == Api::Vulkan};
  case Api::OpenCL:
    break;
  }
  return {.hasPhysicalPointers = true,
          .hasHandles = true,
          .hasLinkage = true,
          .hasOpenCLBuiltins = true,
          .hasDescriptors = false,
          .hasStorageFeatures = false,
          .hasBitReverse = false,
          .longestVector = 16};
}

Target &Target::enable(Capability capability) {
  using enum Capability;
  capabilities |= bitOf(capability) | bitOf(factsOf(capability).implies);
  if (has(Int64Atomics) || (has(BufferInt64Atomics) && has(WorkgroupInt64Atomics)))
    capabilities |= bitOf(Int64Atomics) | bitOf(BufferInt64Atomics) | bitOf(WorkgroupInt64Atomics);
  return *this;
}

Status Target::enable(std::string_view name) {
  if (name.empty())
    return Success{};
  const Result<Capability> capability = parseCapability(name);
  if (!capability)
    return capability.error();
  enable(*capability);
  return Success{};
}

bool Target::has(Capability capability) const { return (capabilities & bitOf(capability)) != 0; }

Status Target::checkCapabilities() const {
  for (Capability capability : allCapabilities())
    if (api() == Api::WebGPU && has(capability) && capability != Capability::Float16)
      return Diagnostic{"WebGPU has no " + std::string(capabilityName(capability)) +
                        "; its only capability is Float16, for shader-f16"};
  return Success{};
}

bool Target::hasScalar(Scalar scalar) const {
  if (scalar == Scalar::integer(32) || scalar == Scalar::f32() || scalar == Scalar::integer(1))
    return true;
  const std::optional<Capability> needed = capabilityForArithmetic(scalar);
  return needed && has(*needed);
}

bool Target::holdsScalar(Scalar scalar) const {
  const std::optional<Capability> needed = capabilityForFormat(scalar);
  return needed ? has(*needed) : hasScalar(scalar);
}

bool Target::hasVector(unsigned lanes) const {
  return lanes >= 2 && lanes <= traits().longestVector &&
         (lanes == 3 || std::has_single_bit(lanes));
}

bool Target::hasStorage(StorageClass storage, unsigned width) const {
  if (const std::optional<Capability> needed = capabilityForStorage(storage, width);
      needed && traits().hasStorageFeatures)
    return has(*needed);
  return width != 1 && hasScalar(Scalar::integer(width));
}

bool Target::hasAtomic(unsigned width) const {
  return hasAtomic(StorageClass::Buffer, width) && hasAtomic(StorageClass::Workgroup, width);
}

bool Target::hasAtomic(StorageClass storage, unsigned width) const {
  return width == 32 || (width == 64 && has(capabilityForAtomics(storage)));
}

bool Target::hasSubgroupOperations(Scalar scalar) const {
  const bool isBasic = scalar.width == 1 || scalar.width == 32 || scalar == Scalar::f64();
  return hasScalar(scalar) &&
         (isBasic || traits().hasOpenCLBuiltins || has(Capability::SubgroupExtendedTypes));
}

unsigned Target::defaultIndexWidth() const {
  return traits().hasPhysicalPointers && !env->embedded ? 64 : 32;
}

} // namespace spvfit

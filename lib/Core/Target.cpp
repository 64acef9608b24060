// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Core/Target.h"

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
});
constexpr const Environment &vulkan11 = environments[1];

/// In the order of the enumerators.
constexpr auto capabilityNames = std::to_array<std::string_view>({
    "Int8",
    "Int16",
    "Int64",
    "Float16",
    "Float64",
    "Int64Atomics",
    "StorageBuffer8BitAccess",
    "UniformAndStorageBuffer8BitAccess",
    "StoragePushConstant8",
    "StorageBuffer16BitAccess",
    "UniformAndStorageBuffer16BitAccess",
    "StoragePushConstant16",
    "StorageInputOutput16",
});

constexpr auto capabilityList = [] {
  std::array<Capability, capabilityNames.size()> list{};
  for (size_t i = 0; i < list.size(); ++i)
    list[i] = static_cast<Capability>(i);
  return list;
}();

uint32_t bitOf(Capability capability) { return 1U << static_cast<unsigned>(capability); }

} // namespace

std::span<const Capability> allCapabilities() { return capabilityList; }

std::string_view capabilityName(Capability capability) {
  return capabilityNames[static_cast<size_t>(capability)];
}

Result<Capability> parseCapability(std::string_view name) {
  for (Capability capability : allCapabilities())
    if (capabilityName(capability) == name)
      return capability;
  return unknownName("capability", name, capabilityNames);
}

Target::Target() : Target(vulkan11) {}

Target::Target(const Environment &environment) : env(&environment) {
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
  moved.capabilities |= plain->capabilities;
  return moved;
}

Target &Target::enable(Capability capability) {
  capabilities |= bitOf(capability);
  switch (capability) {
  case Capability::Int64Atomics:
    return enable(Capability::Int64);
  case Capability::UniformAndStorageBuffer8BitAccess:
    return enable(Capability::StorageBuffer8BitAccess);
  case Capability::UniformAndStorageBuffer16BitAccess:
    return enable(Capability::StorageBuffer16BitAccess);
  default:
    return *this;
  }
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

bool Target::hasScalar(Scalar scalar) const {
  if (scalar.isFloat())
    return scalar == Scalar::f32() || (scalar == Scalar::f16() && has(Capability::Float16)) ||
           (scalar == Scalar::f64() && has(Capability::Float64));
  return scalar.width == 1 || scalar.width == 32 || (scalar.width == 8 && has(Capability::Int8)) ||
         (scalar.width == 16 && has(Capability::Int16)) ||
         (scalar.width == 64 && has(Capability::Int64));
}

bool Target::hasVector(unsigned lanes) const {
  return (lanes >= 2 && lanes <= 4) || (api() == Api::OpenCL && (lanes == 8 || lanes == 16));
}

bool Target::hasStorage(StorageClass storage, unsigned width) const {
  if (api() == Api::Vulkan && (width == 8 || width == 16)) {
    using enum Capability;
    const bool bytes = width == 8;
    if (storage == StorageClass::Buffer)
      return has(bytes ? StorageBuffer8BitAccess : StorageBuffer16BitAccess);
    if (storage == StorageClass::Uniform)
      return has(bytes ? UniformAndStorageBuffer8BitAccess : UniformAndStorageBuffer16BitAccess);
    if (storage == StorageClass::PushConstant)
      return has(bytes ? StoragePushConstant8 : StoragePushConstant16);
  }
  return width != 1 && hasScalar(Scalar::integer(width));
}

bool Target::hasAtomic(unsigned width) const {
  return width == 32 || (width == 64 && has(Capability::Int64Atomics));
}

unsigned Target::defaultIndexWidth() const {
  return api() == Api::OpenCL && !env->embedded ? 64 : 32;
}

} // namespace spvfit

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The capabilities and extensions that are about types.

#include "Rewriter.h"

#include <algorithm>

namespace spvfit::rewriter {
namespace {

constexpr std::string_view storage8 = "SPV_KHR_8bit_storage";
constexpr std::string_view storage16 = "SPV_KHR_16bit_storage";

struct Row {
  spv::Capability declared;
  /// What the target must have for it to stay.
  Capability needs;
  std::string_view extension = {};
  /// What it implies, and the module may still use without it.
  std::optional<spv::Capability> implies = {};
};

constexpr auto rows = std::to_array<Row>({
    {spv::CapabilityInt64Atomics, Capability::Int64Atomics},
    {spv::CapabilityInt64ImageEXT, Capability::Int64, "SPV_EXT_shader_image_int64"},
    {spv::CapabilityDotProductInput4x8Bit, Capability::Int8},
    {spv::CapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR,
     Capability::Int8,
     {},
     spv::CapabilityWorkgroupMemoryExplicitLayoutKHR},
    {spv::CapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR,
     Capability::Int16,
     {},
     spv::CapabilityWorkgroupMemoryExplicitLayoutKHR},
    {spv::CapabilityUniformAndStorageBuffer8BitAccess,
     Capability::UniformAndStorageBuffer8BitAccess, storage8,
     spv::CapabilityStorageBuffer8BitAccess},
    {spv::CapabilityUniformAndStorageBuffer16BitAccess,
     Capability::UniformAndStorageBuffer16BitAccess, storage16,
     spv::CapabilityStorageBuffer16BitAccess},
    {spv::CapabilityStorageBuffer8BitAccess, Capability::StorageBuffer8BitAccess, storage8},
    {spv::CapabilityStorageBuffer16BitAccess, Capability::StorageBuffer16BitAccess, storage16},
    {spv::CapabilityStoragePushConstant8, Capability::StoragePushConstant8, storage8},
    {spv::CapabilityStoragePushConstant16, Capability::StoragePushConstant16, storage16},
    {spv::CapabilityStorageInputOutput16, Capability::StorageInputOutput16, storage16},
    {spv::CapabilityInt8, Capability::Int8},
    {spv::CapabilityInt16, Capability::Int16},
    {spv::CapabilityInt64, Capability::Int64},
    {spv::CapabilityFloat16, Capability::Float16},
    {spv::CapabilityFloat64, Capability::Float64},
});

struct NativeType {
  Scalar scalar;
  spv::Capability capability;
  /// An older way to ask for the type.
  std::string_view extension = {};
};
constexpr auto nativeTypes = std::to_array<NativeType>({
    {Scalar::integer(8), spv::CapabilityInt8},
    {Scalar::integer(16), spv::CapabilityInt16, "SPV_AMD_gpu_shader_int16"},
    {Scalar::integer(64), spv::CapabilityInt64},
    {Scalar::f16(), spv::CapabilityFloat16, "SPV_AMD_gpu_shader_half_float"},
});

auto declares(spv::Capability capability) {
  return [=](const Instruction &instruction) { return wordAt(instruction, 0) == capability; };
}

auto names(std::string_view extension) {
  return [=](const Instruction &instruction) {
    return spirv::readString(instruction.operands) == extension;
  };
}

bool hasType(const spirv::Module &module, Scalar scalar) {
  return std::ranges::any_of(module.globals, [&](const Instruction &global) {
    return global.opcode == (scalar.isFloat() ? spv::OpTypeFloat : spv::OpTypeInt) &&
           wordAt(global, 0) == scalar.width;
  });
}

void fitExtension(spirv::Builder &builder, std::string_view extension, unsigned coreSinceMinor) {
  spirv::Module &module = builder.module;
  const bool isUsed = std::ranges::any_of(rows, [&](const Row &row) {
    return row.extension == extension &&
           std::ranges::any_of(module.capabilities, declares(row.declared));
  });
  if (!isUsed)
    std::erase_if(module.extensions, names(extension));
  else if (module.minorVersion < coreSinceMinor)
    builder.requireExtension(extension);
}

} // namespace

std::set<Capability> declaredAndLacking(const spirv::Module &module, const Target &target) {
  std::set<Capability> lacking;
  for (const Row &row : rows)
    if (!target.has(row.needs) && std::ranges::any_of(module.capabilities, declares(row.declared)))
      lacking.insert(row.needs);
  for (const NativeType &type : nativeTypes)
    if (!target.hasScalar(type.scalar) &&
        std::ranges::any_of(module.extensions, names(type.extension)))
      lacking.insert(std::ranges::find(rows, type.capability, &Row::declared)->needs);
  return lacking;
}

void fitCapabilities(spirv::Builder &builder, const Target &target) {
  spirv::Module &module = builder.module;
  // Rows come before those that they imply.
  for (const Row &row : rows)
    if (!target.has(row.needs) && std::erase_if(module.capabilities, declares(row.declared)) != 0 &&
        row.implies)
      builder.requireCapability(*row.implies);
  // A type that was only stored before is computed with now.
  for (const NativeType &type : nativeTypes) {
    if (!target.hasScalar(type.scalar))
      std::erase_if(module.extensions, names(type.extension));
    else if (hasType(module, type.scalar))
      builder.requireCapability(type.capability);
  }
  fitExtension(builder, storage8, 5);
  fitExtension(builder, storage16, 3);
  fitExtension(builder, "SPV_EXT_shader_image_int64", 0);
}

} // namespace spvfit::rewriter

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Capabilities.h"

#include "spvfit/Core/Spelling.h"

namespace spvfit {
namespace {

constexpr Extension vulkanSmallTypes{"VK_KHR_shader_float16_int8", 2};
constexpr Extension vulkanAtomics{"VK_KHR_shader_atomic_int64", 2};
constexpr Extension vulkanStorage8{"VK_KHR_8bit_storage", 2};
constexpr Extension vulkanStorage16{"VK_KHR_16bit_storage", 1};
constexpr Extension vulkanSubgroupTypes{"VK_KHR_shader_subgroup_extended_types", 2};
constexpr Extension vulkanBFloat16{"VK_KHR_shader_bfloat16", Extension::neverCore};
constexpr Extension vulkanFloat8{"VK_EXT_shader_float8", Extension::neverCore};
constexpr Extension vulkanFloatControls{"VK_KHR_shader_float_controls", 2};
constexpr Extension spirvFloat8{"SPV_EXT_float8", Extension::neverCore};
constexpr Extension spirvStorage8{"SPV_KHR_8bit_storage", 5};
constexpr Extension spirvStorage16{"SPV_KHR_16bit_storage", 3};
constexpr Extension spirvBFloat16{"SPV_KHR_bfloat16", Extension::neverCore};

constexpr Subject arithmetic(Scalar type) { return {Subject::Kind::Arithmetic, type}; }
constexpr Subject format(Scalar type) { return {Subject::Kind::Format, type}; }
constexpr Subject storage(std::optional<StorageClass> memory, unsigned width) {
  return {Subject::Kind::Storage, Scalar::integer(width), memory};
}
constexpr Subject atomics(std::optional<StorageClass> memory = {}) {
  return {Subject::Kind::Atomics, Scalar::integer(64), memory};
}
constexpr Subject floatMode() { return {Subject::Kind::FloatMode}; }
constexpr Subject subgroups() { return {Subject::Kind::Subgroups}; }

constexpr std::string_view unlessNone(std::string_view name) { return name == "none" ? "" : name; }

constexpr auto table = std::to_array<CapabilityFacts>({
#define SPVFIT_CAPABILITY(name, spirv, feature, subject, vulkanExtension, spirvExtension, implies) \
  {Capability::name, #name,          unlessNone(#feature), subject,                                \
   vulkanExtension,  spirvExtension, Capability::implies},
#include "Capabilities.def"
});

template <auto Member> constexpr auto column() {
  std::array<std::remove_cvref_t<decltype(table[0].*Member)>, table.size()> values{};
  std::ranges::transform(table, values.begin(), Member);
  return values;
}
constexpr auto capabilities = column<&CapabilityFacts::capability>();
constexpr auto names = column<&CapabilityFacts::name>();
static_assert(std::ranges::is_sorted(capabilities), "factsOf indexes the table");

std::optional<Capability> find(const Subject &wanted) {
  for (const CapabilityFacts &row : table)
    if (row.subject.type == wanted.type && row.subject.kind == wanted.kind &&
        row.subject.memory == wanted.memory)
      return row.capability;
  return std::nullopt;
}

} // namespace

const CapabilityFacts &factsOf(Capability capability) {
  // A capability without a row fails the build here.
  switch (capability) {
#define SPVFIT_CAPABILITY(name, ...) case Capability::name:
#include "Capabilities.def"
    break;
  }
  return table[static_cast<size_t>(capability)];
}

std::optional<Capability> capabilityForArithmetic(Scalar type) { return find(arithmetic(type)); }

std::optional<Capability> capabilityForFormat(Scalar type) {
  // One capability gives both.
  return find(format(type == Scalar::f8E5M2() ? Scalar::f8E4M3FN() : type));
}

std::optional<Capability> capabilityForStorage(StorageClass memory, unsigned width) {
  return find(storage(memory, width));
}

Capability capabilityForAtomics(StorageClass memory) {
  return find(atomics(memory)).value_or(Capability::Int64Atomics);
}

std::span<const Capability> allCapabilities() { return capabilities; }

std::string_view capabilityName(Capability capability) { return factsOf(capability).name; }

Result<Capability> parseCapability(std::string_view name) {
  for (const CapabilityFacts &row : table)
    if (row.name == name)
      return row.capability;
  return unknownName("capability", name, names);
}

} // namespace spvfit

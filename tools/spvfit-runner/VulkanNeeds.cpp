// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "VulkanNeeds.h"

#include "Core/Target/Capabilities.h"
#include "SPIRV/Newer.h"
#include "spvfit/Runtime/VulkanFeatures.h"
#include "spvfit/SPIRV/Parse.h"

#include <vulkan/vulkan.hpp>

#include <cstring>

namespace spvfit {
namespace {

constexpr unsigned neverCore = Extension::neverCore;

/// A structure of features, of which all that the device has are enabled together.
struct Features {
  VkStructureType type;
  size_t size;
  const char *extension;
  unsigned coreSinceMinor;
  /// Any of these calls for it. If there is none, nothing in a module's head tells.
  std::vector<spv::Capability> capabilities;
};

template <typename Structure>
Features features(const char *extension, unsigned coreSinceMinor,
                  std::vector<spv::Capability> capabilities = {}) {
  return {static_cast<VkStructureType>(Structure::structureType), sizeof(Structure), extension,
          coreSinceMinor, std::move(capabilities)};
}

std::vector<Features> allFeatures() {
  using namespace spv;
  using namespace vk;
  return {
      features<PhysicalDeviceScalarBlockLayoutFeatures>("VK_EXT_scalar_block_layout", 2),
      features<PhysicalDeviceUniformBufferStandardLayoutFeatures>(
          "VK_KHR_uniform_buffer_standard_layout", 2),
      features<PhysicalDeviceSubgroupSizeControlFeatures>("VK_EXT_subgroup_size_control", 3),
      features<PhysicalDeviceMaintenance4Features>("VK_KHR_maintenance4", 3),
      features<PhysicalDeviceZeroInitializeWorkgroupMemoryFeatures>(
          "VK_KHR_zero_initialize_workgroup_memory", 3),
      features<PhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR>(
          "VK_KHR_shader_subgroup_uniform_control_flow", neverCore),
      features<PhysicalDeviceVariablePointersFeatures>(
          "VK_KHR_variable_pointers", 1,
          {CapabilityVariablePointers, CapabilityVariablePointersStorageBuffer}),
      features<PhysicalDeviceVulkanMemoryModelFeatures>("VK_KHR_vulkan_memory_model", 2,
                                                        {CapabilityVulkanMemoryModel}),
      features<PhysicalDeviceBufferDeviceAddressFeatures>(
          "VK_KHR_buffer_device_address", 2, {CapabilityPhysicalStorageBufferAddresses}),
      features<PhysicalDeviceDescriptorIndexingFeatures>(
          "VK_EXT_descriptor_indexing", 2,
          {CapabilityShaderNonUniform, CapabilityRuntimeDescriptorArray}),
      features<PhysicalDeviceShaderIntegerDotProductFeatures>("VK_KHR_shader_integer_dot_product",
                                                              3, {CapabilityDotProduct}),
      features<PhysicalDeviceShaderAtomicFloatFeaturesEXT>("VK_EXT_shader_atomic_float", neverCore),
      features<PhysicalDeviceShaderAtomicFloat2FeaturesEXT>("VK_EXT_shader_atomic_float2",
                                                            neverCore),
      features<PhysicalDeviceShaderClockFeaturesKHR>("VK_KHR_shader_clock", neverCore,
                                                     {CapabilityShaderClockKHR}),
      features<PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR>(
          "VK_KHR_workgroup_memory_explicit_layout", neverCore,
          {CapabilityWorkgroupMemoryExplicitLayoutKHR,
           CapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR,
           CapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR}),
      {BFloat16Features::type,
       sizeof(BFloat16Features),
       "VK_KHR_shader_bfloat16",
       neverCore,
       {spirv::newer::CapabilityBFloat16TypeKHR}},
      {Float8Features::type,
       sizeof(Float8Features),
       "VK_EXT_shader_float8",
       neverCore,
       {spirv::newer::CapabilityFloat8EXT}},
  };
}

/// These have no features, and change nothing for a module that does not use them.
constexpr std::array plainExtensions{
    "VK_KHR_portability_subset",       "VK_KHR_spirv_1_4",
    "VK_KHR_format_feature_flags2",    "VK_KHR_shader_float_controls",
    "VK_KHR_shader_non_semantic_info", "VK_EXT_shader_subgroup_ballot",
    "VK_EXT_shader_subgroup_vote",     "VK_GOOGLE_decorate_string",
    "VK_GOOGLE_hlsl_functionality1",   "VK_GOOGLE_user_type"};

std::set<uint32_t> declaredCapabilities(const Bytes &module) {
  spirv::Words words(module.size() / sizeof(uint32_t));
  std::memcpy(words.data(), module.data(), words.size() * sizeof(uint32_t));
  std::set<uint32_t> declared;
  if (const Result<spirv::Parsed> parsed = spirv::parse(words))
    for (const spirv::Instruction &capability : parsed->module.capabilities)
      declared.insert(capability.operands.front().word);
  return declared;
}

} // namespace

VulkanNeeds::VulkanNeeds(VkPhysicalDevice device, const Dispatch &dispatch,
                         const std::set<std::string> &offered)
    : extensions(plainExtensions.begin(), plainExtensions.end()) {
  const std::set<uint32_t> declared = declaredCapabilities(dispatch.module);
  for (const Features &row : allFeatures()) {
    const bool isNeeded =
        row.capabilities.empty() || std::ranges::any_of(row.capabilities, [&](spv::Capability one) {
          return declared.contains(one);
        });
    if (!isNeeded || (std::max(dispatch.vulkanMinor, 1U) < row.coreSinceMinor &&
                      !offered.contains(row.extension)))
      continue;
    auto *structure = reinterpret_cast<VkBaseOutStructure *>(
        structures.emplace_back(row.size / sizeof(uint64_t)).data());
    structure->sType = row.type;
    VkPhysicalDeviceFeatures2 query{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, structure, {}};
    vkGetPhysicalDeviceFeatures2(device, &query);
    extensions.insert(row.extension);
  }
  vkGetPhysicalDeviceFeatures(device, &core);
  // It would hide an access out of bounds, and slow the kernel.
  core.robustBufferAccess = VK_FALSE;
}

void VulkanNeeds::addTo(VkPhysicalDeviceFeatures2 &features) {
  std::map<Capability, VkBool32> types;
  forEachFeature(features.features,
                 [&](Capability capability, VkBool32 &field) { types[capability] = field; });
  features.features = core;
  forEachFeature(features.features,
                 [&](Capability capability, VkBool32 &field) { field = types[capability]; });
  for (std::vector<uint64_t> &storage : structures) {
    auto *structure = reinterpret_cast<VkBaseOutStructure *>(storage.data());
    structure->pNext = static_cast<VkBaseOutStructure *>(std::exchange(features.pNext, structure));
  }
}

} // namespace spvfit

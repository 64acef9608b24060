// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Creates a device as an eager program does: with all that it reports and a shader can use.

#ifndef SPVFIT_TEST_SPIRV_INPUTS_ALLFEATURES_H
#define SPVFIT_TEST_SPIRV_INPUTS_ALLFEATURES_H

#include <vulkan/vulkan.hpp>

#include <list>
#include <memory>

inline vk::Device createWithAllFeatures(vk::PhysicalDevice physical) {
  const std::vector<vk::ExtensionProperties> listed = physical.enumerateDeviceExtensionProperties();
  std::vector<const char *> extensions;
  auto enable = [&](const char *name) {
    const bool isListed = std::ranges::any_of(listed, [&](const vk::ExtensionProperties &one) {
      return std::string_view(one.extensionName.data()) == name;
    });
    if (isListed)
      extensions.push_back(name);
    return isListed;
  };

  vk::PhysicalDeviceFeatures2 features;
  std::list<std::shared_ptr<void>> owners;
  auto link = [&]<typename Structure>(Structure structure, const char *extension = nullptr) {
    if (extension != nullptr && !enable(extension))
      return;
    structure.pNext = features.pNext;
    features.pNext = owners.emplace_back(std::make_shared<Structure>(structure)).get();
  };
  using namespace vk;
  link(PhysicalDeviceVulkan11Features());
  link(PhysicalDeviceVulkan12Features());
  auto &vulkan12 = *static_cast<PhysicalDeviceVulkan12Features *>(features.pNext);
  link(PhysicalDeviceVulkan13Features());
  enable("VK_KHR_8bit_storage");
  enable("VK_KHR_deferred_host_operations");
  link(PhysicalDeviceAccelerationStructureFeaturesKHR(), "VK_KHR_acceleration_structure");
  link(PhysicalDeviceRayTracingPipelineFeaturesKHR(), "VK_KHR_ray_tracing_pipeline");
  link(PhysicalDeviceDescriptorBufferFeaturesEXT(), "VK_EXT_descriptor_buffer");
#ifdef VK_KHR_shader_untyped_pointers
  link(PhysicalDeviceShaderObjectFeaturesEXT(), "VK_EXT_shader_object");
  link(PhysicalDeviceCooperativeMatrixFeaturesKHR(), "VK_KHR_cooperative_matrix");
  link(PhysicalDeviceShaderBfloat16FeaturesKHR(), "VK_KHR_shader_bfloat16");
  link(PhysicalDeviceShaderFloat8FeaturesEXT(), "VK_EXT_shader_float8");
  link(PhysicalDeviceShaderExpectAssumeFeatures(), "VK_KHR_shader_expect_assume");
  link(PhysicalDeviceShaderFloatControls2Features(), "VK_KHR_shader_float_controls2");
  link(PhysicalDeviceShaderSubgroupRotateFeatures(), "VK_KHR_shader_subgroup_rotate");
  link(PhysicalDeviceShaderUntypedPointersFeaturesKHR(), "VK_KHR_shader_untyped_pointers");
  link(PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR(),
       "VK_KHR_shader_maximal_reconvergence");
  link(PhysicalDeviceShaderRelaxedExtendedInstructionFeaturesKHR(),
       "VK_KHR_shader_relaxed_extended_instruction");
  link(PhysicalDeviceShaderReplicatedCompositesFeaturesEXT(),
       "VK_EXT_shader_replicated_composites");
#endif
  physical.getFeatures2(&features);
  // Not every device allows these together with robustBufferAccess.
  vulkan12.setDescriptorBindingUniformBufferUpdateAfterBind(false)
      .setDescriptorBindingStorageBufferUpdateAfterBind(false)
      .setDescriptorBindingUniformTexelBufferUpdateAfterBind(false)
      .setDescriptorBindingStorageTexelBufferUpdateAfterBind(false);

  const float priority = 1;
  const DeviceQueueCreateInfo queue({}, 0, 1, &priority);
  return physical.createDevice({{}, queue, {}, extensions, nullptr, &features});
}

#endif // SPVFIT_TEST_SPIRV_INPUTS_ALLFEATURES_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Images and samplers for one dispatch. An image's texels come from a buffer, and go back to it.

#ifndef SPVFIT_TOOLS_SPVFIT_RUNNER_VULKANIMAGES_H
#define SPVFIT_TOOLS_SPVFIT_RUNNER_VULKANIMAGES_H

#include "spvfit/Runtime/Dispatch.h"

#include <vulkan/vulkan.hpp>

namespace spvfit {

vk::DescriptorType descriptorTypeOf(const Descriptor &descriptor);

/// Refuses a format or a size that the device lacks for this use.
Status checkImage(vk::PhysicalDevice physical, const Descriptor &descriptor);

/// `flags` is a mask of SamplerFlag.
vk::UniqueSampler createSampler(vk::Device device, uint32_t flags, bool isForIntegers);

class VulkanImage {
public:
  VulkanImage(vk::Device device, const Descriptor &descriptor, vk::Buffer texels);

  void bind(vk::Device device, vk::WriteDescriptorSet write) const;
  void recordUpload(vk::CommandBuffer commands) const;
  void recordDownload(vk::CommandBuffer commands) const;

private:
  vk::Buffer texels;
  vk::BufferImageCopy whole;
  vk::UniqueDeviceMemory memory;
  /// A texel buffer has only the last of these.
  vk::UniqueImage image;
  vk::UniqueImageView view;
  vk::UniqueBufferView bufferView;
};

} // namespace spvfit

#endif // SPVFIT_TOOLS_SPVFIT_RUNNER_VULKANIMAGES_H

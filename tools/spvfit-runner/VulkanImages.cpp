// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "VulkanImages.h"

#include <bit>

namespace spvfit {
namespace {

vk::Format formatOf(const Texels &texels) {
  using enum vk::Format;
  auto pick = [&](vk::Format one, vk::Format two, vk::Format four) {
    return std::array{one, two, four}[std::countr_zero(texels.numChannels)];
  };
  switch (texels.type) {
  case ChannelType::Snorm8:
    return pick(eR8Snorm, eR8G8Snorm, eR8G8B8A8Snorm);
  case ChannelType::Snorm16:
    return pick(eR16Snorm, eR16G16Snorm, eR16G16B16A16Snorm);
  case ChannelType::Unorm8:
    return pick(eR8Unorm, eR8G8Unorm, eR8G8B8A8Unorm);
  case ChannelType::Unorm16:
    return pick(eR16Unorm, eR16G16Unorm, eR16G16B16A16Unorm);
  case ChannelType::Signed8:
    return pick(eR8Sint, eR8G8Sint, eR8G8B8A8Sint);
  case ChannelType::Signed16:
    return pick(eR16Sint, eR16G16Sint, eR16G16B16A16Sint);
  case ChannelType::Signed32:
    return pick(eR32Sint, eR32G32Sint, eR32G32B32A32Sint);
  case ChannelType::Unsigned8:
    return pick(eR8Uint, eR8G8Uint, eR8G8B8A8Uint);
  case ChannelType::Unsigned16:
    return pick(eR16Uint, eR16G16Uint, eR16G16B16A16Uint);
  case ChannelType::Unsigned32:
    return pick(eR32Uint, eR32G32Uint, eR32G32B32A32Uint);
  case ChannelType::Half:
    return pick(eR16Sfloat, eR16G16Sfloat, eR16G16B16A16Sfloat);
  case ChannelType::Float:
    return pick(eR32Sfloat, eR32G32Sfloat, eR32G32B32A32Sfloat);
  }
  return eUndefined;
}

vk::ImageCreateInfo creationOf(const Descriptor &descriptor) {
  using enum vk::ImageUsageFlagBits;
  const auto [width, height, depth] = descriptor.texels.extent;
  return {{},
          static_cast<vk::ImageType>(descriptor.image.numAxes - 1),
          formatOf(descriptor.texels),
          {width, height, depth},
          1,
          descriptor.texels.numLayers,
          vk::SampleCountFlagBits::e1,
          vk::ImageTiling::eOptimal,
          eTransferSrc | eTransferDst |
              (descriptor.image.access == ImageAccess::Read ? eSampled : eStorage)};
}

vk::ImageSubresourceRange allLayers() {
  return {vk::ImageAspectFlagBits::eColor, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS};
}

void waitForAll(vk::CommandBuffer commands, vk::Image image, vk::ImageLayout from) {
  const vk::AccessFlags any = vk::AccessFlagBits::eMemoryRead | vk::AccessFlagBits::eMemoryWrite;
  commands.pipelineBarrier(
      vk::PipelineStageFlagBits::eAllCommands, vk::PipelineStageFlagBits::eAllCommands, {}, {}, {},
      vk::ImageMemoryBarrier(any, any, from, vk::ImageLayout::eGeneral, VK_QUEUE_FAMILY_IGNORED,
                             VK_QUEUE_FAMILY_IGNORED, image, allLayers()));
}

} // namespace

vk::DescriptorType descriptorTypeOf(const Descriptor &descriptor) {
  using enum vk::DescriptorType;
  if (descriptor.kind != ArgumentKind::Image)
    return descriptor.kind == ArgumentKind::Sampler ? eSampler : eStorageBuffer;
  if (descriptor.image.access == ImageAccess::Read)
    return descriptor.image.isBuffer ? eUniformTexelBuffer : eSampledImage;
  return descriptor.image.isBuffer ? eStorageTexelBuffer : eStorageImage;
}

Status checkImage(vk::PhysicalDevice physical, const Descriptor &descriptor) {
  const vk::ImageCreateInfo info = creationOf(descriptor);
  vk::ImageFormatProperties most{
      {physical.getProperties().limits.maxTexelBufferElements, 1, 1}, 1, 1};
  const auto use = descriptor.image.access == ImageAccess::Read
                       ? vk::FormatFeatureFlagBits::eUniformTexelBuffer
                       : vk::FormatFeatureFlagBits::eStorageTexelBuffer;
  const bool hasFormat =
      descriptor.image.isBuffer
          ? static_cast<bool>(physical.getFormatProperties(info.format).bufferFeatures & use)
          : physical.getImageFormatProperties(info.format, info.imageType, info.tiling, info.usage,
                                              {}, &most) == vk::Result::eSuccess;
  if (!hasFormat)
    return Diagnostic{"the device lacks the format " + vk::to_string(info.format) +
                      " for such an image"};
  if (info.extent.width > most.maxExtent.width || info.extent.height > most.maxExtent.height ||
      info.extent.depth > most.maxExtent.depth || info.arrayLayers > most.maxArrayLayers)
    return Diagnostic{"the size of an image is past the device's limit"};
  return Success{};
}

vk::UniqueSampler createSampler(vk::Device device, uint32_t flags, bool isForIntegers) {
  using enum vk::SamplerAddressMode;
  const auto mode =
      std::array{eClampToEdge, eClampToEdge, eClampToBorder, eRepeat, eMirroredRepeat}.at(
          (flags & AddressingMask) / 2);
  const vk::Filter filter =
      (flags & FilterLinear) != 0 ? vk::Filter::eLinear : vk::Filter::eNearest;
  return device.createSamplerUnique(
      vk::SamplerCreateInfo({}, filter, filter, vk::SamplerMipmapMode::eNearest, mode, mode, mode)
          .setBorderColor(isForIntegers ? vk::BorderColor::eIntTransparentBlack
                                        : vk::BorderColor::eFloatTransparentBlack)
          .setUnnormalizedCoordinates((flags & NormalizedCoordinates) == 0 ? VK_TRUE : VK_FALSE));
}

VulkanImage::VulkanImage(vk::Device device, const Descriptor &descriptor, vk::Buffer texels)
    : texels(texels) {
  const vk::ImageCreateInfo info = creationOf(descriptor);
  if (descriptor.image.isBuffer) {
    bufferView = device.createBufferViewUnique(
        {{},
         texels,
         info.format,
         0,
         uint64_t{info.extent.width} * descriptor.texels.bytesPerTexel()});
    return;
  }
  whole = {0, 0, 0, {vk::ImageAspectFlagBits::eColor, 0, 0, info.arrayLayers}, {}, info.extent};
  image = device.createImageUnique(info);
  const vk::MemoryRequirements needs = device.getImageMemoryRequirements(*image);
  memory = device.allocateMemoryUnique(
      {needs.size, static_cast<uint32_t>(std::countr_zero(needs.memoryTypeBits))});
  device.bindImageMemory(*image, *memory, 0);
  const vk::ImageViewType first =
      descriptor.image.isArray ? vk::ImageViewType::e1DArray : vk::ImageViewType::e1D;
  const auto type =
      static_cast<vk::ImageViewType>(static_cast<unsigned>(first) + descriptor.image.numAxes - 1);
  view = device.createImageViewUnique({{}, *image, type, info.format, {}, allLayers()});
}

void VulkanImage::bind(vk::Device device, vk::WriteDescriptorSet write) const {
  const vk::DescriptorImageInfo info({}, *view, vk::ImageLayout::eGeneral);
  device.updateDescriptorSets(
      image ? write.setImageInfo(info) : write.setTexelBufferView(*bufferView), {});
}

void VulkanImage::recordUpload(vk::CommandBuffer commands) const {
  if (!image)
    return;
  waitForAll(commands, *image, vk::ImageLayout::eUndefined);
  commands.copyBufferToImage(texels, *image, vk::ImageLayout::eGeneral, whole);
  waitForAll(commands, *image, vk::ImageLayout::eGeneral);
}

void VulkanImage::recordDownload(vk::CommandBuffer commands) const {
  if (!image)
    return;
  waitForAll(commands, *image, vk::ImageLayout::eGeneral);
  commands.copyImageToBuffer(*image, vk::ImageLayout::eGeneral, texels, whole);
}

} // namespace spvfit

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Runtime/Dispatch.h"

#include "spvfit/Runtime/VulkanFeatures.h"

#include <nlohmann/json.hpp>

/// Buffers travel as byte strings, not as arrays of numbers.
template <> struct nlohmann::adl_serializer<spvfit::Bytes> {
  // NOLINTBEGIN(readability-identifier-naming): the library's names.
  static void to_json(json &to, const spvfit::Bytes &from) { to = json::binary(from); }
  static void from_json(const json &from, spvfit::Bytes &to) { to = from.get_binary(); }
  // NOLINTEND(readability-identifier-naming)
};

namespace spvfit {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceLimits, workgroupBytes, workgroupInvocations,
                                   workgroupSize, storageBuffers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceInfo, name, vulkanMinor, isCpu, capabilities,
                                   hasWorkgroupInt64Atomics, pushConstantBytes, limits)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ImageInfo, numAxes, isArray, isBuffer, access)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Texels, type, numChannels, extent, numLayers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Descriptor, set, binding, kind, image, texels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Dispatch, device, api, dimensions, globalOffset, arguments,
                                   vulkanMinor, capabilities, module, entryPoint, workgroupSize,
                                   workgroups, specialization, pushConstants, buffers,
                                   uniformBindings, workgroupBytes, sharedBuffers, descriptors,
                                   subgroupSize)

uint32_t Texels::channelOrder() const {
  constexpr std::array<uint32_t, 3> redGreenAndAll{0x10B0, 0x10B2, 0x10B5};
  return redGreenAndAll[numChannels / 2];
}

uint32_t Texels::bytesPerTexel() const {
  using enum ChannelType;
  if (type == Signed32 || type == Unsigned32 || type == Float)
    return 4 * numChannels;
  const bool isByte = type == Snorm8 || type == Unorm8 || type == Signed8 || type == Unsigned8;
  return isByte ? numChannels : 2 * numChannels;
}

Descriptor Dispatch::descriptorAt(uint32_t position) const {
  const auto found = descriptors.find(position);
  return found != descriptors.end() ? found->second : Descriptor{0, position};
}

Target DeviceInfo::target() const {
  Target result = targetForVersion(VK_MAKE_API_VERSION(0, 1, vulkanMinor, 0));
  enableFeatures(result, capabilities, hasWorkgroupInt64Atomics);
  result.maxPushConstantBytes = pushConstantBytes;
  result.limits = limits;
  return result;
}

Target targetOf(const DeviceInfo &device, Api api) {
  switch (api) {
  case Api::Vulkan:
    return device.target();
  case Api::WebGPU:
    return *Target::forEnvironment("webgpu");
  case Api::OpenCL:
    break;
  }
  Target target = *Target::forEnvironment("opencl1.2embedded");
  for (Capability capability : device.capabilities)
    target.enable(capability);
  return target;
}

void Dispatch::setTarget(const Target &target) {
  // A module for WebGPU is also one for Vulkan.
  api = target.traits().hasDescriptors ? Api::Vulkan : Api::OpenCL;
  if (target.api() == Api::Vulkan)
    vulkanMinor = target.environment().name[std::string_view("vulkan1.").size()] - '0';
  capabilities.clear();
  for (Capability capability : allCapabilities())
    if (target.has(capability))
      capabilities.push_back(capability);
}

template <typename Message> Bytes encode(const Message &message) {
  return nlohmann::json::to_cbor(nlohmann::json(message));
}

template <typename Message> Result<Message> decode(std::string_view bytes) {
  try {
    return nlohmann::json::from_cbor(bytes).get<Message>();
  } catch (const nlohmann::json::exception &error) {
    return Diagnostic{std::string("bad message between spvfit and spvfit-runner: ") + error.what()};
  }
}

template Bytes encode(const Dispatch &);
template Bytes encode(const std::vector<DeviceInfo> &);
template Bytes encode(const std::vector<Bytes> &);
template Result<Dispatch> decode(std::string_view);
template Result<std::vector<DeviceInfo>> decode(std::string_view);
template Result<std::vector<Bytes>> decode(std::string_view);

} // namespace spvfit

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Devices.h"

#include "VulkanImages.h"
#include "VulkanNeeds.h"
#include "spvfit/Runtime/VulkanFeatures.h"

#include <vulkan/vulkan.hpp>

#include <algorithm>
#include <cstring>
#include <set>

namespace spvfit {
namespace {

/// Querying features needs 1.1, whatever the module needs.
vk::UniqueInstance createInstance(unsigned vulkanMinor) {
  const vk::ApplicationInfo application("spvfit", 0, nullptr, 0,
                                        VK_MAKE_API_VERSION(0, 1, std::max(vulkanMinor, 1U), 0));
  // The loader hides a driver such as MoltenVK from a program that does not ask for it.
  const char *const portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
  for (const vk::ExtensionProperties &extension : vk::enumerateInstanceExtensionProperties())
    if (std::string_view(extension.extensionName.data()) == portability)
      return vk::createInstanceUnique(
          {vk::InstanceCreateFlagBits::eEnumeratePortabilityKHR, &application, {}, portability});
  return vk::createInstanceUnique({{}, &application});
}

DeviceInfo describe(vk::PhysicalDevice device) {
  const vk::PhysicalDeviceProperties properties = device.getProperties();
  DeviceInfo info{properties.deviceName.data(),
                  VK_API_VERSION_MINOR(properties.apiVersion),
                  properties.deviceType == vk::PhysicalDeviceType::eCpu,
                  {}};
  VulkanFeatures features;
  features.linkExtensions(extensionsOf(device, vkEnumerateDeviceExtensionProperties));
  vkGetPhysicalDeviceFeatures2(device, &features.chain());
  features.readProperties(device, vkGetPhysicalDeviceProperties2);
  info.capabilities = features.enabled();
  info.hasWorkgroupInt64Atomics = features.workgroupInt64Atomics() == VK_TRUE;
  info.pushConstantBytes = properties.limits.maxPushConstantsSize;
  info.limits = limitsOf(properties.limits);
  return info;
}

std::vector<DeviceInfo> describe(const std::vector<vk::PhysicalDevice> &devices) {
  std::vector<DeviceInfo> infos;
  infos.reserve(devices.size());
  for (vk::PhysicalDevice device : devices)
    infos.push_back(describe(device));
  return infos;
}

/// Drivers need not check these, and tend to crash instead.
Status checkLimits(const vk::PhysicalDeviceLimits &limits, const Dispatch &dispatch) {
  auto past = [](const char *what, uint64_t limit) {
    return Diagnostic{std::string(what) + " is past the device's limit of " +
                      std::to_string(limit)};
  };
  uint64_t invocations = 1;
  for (size_t axis = 0; axis < 3; ++axis) {
    if (dispatch.workgroupSize[axis] > limits.maxComputeWorkGroupSize[axis])
      return past("the workgroup size", limits.maxComputeWorkGroupSize[axis]);
    if (dispatch.workgroups[axis] > limits.maxComputeWorkGroupCount[axis])
      return past("the number of workgroups", limits.maxComputeWorkGroupCount[axis]);
    invocations *= dispatch.workgroupSize[axis];
  }
  if (invocations > limits.maxComputeWorkGroupInvocations)
    return past("the workgroup size", limits.maxComputeWorkGroupInvocations);
  const size_t numHandles = std::ranges::count_if(dispatch.descriptors, [](const auto &each) {
    return each.second.kind != ArgumentKind::Buffer;
  });
  if (dispatch.buffers.size() - numHandles > limits.maxPerStageDescriptorStorageBuffers)
    return past("the number of buffers", limits.maxPerStageDescriptorStorageBuffers);
  if (dispatch.workgroupBytes > limits.maxComputeSharedMemorySize)
    return past("the size of the workgroup memory", limits.maxComputeSharedMemorySize);
  if (dispatch.pushConstants.size() > limits.maxPushConstantsSize)
    return past("the size of the push constants", limits.maxPushConstantsSize);
  for (uint32_t binding : dispatch.uniformBindings)
    if (dispatch.buffers.at(binding).size() > limits.maxUniformBufferRange)
      return past("the size of a uniform buffer", limits.maxUniformBufferRange);
  for (const Bytes &buffer : dispatch.buffers)
    if (buffer.size() > limits.maxStorageBufferRange)
      return past("the size of a buffer", limits.maxStorageBufferRange);
  return Success{};
}

/// Whether the pipeline must ask for the kernel's subgroup size.
Result<bool> choosesSubgroupSize(vk::PhysicalDevice physical, uint32_t wanted) {
  if (wanted == 0)
    return false;
  const auto chain =
      physical.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceSubgroupProperties,
                              vk::PhysicalDeviceSubgroupSizeControlProperties>();
  const auto &control = chain.get<vk::PhysicalDeviceSubgroupSizeControlProperties>();
  if ((control.requiredSubgroupSizeStages & vk::ShaderStageFlagBits::eCompute) &&
      wanted >= control.minSubgroupSize && wanted <= control.maxSubgroupSize &&
      std::has_single_bit(wanted))
    return true;
  const uint32_t usual = chain.get<vk::PhysicalDeviceSubgroupProperties>().subgroupSize;
  if (usual != wanted)
    return Diagnostic{"the kernel requires subgroups of " + std::to_string(wanted) +
                      ", and the device's have " + std::to_string(usual)};
  return false;
}

class Session {
public:
  Session(vk::PhysicalDevice physical, const Dispatch &dispatch, bool setsSubgroupSize)
      : physical(physical), dispatch(dispatch) {
    createDevice();
    for (const Bytes &contents : dispatch.buffers)
      buffers.push_back(createBuffer(contents));
    createDescriptors();
    createPipeline(setsSubgroupSize);
  }

  std::vector<Bytes> run() {
    submit();
    std::vector<Bytes> results;
    results.reserve(buffers.size());
    for (size_t i = 0; i < buffers.size(); ++i)
      results.emplace_back(boundAt(i).mapped, boundAt(i).mapped + dispatch.buffers[i].size());
    return results;
  }

private:
  struct Buffer {
    vk::UniqueDeviceMemory memory;
    vk::UniqueBuffer buffer;
    uint8_t *mapped = nullptr;
  };

  const Buffer &boundAt(uint32_t binding) const {
    const auto shared = dispatch.sharedBuffers.find(binding);
    return buffers.at(shared == dispatch.sharedBuffers.end() ? binding : shared->second);
  }

  void createDevice() {
    const auto families = physical.getQueueFamilyProperties();
    while (!(families.at(queueFamily).queueFlags & vk::QueueFlagBits::eCompute))
      ++queueFamily;

    std::set<std::string> offered;
    for (const vk::ExtensionProperties &extension : physical.enumerateDeviceExtensionProperties())
      offered.emplace(extension.extensionName.data());
    VulkanNeeds needs(physical, dispatch, offered);
    VulkanFeatures features;
    for (Capability capability : dispatch.capabilities) {
      features[capability] = VK_TRUE;
      if (const char *extension = VulkanFeatures::extensionFor(capability))
        needs.extensions.insert(extension);
    }
    if (std::ranges::count(dispatch.capabilities, Capability::Int64Atomics) != 0)
      features.workgroupInt64Atomics() = VK_TRUE;
    features.unlinkUnused();
    needs.addTo(features.chain());

    // One that the device does not list is part of its version.
    std::vector<const char *> extensions;
    for (const std::string &name : offered)
      if (needs.extensions.contains(name))
        extensions.push_back(name.c_str());
    const float priority = 1;
    const vk::DeviceQueueCreateInfo queue({}, queueFamily, 1, &priority);
    device = physical.createDeviceUnique({{}, queue, {}, extensions, nullptr, &features.chain()});
  }

  Buffer createBuffer(const Bytes &contents) {
    const size_t wholeWords = std::max<size_t>((contents.size() + 3) / 4, 1) * 4;
    Buffer result;
    using enum vk::BufferUsageFlagBits;
    result.buffer =
        device->createBufferUnique({{},
                                    wholeWords,
                                    eStorageBuffer | eUniformBuffer | eTransferSrc | eTransferDst |
                                        eUniformTexelBuffer | eStorageTexelBuffer});
    const vk::MemoryRequirements needs = device->getBufferMemoryRequirements(*result.buffer);

    // Vulkan guarantees that such a type exists.
    const auto shared =
        vk::MemoryPropertyFlagBits::eHostVisible | vk::MemoryPropertyFlagBits::eHostCoherent;
    const auto types = physical.getMemoryProperties().memoryTypes;
    uint32_t type = 0;
    while ((needs.memoryTypeBits >> type & 1) == 0 ||
           (types.at(type).propertyFlags & shared) != shared)
      ++type;

    result.memory = device->allocateMemoryUnique({needs.size, type});
    device->bindBufferMemory(*result.buffer, *result.memory, 0);
    result.mapped = static_cast<uint8_t *>(device->mapMemory(*result.memory, 0, VK_WHOLE_SIZE));
    std::memset(result.mapped, 0, wholeWords);
    std::ranges::copy(contents, result.mapped);
    return result;
  }

  vk::DescriptorType typeAt(uint32_t position) const {
    return dispatch.uniformBindings.contains(position)
               ? vk::DescriptorType::eUniformBuffer
               : descriptorTypeOf(dispatch.descriptorAt(position));
  }

  void createDescriptors() {
    std::vector<std::vector<vk::DescriptorSetLayoutBinding>> bindings(1);
    std::vector sizes{vk::DescriptorPoolSize(vk::DescriptorType::eStorageBuffer, 1)};
    for (uint32_t position = 0; position < buffers.size(); ++position) {
      const Descriptor descriptor = dispatch.descriptorAt(position);
      bindings.resize(std::max<size_t>(bindings.size(), descriptor.set + 1));
      bindings[descriptor.set].emplace_back(descriptor.binding, typeAt(position), 1,
                                            vk::ShaderStageFlagBits::eCompute);
      sizes.emplace_back(typeAt(position), 1);
    }
    for (const auto &ofSet : bindings)
      setLayouts.push_back(
          *ownedSetLayouts.emplace_back(device->createDescriptorSetLayoutUnique({{}, ofSet})));
    pool = device->createDescriptorPoolUnique({{}, static_cast<uint32_t>(bindings.size()), sizes});
    sets = device->allocateDescriptorSets({*pool, setLayouts});
    for (uint32_t position = 0; position < buffers.size(); ++position)
      writeDescriptor(position);
  }

  void writeDescriptor(uint32_t position) {
    const Descriptor descriptor = dispatch.descriptorAt(position);
    vk::WriteDescriptorSet write(sets[descriptor.set], descriptor.binding, 0, 1, typeAt(position));
    if (descriptor.kind == ArgumentKind::Image) {
      images.emplace_back(*device, descriptor, *boundAt(position).buffer).bind(*device, write);
    } else if (descriptor.kind == ArgumentKind::Sampler) {
      const bool hasIntegers = std::ranges::any_of(
          dispatch.descriptors, [](const auto &each) { return each.second.texels.areIntegers(); });
      const vk::DescriptorImageInfo info(*samplers.emplace_back(
          createSampler(*device, dispatch.buffers[position].at(0), hasIntegers)));
      device->updateDescriptorSets(write.setImageInfo(info), {});
    } else {
      const vk::DescriptorBufferInfo range(*boundAt(position).buffer, 0, VK_WHOLE_SIZE);
      device->updateDescriptorSets(write.setBufferInfo(range), {});
    }
  }

  void createPipeline(bool setsSubgroupSize) {
    std::vector<vk::PushConstantRange> ranges;
    if (!dispatch.pushConstants.empty())
      ranges.emplace_back(vk::ShaderStageFlagBits::eCompute, 0, dispatch.pushConstants.size());
    layout = device->createPipelineLayoutUnique({{}, setLayouts, ranges});

    std::vector<uint32_t> code(dispatch.module.size() / sizeof(uint32_t));
    std::memcpy(code.data(), dispatch.module.data(), code.size() * sizeof(uint32_t));
    const vk::UniqueShaderModule module = device->createShaderModuleUnique({{}, code});

    std::vector<vk::SpecializationMapEntry> entries;
    std::vector<uint32_t> values;
    entries.reserve(dispatch.specialization.size());
    for (const auto &[id, value] : dispatch.specialization) {
      entries.emplace_back(id, values.size() * sizeof(value), sizeof(value));
      values.push_back(value);
    }
    const vk::SpecializationInfo specialization(entries.size(), entries.data(),
                                                values.size() * sizeof(uint32_t), values.data());
    const vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo required(dispatch.subgroupSize);
    const vk::PipelineShaderStageCreateInfo stage({}, vk::ShaderStageFlagBits::eCompute, *module,
                                                  dispatch.entryPoint.c_str(), &specialization,
                                                  setsSubgroupSize ? &required : nullptr);
    pipeline = device->createComputePipelineUnique({}, {{}, stage, *layout}).value;
  }

  void submit() {
    const vk::UniqueCommandPool commandPool = device->createCommandPoolUnique({{}, queueFamily});
    const vk::CommandBuffer commands =
        device->allocateCommandBuffers({*commandPool, vk::CommandBufferLevel::ePrimary, 1}).front();
    commands.begin(vk::CommandBufferBeginInfo());
    for (const VulkanImage &image : images)
      image.recordUpload(commands);
    commands.bindPipeline(vk::PipelineBindPoint::eCompute, *pipeline);
    commands.bindDescriptorSets(vk::PipelineBindPoint::eCompute, *layout, 0, sets, {});
    if (!dispatch.pushConstants.empty())
      commands.pushConstants<uint8_t>(*layout, vk::ShaderStageFlagBits::eCompute, 0,
                                      dispatch.pushConstants);
    commands.dispatch(dispatch.workgroups[0], dispatch.workgroups[1], dispatch.workgroups[2]);
    for (const VulkanImage &image : images)
      image.recordDownload(commands);
    commands.pipelineBarrier(
        vk::PipelineStageFlagBits::eAllCommands, vk::PipelineStageFlagBits::eHost, {},
        vk::MemoryBarrier(vk::AccessFlagBits::eMemoryWrite, vk::AccessFlagBits::eHostRead), {}, {});
    commands.end();

    const vk::Queue queue = device->getQueue(queueFamily, 0);
    queue.submit(vk::SubmitInfo({}, {}, commands));
    queue.waitIdle();
  }

  vk::PhysicalDevice physical;
  const Dispatch &dispatch;
  uint32_t queueFamily = 0;
  vk::UniqueDevice device;
  std::vector<Buffer> buffers;
  std::vector<VulkanImage> images;
  std::vector<vk::UniqueSampler> samplers;
  std::vector<vk::UniqueDescriptorSetLayout> ownedSetLayouts;
  std::vector<vk::DescriptorSetLayout> setLayouts;
  vk::UniqueDescriptorPool pool;
  std::vector<vk::DescriptorSet> sets;
  vk::UniquePipelineLayout layout;
  vk::UniquePipeline pipeline;
};

Diagnostic explain(const vk::SystemError &error) {
  if (error.code() == vk::Result::eErrorIncompatibleDriver)
    return {"no Vulkan driver was found; install one, or name it in VK_ADD_DRIVER_FILES"};
  return {std::string("the Vulkan driver failed: ") + error.what()};
}

} // namespace

Result<std::vector<DeviceInfo>> listVulkanDevices() {
  try {
    return describe(createInstance(1)->enumeratePhysicalDevices());
  } catch (const vk::SystemError &error) {
    return explain(error);
  }
}

Result<std::vector<Bytes>> runOnVulkan(const Dispatch &dispatch) {
  try {
    const vk::UniqueInstance instance = createInstance(dispatch.vulkanMinor);
    const std::vector<vk::PhysicalDevice> devices = instance->enumeratePhysicalDevices();
    const Result<size_t> chosen = chooseDevice(describe(devices), dispatch);
    if (!chosen)
      return chosen.error();
    if (Status fits = checkLimits(devices[*chosen].getProperties().limits, dispatch); !fits)
      return fits.error();
    for (const auto &[position, descriptor] : dispatch.descriptors)
      if (descriptor.kind == ArgumentKind::Image)
        if (Status fits = checkImage(devices[*chosen], descriptor); !fits)
          return fits.error();
    const Result<bool> setsSubgroupSize =
        choosesSubgroupSize(devices[*chosen], dispatch.subgroupSize);
    if (!setsSubgroupSize)
      return setsSubgroupSize.error();
    return Session(devices[*chosen], dispatch, *setsSubgroupSize).run();
  } catch (const vk::SystemError &error) {
    return explain(error);
  }
}

} // namespace spvfit

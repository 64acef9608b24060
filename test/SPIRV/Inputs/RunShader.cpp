// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs shaders on a fixed set of resources, with every feature that the device
// reports, and writes all buffers to standard output. It is an ordinary Vulkan
// program, so it also serves to test the layer.
//
//   run-shader DEVICE [ID:BYTES:VALUE...] [MODE...]
//              (COMPUTE.spv | VERTEX.spv FRAGMENT.spv | rays GENERATOR.spv CALLABLE.spv)
//
// Set 0 has storage buffers at bindings 0 and 1, a uniform buffer at 2, an array
// of two storage buffers at 3, and at 4 a storage buffer of which 1001 bytes are
// bound. All start as noise, and so do 128 bytes of push constants, except that
// the first 16 are the addresses of buffers 0 and 1. A dispatch has 16 workgroups.
// A draw has three vertices, and its 8 by 8 pixels of four words go to buffer 1.
//
//   in-place           Binding 1 has the buffer of binding 0.
//   fill               The last buffer is first filled, with VK_WHOLE_SIZE.
//   templates          Descriptors are written with an update template,
//   descriptor-buffer  or into a buffer.
//   object             The compute shader is a shader object.

#include "AllFeatures.h"

#include <vulkan/vulkan.hpp>

#include <fstream>
#include <iostream>
#include <random>
#include <set>
#include <sstream>

#define EXTENSION_CALL(name) reinterpret_cast<PFN_##name>(device.getProcAddr(#name))

namespace {

constexpr size_t bufferBytes = 16384;
constexpr size_t oddBytes = 1001;
constexpr auto bindingOfBuffer = std::to_array<uint32_t>({0, 1, 2, 3, 3, 4});
constexpr vk::ShaderStageFlags allStages = vk::ShaderStageFlagBits::eAll;
constexpr vk::PushConstantRange pushRange(allStages, 0, 128);
constexpr auto descriptorUsage = vk::BufferUsageFlagBits::eResourceDescriptorBufferEXT;
constexpr vk::Format pixelFormat = vk::Format::eR32G32B32A32Uint;
constexpr vk::Rect2D area({0, 0}, {8, 8});

vk::DescriptorType kindOf(uint32_t binding) {
  return binding == 2 ? vk::DescriptorType::eUniformBuffer : vk::DescriptorType::eStorageBuffer;
}

std::vector<uint32_t> readWords(const std::string &path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  std::vector<uint32_t> words(file ? file.tellg() / 4 : 0);
  file.seekg(0).read(reinterpret_cast<char *>(words.data()), words.size() * 4);
  return words;
}

void check(VkResult result) {
  if (result != VK_SUCCESS)
    throw std::runtime_error(vk::to_string(vk::Result(result)));
}

class Program {
public:
  // NOLINTNEXTLINE(bugprone-random-generator-seed): every run must see the same data.
  Program(const std::string &deviceName, std::set<std::string> modes) : modes(std::move(modes)) {
    const vk::ApplicationInfo application(nullptr, 0, nullptr, 0, VK_API_VERSION_1_3);
    instance = vk::createInstance({{}, &application});
    for (vk::PhysicalDevice candidate : instance.enumeratePhysicalDevices())
      if (std::string(candidate.getProperties().deviceName.data()).starts_with(deviceName))
        physical = candidate;
    if (!physical)
      throw std::runtime_error("no device is called " + deviceName);
    device = createWithAllFeatures(physical);
  }

  void specialize(const std::string &setting) {
    std::istringstream fields(setting);
    uint32_t id = 0;
    size_t size = 0;
    uint64_t value = 0;
    char colon = 0;
    fields >> id >> colon >> size >> colon >> std::hex >> value;
    entries.emplace_back(id, constants.size() * sizeof value, size);
    constants.push_back(value);
    specialization = {static_cast<uint32_t>(entries.size()), entries.data(), constants.size() * 8,
                      constants.data()};
  }

  void run(const std::vector<std::string> &shaders) {
    createBuffers();
    if (modes.contains("in-place"))
      ranges[1] = ranges[0];
    createDescriptors();
    const vk::CommandPool pool = device.createCommandPool({});
    commands = device.allocateCommandBuffers({pool, {}, 1}).front();
    commands.begin(vk::CommandBufferBeginInfo());
    std::array<uint64_t, 16> push{};
    std::ranges::generate(push, std::ref(noise));
    for (size_t i = 0; i < 2; ++i)
      push[i] = device.getBufferAddress({ranges[i].buffer});
    commands.pushConstants(layout, allStages, 0, sizeof push, push.data());
    if (modes.contains("fill"))
      fill();
    if (modes.contains("rays"))
      traceRays(shaders.at(0), shaders.at(1));
    else if (shaders.size() == 1)
      dispatch(shaders[0]);
    else
      draw(shaders.at(0), shaders.at(1));
    commands.end();
    device.getQueue(0, 0).submit(vk::SubmitInfo({}, {}, commands));
    device.waitIdle();
    for (const char *bytes : contents)
      std::cout.write(bytes, bufferBytes);
  }

private:
  /// Both test devices have one kind of memory, which the host sees.
  vk::DeviceMemory allocate(const vk::MemoryRequirements &needs) {
    const vk::MemoryAllocateFlagsInfo flags(vk::MemoryAllocateFlagBits::eDeviceAddress);
    return device.allocateMemory({needs.size, 0, &flags});
  }

  std::pair<vk::Buffer, char *> createBuffer(size_t size, vk::BufferUsageFlags usage) {
    const vk::Buffer buffer =
        device.createBuffer({{}, size, usage | vk::BufferUsageFlagBits::eShaderDeviceAddress});
    const vk::DeviceMemory memory = allocate({bufferBytes * 2});
    device.bindBufferMemory(buffer, memory, 0);
    return {buffer, static_cast<char *>(device.mapMemory(memory, 0, VK_WHOLE_SIZE))};
  }

  void createBuffers() {
    using enum vk::BufferUsageFlagBits;
    for (uint32_t binding : bindingOfBuffer) {
      const auto [buffer, bytes] = createBuffer(binding == 4 ? oddBytes : bufferBytes,
                                                eStorageBuffer | eUniformBuffer | eTransferDst);
      contents.push_back(bytes);
      std::generate_n(bytes, bufferBytes, std::ref(noise));
      ranges.emplace_back(buffer, 0, binding == 4 ? oddBytes : VK_WHOLE_SIZE);
    }
  }

  void fill() {
    commands.fillBuffer(ranges.back().buffer, 0, VK_WHOLE_SIZE, 0x01020304);
    const vk::PipelineStageFlags all = vk::PipelineStageFlagBits::eAllCommands;
    const vk::MemoryBarrier barrier(vk::AccessFlagBits::eTransferWrite,
                                    vk::AccessFlagBits::eMemoryRead |
                                        vk::AccessFlagBits::eMemoryWrite);
    commands.pipelineBarrier(all, all, {}, barrier, {}, {});
  }

  void writeDescriptorBuffer() {
    const auto sizes = propertiesOf<vk::PhysicalDeviceDescriptorBufferPropertiesEXT>();
    const auto [buffer, bytes] = createBuffer(bufferBytes, descriptorUsage);
    descriptorAddress = device.getBufferAddress({buffer});
    for (size_t i = 0; i < ranges.size(); ++i) {
      const uint32_t binding = bindingOfBuffer[i];
      const size_t size =
          binding == 2 ? sizes.uniformBufferDescriptorSize : sizes.storageBufferDescriptorSize;
      VkDeviceSize offset = 0;
      EXTENSION_CALL(vkGetDescriptorSetLayoutBindingOffsetEXT)(device, setLayout, binding, &offset);
      offset += i != 0 && bindingOfBuffer[i - 1] == binding ? size : 0;
      const vk::DescriptorAddressInfoEXT range(device.getBufferAddress({ranges[i].buffer}),
                                               binding == 4 ? oddBytes : bufferBytes);
      const VkDescriptorGetInfoEXT info = vk::DescriptorGetInfoEXT(kindOf(binding), &range);
      EXTENSION_CALL(vkGetDescriptorEXT)(device, &info, size, bytes + offset);
    }
  }

  template <typename Properties> Properties propertiesOf() const {
    return physical.getProperties2<vk::PhysicalDeviceProperties2, Properties>()
        .template get<Properties>();
  }

  void createDescriptors() {
    std::vector<vk::DescriptorSetLayoutBinding> bindings;
    std::vector<vk::DescriptorPoolSize> sizes;
    std::vector<vk::DescriptorUpdateTemplateEntry> updates;
    for (uint32_t binding = 0; binding <= bindingOfBuffer.back(); ++binding) {
      const auto count = static_cast<uint32_t>(std::ranges::count(bindingOfBuffer, binding));
      const size_t first = std::ranges::find(bindingOfBuffer, binding) - bindingOfBuffer.begin();
      bindings.emplace_back(binding, kindOf(binding), count, allStages);
      sizes.emplace_back(kindOf(binding), count);
      updates.emplace_back(binding, 0, count, kindOf(binding), first * sizeof ranges[0],
                           sizeof ranges[0]);
    }
    vk::DescriptorSetLayoutCreateInfo info({}, bindings);
    if (modes.contains("descriptor-buffer"))
      info.flags = vk::DescriptorSetLayoutCreateFlagBits::eDescriptorBufferEXT;
    setLayout = device.createDescriptorSetLayout(info);
    layout = device.createPipelineLayout({{}, setLayout, pushRange});
    if (info.flags) {
      writeDescriptorBuffer();
      return;
    }
    set = device.allocateDescriptorSets({device.createDescriptorPool({{}, 1, sizes}), setLayout})
              .front();
    if (modes.contains("templates")) {
      const auto update = device.createDescriptorUpdateTemplate({{}, updates, {}, setLayout});
      device.updateDescriptorSetWithTemplate(set, update, static_cast<const void *>(ranges.data()));
      return;
    }
    for (const vk::DescriptorUpdateTemplateEntry &update : updates)
      device.updateDescriptorSets(vk::WriteDescriptorSet(set, update.dstBinding, 0,
                                                         update.descriptorCount,
                                                         update.descriptorType, nullptr,
                                                         &ranges[update.offset / update.stride]),
                                  {});
  }

  vk::PipelineShaderStageCreateInfo stage(vk::ShaderStageFlagBits kind, const std::string &path) {
    const std::vector<uint32_t> words = readWords(path);
    return {{}, kind, device.createShaderModule({{}, words}), "main", &specialization};
  }

  void bindDescriptors(vk::PipelineBindPoint point) {
    if (set) {
      commands.bindDescriptorSets(point, layout, 0, set, {});
      return;
    }
    const VkDescriptorBufferBindingInfoEXT info =
        vk::DescriptorBufferBindingInfoEXT(descriptorAddress, descriptorUsage);
    EXTENSION_CALL(vkCmdBindDescriptorBuffersEXT)(commands, 1, &info);
    const uint32_t index = 0;
    const VkDeviceSize offset = 0;
    EXTENSION_CALL(vkCmdSetDescriptorBufferOffsetsEXT)(commands, VkPipelineBindPoint(point), layout,
                                                       0, 1, &index, &offset);
  }

  void bind(vk::PipelineBindPoint point, vk::Pipeline pipeline) {
    commands.bindPipeline(point, pipeline);
    bindDescriptors(point);
  }

  void bindShaderObject([[maybe_unused]] const std::string &path) {
#ifdef VK_EXT_shader_object
    const std::vector<uint32_t> words = readWords(path);
    const VkShaderCreateInfoEXT info = vk::ShaderCreateInfoEXT(
        {}, vk::ShaderStageFlagBits::eCompute, {}, vk::ShaderCodeTypeEXT::eSpirv, words.size() * 4,
        words.data(), "main", 1, &setLayout, 1, &pushRange, &specialization);
    VkShaderEXT shader = VK_NULL_HANDLE;
    check(EXTENSION_CALL(vkCreateShadersEXT)(device, 1, &info, nullptr, &shader));
    EXTENSION_CALL(vkCmdBindShadersEXT)(commands, 1, &info.stage, &shader);
    bindDescriptors(vk::PipelineBindPoint::eCompute);
#else
    check(VK_ERROR_EXTENSION_NOT_PRESENT);
#endif
  }

  void dispatch(const std::string &shader) {
    if (modes.contains("object")) {
      bindShaderObject(shader);
    } else {
      vk::ComputePipelineCreateInfo info({}, stage(vk::ShaderStageFlagBits::eCompute, shader),
                                         layout);
      if (!set)
        info.flags = vk::PipelineCreateFlagBits::eDescriptorBufferEXT;
      bind(vk::PipelineBindPoint::eCompute, device.createComputePipeline({}, info).value);
    }
    commands.dispatch(16, 1, 1);
  }

  void traceRays(const std::string &generator, const std::string &callable) {
    const std::array stages{stage(vk::ShaderStageFlagBits::eRaygenKHR, generator),
                            stage(vk::ShaderStageFlagBits::eCallableKHR, callable)};
    auto groupOf = [](uint32_t shader) {
      return vk::RayTracingShaderGroupCreateInfoKHR({}, shader, VK_SHADER_UNUSED_KHR,
                                                    VK_SHADER_UNUSED_KHR, VK_SHADER_UNUSED_KHR);
    };
    const std::array groups{groupOf(0), groupOf(1)};
    const VkRayTracingPipelineCreateInfoKHR info =
        vk::RayTracingPipelineCreateInfoKHR({}, stages, groups, 1).setLayout(layout);
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(EXTENSION_CALL(vkCreateRayTracingPipelinesKHR)(device, {}, {}, 1, &info, {}, &pipeline));
    bind(vk::PipelineBindPoint::eRayTracingKHR, pipeline);

    const uint32_t size =
        propertiesOf<vk::PhysicalDeviceRayTracingPipelinePropertiesKHR>().shaderGroupHandleSize;
    auto tableOf = [&](uint32_t group) {
      const auto [buffer, bytes] =
          createBuffer(size, vk::BufferUsageFlagBits::eShaderBindingTableKHR);
      check(EXTENSION_CALL(vkGetRayTracingShaderGroupHandlesKHR)(device, pipeline, group, 1, size,
                                                                 bytes));
      return VkStridedDeviceAddressRegionKHR{device.getBufferAddress({buffer}), size, size};
    };
    const std::array tables{tableOf(0), tableOf(1)};
    const VkStridedDeviceAddressRegionKHR none{};
    EXTENSION_CALL(vkCmdTraceRaysKHR)(commands, &tables.front(), &none, &none, &tables.back(), 16,
                                      1, 1);
  }

  vk::Pipeline graphicsPipeline(const std::string &vertex, const std::string &fragment) {
    const std::array stages{stage(vk::ShaderStageFlagBits::eVertex, vertex),
                            stage(vk::ShaderStageFlagBits::eFragment, fragment)};
    const vk::PipelineVertexInputStateCreateInfo vertices;
    const vk::PipelineInputAssemblyStateCreateInfo assembly({},
                                                            vk::PrimitiveTopology::eTriangleList);
    const vk::Viewport viewport(0, 0, 8, 8, 0, 1);
    const vk::PipelineViewportStateCreateInfo viewports({}, viewport, area);
    const auto raster = vk::PipelineRasterizationStateCreateInfo().setLineWidth(1);
    const vk::PipelineMultisampleStateCreateInfo samples;
    const auto attachment =
        vk::PipelineColorBlendAttachmentState().setColorWriteMask(~vk::ColorComponentFlags());
    const auto blend = vk::PipelineColorBlendStateCreateInfo().setAttachments(attachment);
    const vk::PipelineRenderingCreateInfo rendering(0, pixelFormat);
    vk::GraphicsPipelineCreateInfo info({}, stages, &vertices, &assembly, nullptr, &viewports,
                                        &raster, &samples, nullptr, &blend, nullptr, layout);
    return device.createGraphicsPipeline({}, info.setPNext(&rendering)).value;
  }

  void draw(const std::string &vertex, const std::string &fragment) {
    const vk::Extent3D extent(area.extent, 1);
    const vk::Image image = device.createImage(
        {{},
         vk::ImageType::e2D,
         pixelFormat,
         extent,
         1,
         1,
         vk::SampleCountFlagBits::e1,
         vk::ImageTiling::eOptimal,
         vk::ImageUsageFlagBits::eColorAttachment | vk::ImageUsageFlagBits::eTransferSrc});
    device.bindImageMemory(image, allocate(device.getImageMemoryRequirements(image)), 0);
    const vk::ImageSubresourceRange whole(vk::ImageAspectFlagBits::eColor, 0, 1, 0, 1);
    auto waitForImage = [&](vk::ImageLayout from) {
      const vk::PipelineStageFlags all = vk::PipelineStageFlagBits::eAllCommands;
      const vk::AccessFlags any =
          vk::AccessFlagBits::eMemoryRead | vk::AccessFlagBits::eMemoryWrite;
      commands.pipelineBarrier(
          all, all, {}, {}, {},
          vk::ImageMemoryBarrier(any, any, from, vk::ImageLayout::eGeneral, 0, 0, image, whole));
    };

    waitForImage(vk::ImageLayout::eUndefined);
    vk::RenderingAttachmentInfo target(
        device.createImageView({{}, image, vk::ImageViewType::e2D, pixelFormat, {}, whole}),
        vk::ImageLayout::eGeneral);
    commands.beginRendering({{}, area, 1, 0, target.setLoadOp(vk::AttachmentLoadOp::eClear)});
    bind(vk::PipelineBindPoint::eGraphics, graphicsPipeline(vertex, fragment));
    commands.draw(3, 1, 0, 0);
    commands.endRendering();
    waitForImage(vk::ImageLayout::eGeneral);
    commands.copyImageToBuffer(
        image, vk::ImageLayout::eGeneral, ranges[1].buffer,
        vk::BufferImageCopy(0, 0, 0, {vk::ImageAspectFlagBits::eColor, 0, 0, 1}, {}, extent));
  }

  std::set<std::string> modes;
  std::mt19937_64 noise;
  vk::Instance instance;
  vk::PhysicalDevice physical;
  vk::Device device;
  std::vector<vk::DescriptorBufferInfo> ranges;
  std::vector<char *> contents;
  vk::DescriptorSetLayout setLayout;
  vk::PipelineLayout layout;
  /// Null if the descriptors are in a buffer.
  vk::DescriptorSet set;
  vk::DeviceAddress descriptorAddress = 0;
  vk::CommandBuffer commands;
  std::vector<vk::SpecializationMapEntry> entries;
  std::vector<uint64_t> constants;
  vk::SpecializationInfo specialization;
};

} // namespace

int main(int argc, char **argv) {
  int status = EXIT_SUCCESS;
  try {
    std::vector<std::string> shaders;
    std::vector<std::string> constants;
    std::set<std::string> modes;
    for (int i = 2; i < argc; ++i) {
      const std::string argument = argv[i];
      if (argument.ends_with(".spv"))
        shaders.push_back(argument);
      else if (argument.find(':') != std::string::npos)
        constants.push_back(argument);
      else
        modes.insert(argument);
    }
    Program program(argc > 1 ? argv[1] : "", modes);
    for (const std::string &constant : constants)
      program.specialize(constant);
    program.run(shaders);
  } catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    status = EXIT_FAILURE;
  }
  // Nothing was destroyed, so the drivers' threads still run.
  std::cout.flush();
  std::_Exit(status);
}

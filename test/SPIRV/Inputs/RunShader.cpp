// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs shaders on a fixed set of resources, with every feature that the device
// reports, and writes all buffers to standard output. It is an ordinary Vulkan
// program, so it also serves to test the layer.
//
//   run-shader DEVICE [ID:BYTES:VALUE...] [templates] [in-place]
//              (COMPUTE.spv | VERTEX.spv FRAGMENT.spv)
//
// Set 0 has storage buffers at bindings 0 and 1, a uniform buffer at 2, an array
// of two storage buffers at 3, and at 4 a storage buffer of which 1001 bytes are
// bound. All start as noise, and so do 128 bytes of push constants, except that
// the first 16 are the addresses of buffers 0 and 1. A dispatch has 16 workgroups.
// A draw has three vertices, and its 8 by 8 pixels of four words go to buffer 1.
// With in-place, binding 1 has the buffer of binding 0.

#include <vulkan/vulkan.hpp>

#include <fstream>
#include <iostream>
#include <random>
#include <sstream>

namespace {

constexpr size_t bufferBytes = 16384;
constexpr size_t oddBytes = 1001;
constexpr auto bindingOfBuffer = std::to_array<uint32_t>({0, 1, 2, 3, 3, 4});
constexpr vk::ShaderStageFlags allStages = vk::ShaderStageFlagBits::eAll;
constexpr vk::Format pixelFormat = vk::Format::eR32G32B32A32Uint;
constexpr vk::Rect2D area({0, 0}, {8, 8});

vk::DescriptorType kindOf(uint32_t binding) {
  return binding == 2 ? vk::DescriptorType::eUniformBuffer : vk::DescriptorType::eStorageBuffer;
}

class Program {
public:
  // NOLINTNEXTLINE(bugprone-random-generator-seed): every run must see the same data.
  explicit Program(const std::string &deviceName) {
    const vk::ApplicationInfo application(nullptr, 0, nullptr, 0, VK_API_VERSION_1_3);
    instance = vk::createInstance({{}, &application});
    for (vk::PhysicalDevice candidate : instance.enumeratePhysicalDevices())
      if (std::string(candidate.getProperties().deviceName.data()).starts_with(deviceName))
        physical = candidate;
    if (!physical)
      throw std::runtime_error("no device is called " + deviceName);
    const auto features =
        physical
            .getFeatures2<vk::PhysicalDeviceFeatures2, vk::PhysicalDeviceVulkan11Features,
                          vk::PhysicalDeviceVulkan12Features, vk::PhysicalDeviceVulkan13Features>();
    const float priority = 1;
    const vk::DeviceQueueCreateInfo queue({}, 0, 1, &priority);
    const char *extension = VK_KHR_8BIT_STORAGE_EXTENSION_NAME;
    const bool isListed =
        std::ranges::any_of(physical.enumerateDeviceExtensionProperties(), [&](const auto &listed) {
          return std::string_view(listed.extensionName.data()) == extension;
        });
    device = physical.createDevice(
        {{}, 1, &queue, 0, nullptr, isListed ? 1U : 0U, &extension, nullptr, &features.get()});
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
  }

  void run(const std::vector<std::string> &shaders, bool usesTemplates, bool isInPlace) {
    createBuffers();
    if (isInPlace)
      ranges[1] = ranges[0];
    createDescriptors(usesTemplates);
    const vk::CommandPool pool = device.createCommandPool({});
    commands = device.allocateCommandBuffers({pool, {}, 1}).front();
    commands.begin(vk::CommandBufferBeginInfo());
    std::array<uint64_t, 16> push{};
    std::ranges::generate(push, std::ref(noise));
    for (size_t i = 0; i < 2; ++i)
      push[i] = device.getBufferAddress({ranges[i].buffer});
    commands.pushConstants(layout, allStages, 0, sizeof push, push.data());
    if (shaders.size() == 1)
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

  void createBuffers() {
    using enum vk::BufferUsageFlagBits;
    for (uint32_t binding : bindingOfBuffer) {
      const vk::Buffer buffer = device.createBuffer(
          {{},
           binding == 4 ? oddBytes : bufferBytes,
           eStorageBuffer | eUniformBuffer | eShaderDeviceAddress | eTransferDst});
      const vk::DeviceMemory memory = allocate({bufferBytes * 2});
      device.bindBufferMemory(buffer, memory, 0);
      contents.push_back(static_cast<char *>(device.mapMemory(memory, 0, VK_WHOLE_SIZE)));
      std::generate_n(contents.back(), bufferBytes, std::ref(noise));
      ranges.emplace_back(buffer, 0, binding == 4 ? oddBytes : VK_WHOLE_SIZE);
    }
  }

  void createDescriptors(bool usesTemplates) {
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
    const vk::DescriptorSetLayout setLayout = device.createDescriptorSetLayout({{}, bindings});
    const vk::PushConstantRange push(allStages, 0, 128);
    layout = device.createPipelineLayout({{}, setLayout, push});
    set = device.allocateDescriptorSets({device.createDescriptorPool({{}, 1, sizes}), setLayout})
              .front();
    if (usesTemplates) {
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
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    std::vector<uint32_t> words(file ? file.tellg() / 4 : 0);
    file.seekg(0).read(reinterpret_cast<char *>(words.data()), words.size() * 4);
    specialization = {static_cast<uint32_t>(entries.size()), entries.data(), constants.size() * 8,
                      constants.data()};
    return {{}, kind, device.createShaderModule({{}, words}), "main", &specialization};
  }

  void bind(vk::PipelineBindPoint point, vk::Pipeline pipeline) {
    commands.bindPipeline(point, pipeline);
    commands.bindDescriptorSets(point, layout, 0, set, {});
  }

  void dispatch(const std::string &shader) {
    bind(vk::PipelineBindPoint::eCompute,
         device
             .createComputePipeline({},
                                    {{}, stage(vk::ShaderStageFlagBits::eCompute, shader), layout})
             .value);
    commands.dispatch(16, 1, 1);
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

  std::mt19937_64 noise;
  vk::Instance instance;
  vk::PhysicalDevice physical;
  vk::Device device;
  std::vector<vk::DescriptorBufferInfo> ranges;
  std::vector<char *> contents;
  vk::PipelineLayout layout;
  vk::DescriptorSet set;
  vk::CommandBuffer commands;
  std::vector<vk::SpecializationMapEntry> entries;
  std::vector<uint64_t> constants;
  vk::SpecializationInfo specialization;
};

} // namespace

int main(int argc, char **argv) {
  int status = EXIT_SUCCESS;
  try {
    Program program(argc > 1 ? argv[1] : "");
    std::vector<std::string> shaders;
    bool usesTemplates = false;
    bool isInPlace = false;
    for (int i = 2; i < argc; ++i) {
      const std::string argument = argv[i];
      if (argument.ends_with(".spv"))
        shaders.push_back(argument);
      else if (argument == "templates")
        usesTemplates = true;
      else if (argument == "in-place")
        isInPlace = true;
      else
        program.specialize(argument);
    }
    program.run(shaders, usesTemplates, isInPlace);
  } catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    status = EXIT_FAILURE;
  }
  // Nothing was destroyed, so the drivers' threads still run.
  std::cout.flush();
  std::_Exit(status);
}

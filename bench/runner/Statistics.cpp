// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Has the first Vulkan driver compile a compute shader, and prints as JSON what that took and what
// the driver says of the result. Nothing runs, so RADV needs no GPU if RADV_FORCE_FAMILY names one.

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>
#include <vulkan/vulkan.hpp>

#include <sys/resource.h>

#include <ctime>
#include <fstream>
#include <iostream>

namespace {

constexpr uint32_t numBindings = 32;

vk::UniqueDevice createDevice(vk::PhysicalDevice physical, bool hasStatistics) {
  using Executables = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR;
  vk::StructureChain<vk::PhysicalDeviceFeatures2, vk::PhysicalDeviceVulkan11Features,
                     vk::PhysicalDeviceVulkan12Features, Executables>
      chain;
  if (!hasStatistics)
    chain.unlink<Executables>();
  physical.getFeatures2(&chain.get());
  chain.get().features.robustBufferAccess = VK_FALSE;
  const float priority = 1;
  const vk::DeviceQueueCreateInfo queue({}, 0, 1, &priority);
  const std::vector<const char *> extensions(hasStatistics ? 1 : 0,
                                             VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME);
  return physical.createDeviceUnique(
      vk::DeviceCreateInfo({}, queue, {}, extensions).setPNext(&chain.get()));
}

nlohmann::json statisticsOf(vk::Device device, vk::Pipeline pipeline) {
  const auto query = reinterpret_cast<PFN_vkGetPipelineExecutableStatisticsKHR>(
      device.getProcAddr("vkGetPipelineExecutableStatisticsKHR"));
  const VkPipelineExecutableInfoKHR executable = vk::PipelineExecutableInfoKHR(pipeline, 0);
  uint32_t count = 0;
  query(device, &executable, &count, nullptr);
  std::vector<VkPipelineExecutableStatisticKHR> rows(count, vk::PipelineExecutableStatisticKHR());
  query(device, &executable, &count, rows.data());
  nlohmann::json all;
  for (const VkPipelineExecutableStatisticKHR &row : rows)
    all[row.name] = row.value.u64;
  return all;
}

nlohmann::json compile(const std::vector<uint32_t> &words, const std::string &entry,
                       const std::vector<uint32_t> &constants) {
  const auto application = vk::ApplicationInfo().setApiVersion(VK_API_VERSION_1_3);
  const vk::UniqueInstance instance = vk::createInstanceUnique({{}, &application});
  const vk::PhysicalDevice physical = instance->enumeratePhysicalDevices().at(0);
  const bool hasStatistics =
      std::ranges::any_of(physical.enumerateDeviceExtensionProperties(), [](const auto &one) {
        return std::string_view(one.extensionName.data()) ==
               VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
      });
  const vk::UniqueDevice device = createDevice(physical, hasStatistics);

  constexpr auto stage = vk::ShaderStageFlagBits::eCompute;
  std::vector<vk::DescriptorSetLayoutBinding> bindings;
  while (bindings.size() < numBindings)
    bindings.emplace_back(bindings.size(), vk::DescriptorType::eStorageBuffer, 1, stage);
  const auto set = device->createDescriptorSetLayoutUnique({{}, bindings});
  const std::array sets{*set, *set};
  const vk::PushConstantRange pushed(stage, 0,
                                     physical.getProperties().limits.maxPushConstantsSize);
  const auto layout = device->createPipelineLayoutUnique({{}, sets, pushed});
  std::vector<vk::SpecializationMapEntry> entries;
  while (entries.size() < constants.size())
    entries.emplace_back(entries.size(), entries.size() * sizeof(uint32_t), sizeof(uint32_t));
  const vk::SpecializationInfo specialization(
      entries.size(), entries.data(), constants.size() * sizeof(uint32_t), constants.data());

  const std::clock_t start = std::clock();
  const auto module = device->createShaderModuleUnique({{}, words});
  const auto pipeline = device->createComputePipelineUnique(
      {}, {hasStatistics ? vk::PipelineCreateFlagBits::eCaptureStatisticsKHR
                         : vk::PipelineCreateFlags(),
           {{}, stage, *module, entry.c_str(), &specialization},
           *layout});
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  nlohmann::json result = hasStatistics ? statisticsOf(*device, *pipeline.value) : nlohmann::json();
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  result["seconds"] = seconds;
  result["bytes"] = usage.ru_maxrss * 1024;
  return result;
}

} // namespace

int main(int argc, char **argv) try {
  CLI::App app("Prints what a driver's compiler says that a compute shader costs.");
  std::string path;
  std::string entry;
  std::vector<uint32_t> constants;
  app.add_option("module", path)->required()->check(CLI::ExistingFile);
  app.add_option("entry", entry)->required();
  app.add_option("constants", constants, "The specialization constants, from 0 on");
  CLI11_PARSE(app, argc, argv);
  std::vector<uint32_t> words(std::filesystem::file_size(path) / sizeof(uint32_t));
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char *>(words.data()), std::ssize(words) * 4);
  std::cout << compile(words, entry, constants) << '\n';
  return 0;
} catch (const std::exception &error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}

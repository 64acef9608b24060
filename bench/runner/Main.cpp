// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Checks and times a folder of prebuilt kernels, as bench/harness/modules.py writes it, on each
// Vulkan device. Every sample goes to standard output as JSON, and medians to standard error.

#include "Workload.h"

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <random>

namespace spvfit::bench {
namespace {

using Json = nlohmann::ordered_json;

struct Options {
  std::filesystem::path folder;
  std::string device;
  std::vector<std::string> kernels;
  unsigned rounds = 15;
  double sampleMilliseconds = 8;
};

struct Variant {
  std::string name;
  vk::UniquePipeline pipeline;
  std::vector<double> seconds = {};
};

Bytes readFile(const std::filesystem::path &path) {
  Bytes bytes(std::filesystem::file_size(path));
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    throw std::runtime_error("cannot read " + path.string());
  return bytes;
}

Tile readTile(const std::filesystem::path &folder, const Json &kernel) {
  Tile tile{{}, readFile(folder / kernel.at("expected")), kernel.at("workgroups")};
  for (const Json &input : kernel.at("inputs"))
    tile.inputs.push_back({readFile(folder / input.at("file")), input.at("shared")});
  return tile;
}

/// Each round takes the variants in a new order, so that none always follows the same other.
void timeInRounds(const Workload &workload, std::vector<Variant> &variants, unsigned rounds) {
  std::mt19937 random(std::random_device{}());
  // A first round is thrown away, while the device's clock speeds up.
  for (const Variant &variant : variants)
    workload.time(*variant.pipeline);
  for (unsigned round = 0; round < rounds; ++round) {
    std::ranges::shuffle(variants, random);
    for (Variant &variant : variants)
      variant.seconds.push_back(workload.time(*variant.pipeline));
  }
  std::ranges::sort(variants, {}, &Variant::name);
}

Json measureKernel(const Device &device, const Json &kernel, const Options &options) {
  Workload workload(device, readTile(options.folder, kernel));
  Json absent = kernel.at("absent");
  std::vector<Variant> variants;
  for (const auto &[name, variant] : kernel.at("variants").items()) {
    if (std::ranges::all_of(variant.at("capabilities"),
                            [&](const Json &capability) { return device.has(capability); }))
      variants.push_back({name, workload.compile(readFile(options.folder / variant.at("file")))});
    else
      absent[name] = "unsupported";
  }

  workload.growTo(options.sampleMilliseconds / 1000, *variants.at(0).pipeline);
  std::erase_if(variants, [&](const Variant &variant) {
    const bool wrong = !workload.check(*variant.pipeline);
    if (wrong)
      absent[variant.name] = "wrong";
    return wrong;
  });
  timeInRounds(workload, variants, options.rounds);

  Json seconds = Json::object();
  std::cerr << "  " << kernel.at("name").get<std::string>() << ", ms:";
  for (Variant &variant : variants) {
    seconds[variant.name] = variant.seconds;
    std::ranges::sort(variant.seconds);
    std::cerr << ' ' << variant.name << '=' << std::setprecision(3)
              << variant.seconds[options.rounds / 2] * 1000;
  }
  for (const auto &[name, reason] : absent.items())
    std::cerr << ' ' << name << '=' << reason;
  std::cerr << '\n';
  return {{"tiles", workload.numTiles()},
          {"dispatches", workload.numDispatches()},
          {"seconds", seconds},
          {"absent", absent}};
}

Json measureDevice(vk::PhysicalDevice physical, const Json &kernels, const Options &options) {
  const std::string name = physical.getProperties().deviceName.data();
  std::cerr << name << '\n';
  const Device device(physical);
  Json results = Json::object();
  for (const Json &kernel : kernels)
    if (const std::string key = kernel.at("name");
        options.kernels.empty() || std::ranges::count(options.kernels, key) != 0)
      results[key] = measureKernel(device, kernel, options);
  if (results.empty())
    throw std::runtime_error("the folder has no such kernel");
  return {
      {"name", name}, {"cpu", device.isCpu()}, {"clock", device.clockName()}, {"kernels", results}};
}

Json measureDevices(const Options &options) {
  const Json kernels = Json::parse(readFile(options.folder / "manifest.json"));
  const vk::ApplicationInfo application("spvfit-bench", 0, nullptr, 0, VK_API_VERSION_1_1);
  const vk::UniqueInstance instance = vk::createInstanceUnique({{}, &application});
  Json devices = Json::array();
  for (vk::PhysicalDevice physical : instance->enumeratePhysicalDevices()) {
    const vk::PhysicalDeviceProperties properties = physical.getProperties();
    const std::string name = CLI::detail::to_lower(properties.deviceName.data());
    if (properties.apiVersion >= VK_API_VERSION_1_1 &&
        name.find(CLI::detail::to_lower(options.device)) != std::string::npos)
      devices.push_back(measureDevice(physical, kernels, options));
  }
  if (devices.empty())
    throw std::runtime_error("no Vulkan 1.1 device has '" + options.device + "' in its name");
  return devices;
}

} // namespace
} // namespace spvfit::bench

int main(int argc, char **argv) {
  spvfit::bench::Options options;
  CLI::App app("Checks and times prebuilt kernels on Vulkan devices");
  app.option_defaults()->always_capture_default();
  app.add_option("folder", options.folder, "Holds manifest.json")->required();
  app.add_option("--on", options.device, "Part of a device's name");
  app.add_option("--kernel", options.kernels, "Runs only these");
  app.add_option("--rounds", options.rounds)->check(CLI::PositiveNumber);
  app.add_option("--sample-ms", options.sampleMilliseconds, "Grows the data to take so long")
      ->check(CLI::PositiveNumber);
  CLI11_PARSE(app, argc, argv);
  try {
    std::cout << spvfit::bench::measureDevices(options) << '\n';
  } catch (const std::exception &error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}

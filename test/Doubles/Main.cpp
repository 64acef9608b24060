// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// spvfit-doubles: runs each f64 operation in software on a device, and compares it with the CPU.

#include "../../tools/spvfit-runner/Devices.h"
#include "Doubles.h"
#include "spvfit/Driver/Launch.h"

#include <CLI/CLI.hpp>
#include <vulkan/vulkan.h>

#include <cstring>
#include <iostream>

using namespace spvfit;
using namespace spvfit::doubles;

namespace {

struct Options {
  size_t count = 100'000;
  std::string device;
  std::string environment = "vulkan1.1";
  std::string only;
};

constexpr size_t batchSize = 2'000'000;

Result<Bytes> runOnDevice(const Case &tested, const std::vector<Operands> &inputs,
                          const Options &options) {
  CompileOptions how;
  const Result<Target> target = Target::forEnvironment(options.environment);
  if (!target)
    return target.error();
  how.target = *target;
  const Result<Compiled> compiled =
      compile({"doubles.cl", kernelFor(tested), Language::OpenCLC}, how);
  if (!compiled)
    return compiled.error();
  Launch launch{{Bytes(inputs.size() * sizeof(uint64_t)), Bytes(inputs.size() * sizeof(Operands))},
                {static_cast<uint32_t>(inputs.size())},
                {},
                options.device};
  std::memcpy(launch.arguments[1].data(), inputs.data(), launch.arguments[1].size());
  const Result<Dispatch> dispatch =
      prepareDispatch(*compiled, compiled->reflection.kernels.front(), *target, launch);
  if (!dispatch)
    return dispatch.error();
  Result<std::vector<Bytes>> buffers =
      dispatch->api == Api::Vulkan ? runOnVulkan(*dispatch) : runDispatch(*dispatch);
  if (!buffers)
    return buffers.error();
  return std::move(buffers->front());
}

bool agrees(const Case &tested, const std::vector<Operands> &inputs, const Options &options) {
  const Result<Bytes> results = runOnDevice(tested, inputs, options);
  if (!results) {
    std::cout << tested.source << ": " << results.error().render() << '\n';
    return false;
  }
  const std::vector<uint64_t> expected = expectedResults(tested, inputs);
  for (size_t i = 0; i < inputs.size(); ++i) {
    uint64_t actual = 0;
    std::memcpy(&actual, &(*results)[i * sizeof actual], sizeof actual);
    if (actual == expected[i])
      continue;
    const auto [a, b, c, n] = inputs[i];
    std::cout << tested.source << " gives " << std::hex << actual << ", not " << expected[i]
              << std::dec << std::hexfloat << ", for a = " << a << ", b = " << b << ", c = " << c
              << ", n = " << n << '\n';
    return false;
  }
  return true;
}

} // namespace

int main(int argc, char **argv) {
  CLI::App app("Compares software f64 on a device with the CPU's.", "spvfit-doubles");
  Options options;
  app.add_option("--count", options.count, "Inputs for each operation")->check(CLI::PositiveNumber);
  app.add_option("--device", options.device, "Part of the device's name");
  app.add_option("--target-env", options.environment, "As for spvfit");
  app.add_option("--only", options.only, "Only the operations whose source has this text");
  CLI11_PARSE(app, argc, argv);

  // This keeps the drivers loaded. SwiftShader leaks a thread key each time, and runs out of them.
  VkInstanceCreateInfo info{};
  info.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO;
  VkInstance instance{};
  vkCreateInstance(&info, nullptr, &instance);

  std::vector<Case> cases = allCases();
  std::erase_if(
      cases, [&](const Case &each) { return each.source.find(options.only) == std::string::npos; });
  const size_t numCases = cases.size();
  for (size_t done = 0; done < options.count; done += batchSize) {
    const std::vector<Operands> inputs =
        makeOperands(std::min(batchSize, options.count - done), done);
    std::erase_if(cases, [&](const Case &each) { return !agrees(each, inputs, options); });
  }
  std::cout << cases.size() << " of " << numCases << " operations agree on " << options.count
            << " inputs\n";
  return !cases.empty() && cases.size() == numCases ? 0 : 1;
}

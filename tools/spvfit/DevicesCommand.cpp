// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Commands.h"
#include "spvfit/Driver/Launch.h"

namespace spvfit {

int devicesCommand(std::vector<std::string> arguments) {
  CLI::App app("Lists the Vulkan devices, and the types that each has and lacks.",
               "spvfit devices");
  if (const std::optional<int> status = parseCommandLine(app, std::move(arguments)))
    return *status;
  const Result<std::vector<DeviceInfo>> devices = listDevices();
  if (!devices)
    return fail(devices.error());

  unsigned position = 0;
  for (const DeviceInfo &device : *devices) {
    std::string has;
    std::string lacks;
    for (Capability capability : allCapabilities()) {
      std::string &list = std::ranges::count(device.capabilities, capability) != 0 ? has : lacks;
      list.append(list.empty() ? "" : ",").append(capabilityName(capability));
    }
    std::cout << position++ << ": " << device.name << ", Vulkan 1." << device.vulkanMinor
              << "\n   has:   " << (has.empty() ? "no optional type" : has)
              << "\n   lacks: " << (lacks.empty() ? "nothing" : lacks) << '\n';
  }
  return Succeeded;
}

} // namespace spvfit

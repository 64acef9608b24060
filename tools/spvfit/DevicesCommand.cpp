// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Commands.h"
#include "spvfit/Driver/Launch.h"

namespace spvfit {

static void print(const DeviceInfo &device, unsigned position, Api api) {
  std::string has;
  std::string lacks;
  for (Capability capability : allCapabilities()) {
    // The storage capabilities come last, and only Vulkan has them.
    if (api == Api::OpenCL && capability >= Capability::StorageBuffer8BitAccess)
      break;
    std::string &list = std::ranges::count(device.capabilities, capability) != 0 ? has : lacks;
    list.append(list.empty() ? "" : ",").append(capabilityName(capability));
  }
  std::cout << position << ": " << device.name << ", "
            << (api == Api::Vulkan ? "Vulkan 1." + std::to_string(device.vulkanMinor) : "OpenCL")
            << "\n   has:   " << (has.empty() ? "no optional type" : has)
            << "\n   lacks: " << (lacks.empty() ? "nothing" : lacks) << '\n';
}

int devicesCommand(std::vector<std::string> arguments) {
  CLI::App app("Lists the devices, and the types that each has and lacks.", "spvfit devices");
  if (const std::optional<int> status = parseCommandLine(app, std::move(arguments)))
    return *status;

  // One API may have no driver while the other works.
  std::vector<Diagnostic> problems;
  bool foundAny = false;
  for (Api api : {Api::Vulkan, Api::OpenCL}) {
    const Result<std::vector<DeviceInfo>> devices = listDevices(api);
    if (!devices) {
      problems.push_back(devices.error());
      continue;
    }
    for (unsigned position = 0; position < devices->size(); ++position)
      print((*devices)[position], position, api);
    foundAny |= !devices->empty();
  }
  for (Diagnostic &problem : problems) {
    problem.isWarning = foundAny;
    std::cerr << problem.render() << '\n';
  }
  return foundAny || problems.empty() ? Succeeded : Refused;
}

} // namespace spvfit

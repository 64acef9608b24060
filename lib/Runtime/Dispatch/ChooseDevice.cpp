// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Runtime/Dispatch.h"

#include <algorithm>
#include <cctype>

namespace spvfit {
namespace {

std::string lowercase(std::string text) {
  for (char &letter : text)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

/// What the dispatch needs and the device lacks; empty if nothing.
std::string shortfall(const DeviceInfo &device, const Dispatch &dispatch) {
  std::string lacking;
  if (dispatch.api == Api::Vulkan && device.vulkanMinor < dispatch.vulkanMinor)
    lacking = " Vulkan 1." + std::to_string(dispatch.vulkanMinor);
  const Target available = targetOf(device, dispatch.api);
  for (Capability capability : dispatch.capabilities)
    if (!available.has(capability))
      lacking.append(" ").append(capabilityName(capability));
  return lacking;
}

} // namespace

Result<size_t> chooseDevice(const std::vector<DeviceInfo> &devices, const Dispatch &dispatch) {
  const bool isPosition = !dispatch.device.empty() &&
                          dispatch.device.find_first_not_of("0123456789") == std::string::npos;
  std::string problem =
      "no device of the target's API matches '" + dispatch.device + "'; see 'spvfit devices'";
  for (bool wantCpu : {false, true})
    for (size_t i = 0; i < devices.size(); ++i) {
      const bool matches =
          isPosition
              ? dispatch.device == std::to_string(i)
              : lowercase(devices[i].name).find(lowercase(dispatch.device)) != std::string::npos;
      if (!matches || devices[i].isCpu != wantCpu)
        continue;
      const std::string lacking = shortfall(devices[i], dispatch);
      if (lacking.empty())
        return i;
      problem = devices[i].name + " lacks what the target has:" + lacking;
    }
  return Diagnostic{problem};
}

} // namespace spvfit

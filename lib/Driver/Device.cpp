// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Driver/Device.h"

#include "spvfit/Core/Spelling.h"
#include "spvfit/Driver/Files.h"
#include "spvfit/Driver/Launch.h"
#include "spvfit/Runtime/Profiles.h"

#include <llvm/Support/FileSystem.h>

namespace spvfit {
namespace {

Result<Target> readProfileFile(const std::string &path, const std::string &profile) {
  const Result<std::string> text = readFile(path);
  if (!text)
    return text.error();
  Result<Target> target = parseVulkanProfile(*text, profile);
  if (target)
    return target;
  Diagnostic error = target.error();
  error.location.file = path;
  return error;
}

Result<Target> queryLiveDevice(const std::string &name) {
  const Result<std::vector<DeviceInfo>> devices = listDevices(Api::Vulkan);
  Dispatch wish;
  wish.device = name;
  wish.vulkanMinor = 0;
  if (devices)
    if (const Result<size_t> chosen = chooseDevice(*devices, wish))
      return (*devices)[*chosen].target();

  Diagnostic error = unknownName("device", name, builtInProfileNames());
  error.message += ", a profile's .json file, or a Vulkan device of this machine";
  if (!devices)
    error.message += " (" + devices.error().message + ")";
  else
    for (const DeviceInfo &device : *devices)
      error.message += (&device == devices->data() ? ": '" : ", '") + device.name + "'";
  return error;
}

} // namespace

DeviceSource sourceOfDevice(const std::string &name) {
  if (findBuiltInProfile(name))
    return DeviceSource::BuiltIn;
  // The names of drivers' devices may have a slash inside, but not at the start.
  const llvm::StringRef text = name;
  const bool isPath = text.ends_with_insensitive(".json") || text.starts_with("/") ||
                      text.starts_with(".") || llvm::sys::fs::is_regular_file(text);
  return isPath ? DeviceSource::File : DeviceSource::Live;
}

Result<Target> targetForDevice(const std::string &name, const std::string &profile) {
  if (sourceOfDevice(name) == DeviceSource::File)
    return readProfileFile(name, profile);
  if (!profile.empty())
    return Diagnostic{"--profile chooses within a file, and '" + name + "' is none"};
  if (const std::optional<Target> builtIn = findBuiltInProfile(name))
    return *builtIn;
  return queryLiveDevice(name);
}

} // namespace spvfit

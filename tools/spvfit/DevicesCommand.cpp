// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Commands.h"
#include "Core/Target/Capabilities.h"
#include "spvfit/Driver/Launch.h"
#include "spvfit/Runtime/Profiles.h"

namespace spvfit {
namespace {

void printCapabilities(const Target &target) {
  std::string has;
  std::string lacks;
  const bool hasHalf =
      target.has(Capability::BufferInt64Atomics) != target.has(Capability::WorkgroupInt64Atomics);
  for (Capability capability : allCapabilities()) {
    const Subject &subject = factsOf(capability).subject;
    const bool isHalf = subject.kind == Subject::Kind::Atomics && subject.memory;
    const bool isVulkans =
        subject.kind != Subject::Kind::Arithmetic && subject.kind != Subject::Kind::Atomics;
    if ((isHalf && !hasHalf) || (isVulkans && !target.traits().hasStorageFeatures))
      continue;
    std::string &list = target.has(capability) ? has : lacks;
    list.append(list.empty() ? "" : ",").append(capabilityName(capability));
  }
  std::cout << "   has:   " << (has.empty() ? "no optional type" : has)
            << "\n   lacks: " << (lacks.empty() ? "nothing" : lacks) << '\n';
}

void printLimits(const Target &target) {
  const DeviceLimits &limits = target.limits;
  std::cout << "   limit: " << target.maxPushConstantBytes << " bytes of push constants";
  for (const auto &[limit, what] : {std::pair{limits.storageBuffers, " storage buffers"},
                                    {limits.workgroupInvocations, " invocations in a workgroup"},
                                    {limits.workgroupBytes, " bytes of workgroup memory"}})
    if (limit != 0)
      std::cout << ", " << limit << what;
  std::cout << '\n';
}

void print(std::string_view name, const Target &target) {
  std::cout << name << ", " << target.environment().name << '\n';
  printCapabilities(target);
  if (target.traits().hasDescriptors)
    printLimits(target);
}

void print(const DeviceInfo &device, unsigned position, Api api) {
  std::cout << position << ": " << device.name << ", "
            << (api == Api::Vulkan ? "Vulkan 1." + std::to_string(device.vulkanMinor) : "OpenCL")
            << '\n';
  const Target target = targetOf(device, api);
  printCapabilities(target);
  if (target.traits().hasDescriptors)
    printLimits(target);
}

int listLiveDevices() {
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
    std::cerr << display(problem);
  }
  return foundAny || problems.empty() ? Succeeded : Refused;
}

} // namespace

int devicesCommand(std::vector<std::string> arguments) {
  CLI::App app("Lists this machine's devices, and the types that each has and lacks. Given a "
               "target, it shows that instead.",
               "spvfit devices");
  app.footer("Examples:\n"
             "  spvfit devices --built-in\n"
             "  spvfit devices --device phone.json");
  TargetFlags flags(app);
  bool wantsBuiltIn = false;
  app.add_flag("--built-in", wantsBuiltIn, "List the built-in profiles")
      ->excludes("--device", "--target-env", "--capabilities");
  if (const std::optional<int> status = parseCommandLine(app, std::move(arguments)))
    return *status;

  if (wantsBuiltIn) {
    for (std::string_view name : builtInProfileNames())
      print(name, findBuiltInProfile(name).value_or(Target()));
    return Succeeded;
  }
  CompileOptions options;
  if (const Status status = flags.resolve(options); !status)
    return failByPlace(status.error());
  if (!options.isEnvironmentGiven && !options.areCapabilitiesGiven)
    return listLiveDevices();
  print(flags.device.empty() ? "The target" : flags.device, options.target);
  return Succeeded;
}

} // namespace spvfit

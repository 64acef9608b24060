// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the published Android and Khronos profiles guarantee, with what each inherits.
// The source is the profiles directory of KhronosGroup/Vulkan-Profiles.

#include "spvfit/Runtime/Profiles.h"

#include <algorithm>

namespace spvfit {
namespace {

using enum Capability;

struct Profile {
  /// The short name, the published one, and any that it had before.
  std::vector<std::string_view> names;
  std::string_view environment;
  std::vector<Capability> capabilities;
  DeviceLimits limits;
};

constexpr DeviceLimits limitsOf(uint32_t invocations, uint32_t buffers, uint32_t bytes = 16384) {
  return {bytes, invocations, {invocations, invocations, 64}, buffers};
}

std::vector<Profile> profiles() {
  const std::vector narrowTypes{Int8, Int16, Float16, StorageBuffer8BitAccess,
                                StorageBuffer16BitAccess};
  std::vector withFloatMode = narrowTypes;
  withFloatMode.push_back(SignedZeroInfNanPreserve);
  return {
      {{"android-2021", "VP_ANDROID_vulkan_profile_2021", "VP_ANDROID_baseline_2021"},
       "vulkan1.0",
       {},
       limitsOf(128, 4)},
      {{"android-2022", "VP_ANDROID_vulkan_profile_2022", "VP_ANDROID_baseline_2022"},
       "vulkan1.1",
       {Int16},
       limitsOf(128, 4)},
      {{"android-2025", "VP_ANDROID_vulkan_profile_2025"}, "vulkan1.1", {Int16}, limitsOf(256, 35)},
      {{"android-15", "VP_ANDROID_15_requirements", "VP_ANDROID_15_minimums"},
       "vulkan1.3",
       narrowTypes,
       limitsOf(128, 12)},
      {{"android-16", "VP_ANDROID_16_requirements", "VP_ANDROID_16_minimums"},
       "vulkan1.3",
       withFloatMode,
       limitsOf(256, 12)},

      {{"android-17", "VP_ANDROID_17_requirements"},
       "vulkan1.4",
       {Int64, BufferInt64Atomics, Float16, UniformAndStorageBuffer16BitAccess,
        StorageInputOutput16},
       limitsOf(256, 35)},
      {{"roadmap-2022", "VP_KHR_roadmap_2022"},
       "vulkan1.3",
       {SignedZeroInfNanPreserve},
       limitsOf(256, 30)},
      {{"roadmap-2024", "VP_KHR_roadmap_2024"}, "vulkan1.3", withFloatMode, limitsOf(256, 30)},
      {{"roadmap-2026", "VP_KHR_roadmap_2026"},
       "vulkan1.4",
       narrowTypes,
       limitsOf(256, 200, 32768)},
  };
}

} // namespace

void addCoreRequirements(Target &target) {
  constexpr unsigned spirvOfVulkan12 = 5;
  if (target.environment().spirvMinor >= spirvOfVulkan12)
    target.enable(SubgroupExtendedTypes);
  if (target.environment().name != "vulkan1.4")
    return;
  for (Capability capability :
       {Int8, Int16, StorageBuffer8BitAccess, StorageBuffer16BitAccess, SignedZeroInfNanPreserve})
    target.enable(capability);
  target.maxPushConstantBytes = std::max(target.maxPushConstantBytes, 256U);
}

std::vector<std::string_view> builtInProfileNames() {
  std::vector<std::string_view> names;
  for (const Profile &profile : profiles())
    names.push_back(profile.names.front());
  return names;
}

std::optional<Target> findBuiltInProfile(std::string_view name) {
  for (const Profile &profile : profiles()) {
    if (std::ranges::count(profile.names, name) == 0)
      continue;
    Target target = *Target::forEnvironment(profile.environment);
    for (Capability capability : profile.capabilities)
      target.enable(capability);
    target.limits = profile.limits;
    target.isDevice = true;
    addCoreRequirements(target);
    return target;
  }
  return std::nullopt;
}

} // namespace spvfit

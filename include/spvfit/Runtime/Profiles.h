// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Targets from Vulkan Profiles: JSON files, and the published profiles by name.
// A profile's target has only what every device that meets the profile has.

#ifndef SPVFIT_RUNTIME_PROFILES_H
#define SPVFIT_RUNTIME_PROFILES_H

#include "spvfit/Core/Target.h"

#include <optional>
#include <vector>

namespace spvfit {

/// Reads what `vulkaninfo --json` writes, or any file of that schema. `profile`
/// may be empty if there is only one. A diagnostic has no file name.
Result<Target> parseVulkanProfile(std::string_view json, std::string_view profile = {});

/// The short names, such as "android-2022".
std::vector<std::string_view> builtInProfileNames();
/// By its short name, or by one that it was published under.
std::optional<Target> findBuiltInProfile(std::string_view name);

/// Adds what the target's Vulkan version demands of every device.
void addCoreRequirements(Target &target);

} // namespace spvfit

#endif // SPVFIT_RUNTIME_PROFILES_H

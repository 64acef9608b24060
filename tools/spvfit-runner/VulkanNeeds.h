// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a module needs of a Vulkan device besides its types.

#ifndef SPVFIT_TOOLS_RUNNER_VULKANNEEDS_H
#define SPVFIT_TOOLS_RUNNER_VULKANNEEDS_H

#include "spvfit/Runtime/Dispatch.h"

#include <vulkan/vulkan_core.h>

#include <list>

namespace spvfit {

class VulkanNeeds {
public:
  /// `offered` are the device's extensions. What the device lacks is left for its driver to report.
  VulkanNeeds(VkPhysicalDevice device, const Dispatch &dispatch,
              const std::set<std::string> &offered);

  /// Turns on the core features, and puts the other structures at the start of the chain.
  void addTo(VkPhysicalDeviceFeatures2 &features);

  /// Some may be missing from the device's, since its version has them.
  std::set<std::string> extensions;

private:
  VkPhysicalDeviceFeatures core{};
  std::list<std::vector<uint64_t>> structures;
};

} // namespace spvfit

#endif // SPVFIT_TOOLS_RUNNER_VULKANNEEDS_H

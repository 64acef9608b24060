// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// For the tools that run many dispatches on Vulkan in their own process.

#ifndef SPVFIT_TEST_COMPARE_DRIVERS_H
#define SPVFIT_TEST_COMPARE_DRIVERS_H

#include <vulkan/vulkan_core.h>

namespace spvfit {

/// Loading them takes time, and SwiftShader leaks a thread key each time, until it has none left.
inline void keepDriversLoaded() {
  static VkInstance kept = nullptr;
  VkInstanceCreateInfo info{};
  info.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO;
  if (kept == nullptr)
    vkCreateInstance(&info, nullptr, &kept);
}

} // namespace spvfit

#endif // SPVFIT_TEST_COMPARE_DRIVERS_H

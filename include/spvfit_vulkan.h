// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The part of spvfit.h that needs Vulkan's headers. It does not need its loader.

#ifndef SPVFIT_VULKAN_H
#define SPVFIT_VULKAN_H

#include "spvfit.h"

#include <vulkan/vulkan_core.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Makes the target all that the device offers, up to the `apiVersion` that the
/// instance was created with. The program must enable those features. Under
/// Vulkan 1.0 that is only what VkPhysicalDeviceFeatures has.
SPVFIT_API SpvfitStatus spvfitSetTargetFromDevice(SpvfitOptions *options,
                                                  PFN_vkGetInstanceProcAddr getProcAddr,
                                                  VkInstance instance, uint32_t apiVersion,
                                                  VkPhysicalDevice device);

#ifdef __cplusplus
}
#endif

#endif // SPVFIT_VULKAN_H

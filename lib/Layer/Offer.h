// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Decides which features and extensions a program sees, and which of them the driver serves.

#ifndef SPVFIT_LIB_LAYER_OFFER_H
#define SPVFIT_LIB_LAYER_OFFER_H

#include "Settings.h"

#include <vulkan/vulkan_core.h>

#include <vector>

namespace spvfit::layer {

using Extensions = std::vector<VkExtensionProperties>;

bool lists(std::span<const VkExtensionProperties> extensions, std::string_view name);

/// All that the layer can stand in for. Its manifest lists the same.
Extensions emulatedExtensions();

class Offer {
public:
  Offer(const Settings &settings, Capabilities ofDriver)
      : settings(settings), ofDriver(std::move(ofDriver)) {}

  bool has(Capability capability) const;
  /// Whether the driver gets to see it.
  bool isNative(Capability capability) const;

  /// What the program sees, given the driver's.
  Extensions extensions(Extensions listed) const;

private:
  bool isTakenFromDriver(Capability capability) const;

  const Settings &settings;
  Capabilities ofDriver;
};

} // namespace spvfit::layer

#endif

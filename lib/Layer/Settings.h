// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The user's settings, from the environment, Android's properties or VK_EXT_layer_settings.

#ifndef SPVFIT_LIB_LAYER_SETTINGS_H
#define SPVFIT_LIB_LAYER_SETTINGS_H

#include "spvfit/Core/Target.h"

#include <set>

namespace spvfit::layer {

/// Each stands for one field of Vulkan's feature structures, so Int64Atomics is never among them.
using Capabilities = std::set<Capability>;

struct Settings {
  /// Offered whether or not the driver has them.
  Capabilities added;
  /// Never offered.
  Capabilities hidden;
  /// Emulated although the driver has them.
  Capabilities forced;
  std::string cacheDirectory;
  Floats floats = Floats::Exact;
};

/// `chain` is that of the VkInstanceCreateInfo.
Result<Settings> readSettings(const void *chain);

} // namespace spvfit::layer

#endif

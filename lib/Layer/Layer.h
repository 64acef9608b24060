// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the layer knows about each instance and device, and its entry points.

#ifndef SPVFIT_LIB_LAYER_LAYER_H
#define SPVFIT_LIB_LAYER_LAYER_H

#include "Cache.h"
#include "spvfit/Core/Target.h"

#include <vulkan/vk_layer.h>

#include <functional>
#include <memory>
#include <set>
#include <span>
#include <unordered_map>

namespace spvfit::layer {

/// Calls a Vulkan function of the next layer, for an Instance or a Device.
#define SPVFIT_NEXT(object, function) (object).next<PFN_##function>(#function)

using Capabilities = std::set<Capability>;

struct Instance {
  template <typename Function> Function next(const char *name) const {
    return reinterpret_cast<Function>(functions.at(name));
  }

  VkInstance handle;
  PFN_vkGetInstanceProcAddr getProcAddr;
  uint32_t apiVersion;
  /// Looked up at creation: later, the loader would answer with its own entry points.
  std::unordered_map<std::string_view, PFN_vkVoidFunction> functions = {};
};

/// A map that threads may share.
template <typename Key, typename Value> class Table {
public:
  void add(Key key, std::shared_ptr<Value> value) {
    const std::scoped_lock lock(mutex);
    entries[key] = std::move(value);
  }
  std::shared_ptr<Value> find(Key key) const {
    const std::scoped_lock lock(mutex);
    const auto found = entries.find(key);
    return found == entries.end() ? nullptr : found->second;
  }
  void remove(Key key) {
    const std::scoped_lock lock(mutex);
    entries.erase(key);
  }

private:
  mutable std::mutex mutex;
  std::unordered_map<Key, std::shared_ptr<Value>> entries;
};

struct Device {
  explicit Device(std::string cacheDirectory) : cache(std::move(cacheDirectory)) {}
  template <typename Function> Function next(const char *name) const {
    return reinterpret_cast<Function>(functions.at(name));
  }

  PFN_vkGetDeviceProcAddr getProcAddr = nullptr;
  std::unordered_map<std::string_view, PFN_vkVoidFunction> functions;
  /// What the program enabled and the driver has.
  Target target;
  /// What it enabled and the driver lacks. If that is nothing, the layer steps aside.
  Capabilities emulated;

  /// The modules that the driver cannot take; it has a placeholder for each.
  Table<VkShaderModule, const std::vector<uint32_t>> heldBack;
  Cache cache;
  Table<VkBuffer, const VkDeviceSize> bufferSizes;
  Table<VkDescriptorUpdateTemplate, const std::vector<VkDescriptorUpdateTemplateEntry>> templates;
  std::once_flag hasLoggedPadding;
};

/// For an instance or a physical device.
Instance &instanceOf(const void *handle);
/// For a device or a command buffer.
Device &deviceOf(const void *handle);

/// To standard error.
void log(std::string_view message);

struct Hook {
  template <typename Function>
  Hook(const char *name, Function *function)
      : name(name), function(reinterpret_cast<PFN_vkVoidFunction>(function)) {}

  const char *name;
  PFN_vkVoidFunction function;
};
std::span<const Hook> featureHooks();
std::span<const Hook> shaderHooks();
std::span<const Hook> descriptorHooks();

/// Creates the device without what the driver lacks, and fills in `device`'s capabilities.
VkResult createHidingFeatures(VkPhysicalDevice physical, const VkDeviceCreateInfo &info,
                              Device &device,
                              const std::function<VkResult(const VkDeviceCreateInfo &)> &create);

} // namespace spvfit::layer

#endif // SPVFIT_LIB_LAYER_LAYER_H

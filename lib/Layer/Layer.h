// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the layer knows about each instance and device, and its entry points.

#ifndef SPVFIT_LIB_LAYER_LAYER_H
#define SPVFIT_LIB_LAYER_LAYER_H

#include "Cache.h"
#include "Platform.h"
#include "Settings.h"
#include "spvfit/Core/Target.h"

#include <vulkan/vk_layer.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <unordered_map>

namespace spvfit::layer {

/// Calls a Vulkan function of the next layer, for an Instance or a Device.
#define SPVFIT_NEXT(object, function) (object).next<PFN_##function>(#function)

struct Instance {
  template <typename Function> Function next(const char *name) const {
    return reinterpret_cast<Function>(functions.at(name));
  }

  VkInstance handle;
  PFN_vkGetInstanceProcAddr getProcAddr;
  uint32_t apiVersion;
  Settings settings;
  /// Looked up at creation: later, the loader would answer with its own entry points.
  std::unordered_map<std::string_view, PFN_vkVoidFunction> functions = {};
};

/// A map that threads may share.
template <typename Key, typename Value> class Table {
public:
  /// Returns whether the key is new.
  bool add(Key key, std::shared_ptr<Value> value) {
    const std::scoped_lock lock(mutex);
    return entries.insert_or_assign(std::move(key), std::move(value)).second;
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

struct BufferSize {
  /// By the program.
  VkDeviceSize asked;
  VkDeviceSize padded;
};

struct Device {
  explicit Device(std::string cacheDirectory) : cache(std::move(cacheDirectory)) {}
  template <typename Function> Function next(const char *name) const {
    return reinterpret_cast<Function>(functions.at(name));
  }

  /// With the driver's own narrow storage, storage buffers keep their exact lengths.
  bool padsStorage() const {
    using enum Capability;
    return emulated.contains(StorageBuffer8BitAccess) ||
           emulated.contains(StorageBuffer16BitAccess) ||
           emulated.contains(UniformAndStorageBuffer8BitAccess);
  }

  PFN_vkGetDeviceProcAddr getProcAddr = nullptr;
  std::unordered_map<std::string_view, PFN_vkVoidFunction> functions;
  /// What the program enabled and the driver has.
  Target target;
  /// What it enabled and the layer stands in for. If that is nothing, the layer steps aside.
  Capabilities emulated;

  /// The modules that the driver cannot take; it has a placeholder for each.
  Table<VkShaderModule, const std::vector<uint32_t>> heldBack;
  Cache cache;
  Table<VkBuffer, const BufferSize> bufferSizes;
  Table<VkDescriptorUpdateTemplate, const std::vector<VkDescriptorUpdateTemplateEntry>> templates;
  /// A set, as each is logged once.
  Table<std::string, void> warnings;
};

inline VkDeviceSize wholeWords(VkDeviceSize bytes) { return (bytes + 3) / 4 * 4; }

/// For an instance or a physical device.
Instance &instanceOf(const void *handle);
/// For a device or a command buffer.
Device &deviceOf(const void *handle);

/// Vulkan's way to return a list.
template <typename Item>
VkResult answer(const std::vector<Item> &items, uint32_t *count, Item *room) {
  const auto total = static_cast<uint32_t>(items.size());
  *count = room != nullptr ? std::min(*count, total) : total;
  if (room != nullptr)
    std::copy_n(items.begin(), *count, room);
  return *count < total ? VK_INCOMPLETE : VK_SUCCESS;
}

struct Hook {
  template <typename Function>
  Hook(const char *name, Function *function)
      : name(name), function(reinterpret_cast<PFN_vkVoidFunction>(function)) {}

  const char *name;
  PFN_vkVoidFunction function;
};
std::span<const Hook> featureHooks();
std::span<const Hook> shaderHooks();
std::span<const Hook> bufferHooks();
std::span<const Hook> descriptorHooks();

/// `physical` may be null.
VKAPI_ATTR VkResult VKAPI_CALL enumerateDeviceExtensions(VkPhysicalDevice physical,
                                                         const char *layer, uint32_t *count,
                                                         VkExtensionProperties *properties);

/// Creates the device without what the driver lacks, and fills in `device`'s capabilities.
VkResult createHidingFeatures(VkPhysicalDevice physical, const VkDeviceCreateInfo &info,
                              Device &device,
                              const std::function<VkResult(const VkDeviceCreateInfo &)> &create);

} // namespace spvfit::layer

#endif // SPVFIT_LIB_LAYER_LAYER_H

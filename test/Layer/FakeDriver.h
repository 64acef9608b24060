// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The layer between stand-ins for the loader and for a driver, for what the test devices lack.

#ifndef SPVFIT_TEST_LAYER_FAKEDRIVER_H
#define SPVFIT_TEST_LAYER_FAKEDRIVER_H

#include <gtest/gtest.h>
#include <vulkan/vk_layer.h>

#include <deque>
#include <functional>
#include <map>
#include <string>
#include <vector>

/// Every dispatchable handle points here, as if to the loader's table.
inline void *loaderTable = nullptr;

template <typename Handle> Handle dispatchable() { return reinterpret_cast<Handle>(&loaderTable); }

/// A non-dispatchable handle that differs from all others.
template <typename Handle> Handle newHandle() {
  static std::deque<char> objects;
  return reinterpret_cast<Handle>(&objects.emplace_back());
}

template <typename Structure>
Structure structure(VkStructureType type, const void *next = nullptr) {
  Structure result{};
  result.sType = type;
  result.pNext = const_cast<void *>(next);
  return result;
}

template <typename Structure> Structure *findIn(const void *chain, VkStructureType type) {
  auto *link = static_cast<VkBaseOutStructure *>(const_cast<void *>(chain));
  while (link != nullptr && link->sType != type)
    link = link->pNext;
  return reinterpret_cast<Structure *>(link);
}

/// Gives the driver a function, from a lambda with the same parameters.
#define DRIVER(function, ...) give(#function, PFN_##function(), __VA_ARGS__)
/// What the program calls.
#define CALL(function) lookUp<PFN_##function>(#function)

class LayerOnFakeDriver : public testing::Test {
protected:
  LayerOnFakeDriver();
  ~LayerOnFakeDriver() override;

  /// These do as the loader does.
  VkResult createInstance(const void *chain = nullptr);
  VkResult createDevice(const void *chain, const std::vector<const char *> &extensions = {});
  /// Both, with these features enabled.
  void createDeviceWith(VkBool32 VkPhysicalDeviceVulkan12Features::*feature);

  /// Functions of the same type share one body.
  template <typename Returned, typename... Arguments, typename Body>
  void give(const std::string &name, Returned (*)(Arguments...), Body body) {
    static std::function<Returned(Arguments...)> kept;
    kept = body;
    functions[name] = reinterpret_cast<PFN_vkVoidFunction>(
        +[](Arguments... arguments) { return kept(arguments...); });
  }

  template <typename Function> Function lookUp(const std::string &name) {
    const PFN_vkVoidFunction forDevice =
        hasDevice ? getDeviceProcAddr(device, name.c_str()) : nullptr;
    return reinterpret_cast<Function>(name.find("PhysicalDevice") != std::string::npos ||
                                              forDevice == nullptr ||
                                              name.starts_with("vkEnumerate")
                                          ? getInstanceProcAddr(instance, name.c_str())
                                          : forDevice);
  }

  VkBuffer createBuffer(VkDeviceSize size, VkBufferUsageFlags usage);
  void setVariable(const char *name, const char *value);

  static inline std::map<std::string, PFN_vkVoidFunction> functions;
  PFN_vkGetInstanceProcAddr getInstanceProcAddr = nullptr;
  PFN_vkGetDeviceProcAddr getDeviceProcAddr = nullptr;
  VkInstance instance = dispatchable<VkInstance>();
  VkPhysicalDevice physical = dispatchable<VkPhysicalDevice>();
  VkDevice device = dispatchable<VkDevice>();
  VkCommandBuffer commands = dispatchable<VkCommandBuffer>();

  /// The driver has every type, or else none.
  bool hasTypes = false;
  std::vector<std::string> driverExtensions;
  /// Of the last buffer, as the driver saw it.
  VkDeviceSize createdSize = 0;

private:
  template <typename Handle> static PFN_vkVoidFunction driverFunction(Handle, const char *name) {
    const auto found = functions.find(name);
    return found == functions.end() ? nullptr : found->second;
  }

  bool hasDevice = false;
  std::vector<const char *> variables;
};

#endif

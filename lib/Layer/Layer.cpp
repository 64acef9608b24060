// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The loader's layer interface: negotiation, the two call chains, and dispatch.

#include "Layer.h"

#include "Chain.h"

#include <algorithm>
#include <array>

namespace spvfit::layer {
namespace {

/// Handles that belong together start with the same pointer, to the loader's table.
const void *keyOf(const void *handle) { return *static_cast<const void *const *>(handle); }

/// Never destroyed, since programs may still call Vulkan while they exit.
template <typename Object> Table<const void *, Object> &registry() {
  static auto *table = new Table<const void *, Object>;
  return *table;
}

/// Takes this layer's link from the loader's list, leaving the rest for the next.
template <typename LoaderInfo> auto *takeLink(const void *chain, VkStructureType type) {
  const auto *info = findInChain<LoaderInfo>(chain, type);
  while (info != nullptr && info->function != VK_LAYER_LINK_INFO)
    info = findInChain<LoaderInfo>(info->pNext, type);
  auto *link = info != nullptr ? info->u.pLayerInfo : nullptr;
  if (link != nullptr)
    const_cast<LoaderInfo *>(info)->u.pLayerInfo = link->pNext;
  return link;
}

PFN_vkVoidFunction find(std::span<const Hook> hooks, std::string_view name) {
  const auto found = std::ranges::find(hooks, name, &Hook::name);
  return found == hooks.end() ? nullptr : found->function;
}

std::array<std::span<const Hook>, 3> deviceHooks() {
  return {shaderHooks(), bufferHooks(), descriptorHooks()};
}

VKAPI_ATTR VkResult VKAPI_CALL createInstance(const VkInstanceCreateInfo *info,
                                              const VkAllocationCallbacks *allocator,
                                              VkInstance *handle) {
  const auto *link = takeLink<VkLayerInstanceCreateInfo>(
      info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
  if (link == nullptr)
    return VK_ERROR_INITIALIZATION_FAILED;
  const PFN_vkGetInstanceProcAddr getProcAddr = link->pfnNextGetInstanceProcAddr;

  Result<Settings> settings = readSettings(info->pNext);
  if (!settings) {
    log(Severity::Error, "error: " + settings.error().message);
    return VK_ERROR_INITIALIZATION_FAILED;
  }

  // Asking the driver about narrow types takes Vulkan 1.1.
  VkApplicationInfo application{};
  application.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO;
  if (info->pApplicationInfo != nullptr)
    application = *info->pApplicationInfo;
  application.apiVersion = std::max(application.apiVersion, VK_API_VERSION_1_1);
  VkInstanceCreateInfo raised = *info;
  raised.pApplicationInfo = &application;
  const auto create =
      reinterpret_cast<PFN_vkCreateInstance>(getProcAddr(nullptr, "vkCreateInstance"));
  if (const VkResult result = create(&raised, allocator, handle); result != VK_SUCCESS)
    return result;

  auto instance = std::make_shared<Instance>(
      Instance{*handle, getProcAddr, application.apiVersion, std::move(*settings)});
  for (const char *name :
       {"vkDestroyInstance", "vkGetPhysicalDeviceProperties", "vkGetPhysicalDeviceProperties2"})
    instance->functions[name] = getProcAddr(*handle, name);
  for (const Hook &hook : featureHooks())
    instance->functions[hook.name] = getProcAddr(*handle, hook.name);
  registry<Instance>().add(keyOf(*handle), instance);
  return VK_SUCCESS;
}

VKAPI_ATTR void VKAPI_CALL destroyInstance(VkInstance handle,
                                           const VkAllocationCallbacks *allocator) {
  if (handle == nullptr)
    return;
  const auto destroy = SPVFIT_NEXT(instanceOf(handle), vkDestroyInstance);
  registry<Instance>().remove(keyOf(handle));
  destroy(handle, allocator);
}

VKAPI_ATTR VkResult VKAPI_CALL createDevice(VkPhysicalDevice physical,
                                            const VkDeviceCreateInfo *info,
                                            const VkAllocationCallbacks *allocator,
                                            VkDevice *handle) {
  const auto *link =
      takeLink<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
  if (link == nullptr)
    return VK_ERROR_INITIALIZATION_FAILED;
  auto device = std::make_shared<Device>(instanceOf(physical).settings.cacheDirectory);
  device->getProcAddr = link->pfnNextGetDeviceProcAddr;
  const auto create = reinterpret_cast<PFN_vkCreateDevice>(
      link->pfnNextGetInstanceProcAddr(instanceOf(physical).handle, "vkCreateDevice"));
  const VkResult result =
      createHidingFeatures(physical, *info, *device, [&](const VkDeviceCreateInfo &hidden) {
        return create(physical, &hidden, allocator, handle);
      });
  if (result != VK_SUCCESS)
    return result;

  device->functions["vkDestroyDevice"] = device->getProcAddr(*handle, "vkDestroyDevice");
  for (std::span hooks : deviceHooks())
    for (const Hook &hook : hooks)
      device->functions[hook.name] = device->getProcAddr(*handle, hook.name);
  // The hooks call these by their core names, which a device of an older version may lack.
  for (auto &[name, function] : device->functions)
    for (const char *suffix : {"KHR", "EXT"})
      if (function == nullptr)
        function = device->getProcAddr(*handle, (std::string(name) + suffix).c_str());
  registry<Device>().add(keyOf(*handle), device);
  return VK_SUCCESS;
}

VKAPI_ATTR void VKAPI_CALL destroyDevice(VkDevice handle, const VkAllocationCallbacks *allocator) {
  if (handle == nullptr)
    return;
  const auto destroy = SPVFIT_NEXT(deviceOf(handle), vkDestroyDevice);
  registry<Device>().remove(keyOf(handle));
  destroy(handle, allocator);
}

PFN_vkVoidFunction findDeviceHook(std::string_view name) {
  for (std::span hooks : deviceHooks())
    if (const PFN_vkVoidFunction function = find(hooks, name))
      return function;
  return nullptr;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL getDeviceProcAddr(VkDevice handle, const char *name) {
  const std::array always{Hook("vkGetDeviceProcAddr", getDeviceProcAddr),
                          Hook("vkDestroyDevice", destroyDevice)};
  if (const PFN_vkVoidFunction function = find(always, name))
    return function;
  const Device &device = deviceOf(handle);
  const PFN_vkVoidFunction next = device.getProcAddr(handle, name);
  const PFN_vkVoidFunction hook = findDeviceHook(name);
  return next != nullptr && hook != nullptr && !device.emulated.empty() ? hook : next;
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL getInstanceProcAddr(VkInstance handle, const char *name) {
  const std::array always{Hook("vkGetInstanceProcAddr", getInstanceProcAddr),
                          Hook("vkGetDeviceProcAddr", getDeviceProcAddr),
                          Hook("vkCreateInstance", createInstance),
                          Hook("vkDestroyInstance", destroyInstance),
                          Hook("vkCreateDevice", createDevice),
                          Hook("vkDestroyDevice", destroyDevice)};
  if (const PFN_vkVoidFunction function = find(always, name);
      function != nullptr || handle == nullptr)
    return function;
  const PFN_vkVoidFunction next = instanceOf(handle).getProcAddr(handle, name);
  const PFN_vkVoidFunction hook = find(featureHooks(), name);
  return next != nullptr && hook != nullptr ? hook : next;
}

VkResult describeLayer(uint32_t *count, VkLayerProperties *properties) {
  VkLayerProperties layer{{}, VK_HEADER_VERSION_COMPLETE, 1, SPVFIT_LAYER_DESCRIPTION};
  std::ranges::copy(layerName, layer.layerName);
  return answer({layer}, count, properties);
}

} // namespace

Instance &instanceOf(const void *handle) { return *registry<Instance>().find(keyOf(handle)); }
Device &deviceOf(const void *handle) { return *registry<Device>().find(keyOf(handle)); }

} // namespace spvfit::layer

VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct) {
  constexpr uint32_t interfaceVersion = 2;
  if (pVersionStruct->loaderLayerInterfaceVersion < interfaceVersion)
    return VK_ERROR_INITIALIZATION_FAILED;
  pVersionStruct->loaderLayerInterfaceVersion = interfaceVersion;
  pVersionStruct->pfnGetInstanceProcAddr = spvfit::layer::getInstanceProcAddr;
  pVersionStruct->pfnGetDeviceProcAddr = spvfit::layer::getDeviceProcAddr;
  pVersionStruct->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}

// Android's loader reads no manifest and does not negotiate. It looks for the functions below.

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL vkGetInstanceProcAddr(VkInstance instance,
                                                               const char *pName) {
  return spvfit::layer::getInstanceProcAddr(instance, pName);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL vkGetDeviceProcAddr(VkDevice device, const char *pName) {
  return spvfit::layer::getDeviceProcAddr(device, pName);
}

VKAPI_ATTR VkResult VKAPI_CALL vkEnumerateInstanceLayerProperties(uint32_t *pPropertyCount,
                                                                  VkLayerProperties *pProperties) {
  return spvfit::layer::describeLayer(pPropertyCount, pProperties);
}

VKAPI_ATTR VkResult VKAPI_CALL vkEnumerateDeviceLayerProperties(VkPhysicalDevice,
                                                                uint32_t *pPropertyCount,
                                                                VkLayerProperties *pProperties) {
  return spvfit::layer::describeLayer(pPropertyCount, pProperties);
}

VKAPI_ATTR VkResult VKAPI_CALL vkEnumerateInstanceExtensionProperties(
    const char *pLayerName, uint32_t *pPropertyCount, VkExtensionProperties *pProperties) {
  if (pLayerName == nullptr || pLayerName != spvfit::layer::layerName)
    return VK_ERROR_LAYER_NOT_PRESENT;
  return spvfit::layer::answer({{"VK_EXT_layer_settings", 2}}, pPropertyCount, pProperties);
}

VKAPI_ATTR VkResult VKAPI_CALL
vkEnumerateDeviceExtensionProperties(VkPhysicalDevice physicalDevice, const char *pLayerName,
                                     uint32_t *pPropertyCount, VkExtensionProperties *pProperties) {
  return spvfit::layer::enumerateDeviceExtensions(physicalDevice, pLayerName, pPropertyCount,
                                                  pProperties);
}

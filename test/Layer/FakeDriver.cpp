// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FakeDriver.h"

#include "spvfit/Runtime/VulkanFeatures.h"

#include <dlfcn.h>

#include <algorithm>

LayerOnFakeDriver::LayerOnFakeDriver() {
  VkNegotiateLayerInterface layer{};
  layer.loaderLayerInterfaceVersion = 2;
  reinterpret_cast<PFN_vkNegotiateLoaderLayerInterfaceVersion>(
      dlsym(dlopen(SPVFIT_LAYER, RTLD_NOW), "vkNegotiateLoaderLayerInterfaceVersion"))(&layer);
  getInstanceProcAddr = layer.pfnGetInstanceProcAddr;
  getDeviceProcAddr = layer.pfnGetDeviceProcAddr;

  functions.clear();
  DRIVER(vkCreateInstance, [](auto...) { return VK_SUCCESS; });
  DRIVER(vkCreateDevice, [](auto...) { return VK_SUCCESS; });
  DRIVER(vkGetPhysicalDeviceProperties,
         [](auto, auto *properties) { properties->apiVersion = VK_API_VERSION_1_3; });
  DRIVER(vkGetPhysicalDeviceFeatures2, [this](auto, auto *features) {
    for (auto *link = reinterpret_cast<VkBaseOutStructure *>(features); link != nullptr;
         link = link->pNext)
      spvfit::forEachFeatureField(
          *link, [&](auto, VkBool32 &field) { field = hasTypes ? VK_TRUE : VK_FALSE; });
    if (auto *model = findIn<VkPhysicalDeviceVulkanMemoryModelFeatures>(
            features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES))
      model->vulkanMemoryModel = model->vulkanMemoryModelDeviceScope = VK_TRUE;
  });
  DRIVER(vkEnumerateDeviceExtensionProperties, [this](auto, auto, uint32_t *count, auto *room) {
    *count = driverExtensions.size();
    for (size_t i = 0; room != nullptr && i < *count; ++i)
      std::ranges::copy(driverExtensions[i], room[i].extensionName);
    return VK_SUCCESS;
  });
  DRIVER(vkCreateBuffer, [this](auto, auto *info, auto, auto *buffer) {
    createdSize = info->size;
    *buffer = newHandle<VkBuffer>();
    return VK_SUCCESS;
  });
}

LayerOnFakeDriver::~LayerOnFakeDriver() {
  for (const char *name : variables)
    unsetenv(name);
}

void LayerOnFakeDriver::setVariable(const char *name, const char *value) {
  variables.push_back(name);
  setenv(name, value, 1);
}

VkResult LayerOnFakeDriver::createInstance(const void *chain) {
  VkLayerInstanceLink link{nullptr, driverFunction<VkInstance>, nullptr};
  VkLayerInstanceCreateInfo loader{
      VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, chain, VK_LAYER_LINK_INFO, {&link}};
  VkApplicationInfo application{};
  application.apiVersion = VK_API_VERSION_1_3;
  auto info = structure<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, &loader);
  info.pApplicationInfo = &application;
  return reinterpret_cast<PFN_vkCreateInstance>(getInstanceProcAddr({}, "vkCreateInstance"))(
      &info, nullptr, &instance);
}

VkResult LayerOnFakeDriver::createDevice(const void *chain,
                                         const std::vector<const char *> &extensions) {
  VkLayerDeviceLink link{nullptr, driverFunction<VkInstance>, driverFunction<VkDevice>};
  VkLayerDeviceCreateInfo loader{
      VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, chain, VK_LAYER_LINK_INFO, {&link}};
  auto info = structure<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &loader);
  info.enabledExtensionCount = extensions.size();
  info.ppEnabledExtensionNames = extensions.data();
  hasDevice = false;
  const VkResult result = CALL(vkCreateDevice)(physical, &info, nullptr, &device);
  hasDevice = result == VK_SUCCESS;
  return result;
}

void LayerOnFakeDriver::createDeviceWith(VkBool32 VkPhysicalDeviceVulkan12Features::*feature) {
  auto features = structure<VkPhysicalDeviceVulkan12Features>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  features.*feature = VK_TRUE;
  ASSERT_EQ(createInstance(), VK_SUCCESS);
  ASSERT_EQ(createDevice(&features), VK_SUCCESS);
}

VkBuffer LayerOnFakeDriver::createBuffer(VkDeviceSize size, VkBufferUsageFlags usage) {
  auto info = structure<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
  info.size = size;
  info.usage = usage;
  VkBuffer buffer = VK_NULL_HANDLE;
  EXPECT_EQ(CALL(vkCreateBuffer)(device, &info, nullptr, &buffer), VK_SUCCESS);
  return buffer;
}

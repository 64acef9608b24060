// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The layer above a stand-in for a driver, for entry points that the test devices lack.

#include <gtest/gtest.h>
#include <vulkan/vk_layer.h>

#include <dlfcn.h>

#include <map>

namespace {

/// Vulkan 1.4's VkPushDescriptorSetInfo and VkPushDescriptorSetWithTemplateInfo.
struct PushInfo {
  VkBaseInStructure base;
  VkShaderStageFlags stages;
  VkPipelineLayout layout;
  uint32_t set;
  uint32_t count;
  const VkWriteDescriptorSet *writes;
};
struct TemplatePushInfo {
  VkBaseInStructure base;
  VkDescriptorUpdateTemplate update;
  VkPipelineLayout layout;
  uint32_t set;
  const void *data;
};

/// Every handle points here, as if to the loader's table.
void *table = nullptr;
template <typename Handle> Handle handle() { return reinterpret_cast<Handle>(&table); }

VkDeviceSize pushedRange = 0;
/// The driver has its push functions only under these names.
std::string suffix;

void push(VkCommandBuffer, VkPipelineBindPoint, VkPipelineLayout, uint32_t, uint32_t,
          const VkWriteDescriptorSet *writes) {
  pushedRange = writes->pBufferInfo->range;
}
void pushTemplate(VkCommandBuffer, VkDescriptorUpdateTemplate, VkPipelineLayout, uint32_t,
                  const void *data) {
  pushedRange = static_cast<const VkDescriptorBufferInfo *>(data)->range;
}
void push2(VkCommandBuffer, const PushInfo *info) { push({}, {}, {}, 0, 1, info->writes); }
void pushTemplate2(VkCommandBuffer, const TemplatePushInfo *info) {
  pushTemplate({}, {}, {}, 0, info->data);
}

using MemoryModel = VkPhysicalDeviceVulkanMemoryModelFeatures;
constexpr auto memoryModelType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES;
bool hasEnabledDeviceScope = false;

MemoryModel *memoryModelIn(const void *chain) {
  auto *link = static_cast<VkBaseOutStructure *>(const_cast<void *>(chain));
  while (link != nullptr && link->sType != memoryModelType)
    link = link->pNext;
  return reinterpret_cast<MemoryModel *>(link);
}
void offerFeatures(VkPhysicalDevice, VkPhysicalDeviceFeatures2 *features) {
  if (MemoryModel *model = memoryModelIn(features->pNext))
    model->vulkanMemoryModel = model->vulkanMemoryModelDeviceScope = VK_TRUE;
}
VkResult noteFeatures(VkPhysicalDevice, const VkDeviceCreateInfo *info,
                      const VkAllocationCallbacks *, VkDevice *) {
  const MemoryModel *model = memoryModelIn(info->pNext);
  hasEnabledDeviceScope = model != nullptr && model->vulkanMemoryModelDeviceScope == VK_TRUE;
  return VK_SUCCESS;
}

template <typename... Arguments> PFN_vkVoidFunction doNothing(VkResult (*)(Arguments...)) {
  return reinterpret_cast<PFN_vkVoidFunction>(+[](Arguments...) { return VK_SUCCESS; });
}
template <typename... Arguments> PFN_vkVoidFunction doNothing(void (*)(Arguments...)) {
  return reinterpret_cast<PFN_vkVoidFunction>(+[](Arguments...) {});
}

template <typename Handle> PFN_vkVoidFunction driverFunction(Handle, const char *name) {
#define IDLE(function)                                                                             \
  {                                                                                                \
    #function, doNothing(PFN_##function())                                                         \
  }
  const std::map<std::string, PFN_vkVoidFunction> functions{
      IDLE(vkCreateInstance),
      IDLE(vkGetPhysicalDeviceProperties),
      {"vkGetPhysicalDeviceFeatures2", reinterpret_cast<PFN_vkVoidFunction>(offerFeatures)},
      IDLE(vkEnumerateDeviceExtensionProperties),
      {"vkCreateDevice", reinterpret_cast<PFN_vkVoidFunction>(noteFeatures)},
      IDLE(vkCreateBuffer),
      IDLE(vkCreateDescriptorUpdateTemplate),
      {"vkCmdPushDescriptorSet" + suffix, reinterpret_cast<PFN_vkVoidFunction>(push)},
      {"vkCmdPushDescriptorSet2" + suffix, reinterpret_cast<PFN_vkVoidFunction>(push2)},
      {"vkCmdPushDescriptorSetWithTemplate" + suffix,
       reinterpret_cast<PFN_vkVoidFunction>(pushTemplate)},
      {"vkCmdPushDescriptorSetWithTemplate2" + suffix,
       reinterpret_cast<PFN_vkVoidFunction>(pushTemplate2)}};
#undef IDLE
  const auto found = functions.find(name);
  return found == functions.end() ? nullptr : found->second;
}

/// Does as the loader does, for a device whose shaderInt16 is emulated.
PFN_vkGetDeviceProcAddr createDevice(void *moreFeatures = nullptr) {
  VkNegotiateLayerInterface layer{};
  layer.loaderLayerInterfaceVersion = 2;
  reinterpret_cast<PFN_vkNegotiateLoaderLayerInterfaceVersion>(
      dlsym(dlopen(SPVFIT_LAYER, RTLD_NOW), "vkNegotiateLoaderLayerInterfaceVersion"))(&layer);

  VkLayerInstanceLink instanceLink{nullptr, driverFunction<VkInstance>, nullptr};
  VkLayerInstanceCreateInfo instanceChain{
      VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, nullptr, VK_LAYER_LINK_INFO, {&instanceLink}};
  VkInstanceCreateInfo instanceInfo{};
  instanceInfo.pNext = &instanceChain;
  auto *instance = handle<VkInstance>();
  reinterpret_cast<PFN_vkCreateInstance>(layer.pfnGetInstanceProcAddr({}, "vkCreateInstance"))(
      &instanceInfo, nullptr, &instance);

  VkLayerDeviceLink deviceLink{nullptr, driverFunction<VkInstance>, driverFunction<VkDevice>};
  VkLayerDeviceCreateInfo deviceChain{
      VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, moreFeatures, VK_LAYER_LINK_INFO, {&deviceLink}};
  VkPhysicalDeviceFeatures features{};
  features.shaderInt16 = VK_TRUE;
  VkDeviceCreateInfo deviceInfo{};
  deviceInfo.pNext = &deviceChain;
  deviceInfo.pEnabledFeatures = &features;
  auto *device = handle<VkDevice>();
  reinterpret_cast<PFN_vkCreateDevice>(layer.pfnGetInstanceProcAddr(instance, "vkCreateDevice"))(
      handle<VkPhysicalDevice>(), &deviceInfo, nullptr, &device);
  return layer.pfnGetDeviceProcAddr;
}

TEST(LayerFeatures, AllowsTheScopeOfItsOwnAtomics) {
  MemoryModel model{memoryModelType, nullptr, VK_TRUE, VK_FALSE, VK_FALSE};
  createDevice(&model);
  EXPECT_TRUE(hasEnabledDeviceScope);
  EXPECT_EQ(model.vulkanMemoryModelDeviceScope, VK_FALSE) << "the program's structure changed";
  model.vulkanMemoryModel = VK_FALSE;
  createDevice(&model);
  EXPECT_FALSE(hasEnabledDeviceScope);
}

class Layer : public testing::TestWithParam<const char *> {};

TEST_P(Layer, PadsPushedDescriptors) {
  suffix = GetParam();
  const PFN_vkGetDeviceProcAddr getProcAddr = createDevice();
  auto *device = handle<VkDevice>();

  VkBufferCreateInfo bufferInfo{};
  bufferInfo.size = 64;
  VkDescriptorBufferInfo range{handle<VkBuffer>(), 0, 6};
  reinterpret_cast<PFN_vkCreateBuffer>(getProcAddr(device, "vkCreateBuffer"))(
      device, &bufferInfo, nullptr, &range.buffer);
  VkWriteDescriptorSet write{};
  write.descriptorCount = 1;
  write.descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  write.pBufferInfo = &range;

  const VkDescriptorUpdateTemplateEntry entry{0, 0, 1, write.descriptorType, 0, 0};
  VkDescriptorUpdateTemplateCreateInfo templateInfo{};
  templateInfo.descriptorUpdateEntryCount = 1;
  templateInfo.pDescriptorUpdateEntries = &entry;
  auto *update = handle<VkDescriptorUpdateTemplate>();
  reinterpret_cast<PFN_vkCreateDescriptorUpdateTemplate>(getProcAddr(
      device, "vkCreateDescriptorUpdateTemplate"))(device, &templateInfo, nullptr, &update);

  auto expectPadding = [&]<typename Function>(const char *name, Function *, auto... arguments) {
    pushedRange = 0;
    reinterpret_cast<Function *>(getProcAddr(device, (name + suffix).c_str()))(
        handle<VkCommandBuffer>(), arguments...);
    EXPECT_EQ(pushedRange, 8U) << name;
  };
  const PushInfo pushInfo{{}, 0, {}, 0, 1, &write};
  const TemplatePushInfo templatePushInfo{{}, update, {}, 0, &range};
  expectPadding("vkCmdPushDescriptorSet", push, VK_PIPELINE_BIND_POINT_COMPUTE, nullptr, 0, 1,
                &write);
  expectPadding("vkCmdPushDescriptorSetWithTemplate", pushTemplate, update, nullptr, 0, &range);
  expectPadding("vkCmdPushDescriptorSet2", push2, &pushInfo);
  expectPadding("vkCmdPushDescriptorSetWithTemplate2", pushTemplate2, &templatePushInfo);
}

INSTANTIATE_TEST_SUITE_P(CoreAndExtension, Layer, testing::Values("", "KHR"));

} // namespace

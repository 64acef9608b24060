// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Loads the layer as Android's loader does. Its Platform.cpp was compiled for Android, against
// the declarations in Bionic/, which this file defines.

#include "FakeDriver.h"

#include <android/log.h>
#include <dlfcn.h>
#include <gmock/gmock.h>
#include <sys/system_properties.h>

#include <array>

namespace {

std::map<std::string, std::string> properties;
std::string logcat;

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): Android's names.
int __android_log_write(int priority, const char *tag, const char *text) {
  logcat += std::string(priority == ANDROID_LOG_ERROR ? "E " : "W ") + tag + ": " + text;
  return 1;
}

int __system_property_get(const char *name, char *value) {
  return static_cast<int>(properties[name].copy(value, PROP_VALUE_MAX - 1));
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace {

#define EXPORTED(function) reinterpret_cast<PFN_##function>(dlsym(library, #function))

class Android : public LayerOnFakeDriver {
protected:
  void SetUp() override {
    ASSERT_NE(library, nullptr) << dlerror();
    getInstanceProcAddr = EXPORTED(vkGetInstanceProcAddr);
    getDeviceProcAddr = EXPORTED(vkGetDeviceProcAddr);
    properties.clear();
  }

  void *library = dlopen(SPVFIT_ANDROID_LAYER, RTLD_NOW);
};

TEST_F(Android, DescribesItselfBeforeThereIsAnInstance) {
  VkLayerProperties layer{};
  uint32_t count = 0;
  EXPECT_EQ(EXPORTED(vkEnumerateInstanceLayerProperties)(&count, &layer), VK_INCOMPLETE);
  EXPECT_EQ(EXPORTED(vkEnumerateDeviceLayerProperties)(nullptr, &count, nullptr), VK_SUCCESS);
  EXPECT_EQ(EXPORTED(vkEnumerateInstanceLayerProperties)(&count, &layer), VK_SUCCESS);
  EXPECT_STREQ(layer.layerName, "VK_LAYER_SPVFIT_types");

  std::array<VkExtensionProperties, 8> extensions{};
  EXPECT_EQ(
      EXPORTED(vkEnumerateInstanceExtensionProperties)(layer.layerName, &count, extensions.data()),
      VK_SUCCESS);
  EXPECT_STREQ(extensions[0].extensionName, "VK_EXT_layer_settings");
  count = extensions.size();
  EXPECT_EQ(EXPORTED(vkEnumerateDeviceExtensionProperties)(nullptr, layer.layerName, &count,
                                                           extensions.data()),
            VK_SUCCESS);
  EXPECT_STREQ(extensions[0].extensionName, "VK_KHR_shader_float16_int8");
}

TEST_F(Android, ReadsPropertiesAndLogsToLogcat) {
  properties["debug.vulkan.spvfit_types.features"] = "-Float16";
  createDeviceWith(&VkPhysicalDeviceVulkan12Features::storageBuffer8BitAccess);
  createBuffer(5, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
  EXPECT_EQ(createdSize, 8U);

  auto features = structure<VkPhysicalDeviceVulkan12Features>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  features.shaderFloat16 = VK_TRUE;
  EXPECT_EQ(createDevice(&features), VK_ERROR_FEATURE_NOT_PRESENT);
  EXPECT_THAT(logcat, testing::MatchesRegex("E VK_LAYER_SPVFIT_types: .*not offered: Float16"));
}

} // namespace

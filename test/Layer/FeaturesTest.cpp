// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FakeDriver.h"

#include "Layer/NewerVulkan.h"

#include <gmock/gmock.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <set>
#include <span>

namespace {

using testing::HasSubstr;
using Features12 = VkPhysicalDeviceVulkan12Features;
constexpr auto type12 = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;

class Features : public LayerOnFakeDriver {
protected:
  void query() {
    v12 = structure<Features12>(type12);
    all = structure<VkPhysicalDeviceFeatures2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &v12);
    CALL(vkGetPhysicalDeviceFeatures2)(physical, &all);
  }

  std::set<std::string> extensions() {
    std::array<VkExtensionProperties, 32> room{};
    uint32_t count = room.size();
    EXPECT_EQ(CALL(vkEnumerateDeviceExtensionProperties)(physical, nullptr, &count, room.data()),
              VK_SUCCESS);
    std::set<std::string> names;
    for (uint32_t i = 0; i < count; ++i)
      names.insert(room.at(i).extensionName);
    return names;
  }

  /// Returns what the driver was asked for.
  Features12 enableEverything() {
    Features12 seen{};
    DRIVER(vkCreateDevice, [&](auto, auto *info, auto...) {
      seen = *findIn<Features12>(info->pNext, type12);
      for (const char *name : std::span(info->ppEnabledExtensionNames, info->enabledExtensionCount))
        EXPECT_THAT(driverExtensions, testing::Contains(name));
      return VK_SUCCESS;
    });
    query();
    const std::set<std::string> names = extensions();
    std::vector<const char *> pointers;
    pointers.reserve(names.size());
    for (const std::string &name : names)
      pointers.push_back(name.c_str());
    EXPECT_EQ(createDevice(&all, pointers), VK_SUCCESS);
    return seen;
  }

  VkPhysicalDeviceFeatures2 all{};
  Features12 v12{};
};

TEST_F(Features, AProgramMayEnableAllThatIsAdvertised) {
  driverExtensions = {"VK_KHR_ray_tracing_pipeline", "VK_NV_ray_tracing", "VK_EXT_shader_object",
                      "VK_EXT_descriptor_buffer"};
  createInstance();
  EXPECT_FALSE(enableEverything().shaderInt8);
  EXPECT_TRUE(v12.shaderInt8 && v12.shaderFloat16 && all.features.shaderInt64);
  EXPECT_FALSE(all.features.shaderFloat64 || v12.shaderBufferInt64Atomics ||
               v12.shaderSubgroupExtendedTypes);
  EXPECT_EQ(extensions().size(), 7U);
}

TEST_F(Features, AllowsTheScopeOfItsOwnAtomics) {
  bool hasScope = false;
  DRIVER(vkCreateDevice, [&](auto, auto *info, auto...) {
    hasScope = findIn<Features12>(info->pNext, type12)->vulkanMemoryModelDeviceScope == VK_TRUE;
    return VK_SUCCESS;
  });
  createDeviceWith(&Features12::vulkanMemoryModel);
  EXPECT_TRUE(hasScope);
  createDeviceWith(&Features12::shaderInt8);
  EXPECT_FALSE(hasScope);
}

/// The chain is read-only, and the unknown structure straddles two pages, or ends with the last.
TEST_F(Features, LeavesAChainWithAnUnknownStructureAlone) {
  struct Unknown {
    VkBaseOutStructure base;
    std::array<uint32_t, 40> fields;
  };
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): no header has it.
  const auto unknownType = static_cast<VkStructureType>(1000999000);
  const size_t page = getpagesize();
  for (size_t offset : {page - 24, 2 * page - sizeof(Unknown)}) {
    auto *memory = static_cast<char *>(
        mmap(nullptr, 3 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    auto *features = new (memory) Features12(structure<Features12>(type12));
    features->shaderInt8 = features->vulkanMemoryModel = VK_TRUE;
    auto *unknown = new (memory + offset)
        Unknown{{unknownType, reinterpret_cast<VkBaseOutStructure *>(features)}, {}};
    unknown->fields.fill(7);
    mprotect(memory, 2 * page, PROT_READ);
    mprotect(memory + 2 * page, page, PROT_NONE);

    DRIVER(vkCreateDevice, [&](auto, auto *info, auto...) {
      EXPECT_EQ(findIn<Unknown>(info->pNext, unknownType)->fields, unknown->fields);
      EXPECT_FALSE(findIn<Features12>(info->pNext, type12)->shaderInt8);
      return VK_ERROR_DEVICE_LOST;
    });
    createInstance();
    EXPECT_EQ(createDevice(unknown), VK_ERROR_DEVICE_LOST);
    munmap(memory, 3 * page);
  }
}

TEST_F(Features, AddsAndHides) {
  setVariable("SPVFIT_LAYER_FEATURES", " +Float64, -Float16,+Int64Atomics,");
  createInstance();
  EXPECT_FALSE(enableEverything().shaderSharedInt64Atomics);
  EXPECT_TRUE(all.features.shaderFloat64 && v12.shaderSharedInt64Atomics && v12.shaderInt8);
  EXPECT_FALSE(v12.shaderFloat16);
  EXPECT_TRUE(extensions().contains("VK_KHR_shader_atomic_int64"));

  v12.shaderFloat16 = VK_TRUE;
  EXPECT_EQ(createDevice(&all), VK_ERROR_FEATURE_NOT_PRESENT);
}

TEST_F(Features, HidesWhatTheDriverHasAndWhatRestsOnIt) {
  hasTypes = true;
  driverExtensions = {"VK_KHR_shader_float16_int8", "VK_KHR_shader_atomic_int64",
                      "VK_KHR_cooperative_matrix"};
  setVariable("SPVFIT_LAYER_FEATURES", "-Int64,-Float16");
  createInstance();
  EXPECT_TRUE(enableEverything().shaderInt8);
  EXPECT_FALSE(all.features.shaderInt64 || v12.shaderBufferInt64Atomics || v12.shaderFloat16);
  EXPECT_TRUE(extensions().contains("VK_KHR_shader_float16_int8"));
  EXPECT_FALSE(extensions().contains("VK_KHR_shader_atomic_int64"));
  EXPECT_FALSE(extensions().contains("VK_KHR_cooperative_matrix"));
}

TEST_F(Features, EmulatesByForce) {
  hasTypes = true;
  setVariable("SPVFIT_LAYER_EMULATE", "Int64,StorageBuffer8BitAccess");
  createInstance();
  const Features12 seen = enableEverything();
  EXPECT_TRUE(all.features.shaderInt64 && v12.storageBuffer8BitAccess &&
              v12.uniformAndStorageBuffer8BitAccess);
  EXPECT_FALSE(v12.shaderBufferInt64Atomics);
  EXPECT_FALSE(seen.storageBuffer8BitAccess || seen.uniformAndStorageBuffer8BitAccess);
  EXPECT_TRUE(seen.shaderInt8 && seen.storagePushConstant8);
}

TEST_F(Features, TakesSettingsFromTheProgramUnlessTheUserGivesThem) {
  using namespace spvfit::layer;
  const std::array values{"-Int8", "+Float64"};
  const char *other = "-Int64";
  std::array settings{LayerSetting{"VK_LAYER_other", "features", LayerSetting::strings, 1,
                                   static_cast<const void *>(&other)},
                      LayerSetting{"VK_LAYER_SPVFIT_types", "features", LayerSetting::strings, 2,
                                   static_cast<const void *>(values.data())}};
  const LayerSettingsCreateInfo info{{layerSettingsType, nullptr}, 2, settings.data()};
  createInstance(&info);
  query();
  EXPECT_TRUE(all.features.shaderFloat64 && all.features.shaderInt64 && !v12.shaderInt8);

  settings[1].type = 0;
  EXPECT_EQ(createInstance(&info), VK_ERROR_INITIALIZATION_FAILED);

  setVariable("SPVFIT_LAYER_FEATURES", "-Int16");
  createInstance(&info);
  query();
  EXPECT_TRUE(v12.shaderInt8 && !all.features.shaderInt16 && !all.features.shaderFloat64);
}

TEST_F(Features, NamesTheFaultInASetting) {
  for (const auto &[name, value, message] :
       {std::array{"SPVFIT_LAYER_FEATURES", "Int8", "'Int8' needs a sign"},
        std::array{"SPVFIT_LAYER_EMULATE", "Flaot16", "unknown capability 'Flaot16'"},
        std::array{"SPVFIT_LAYER_FLOATS", "fast", "unknown kind of floats 'fast'"}}) {
    setVariable(name, value);
    testing::internal::CaptureStderr();
    EXPECT_EQ(createInstance(), VK_ERROR_INITIALIZATION_FAILED);
    EXPECT_THAT(testing::internal::GetCapturedStderr(),
                HasSubstr(std::string(name) + ": " + message));
    unsetenv(name);
  }
}

} // namespace

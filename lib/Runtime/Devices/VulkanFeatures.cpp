// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Runtime/VulkanFeatures.h"
#include "Core/Target/Capabilities.h"

#include <algorithm>

namespace spvfit {
namespace {

/// Vulkan's summary structures repeat the names of fields, so the names alone tell.
template <typename Structure> void visitFields(Structure &features, const FeatureVisitor &visit) {
#define SPVFIT_CAPABILITY(name, spirv, feature, ...)                                               \
  if constexpr (requires { features.feature; })                                                    \
    visit(Capability::name, features.feature);
#include "Core/Target/Capabilities.def"
}

template <typename Structure>
void visitAs(VkBaseOutStructure &structure, const FeatureVisitor &visit) {
  visitFields(reinterpret_cast<Structure &>(structure), visit);
}

} // namespace

void forEachFeatureField(VkBaseOutStructure &structure, const FeatureVisitor &visit) {
  switch (structure.sType) {
  case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2:
    visitFields(reinterpret_cast<VkPhysicalDeviceFeatures2 &>(structure).features, visit);
    break;
  case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES:
    visitAs<VkPhysicalDeviceShaderFloat16Int8Features>(structure, visit);
    break;
  case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES:
    visitAs<VkPhysicalDevice8BitStorageFeatures>(structure, visit);
    break;
  case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES:
    visitAs<VkPhysicalDevice16BitStorageFeatures>(structure, visit);
    break;
  case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES:
    visitAs<VkPhysicalDeviceShaderAtomicInt64Features>(structure, visit);
    break;
  case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES:
    visitAs<VkPhysicalDeviceShaderSubgroupExtendedTypesFeatures>(structure, visit);
    break;
  case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES:
    visitAs<VkPhysicalDeviceVulkan11Features>(structure, visit);
    break;
  case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES:
    visitAs<VkPhysicalDeviceVulkan12Features>(structure, visit);
    break;
  default:
    if (structure.sType == BFloat16Features::type)
      visitAs<BFloat16Features>(structure, visit);
    else if (structure.sType == Float8Features::type)
      visitAs<Float8Features>(structure, visit);
    break;
  }
}

void forEachFeature(VkPhysicalDeviceFeatures &features, const FeatureVisitor &visit) {
  visitFields(features, visit);
}

void forEachFeature(VkBaseOutStructure &structure, const FeatureVisitor &visit) {
  forEachFeatureField(structure, [&](Capability capability, VkBool32 &field) {
    const Subject::Kind kind = factsOf(capability).subject.kind;
    if (kind != Subject::Kind::Subgroups)
      visit(kind == Subject::Kind::Atomics ? Capability::Int64Atomics : capability, field);
  });
}

Target targetForVersion(uint32_t apiVersion) {
  constexpr uint32_t newestMinor = 4;
  return *Target::forEnvironment(
      "vulkan1." + std::to_string(std::min(VK_API_VERSION_MINOR(apiVersion), newestMinor)));
}

void enableFeatures(Target &target, std::span<const Capability> features,
                    bool hasWorkgroupInt64Atomics) {
  for (Capability feature : features)
    target.enable(feature == Capability::Int64Atomics ? Capability::BufferInt64Atomics : feature);
  if (hasWorkgroupInt64Atomics)
    target.enable(Capability::WorkgroupInt64Atomics);
  target.isDevice = true;
}

DeviceLimits limitsOf(const VkPhysicalDeviceLimits &limits) {
  return {limits.maxComputeSharedMemorySize, limits.maxComputeWorkGroupInvocations,
          std::to_array(limits.maxComputeWorkGroupSize),
          limits.maxPerStageDescriptorStorageBuffers};
}

std::vector<VkExtensionProperties>
extensionsOf(VkPhysicalDevice device, PFN_vkEnumerateDeviceExtensionProperties enumerate) {
  if (enumerate == nullptr)
    return {};
  uint32_t count = 0;
  enumerate(device, nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> extensions(count);
  enumerate(device, nullptr, &count, extensions.data());
  extensions.resize(count);
  return extensions;
}

VulkanFeatures::VulkanFeatures() {
  core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
  core.pNext = &small;
  small.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES;
  small.pNext = &storage8;
  storage8.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES;
  storage8.pNext = &storage16;
  storage16.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES;
  storage16.pNext = &atomic64;
  atomic64.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES;
  atomic64.pNext = &subgroupTypes;
  subgroupTypes.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES;
}

void VulkanFeatures::linkExtensions(std::span<const VkExtensionProperties> listed) {
  auto isListed = [&](Capability capability) {
    return std::ranges::any_of(listed, [&](const VkExtensionProperties &extension) {
      return factsOf(capability).vulkanExtension.name == extension.extensionName;
    });
  };
  subgroupTypes.pNext = nullptr;
  if (isListed(Capability::BFloat16TypeKHR))
    bfloat16.pNext = std::exchange(subgroupTypes.pNext, &bfloat16);
  if (isListed(Capability::Float8EXT))
    float8.pNext = std::exchange(subgroupTypes.pNext, &float8);
  if (isListed(Capability::SignedZeroInfNanPreserve))
    floatControls.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES;
}

void VulkanFeatures::readProperties(VkPhysicalDevice device,
                                    PFN_vkGetPhysicalDeviceProperties2 getProperties) {
  VkPhysicalDeviceProperties2 properties{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &floatControls, {}};
  if (getProperties != nullptr &&
      floatControls.sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES)
    getProperties(device, &properties);
}

VkBool32 &VulkanFeatures::operator[](Capability capability) {
  if (capability == Capability::Int64Atomics)
    capability = Capability::BufferInt64Atomics;
  VkBool32 *found = nullptr;
  const FeatureVisitor visit = [&](Capability visited, VkBool32 &field) {
    if (visited == capability)
      found = &field;
  };
  std::apply([&](auto &...structures) { (visitFields(structures, visit), ...); },
             std::tie(core.features, small, storage8, storage16, atomic64, subgroupTypes, bfloat16,
                      float8, floatControls));
  return *found;
}

void VulkanFeatures::unlinkUnused() {
  for (auto *link = reinterpret_cast<VkBaseOutStructure *>(&core); link->pNext != nullptr;) {
    bool isUsed = false;
    forEachFeatureField(*link->pNext,
                        [&](Capability, VkBool32 &field) { isUsed |= field == VK_TRUE; });
    if (isUsed)
      link = link->pNext;
    else
      link->pNext = link->pNext->pNext;
  }
}

std::vector<Capability> VulkanFeatures::enabled() {
  std::vector<Capability> found;
  for (Capability capability : allCapabilities())
    if ((*this)[capability] == VK_TRUE)
      found.push_back(capability);
  return found;
}

const char *VulkanFeatures::extensionFor(Capability capability) {
  const Extension &extension = factsOf(capability).vulkanExtension;
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the name is a whole literal.
  return extension.coreSinceMinor > 1 ? extension.name.data() : nullptr;
}

} // namespace spvfit

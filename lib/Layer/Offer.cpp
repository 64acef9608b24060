// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Offer.h"

#include "Core/Target/Capabilities.h"

#include <algorithm>
#include <array>

namespace spvfit::layer {
namespace {

/// Shaders that use these extensions at these types are refused, so they go when the type does.
constexpr auto needNativeTypes = std::to_array<std::pair<std::string_view, Capability>>({
    {"VK_KHR_cooperative_matrix", Capability::Float16},
    {"VK_KHR_cooperative_matrix", Capability::Int8},
    {"VK_NV_cooperative_matrix", Capability::Float16},
    {"VK_NV_cooperative_matrix", Capability::Int8},
    {"VK_NV_cooperative_matrix2", Capability::Float16},
    {"VK_NV_cooperative_matrix2", Capability::Int8},
    {"VK_NV_cooperative_vector", Capability::Float16},
    {"VK_NV_cooperative_vector", Capability::Int8},
    {"VK_EXT_shader_atomic_float2", Capability::Float16},
    {"VK_NV_shader_atomic_float16_vector", Capability::Float16},
    {"VK_EXT_shader_image_atomic_int64", Capability::Int64},
});

template <typename Predicate>
bool anyCapabilityOf(std::string_view extension, Predicate predicate) {
  return std::ranges::any_of(allCapabilities(), [&](Capability capability) {
    return factsOf(capability).vulkanExtension.name == extension && predicate(capability);
  });
}

} // namespace

bool lists(std::span<const VkExtensionProperties> extensions, std::string_view name) {
  return std::ranges::any_of(extensions, [&](const VkExtensionProperties &listed) {
    return name == listed.extensionName;
  });
}

Extensions emulatedExtensions() {
  Extensions extensions;
  for (Capability capability : allCapabilities())
    if (const std::string_view name = factsOf(capability).vulkanExtension.name;
        !name.empty() && !lists(extensions, name) &&
        factsOf(capability).subject.kind != Subject::Kind::FloatMode)
      std::ranges::copy(name, extensions.emplace_back(VkExtensionProperties{{}, 1}).extensionName);
  return extensions;
}

bool Offer::has(Capability capability) const {
  const Capability implied = factsOf(capability).implies;
  if (settings.hidden.contains(capability) || (implied != capability && !has(implied)))
    return false;
  return isNative(capability) || settings.added.contains(capability) ||
         (settings.forced.contains(capability) && ofDriver.contains(capability));
}

bool Offer::isNative(Capability capability) const {
  const Capability implied = factsOf(capability).implies;
  return ofDriver.contains(capability) && !settings.forced.contains(capability) &&
         !settings.hidden.contains(capability) && (implied == capability || isNative(implied));
}

bool Offer::isTakenFromDriver(Capability capability) const {
  return ofDriver.contains(capability) && !isNative(capability);
}

Extensions Offer::extensions(Extensions listed) const {
  auto isOffered = [&](std::string_view name) {
    return anyCapabilityOf(name, [&](Capability capability) { return has(capability); });
  };
  std::erase_if(listed, [&](const VkExtensionProperties &extension) {
    const std::string_view name = extension.extensionName;
    if (std::ranges::any_of(needNativeTypes, [&](const auto &need) {
          return need.first == name && isTakenFromDriver(need.second);
        }))
      return true;
    return !isOffered(name) && anyCapabilityOf(name, [&](Capability capability) {
      return isTakenFromDriver(capability);
    });
  });
  for (const VkExtensionProperties &extension : emulatedExtensions())
    if (isOffered(extension.extensionName) && !lists(listed, extension.extensionName))
      listed.push_back(extension);
  return listed;
}

} // namespace spvfit::layer

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Chain.h"

#include "Platform.h"

#include <vulkan/vk_layer.h>

#include <cstring>
#include <map>

namespace spvfit::layer {
namespace {

/// An unknown structure must be copied when what follows it changes, and so gets this many bytes.
/// The largest that Vulkan 1.4 chains to a device or a shader stage has 240.
constexpr size_t largestStructure = 1024;

/// Zero if it is unknown.
size_t sizeOf(VkStructureType type) {
  static const std::map<int, size_t> sizes{
      {VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, sizeof(VkLayerDeviceCreateInfo)},
#include "StructureSizes.inc"
  };
  const auto found = sizes.find(type);
  return found == sizes.end() ? 0 : found->second;
}

} // namespace

Chain::Chain(const void *original, const Editor &edit) {
  std::vector<VkBaseOutStructure *> links;
  for (auto *link = static_cast<VkBaseOutStructure *>(const_cast<void *>(original));
       link != nullptr; link = link->pNext)
    links.push_back(link);

  // From the end, so that a tail without changes stays the program's own.
  for (; !links.empty(); links.pop_back()) {
    VkBaseOutStructure *link = links.back();
    const size_t size = sizeOf(link->sType);
    if (size == 0 && link->pNext == head) {
      head = link;
      continue;
    }
    std::vector<std::byte> &bytes = copies.emplace_back(size != 0 ? size : largestStructure);
    auto *copy = reinterpret_cast<VkBaseOutStructure *>(bytes.data());
    if (size == 0) {
      const bool isCopied = copyWhileReadable(link, bytes) >= sizeof *link;
      copy->pNext = head;
      head = isCopied ? copy : link;
      continue;
    }
    std::memcpy(bytes.data(), link, size);
    if (!edit(*copy))
      continue;
    copy->pNext = head;
    head = std::memcmp(bytes.data(), link, size) == 0 ? link : copy;
  }
}

} // namespace spvfit::layer

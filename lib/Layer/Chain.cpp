// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Chain.h"

#include <vulkan/vk_layer.h>

#include <cstring>
#include <map>

namespace spvfit::layer {
namespace {

/// Zero if it is unknown.
size_t sizeOf(VkStructureType type) {
  static const std::map<VkStructureType, size_t> sizes{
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
    if (const size_t size = sizeOf(link->sType)) {
      auto *copy =
          reinterpret_cast<VkBaseOutStructure *>(copies.emplace_back((size + 7) / 8).data());
      std::memcpy(copy, link, size);
      if (!edit(*copy))
        continue;
      copy->pNext = head;
      head = std::memcmp(copies.back().data(), link, size) == 0 ? link : copy;
      continue;
    }
    if (link->pNext != head) {
      relinked.emplace_back(link, link->pNext);
      link->pNext = head;
    }
    head = link;
  }
}

Chain::~Chain() {
  for (const auto &[link, next] : relinked)
    link->pNext = next;
}

} // namespace spvfit::layer

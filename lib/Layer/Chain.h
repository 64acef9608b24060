// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A copy of a pNext chain that the layer may edit. The program's may be read-only.

#ifndef SPVFIT_LIB_LAYER_CHAIN_H
#define SPVFIT_LIB_LAYER_CHAIN_H

#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <functional>
#include <vector>

namespace spvfit::layer {

template <typename Structure>
const Structure *findInChain(const void *chain, VkStructureType type) {
  const auto *link = static_cast<const VkBaseInStructure *>(chain);
  while (link != nullptr && link->sType != type)
    link = link->pNext;
  return reinterpret_cast<const Structure *>(link);
}

class Chain {
public:
  /// Edits a structure, and says whether it stays in the chain.
  using Editor = std::function<bool(VkBaseOutStructure &)>;

  /// Structures that are newer than the layer's headers are kept as they are.
  Chain(const void *original, const Editor &edit);
  Chain(const Chain &) = delete;
  Chain &operator=(const Chain &) = delete;

  const void *get() const { return head; }

private:
  VkBaseOutStructure *head = nullptr;
  std::vector<std::vector<std::byte>> copies;
};

} // namespace spvfit::layer

#endif // SPVFIT_LIB_LAYER_CHAIN_H

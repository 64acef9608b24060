// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A map from ids. They are dense, so it is an array, in pages that are made as they are needed.

#ifndef SPVFIT_SPIRV_IDMAP_H
#define SPVFIT_SPIRV_IDMAP_H

#include "spvfit/SPIRV/Module.h"

#include <array>
#include <memory>
#include <optional>
#include <stdexcept>

namespace spvfit::spirv {

/// Values never move. Any word may be looked up, but only an id below a module's bound added.
template <typename Value> class IdMap {
public:
  /// Null if there is none.
  const Value *find(Id id) const {
    const size_t number = id.value / pageSize;
    if (number >= pages.size() || !pages[number])
      return nullptr;
    const std::optional<Value> &slot = (*pages[number])[id.value % pageSize];
    return slot ? &*slot : nullptr;
  }
  bool contains(Id id) const { return find(id) != nullptr; }
  const Value &at(Id id) const {
    if (const Value *found = find(id))
      return *found;
    throw std::out_of_range("IdMap::at");
  }

  Value &operator[](Id id) {
    std::optional<Value> &slot = slotFor(id);
    return slot ? *slot : slot.emplace(Value());
  }
  /// Keeps a value that is there already.
  void add(Id id, Value value) {
    if (std::optional<Value> &slot = slotFor(id); !slot)
      slot = std::move(value);
  }

private:
  static constexpr size_t pageSize = 128;
  using Page = std::array<std::optional<Value>, pageSize>;

  std::optional<Value> &slotFor(Id id) {
    const size_t number = id.value / pageSize;
    if (number >= pages.size())
      pages.resize(number + 1);
    if (!pages[number])
      pages[number] = std::make_unique<Page>();
    return (*pages[number])[id.value % pageSize];
  }

  std::vector<std::unique_ptr<Page>> pages;
};

} // namespace spvfit::spirv

#endif // SPVFIT_SPIRV_IDMAP_H

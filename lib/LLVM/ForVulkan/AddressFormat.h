// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A pointer on Vulkan is two words: an offset, then the tag of its root. To be
// stored, or turned into an integer, it is packed into an address.

#ifndef SPVFIT_LIB_LLVM_FORVULKAN_ADDRESSFORMAT_H
#define SPVFIT_LIB_LLVM_FORVULKAN_ADDRESSFORMAT_H

#include "spvfit/Core/Integer.h"

#include <optional>

namespace spvfit {

inline Integer makePointer(Node offset, Node tag) { return Integer({offset, tag}); }
inline Node offsetIn(const Integer &pointer) { return pointer.dirtyWords()[0]; }
inline Node tagIn(const Integer &pointer) { return pointer.dirtyWords()[1]; }

/// In these two an offset counts in units of `unit` bytes. Null has tag 0, and address 0.
Integer nullPointer(Graph &graph, unsigned unit);
/// The offset plus a bias, which keeps a pointer just before an object below the object's start.
Node biasedOffset(const Integer &pointer, unsigned unit);

/// An address, of 32 or 64 bits, has the tag in its top bits and the biased offset in its lowest.
class AddressFormat {
public:
  explicit AddressFormat(uint32_t highestTag = 1);

  Integer encode(const Integer &pointer, unsigned bits) const;
  Integer decode(const Integer &address) const;
  /// The address at which a root starts.
  uint64_t startOf(uint32_t tag, unsigned bits) const;
  /// The size of the largest root whose addresses decode, if the tag takes bits from the offset.
  std::optional<uint32_t> sizeLimit(unsigned bits) const;

private:
  /// Of the tag, within the top word.
  unsigned shift;
};

} // namespace spvfit

#endif // SPVFIT_LIB_LLVM_FORVULKAN_ADDRESSFORMAT_H

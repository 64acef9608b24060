// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "AddressFormat.h"

#include "spvfit/Core/TypePlan.h"

#include <algorithm>
#include <bit>

namespace spvfit {

static constexpr uint32_t bias = 1U << 16;

Integer nullPointer(Graph &graph, unsigned unit) {
  return makePointer(graph.word(0 - bias / unit), graph.word(0));
}

Node biasedOffset(const Integer &pointer, unsigned unit) { return offsetIn(pointer) + bias / unit; }

AddressFormat::AddressFormat(uint32_t highestTag)
    : shift(hostWordBits - std::bit_width(highestTag)) {}

Integer AddressFormat::encode(const Integer &pointer, unsigned bits) const {
  const Node tag = tagIn(pointer) << shift;
  const Node offset = biasedOffset(pointer, 1);
  return bits == 64 ? Integer({offset, tag}) : Integer(tag + offset);
}

Integer AddressFormat::decode(const Integer &address) const {
  const Node low = address.lowWord();
  if (address.width() != 64)
    return makePointer((low & lowMask(shift)) - bias, low >> shift);
  // The nearest root: a sum that strays far from one may have carried or borrowed.
  return makePointer(low - bias, (address.dirtyWords()[1] + (1U << shift) / 2) >> shift);
}

uint64_t AddressFormat::startOf(uint32_t tag, unsigned bits) const {
  Graph graph(hostWordBits);
  const Integer address = encode(makePointer(graph.word(0), graph.word(tag)), bits);
  const uint64_t high = bits == 64 ? address.dirtyWords()[1].immediate() : 0;
  return high << hostWordBits | address.lowWord().immediate();
}

std::optional<uint32_t> AddressFormat::sizeLimit(unsigned bits) const {
  if (bits == 64)
    return std::nullopt;
  return (1U << shift) - std::min(2 * bias, 1U << shift);
}

} // namespace spvfit

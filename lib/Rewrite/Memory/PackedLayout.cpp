// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PackedLayout.h"

namespace spvfit::rewriter {

static Node alignedTo(Node offset, unsigned alignment) {
  return (offset + (alignment - 1)) & ~(alignment - 1);
}

unsigned PackedLayout::alignmentOf(const Type &type) const {
  unsigned alignment = 1;
  input.contains(type, [&](const Type &number) {
    alignment = std::max(alignment, std::min(number.scalar.bytesInMemory(), 4U));
    return false;
  });
  return alignment;
}

Node PackedLayout::offsetOf(const Type &structure, size_t member) const {
  Node offset = graph.word(0);
  for (size_t i = 0; i < member; ++i) {
    const Type &earlier = input.type(structure.members.at(i));
    offset = alignedTo(offset, alignmentOf(earlier)) + sizeOf(earlier);
  }
  return alignedTo(offset, alignmentOf(member < structure.members.size()
                                           ? input.type(structure.members[member])
                                           : structure));
}

Node PackedLayout::sizeOf(const Type &type) const {
  if (type.isNumber())
    return graph.word(input.countScalars(type) * type.scalar.bytesInMemory());
  if (!type.isArray())
    return offsetOf(type, type.members.size());
  const std::optional<uint32_t> fixed = input.numChildren(type);
  const Node length = fixed || !specialized ? graph.word(fixed.value_or(0))
                                            : specialized(idAt(input.definition(type.id), 1));
  return length * sizeOf(input.type(type.element));
}

} // namespace spvfit::rewriter

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Place.h"

#include "PackedLayout.h"
#include "spvfit/Core/Recipes.h"

#include <bit>

namespace spvfit::rewriter {

Result<ChildLayout> layoutOfChild(const Input &input, Graph &graph, const StoredType &parent,
                                  uint32_t member) {
  const Type &type = *parent.type;
  const Type &child = input.type(type.child(member));
  if (const PackedLayout packed(input, graph); parent.isPacked)
    return type.is(spv::OpTypeStruct)
               ? ChildLayout{{&child, {}, true}, packed.offsetOf(type, member).immediate(), 0}
               : ChildLayout{{&child, {}, true}, 0, packed.sizeOf(child).immediate()};
  if (type.is(spv::OpTypeStruct)) {
    const MatrixLayout matrix{
        input.decoration(type.id, spv::DecorationMatrixStride, member).value_or(0),
        input.decoration(type.id, spv::DecorationRowMajor, member).has_value()};
    if (const std::optional<uint32_t> offset =
            input.decoration(type.id, spv::DecorationOffset, member))
      return ChildLayout{{&child, matrix}, *offset, 0};
    return Diagnostic{"a member has no Offset"};
  }
  uint32_t stride = type.scalar.bytesInMemory();
  if (type.isArray())
    stride = input.decoration(type.id, spv::DecorationArrayStride).value_or(0);
  else if (type.is(spv::OpTypeMatrix) != parent.matrix.isRowMajor)
    stride = parent.matrix.stride;
  if (stride == 0)
    return Diagnostic{"no ArrayStride or MatrixStride is known for this pointer"};
  return ChildLayout{{&child, parent.matrix}, 0, stride};
}

void Place::advance(const Integer &count, uint32_t stride) {
  Integer steps = resize(count, position.width(), Signedness::Signed);
  int64_t bytes = stride;
  if (root != nullptr && steps.isConstant()) { // One long step may keep the unit larger.
    bytes *= static_cast<int32_t>(steps.lowWord().immediate());
    steps = steps.constant(1);
  }
  const unsigned unit = 1U << std::countr_zero(unitBytes | static_cast<uint32_t>(bytes));
  position = position * position.constant(unitBytes / unit) +
             steps * steps.constant(static_cast<uint32_t>(bytes / unit));
  unitBytes = unit;
}

Place Place::after(uint32_t bytes) const {
  Place moved = *this;
  moved.advance(position.constant(1), bytes);
  return moved;
}

Integer Place::encode() const {
  return root == nullptr ? position : Integer({position.lowWord() * unitBytes, descriptor});
}

} // namespace spvfit::rewriter

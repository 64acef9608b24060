// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Pointers.h"

#include "StageInterface.h"
#include "spvfit/Core/Recipes.h"

#include <bit>

namespace spvfit::rewriter {
namespace {

constexpr unsigned lookBackDepth = 4;

} // namespace

/// Reads the arithmetic behind a 32-bit index too, which may show where in a word it leads.
Integer Pointers::indexInDetail(Id index, unsigned depth) {
  if (depth == 0 || input.typeOf(index).scalar != Scalar::integer(32) ||
      index.value >= input.module.bound)
    return values.scalarOf(index);
  const Instruction &definition = input.definition(index);
  auto operand = [&](size_t position) {
    return resize(indexInDetail(idAt(definition, position), depth - 1), 32);
  };
  auto byConstant = [&] {
    return input.constant(idAt(definition, 0)) || input.constant(idAt(definition, 1));
  };
  if (definition.opcode == spv::OpIAdd)
    return operand(0) + operand(1);
  if (definition.opcode == spv::OpIMul && byConstant())
    return operand(0) * operand(1);
  if (definition.opcode == spv::OpBitwiseOr && byConstant())
    return operand(0) | operand(1);
  if (definition.opcode == spv::OpShiftLeftLogical && input.constant(idAt(definition, 1)))
    return shiftLeft(operand(0), operand(1).lowWord());
  return values.scalarOf(index);
}

PackedLayout Pointers::packedLayout() {
  return {input, graph, [this](Id length) { return values.scalarOf(length).lowWord(); }};
}

void Pointers::advancePacked(Place &place, Id count, const Type &element) {
  const PackedLayout layout = packedLayout();
  const Node stride = layout.sizeOf(element);
  const unsigned unit = stride.isConstant() ? stride.immediate() : layout.alignmentOf(element);
  const Integer steps =
      resize(indexInDetail(count, unit % 4 == 0 ? 0 : lookBackDepth), 32, Signedness::Signed);
  place.advance(stride.isConstant() ? steps : steps * Integer(stride / unit), unit);
}

void Pointers::stepIntoPacked(Place &place, Id index) {
  const Type &parent = *place.stored.type;
  const uint32_t member = input.constant(index).value_or(0);
  const Type &child = input.type(parent.child(member));
  place.stored.type = &child;
  if (!parent.is(spv::OpTypeStruct)) {
    advancePacked(place, index, child);
    return;
  }
  const PackedLayout layout = packedLayout();
  const unsigned unit = layout.alignmentOf(child);
  place.advance(Integer(layout.offsetOf(parent, member) / unit), unit);
}

Status Pointers::visitFlatChain(const Instruction &chain, const Chain &parts) {
  const Id base = parts.base;
  Place place = places.placeOf(base, parts.type);
  if (place.root != nullptr && place.root->descriptors != nullptr && base == place.root->variable) {
    if (!parts.type.isArray())
      return refuse(chain, "it takes an array of descriptors for something else");
    place.stored = {place.root->descriptors};
  }
  std::span indices = std::span(chain.operands).subspan(parts.firstIndex);
  if (parts.stepsOverElements) {
    const Id steps = idAt(chain, parts.firstIndex);
    const Integer count = values.scalarOf(steps);
    if (place.stored.isPacked)
      advancePacked(place, steps, *place.stored.type);
    else if (place.root != nullptr && place.stored.type == place.root->block)
      place.descriptor = place.descriptor + resize(count, 32, Signedness::Signed).lowWord();
    else if (const auto stride =
                 input.decoration(input.typeOf(base).id, spv::DecorationArrayStride))
      place.advance(count, *stride);
    else
      return refuse(chain, "the pointer's type has no ArrayStride");
    indices = indices.subspan(1);
  }
  for (Operand index : indices) {
    if (place.stored.isPacked) {
      stepIntoPacked(place, index.id());
      continue;
    }
    if (place.root != nullptr && place.stored.type == place.root->descriptors) {
      place.descriptor = values.scalarOf(index.id()).lowWord();
      place.isNonUniform |= input.decoration(index.id(), spv::DecorationNonUniform).has_value();
      place.stored = {place.root->block};
      continue;
    }
    const Result<ChildLayout> layout =
        layoutOfChild(input, graph, place.stored, input.constant(index.id()).value_or(0));
    if (!layout)
      return refuse(chain, layout.error().message);
    place = place.after(layout->offset);
    place.advance(indexInDetail(index.id(), layout->stride % 4 == 0 ? 0 : lookBackDepth),
                  layout->stride);
    place.mayDiverge |= !place.stored.type->isArray() && !input.constant(index.id());
    place.stored = layout->child;
  }
  place.isNonUniform |= input.decoration(chain.result, spv::DecorationNonUniform).has_value();
  // Elsewhere a pointer is only an offset, which does not say how a matrix lies.
  if (place.stored.matrix.isRowMajor && place.stored.type->is(spv::OpTypeVector) &&
      roots.origins.isPassedOn(chain.result))
    return refuse(chain, "a pointer to a column of a row-major matrix can only be used directly");
  places.definePlace(chain.result, place);
  return Success{};
}

Status Pointers::visitAccessChain(const Instruction &chain) {
  const Chain parts = decodeChain(input, chain);
  const Id base = parts.base;
  if (places.isFlat(base, parts.type))
    return visitFlatChain(chain, parts);

  Instruction mapped = chain;
  const Type &pointer = input.typeOf(base);
  const Type *type = &parts.type;
  std::optional<Place> moved;
  for (size_t i = parts.firstIndex; i < chain.operands.size(); ++i) {
    const Id index = idAt(chain, i);
    const bool isStep = i == parts.firstIndex && parts.stepsOverElements;
    if (type->is(spv::OpTypeVector) && type->scalar.width > 32 &&
        isRetypedInterface(input, types, base)) {
      mapped.operands.pop_back();
      const Id pointerType =
          builder.pointerType(input.typeOf(base).storage, types.interfaceType(*type));
      places.lanePointers[chain.result] = {
          output.compute(chain.opcode, pointerType, mapped.operands), type, index};
      output.replace(chain.result, places.lanePointers[chain.result].vector);
      return Success{};
    }
    // Behind a device address an index may not fit in a word. It then moves the address instead.
    if (pointer.isAddress() && (isStep || type->isArray()) && types.changes(input.typeOf(index)) &&
        values.scalarOf(index).significantBits(Signedness::Signed) > 32) {
      const std::optional<uint32_t> stride =
          input.decoration(isStep ? pointer.id : type->id, spv::DecorationArrayStride);
      if (!stride)
        return refuse(chain, "no ArrayStride is known for this pointer");
      if (!moved)
        moved = places.placeOf(base);
      moved->advance(values.scalarOf(index), *stride);
      mapped.operands[i] = builder.word(0);
    } else {
      mapped.operands[i] = values.indexOf(index);
    }
    if (!isStep)
      type = &input.type(type->child(input.constant(index).value_or(0)));
  }
  if (moved)
    mapped.operands[parts.firstIndex - 1] =
        values.pack(types.shapeOf(pointer), Lanes{moved->position});
  return retype(mapped);
}

Status Pointers::visitArrayLength(const Instruction &instruction) {
  const bool isUntyped = instruction.opcode != spv::OpArrayLength;
  const Id pointer = idAt(instruction, isUntyped ? 1 : 0);
  if (!places.isFlat(pointer))
    return retype(instruction);
  const Place place = places.placeOf(pointer);
  const Type &block = isUntyped ? input.type(idAt(instruction, 0)) : *place.stored.type;
  const uint32_t member = instruction.operands.back().word;
  const uint32_t offset = input.decoration(block.id, spv::DecorationOffset, member).value_or(0);
  const uint32_t stride =
      input.decoration(block.child(member), spv::DecorationArrayStride).value_or(0);
  if (place.root == nullptr || stride == 0) {
    output.isMalformed = true;
    return Success{};
  }

  // The largest cell that measures the array exactly, or else the smallest that there is.
  Root &root = *place.root;
  const unsigned sizes = roots.cellSizes(root.storage, root.kind);
  const unsigned exact = sizes & ((16U << std::countr_zero(offset | stride | 4)) - 1);
  const unsigned bytes = (exact != 0 ? std::bit_floor(exact) : 1U << std::countr_zero(sizes)) / 8;
  if (exact == 0) {
    const std::string name = input.nameOf(block.id);
    std::string where = name.empty() ? "a buffer" : "'" + name + "'";
    if (const auto binding = input.decoration(root.variable, spv::DecorationBinding))
      where += " (set " +
               std::to_string(
                   input.decoration(root.variable, spv::DecorationDescriptorSet).value_or(0)) +
               ", binding " + std::to_string(*binding) + ")";
    warn("the length of the run-time array in " + where + " counts whole " + std::to_string(bytes) +
         "-byte words of the buffer's range, so padding can make it grow");
  }

  Id view = roots.view(root, roots.cellType(root.storage, bytes * 8), bytes);
  if (root.descriptors != nullptr) {
    view =
        output.compute(spv::OpAccessChain, builder.pointerType(root.storage, root.blocks.at(view)),
                       {view, words.materialize(place.descriptor)});
    if (place.isNonUniform)
      builder.decorate(view, spv::DecorationNonUniform);
  }
  const Node size =
      words.input(output.compute(spv::OpArrayLength, builder.wordType(), {view, 0U})) * bytes;
  const Integer length(select(below(size, offset), 0, (size - offset) / stride));
  values.define(instruction.result, {resize(length, input.type(instruction.type).scalar.width)});
  return Success{};
}

} // namespace spvfit::rewriter

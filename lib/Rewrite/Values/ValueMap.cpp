// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ValueMap.h"

#include "Core/Float/SmallFloats.h"
#include "Decode.h"
#include "Rewrite/Values/Decode.h"

#include <algorithm>
#include <utility>

namespace spvfit::rewriter {
namespace {

void append(Lanes &lanes, const Lanes &more) {
  lanes.insert(lanes.end(), more.begin(), more.end());
}

bool hasConstantWords(const Integer &value) {
  return std::ranges::all_of(value.dirtyWords(), [](Node word) { return word.isConstant(); });
}

/// The type of the words that stand for a scalar.
Shape asWords(const Shape &shape) { return {Scalar::integer(shape.scalar.width), false}; }

} // namespace

void ValueMap::startBlock() {
  ++block;
  words.startBlock();
}

void ValueMap::inherit(const ValueMap &constants) {
  for (Id value : constants.globals) {
    const Entry &theirs = constants.entries.at(value);
    const bool isBool = input.typeOf(value).isBool;
    auto next = theirs.nodes.begin();
    auto copy = [&](Node node) {
      if (node.isConstant())
        return isBool ? words.graph.flag(node.isConstant(1)) : words.graph.word(node.immediate());
      const Id id = (next++)->second;
      return isBool ? words.flagInput(id) : words.input(id, node.known());
    };
    Entry &ours = entries[value] = {{}, block, true, {}};
    for (const Integer &lane : theirs.lanes) {
      Nodes nodes = isBool ? Nodes{lane.bit(0)} : lane.dirtyWords();
      std::ranges::transform(nodes, nodes.begin(), copy);
      ours.lanes.push_back(isBool ? Integer::fromFlag(nodes.front())
                                  : Integer(lane.width(), nodes));
    }
  }
}

Lanes ValueMap::zeros(const Type &type) const {
  if (type.isNumber())
    return Lanes(types.shapeOf(type).numLanes(),
                 integerOfLiteral(words.graph, type.scalar.width, {}));
  Lanes lanes;
  for (uint32_t i = 0; i < input.numChildren(type).value_or(0); ++i)
    append(lanes, zeros(input.type(type.child(i))));
  return lanes;
}

Lanes ValueMap::replicate(const Type &number, Id part) {
  Lanes lanes;
  for (uint32_t i = 0; i < input.numChildren(number).value_or(0); ++i)
    append(lanes, lanesOf(part));
  return lanes;
}

Lanes ValueMap::read(Id value, const Type &type) {
  if (value.value >= input.module.bound)
    return unpack(type, value);
  const Instruction &definition = input.definition(value);
  Lanes lanes;
  if (isReplication(definition.opcode) && type.isNumber() &&
      !input.decoration(value, spv::DecorationBuiltIn))
    return replicate(type, idAt(definition, 0));
  switch (definition.opcode) {
  case spv::OpConstant:
    return {integerOfLiteral(words.graph, type.scalar.width, definition.operands)};
  case spv::OpConstantTrue:
    return {Integer::fromFlag(words.graph.flag(true))};
  case spv::OpConstantFalse:
  case spv::OpConstantNull:
  case spv::OpUndef:
    return zeros(type);
  case spv::OpConstantComposite:
  case spv::OpSpecConstantComposite:
    // WorkgroupSize is the one composite that a pipeline may override.
    if (input.decoration(value, spv::DecorationBuiltIn))
      return unpack(type, value);
    for (Operand part : definition.operands)
      append(lanes, lanesOf(part.id()));
    return lanes;
  default:
    return unpack(type, value);
  }
}

const Lanes &ValueMap::lanesOf(Id value) {
  const Type &type = input.typeOf(value);
  Entry &entry = entries[value];
  if (std::exchange(entry.block, block) == block)
    return entry.lanes;
  for (const auto &[node, id] : entry.nodes)
    words.reuse(node, id);
  if (!entry.isDefined) {
    entry.lanes.clear(); // A malformed constant that contains itself finds this.
    entry.lanes = read(value, type);
  }
  return entry.lanes;
}

Id ValueMap::indexOf(Id value) {
  if (!types.changes(input.typeOf(value)))
    return value;
  return words.materialize(resize(scalarOf(value), 32, Signedness::Signed).lowWord());
}

void ValueMap::alias(Id value, Id type, Id id) {
  const bool isAnnotated =
      !input.nameOf(value).empty() || input.decoration(value, spv::DecorationNonUniform);
  if (output.isGlobal() || !isAnnotated) {
    output.replace(value, id);
    return;
  }
  using namespace spv;
  output.append({OpCopyObject, type, value, {id}});
  output.dropDecorations(value, {DecorationRelaxedPrecision, DecorationNoContraction,
                                 DecorationFPRoundingMode, DecorationFPFastMathMode,
                                 DecorationNoSignedWrap, DecorationNoUnsignedWrap,
                                 newer::DecorationSaturatedToLargestFloat8NormalConversionEXT});
}

bool ValueMap::fills(const Type &type, const Lanes &lanes) const {
  if (!type.isNumber())
    return std::ranges::equal(lanes, zeros(type), {}, &Integer::width, &Integer::width);
  return lanes.size() == types.shapeOf(type).numLanes() &&
         std::ranges::count(lanes, type.scalar.width, &Integer::width) == std::ssize(lanes);
}

void ValueMap::define(Id value, Lanes lanes) {
  const Type &type = input.typeOf(value);
  if (!fills(type, lanes)) {
    output.isMalformed = true;
    return;
  }
  std::span<const Integer> rest(lanes);
  alias(value, types.typeFor(type), pack(type, rest));

  if (output.isGlobal())
    globals.push_back(value);
  Entry &entry = entries[value] = {std::move(lanes), block, true, {}};
  entry.nodes.reserve(entry.lanes.size() * divideCeil(type.scalar.width, 32));
  auto keep = [&](Node node) {
    if (!node.isConstant())
      entry.nodes.emplace_back(node, words.materialize(node));
  };
  for (const Integer &lane : entry.lanes) {
    if (type.isBool)
      keep(lane.bit(0));
    else
      std::ranges::for_each(lane.dirtyWords(), keep);
    if (lane.wide.bits)
      keep(lane.wide.bits);
  }
}

Lanes ValueMap::unpack(const Type &type, Id id) {
  if (type.isNumber())
    return unpack(types.shapeOf(type), id);
  Lanes lanes;
  for (uint32_t i = 0; i < input.numChildren(type).value_or(0); ++i) {
    const Type &child = input.type(type.child(i));
    append(lanes, unpack(child, output.extract(types.typeFor(child), id, i)));
  }
  return lanes;
}

Id ValueMap::pack(const Type &type, std::span<const Integer> &lanes) {
  if (type.isNumber()) {
    const Shape shape = types.shapeOf(type);
    const Id id = pack(shape, lanes.first(shape.numLanes()));
    lanes = lanes.subspan(shape.numLanes());
    return id;
  }
  Operands parts;
  for (uint32_t i = 0; i < input.numChildren(type).value_or(0); ++i)
    parts.emplace_back(pack(input.type(type.child(i)), lanes));
  return output.construct(types.typeFor(type), parts);
}

Lanes ValueMap::unpack(const Shape &shape, Id id) {
  Lanes lanes;
  for (uint32_t i = 0; i < shape.numChildren(); ++i)
    append(lanes, unpack(shape.child(), output.extract(types.typeFor(shape.child()), id, i)));
  if (!shape.isScalar())
    return lanes;
  if (shape.isNative)
    return {unpackNative(shape, id)};
  if (staysInF32(shape.scalar))
    return {fromCarrier(types.holdsAsFloat(shape) ? words.floatInput(id) : words.input(id),
                        shape.scalar)};
  Nodes nodes;
  for (uint32_t i = 0; i < shape.numWords(); ++i)
    nodes.push_back(
        words.input(shape.numWords() == 1 ? id : output.extract(builder.wordType(), id, i)));
  return {Integer(shape.scalar.width, nodes)};
}

Id ValueMap::combine(Id type, const Operands &parts, bool isConstant) {
  return isConstant ? builder.declare(spv::OpConstantComposite, type, parts)
                    : output.construct(type, parts);
}

Id ValueMap::pack(const Shape &shape, std::span<const Integer> lanes) {
  Operands parts;
  if (!shape.isScalar()) {
    const unsigned step = shape.child().numLanes();
    for (size_t first = 0; first < lanes.size(); first += step)
      parts.emplace_back(pack(shape.child(), lanes.subspan(first, step)));
  } else if (shape.isNative) {
    return packNative(shape, lanes.front());
  } else if (staysInF32(shape.scalar)) {
    const Node carrier = toCarrier(lanes.front(), shape.scalar);
    return types.holdsAsFloat(shape) ? words.asFloat(carrier) : words.materialize(carrier);
  } else {
    parts = words.materializeAll(lanes.front().dirtyWords());
    if (parts.size() == 1)
      return parts.front().id();
  }
  return combine(types.typeFor(shape), parts, std::ranges::all_of(lanes, hasConstantWords));
}

Id ValueMap::reinterpret(const Shape &shape, Id type, Id id) {
  if (shape.pointer && output.module.minorVersion < 5)
    builder.requireExtension("SPV_KHR_physical_storage_buffer");
  // A specialization constant cannot be a bitcast, but a sum may change signedness.
  if (output.isGlobal() && shape.scalar == Scalar::integer(32))
    return output.compute(spv::OpIAdd, type, {id, builder.word(0)});
  return output.compute(spv::OpBitcast, type, {id});
}

Integer ValueMap::unpackNative(const Shape &shape, Id id) {
  if (shape.isBool)
    return Integer::fromFlag(words.flagInput(id));
  if (shape.scalar == Scalar::f32())
    return Integer(words.floatInput(id));
  const Id type = types.typeFor(shape);
  const Id word = builder.wordType();
  if (isSmallFloat(shape.scalar)) { // The target may have no integer of its width.
    const unsigned count = 32 / shape.scalar.width;
    id = reinterpret(shape, word,
                     output.construct(builder.vectorType(type, count), Operands(count, id)));
  } else if (shape.scalar.width < 32) {
    id = output.compute(spv::OpSConvert, word, {id});
  } else if (output.isGlobal() && shape.scalar == Scalar::integer(64)) {
    const Id high = output.compute(spv::OpShiftRightLogical, type, {id, builder.word(32)});
    return Integer({words.input(output.compute(spv::OpSConvert, word, {id})),
                    words.input(output.compute(spv::OpSConvert, word, {high}))});
  } else if (type != word) {
    id = reinterpret(shape, types.typeFor(asWords(shape)), id);
  }
  return unpack(asWords(shape), id).front();
}

Id ValueMap::nativeConstant(const Shape &shape, const Integer &value) {
  Operands literal;
  for (Node word : value.extendedWords(shape.isSigned ? Signedness::Signed : Signedness::Unsigned))
    literal.emplace_back(word.immediate());
  return builder.declare(spv::OpConstant, types.typeFor(shape), literal);
}

Id ValueMap::packNative(const Shape &shape, const Integer &value) {
  if (shape.isBool)
    return words.materialize(value.bit(0));
  if (!shape.pointer && hasConstantWords(value))
    return nativeConstant(shape, value);
  if (shape.scalar == Scalar::f32())
    return words.asFloat(value.lowWord());
  const Id type = types.typeFor(shape);
  if (output.isGlobal() && shape.scalar == Scalar::integer(64)) {
    const Operands halves = words.materializeAll(value.dirtyWords());
    const Id high =
        output.compute(spv::OpShiftLeftLogical, type,
                       {output.compute(spv::OpSConvert, type, {halves[1]}), builder.word(32)});
    const Id low = output.compute(spv::OpBitwiseAnd, type,
                                  {output.compute(spv::OpSConvert, type, {halves[0]}),
                                   nativeConstant(shape, value.mask(0, 32))});
    return output.compute(spv::OpBitwiseOr, type, {high, low});
  }
  const Id bits = pack(asWords(shape), std::span(&value, 1));
  if (isSmallFloat(shape.scalar))
    return output.extract(
        type, reinterpret(shape, builder.vectorType(type, 32 / shape.scalar.width), bits), 0);
  if (shape.scalar.width < 32)
    return output.compute(spv::OpSConvert, type, {bits});
  return type == builder.wordType() ? bits : reinterpret(shape, type, bits);
}

} // namespace spvfit::rewriter

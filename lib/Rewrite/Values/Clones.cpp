// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Clones.h"

#include "Core/Float/SmallFloats.h"
#include "Rewrite/Values/FloatModes.h"
#include "spvfit/Core/FloatRecipes.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

namespace spvfit::rewriter {
namespace {

/// Those of GLSL.std.450 whose lanes depend on one another, and OpDot.
bool combinesLanes(const Instruction &instruction) {
  return instruction.opcode == spv::OpDot ||
         (instruction.opcode == spv::OpExtInst && wordAt(instruction, 1) >= GLSLstd450Length &&
          wordAt(instruction, 1) <= GLSLstd450Refract);
}

Lanes slice(const Lanes &lanes, Piece piece) {
  Lanes part;
  for (unsigned i = 0; i < piece.lanes; ++i)
    part.push_back(lanes.at(piece.firstLane + i));
  return part;
}

} // namespace

bool Clones::isPromoted(const Shape &shape) const {
  return action.kind == Action::Kind::Promote && shape.scalar.isFloat() &&
         shape.scalar.width < action.format.width;
}

Shape Clones::onDevice(Shape shape) const {
  if (isPromoted(shape)) {
    shape.scalar = action.format;
    shape.isNative = true;
  }
  return shape;
}

Id Clones::toDevice(const Shape &shape, Lanes lanes) {
  if (isPromoted(shape))
    for (Integer &lane : lanes)
      lane = Integer(mustRound ? widenExactly(lane, shape.scalar)
                               : widenAsAllowed(lane, shape.scalar));
  return values.pack(onDevice(shape), lanes);
}

Lanes Clones::fromDevice(const Shape &shape, Id id) {
  Lanes lanes = values.unpack(onDevice(shape), id);
  if (isPromoted(shape))
    for (Integer &lane : lanes)
      lane = mustRound ? narrowExactly(lane.lowWord(), shape.scalar, Origin::Anything)
                       : narrowAsAllowed(lane.lowWord(), shape.scalar, /*mayKeepPrecision=*/true);
  return lanes;
}

std::vector<Lanes> Clones::clonePiece(const Instruction &instruction, std::optional<Piece> piece) {
  auto cut = [&](const Shape &shape) {
    return piece && !shape.isScalar() ? shape.withLanes(piece->lanes) : shape;
  };
  Operands operands = instruction.operands;
  for (Operand &operand : operands) {
    if (!operand.isId || !input.isValue(operand.id()))
      continue;
    const Shape shape = types.shapeOf(input.typeOf(operand.id()));
    if (!types.changes(input.typeOf(operand.id())) && !isPromoted(shape))
      continue;
    const Lanes lanes = values.lanesOf(operand.id());
    operand = toDevice(cut(shape), piece && !shape.isScalar() ? slice(lanes, *piece) : lanes);
  }
  std::vector<Shape> shapes;
  Operands memberTypes;
  for (const Type *type : resultTypes(instruction)) {
    shapes.push_back(cut(types.shapeOf(*type)));
    memberTypes.emplace_back(types.typeFor(onDevice(shapes.back())));
  }

  const bool isPair = shapes.size() > 1;
  const bool isOneLane = instruction.opcode == spv::OpVectorTimesScalar && shapes[0].isScalar();
  const Id clone = output.compute(
      isOneLane ? spv::OpFMul : instruction.opcode,
      isPair ? builder.declare(spv::OpTypeStruct, {}, memberTypes) : memberTypes[0].id(), operands);
  copyFloatControls(input, instruction, action.kind == Action::Kind::Promote, clone, builder);
  std::vector<Lanes> results;
  results.reserve(shapes.size());
  for (uint32_t i = 0; i < shapes.size(); ++i)
    results.push_back(
        fromDevice(shapes[i], isPair ? output.extract(memberTypes[i].id(), clone, i) : clone));
  return results;
}

Status Clones::cloneByPieces(const Instruction &instruction) {
  mustRound = isPrecise(input, instruction);
  for (const Shape &shape : shapesOf(instruction))
    if (shape.scalar.width == 0 || !onDevice(shape).isNative ||
        (shape.columns != 0 && !target.hasVector(shape.lanes)))
      return refuse(instruction, "spvfit has no exact equivalent of this instruction at this type");
  const unsigned longest = std::ranges::max(shapesOf(instruction), {}, &Shape::lanes).lanes;
  std::vector<std::optional<Piece>> pieces(1);
  if (longest != 0 && !target.hasVector(longest)) {
    if (combinesLanes(instruction))
      return visitLongReduction(instruction);
    const std::vector<Piece> split = splitLanes(target, longest);
    pieces.assign(split.begin(), split.end());
  }
  std::vector<Lanes> members(resultTypes(instruction).size());
  for (const std::optional<Piece> &piece : pieces) {
    const std::vector<Lanes> parts = clonePiece(instruction, piece);
    for (size_t i = 0; i < members.size(); ++i)
      members[i].insert(members[i].end(), parts[i].begin(), parts[i].end());
  }
  Lanes lanes;
  for (const Lanes &member : members)
    lanes.insert(lanes.end(), member.begin(), member.end());
  values.define(instruction.result, lanes);
  return Success{};
}

Status Clones::visitLongReduction(const Instruction &instruction) {
  const bool isDot = instruction.opcode == spv::OpDot;
  const uint32_t opcode = isDot ? uint32_t{GLSLstd450Bad} : wordAt(instruction, 1);
  if (!isDot && opcode != GLSLstd450Length && opcode != GLSLstd450Distance &&
      opcode != GLSLstd450Normalize)
    return refuse(instruction, "it cannot be cut into shorter vectors; write it with dot products");
  const std::vector<Id> operands = valueOperands(instruction);
  const Shape shape = types.shapeOf(input.typeOf(operands.at(0))).child();
  const Id type = types.typeFor(onDevice(shape));
  auto scalarsOf = [&](Id vector) {
    std::vector<Id> scalars;
    for (const Integer &lane : values.lanesOf(vector))
      scalars.push_back(toDevice(shape, {lane}));
    return scalars;
  };
  const std::vector<Id> a = scalarsOf(operands.front());
  const std::vector<Id> b = scalarsOf(operands.back());

  Id total;
  for (size_t i = 0; i < a.size(); ++i) {
    Operands factors{a[i], b.at(i)};
    if (opcode == GLSLstd450Distance)
      factors = Operands(2, output.compute(spv::OpFSub, type, factors));
    const Id product = output.compute(spv::OpFMul, type, factors);
    total = total ? output.compute(spv::OpFAdd, type, {total, product}) : product;
  }
  if (!isDot)
    total = output.compute(spv::OpExtInst, type, {idAt(instruction, 0), GLSLstd450Sqrt, total});
  Lanes lanes;
  for (Id part : opcode == GLSLstd450Normalize ? a : std::vector{total})
    lanes.push_back(
        fromDevice(shape, part == total ? total : output.compute(spv::OpFDiv, type, {part, total}))
            .front());
  values.define(instruction.result, lanes);
  return Success{};
}

} // namespace spvfit::rewriter

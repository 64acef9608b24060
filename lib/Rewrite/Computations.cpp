// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Instructions that only turn values into values. What the target has is cloned
// for each piece of a vector; the rest goes to the core lane by lane.

#include "Rewriter.h"
#include "spvfit/Core/BitFields.h"
#include "spvfit/Core/Lanes.h"
#include "spvfit/Core/Recipes.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

namespace spvfit::rewriter {
namespace {

constexpr const char *noEquivalent =
    "spvfit has no exact equivalent of this instruction; it needs a target that has the type";

bool isBetween(uint32_t opcode, uint32_t first, uint32_t last) {
  return opcode >= first && opcode <= last;
}

/// Arithmetic on floats and booleans, for which the core has no recipe.
bool isDeviceOperation(spv::Op opcode) {
  return opcode == spv::OpTranspose || opcode == spv::OpQuantizeToF16 ||
         isBetween(opcode, spv::OpFAdd, spv::OpDot) ||
         isBetween(opcode, spv::OpIsNan, spv::OpLogicalNot) ||
         isBetween(opcode, spv::OpFOrdEqual, spv::OpFUnordGreaterThanEqual) ||
         isBetween(opcode, spv::OpDPdx, spv::OpFwidthCoarse);
}

unsigned totalBits(const Lanes &lanes) {
  return lanes.empty() ? 0 : lanes.size() * lanes.front().width();
}

} // namespace

std::vector<Id> Rewriter::valueOperands(const Instruction &instruction) const {
  std::vector<Id> ids;
  ids.reserve(instruction.operands.size());
  for (Operand operand : instruction.operands)
    if (operand.isId && input.isValue(operand.id()))
      ids.push_back(operand.id());
  return ids;
}

std::vector<const Type *> Rewriter::resultTypes(const Instruction &instruction) const {
  const Type &type = input.type(instruction.type);
  if (type.members.empty())
    return {&type};
  std::vector<const Type *> members;
  members.reserve(type.members.size());
  for (Id member : type.members)
    members.push_back(&input.type(member));
  return members;
}

std::vector<Shape> Rewriter::shapesOf(const Instruction &instruction) const {
  std::vector<Shape> shapes;
  shapes.reserve(instruction.operands.size() + 1);
  for (const Type *type : resultTypes(instruction))
    shapes.push_back(types.shapeOf(*type));
  for (Id operand : valueOperands(instruction))
    shapes.push_back(types.shapeOf(input.typeOf(operand)));
  return shapes;
}

Status Rewriter::emulate(const Instruction &instruction, const Recipe &recipe) {
  const std::vector<Shape> shapes = shapesOf(instruction);
  if (!needsWordOperands(instruction.opcode) && std::ranges::all_of(shapes, &Shape::isNative) &&
      !input.decoration(instruction.result, spv::DecorationFPRoundingMode))
    return cloneByPieces(instruction);
  for (const Shape &shape : shapes) {
    if (Status status = checkFloatArithmetic(target, shape.scalar); !status)
      return refuse(instruction, status.error().message);
    if (shape.scalar.width == 0)
      return refuse(instruction, noEquivalent);
  }
  if (Status status = checkFloatModes(instruction); !status)
    return status;

  std::vector<const Lanes *> operands;
  operands.reserve(shapes.size());
  for (Id operand : valueOperands(instruction))
    operands.push_back(&values.lanesOf(operand));
  const size_t numResults = shapes.size() - operands.size();
  const size_t numLanes = shapes.front().numLanes();
  Lanes results(numResults * numLanes);
  for (size_t lane = 0; lane < numLanes; ++lane) {
    const Lanes outputs = applyToLane(recipe, operands, lane);
    for (size_t i = 0; i < numResults; ++i) // Counts and carries take the result's width.
      results[i * numLanes + lane] = resize(outputs.at(i), shapes[i].scalar.width);
  }
  values.define(instruction.result, std::move(results));
  return Success{};
}

Status Rewriter::visitComputation(const Instruction &instruction) {
  const spv::Op opcode = instruction.opcode;
  if (const Recipe recipe = decodeCore(input, instruction))
    return emulate(instruction, recipe);
  if (isDeviceOperation(opcode))
    return cloneByPieces(instruction);
  if (isBetween(opcode, spv::OpSDot, spv::OpSUDotAccSat))
    return visitDotProduct(instruction);
  switch (opcode) {
  case spv::OpSelect:
    return visitSelect(instruction);
  case spv::OpCompositeExtract:
  case spv::OpCompositeInsert:
    return visitCompositeAccess(instruction);
  case spv::OpCompositeConstruct:
    return input.type(instruction.type).isNumber() ? visitLaneOperation(instruction)
                                                   : retype(instruction);
  case spv::OpBitcast:
  case spv::OpVectorShuffle:
  case spv::OpVectorExtractDynamic:
  case spv::OpVectorInsertDynamic:
  case spv::OpAny:
  case spv::OpAll:
    return visitLaneOperation(instruction);
  case spv::OpPtrEqual:
  case spv::OpPtrNotEqual:
    if (!isFlat(idAt(instruction, 0)) && !isFlat(idAt(instruction, 1)))
      return retype(instruction);
    [[fallthrough]];
  default:
    return refuse(instruction, noEquivalent);
  }
}

Status Rewriter::visitExtendedInstruction(const Instruction &instruction) {
  const std::string set = input.instructionSet(instruction);
  // These describe the program. Printing, though, would show other values.
  if ((set.starts_with("NonSemantic.") && set != "NonSemantic.DebugPrintf") ||
      set.find("DebugInfo") != std::string::npos) {
    output.append(instruction);
    return Success{};
  }
  if (set != "GLSL.std.450")
    return refuse(instruction, noEquivalent);
  const uint32_t opcode = wordAt(instruction, 1);
  if (opcode == GLSLstd450PackDouble2x32 || opcode == GLSLstd450UnpackDouble2x32)
    return visitLaneOperation(
        {spv::OpBitcast, instruction.type, instruction.result, {idAt(instruction, 2)}});
  if (isBetween(opcode, GLSLstd450InterpolateAtCentroid, GLSLstd450InterpolateAtOffset))
    return visitInterpolation(instruction);
  if (opcode != GLSLstd450Modf && opcode != GLSLstd450Frexp) {
    const Recipe recipe = decodeGlsl(input, instruction);
    return recipe ? emulate(instruction, recipe) : cloneByPieces(instruction);
  }

  // As the form that returns a struct, and a store of its second member.
  const Id pointer = idAt(instruction, 3);
  const Id secondType = input.typeOf(pointer).element;
  const Id pairType = builder.declare(
      spv::OpTypeStruct, {}, {output.resolve(instruction.type), output.resolve(secondType)});
  const Id pair = temporary(input.addStruct(output.module.newId(), {instruction.type, secondType}));
  output.replace(input.typeOf(pair).id, pairType);
  const Id second = temporary(secondType);
  const uint32_t structForm =
      opcode == GLSLstd450Modf ? GLSLstd450ModfStruct : GLSLstd450FrexpStruct;
  for (const Instruction &step :
       Instructions{{spv::OpExtInst,
                     input.typeOf(pair).id,
                     pair,
                     {idAt(instruction, 0), structForm, idAt(instruction, 2)}},
                    {spv::OpCompositeExtract, instruction.type, instruction.result, {pair, 0U}},
                    {spv::OpCompositeExtract, secondType, second, {pair, 1U}},
                    {spv::OpStore, {}, {}, {pointer, second}}})
    if (Status status = visit(step); !status)
      return status;
  return Success{};
}

Status Rewriter::visitSelect(const Instruction &instruction) {
  const Id id = instruction.result;
  const bool isFlatPointer = roots.flatRootOf(id) != nullptr;
  if (isFlatPointer ? roots.isAmbiguous(id) : !input.type(instruction.type).isNumber())
    return retype(instruction);
  const Lanes conditions = values.lanesOf(idAt(instruction, 0));
  auto lanesAt = [&](size_t position) {
    const Id operand = idAt(instruction, position);
    if (!isFlatPointer)
      return values.lanesOf(operand);
    return Lanes{isFlat(operand) ? placeOf(operand).encode() : Integer::constant(graph, 64, 0)};
  };
  Lanes lanes = lanesAt(1);
  const Lanes others = lanesAt(2);
  if (totalBits(lanes) != totalBits(others) || lanes.size() != others.size()) {
    output.isMalformed = true;
    return Success{};
  }
  for (size_t i = 0; i < lanes.size(); ++i)
    lanes[i] = select(conditions.at(conditions.size() == 1 ? 0 : i).bit(0), lanes[i], others[i]);
  if (isFlatPointer)
    values.alias(id, types.typeFor(flatPointerShape), values.pack(flatPointerShape, lanes));
  else
    values.define(id, lanes);
  return Success{};
}

Status Rewriter::visitCompositeAccess(const Instruction &instruction) {
  const bool inserts = instruction.opcode == spv::OpCompositeInsert;
  const Id composite = idAt(instruction, inserts ? 1 : 0);
  const Type &type = input.typeOf(composite);
  if (!type.isNumber())
    return retype(instruction);

  Shape shape = types.shapeOf(type);
  size_t first = 0;
  for (Operand index : std::span(instruction.operands).subspan(inserts ? 2 : 1)) {
    shape = shape.child();
    first += size_t{index.word} * shape.numLanes();
  }
  Lanes lanes = values.lanesOf(composite);
  Lanes part = inserts ? values.lanesOf(idAt(instruction, 0)) : Lanes(shape.numLanes());
  for (size_t i = 0; i < part.size(); ++i)
    std::swap(part[i], lanes.at(first + i));
  values.define(instruction.result, inserts ? lanes : part);
  return Success{};
}

Status Rewriter::visitLaneOperation(const Instruction &instruction) {
  const std::vector<Id> operands = valueOperands(instruction);
  const unsigned width = input.type(instruction.type).scalar.width;
  Lanes lanes;
  for (Id operand : operands) {
    const Lanes more = values.lanesOf(operand);
    lanes.insert(lanes.end(), more.begin(), more.end());
  }
  if (width == 0 || lanes.empty())
    return refuse(instruction, noEquivalent);

  Lanes first = values.lanesOf(operands.front());
  switch (instruction.opcode) {
  case spv::OpBitcast:
    lanes = totalBits(first) % width == 0 ? bitcastLanes(first, width) : Lanes();
    break;
  case spv::OpVectorShuffle: {
    std::vector<int> picks;
    for (Operand pick : std::span(instruction.operands).subspan(2))
      picks.push_back(pick.word < lanes.size() ? static_cast<int>(pick.word) : -1);
    lanes = shuffleLanes(lanes, {}, picks);
    break;
  }
  case spv::OpVectorExtractDynamic:
    lanes = {extractLane(first, values.scalarOf(operands.at(1)))};
    break;
  case spv::OpVectorInsertDynamic:
    lanes = insertLane(first, resize(values.scalarOf(operands.at(1)), first.at(0).width()),
                       values.scalarOf(operands.at(2)));
    break;
  case spv::OpAny:
  case spv::OpAll:
    lanes = {reduceLanes({instruction.opcode == spv::OpAny ? Op::Or : Op::And}, first)};
    break;
  default: // OpCompositeConstruct is its operands' lanes.
    break;
  }
  values.define(instruction.result, lanes);
  return Success{};
}

Status Rewriter::visitDotProduct(const Instruction &instruction) {
  const spv::Op opcode = instruction.opcode;
  const bool isUnsigned = opcode == spv::OpUDot || opcode == spv::OpUDotAccSat;
  const bool isMixed = opcode == spv::OpSUDot || opcode == spv::OpSUDotAccSat;
  auto operand = [&](size_t position, bool isSigned) {
    Lanes lanes = values.lanesOf(idAt(instruction, position));
    const bool isPacked =
        input.typeOf(idAt(instruction, position)).lanes == 0 && totalBits(lanes) == 32;
    return DotOperand{isPacked ? bitcastLanes(lanes, 8) : lanes,
                      isSigned ? Signedness::Signed : Signedness::Unsigned};
  };
  const DotOperand a = operand(0, !isUnsigned);
  const DotOperand b = operand(1, !isUnsigned && !isMixed);
  const unsigned width = input.type(instruction.type).scalar.width;
  if (width == 0 || a.lanes.empty() || a.lanes.size() != b.lanes.size()) {
    output.isMalformed = true;
    return Success{};
  }
  // An overflow before the last addition is undefined, so only that one saturates.
  Integer sum = dotProduct(a, b, width);
  if (opcode >= spv::OpSDotAccSat)
    sum = addSaturating(sum, resize(values.scalarOf(idAt(instruction, 2)), width), a.signedness);
  values.define(instruction.result, {sum});
  return Success{};
}

} // namespace spvfit::rewriter

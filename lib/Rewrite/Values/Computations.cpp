// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Computations.h"

#include "Clones.h"
#include "Core/Float/SmallFloats.h"
#include "Core/OperationFacts.h"
#include "FloatModes.h"
#include "Rewrite/Values/SoftFloats.h"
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

Status Computations::emulate(const Instruction &instruction, const Operation &operation) {
  const std::vector<Shape> shapes = shapesOf(instruction);
  if (std::ranges::any_of(shapes, [](const Shape &shape) { return shape.scalar.width == 0; }))
    return refuse(instruction, noEquivalent);
  const bool isSoft = !isSmallFloat(operation.operand) && isBasicArithmetic(operation.op);
  if (const Status status =
          isSoft ? checkSoftFloatModes(input) : checkFloatModes(input, instruction);
      !status)
    return refuse(instruction, status.error().message);

  std::vector<Lanes> operands;
  for (Id operand : valueOperands(instruction))
    operands.push_back(values.lanesOf(operand));
  const std::vector<Lanes> outputs = lowerIfSound(operation, operands);
  // A bit scan gives -1 if it finds nothing.
  const bool scans = operation.op == Op::FindLowestOne || operation.op == Op::FindHighestBit;
  const Signedness extension = scans ? Signedness::Signed : Signedness::Unsigned;
  Lanes results;
  for (size_t i = 0; i < shapes.size() - operands.size(); ++i)
    for (const Integer &lane : outputs.at(i)) // Counts and carries take the result's width.
      results.push_back(lane.width() == shapes[i].scalar.width
                            ? lane
                            : resize(lane, shapes[i].scalar.width, extension));
  values.define(instruction.result, std::move(results));
  return Success{};
}

Status Computations::visitOperation(const Instruction &instruction, const Operation &operation) {
  switch (const Action action = decide(target, operation); action.kind) {
  case Action::Kind::Refuse:
    return refuse(instruction, action.message);
  case Action::Kind::Promote:
    return Clones(scope, action).cloneByPieces(instruction);
  case Action::Kind::Keep:
    // A shift amount, an exponent or an address may be held in words all the same.
    if (std::ranges::all_of(shapesOf(instruction), &Shape::isNative))
      return Clones(scope, action).cloneByPieces(instruction);
    break;
  case Action::Kind::Recipe:
    break;
  }
  return emulate(instruction, operation);
}

Status Computations::visitFloatArithmetic(const Instruction &instruction) {
  Action chosen{Action::Kind::Keep};
  for (const Shape &shape : shapesOf(instruction)) {
    if (!shape.scalar.isFloat())
      continue;
    const Action action = decide(target, floatArithmetic(shape.scalar));
    if (action.kind == Action::Kind::Refuse)
      return SoftFloats(scope).visit(instruction, action.message);
    if (action.kind != Action::Kind::Keep)
      chosen = action;
  }
  return Clones(scope, chosen).cloneByPieces(instruction);
}

Status Computations::visit(const Instruction &instruction) {
  const spv::Op opcode = instruction.opcode;
  if (const std::optional<Operation> operation = decodeOperation(input, instruction))
    return visitOperation(instruction, *operation);
  if (isDeviceOperation(opcode))
    return visitFloatArithmetic(instruction);
  if (isBetween(opcode, spv::OpSDot, spv::OpSUDotAccSat))
    return visitDotProduct(instruction);
  if (input.isDescriptive(instruction)) {
    output.append(instruction);
    return Success{};
  }
  if (isReplication(opcode))
    return visitReplication(instruction);
  // A hint is dropped, and nothing is moved across a recipe anyway.
  if (opcode == spv::OpExpectKHR || opcode == newer::OpArithmeticFenceEXT) {
    values.define(instruction.result, values.lanesOf(idAt(instruction, 0)));
    return Success{};
  }
  switch (opcode) {
  case spv::OpExtInst:
    return visitExtendedInstruction(instruction);
  case spv::OpSwitch:
    return visitSwitch(instruction);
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
    if (!places.isFlat(idAt(instruction, 0)) && !places.isFlat(idAt(instruction, 1)))
      return retype(instruction);
    [[fallthrough]];
  default:
    return refuse(instruction, noEquivalent);
  }
}

Status Computations::visitExtendedInstruction(const Instruction &instruction) {
  if (input.instructionSet(instruction) != "GLSL.std.450")
    return refuse(instruction, noEquivalent);
  const uint32_t opcode = wordAt(instruction, 1);
  if (opcode == GLSLstd450PackDouble2x32 || opcode == GLSLstd450UnpackDouble2x32)
    return visitLaneOperation(
        {spv::OpBitcast, instruction.type, instruction.result, {idAt(instruction, 2)}});
  return visitFloatArithmetic(instruction);
}

Status Computations::visitReplication(const Instruction &instruction) {
  const Type &type = input.type(instruction.type);
  if (!type.isNumber())
    return retype(instruction);
  values.define(instruction.result, values.replicate(type, idAt(instruction, 0)));
  return Success{};
}

Status Computations::visitSelect(const Instruction &instruction) {
  const Id id = instruction.result;
  const bool isFlatPointer = roots.flatRootOf(id) != nullptr;
  if (isFlatPointer ? roots.isAmbiguous(id) : !input.type(instruction.type).isNumber())
    return retype(instruction);
  const Lanes conditions = values.lanesOf(idAt(instruction, 0));
  auto lanesAt = [&](size_t position) {
    const Id operand = idAt(instruction, position);
    if (!isFlatPointer)
      return values.lanesOf(operand);
    return Lanes{places.isFlat(operand) ? places.placeOf(operand).encode()
                                        : Integer::constant(graph, 64, 0)};
  };
  Lanes lanes = lanesAt(1);
  const Lanes others = lanesAt(2);
  if (totalBits(lanes) != totalBits(others) || lanes.size() != others.size()) {
    output.isMalformed = true;
    return Success{};
  }
  for (size_t i = 0; i < lanes.size(); ++i)
    lanes[i] = selectNumber(conditions.at(conditions.size() == 1 ? 0 : i).bit(0), lanes[i],
                            others[i], input.type(instruction.type).scalar);
  if (isFlatPointer)
    values.alias(id, types.typeFor(flatPointerShape), values.pack(flatPointerShape, lanes));
  else
    values.define(id, lanes);
  return Success{};
}

Status Computations::visitCompositeAccess(const Instruction &instruction) {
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

Status Computations::visitLaneOperation(const Instruction &instruction) {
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

Status Computations::visitDotProduct(const Instruction &instruction) {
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

Status Computations::visitSwitch(const Instruction &instruction) {
  const Integer selector = values.scalarOf(idAt(instruction, 0));
  const size_t step = selector.numWords() + 1;
  Lanes cases;
  for (size_t at = 2; at + step <= instruction.operands.size(); at += step)
    cases.push_back(
        integerOfLiteral(graph, selector.width(), std::span(instruction.operands).subspan(at)));
  const SwitchKeys plan = planSwitch(selector, cases);
  Operands operands{words.materialize(plan.selector), idAt(instruction, 1)};
  for (size_t i = 0; i < cases.size(); ++i)
    operands.insert(operands.end(), {plan.keys[i], idAt(instruction, 1 + (i + 1) * step)});

  // The merge instruction must stay directly before the branch.
  Instructions &block = *output.list;
  const auto merge = std::ranges::find(block, spv::OpSelectionMerge, &Instruction::opcode);
  if (merge != block.end())
    std::rotate(merge, merge + 1, block.end());
  output.perform(spv::OpSwitch, {}, operands);
  return Success{};
}

} // namespace spvfit::rewriter

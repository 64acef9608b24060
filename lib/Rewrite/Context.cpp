// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Context.h"

#include "Capabilities.h"
#include "Values/Decode.h"
#include "spvfit/SPIRV/Tools.h"

namespace spvfit::rewriter {

bool Context::isAffected(const Instruction &instruction) {
  if (instruction.type && types.changes(input.type(instruction.type)))
    return true;
  if (lackedBy(input, target, instruction) || lacksInstruction(input, target, instruction) ||
      places.needsWords(instruction))
    return true;
  // The decoration is only valid on the way to a 16-bit store, which may be going.
  if (instruction.opcode == spv::OpFConvert &&
      input.decoration(instruction.result, spv::DecorationFPRoundingMode))
    return true;
  return roots.flatRootOf(instruction.result) != nullptr ||
         std::ranges::any_of(instruction.operands, [&](Operand operand) {
           if (operand.isId && input.isType(operand.id()))
             return types.changes(input.type(operand.id()));
           return operand.isId && input.isValue(operand.id()) &&
                  (types.changes(input.typeOf(operand.id())) || places.isFlat(operand.id()));
         });
}

Id Context::typeOfValue(Id value, Id oldType) {
  return roots.flatRootOf(value) != nullptr ? types.typeFor(flatPointerShape)
                                            : output.resolve(oldType);
}

void Context::dropStaleDecorations(Id value, const Type &type) {
  using namespace spv;
  const auto becomesWords = [&](const Type &number) {
    return number.isAddress() && types.changes(number);
  };
  if (types.changes(type))
    output.dropDecorations(value, {DecorationRelaxedPrecision});
  if (roots.flatRootOf(value) != nullptr || becomesWords(type))
    output.dropDecorations(value, {DecorationAliased, DecorationRestrict, DecorationNonWritable,
                                   DecorationNonReadable, DecorationCoherent, DecorationVolatile});
  if (type.is(OpTypePointer) && input.contains(input.type(type.element), becomesWords))
    output.dropDecorations(value, {DecorationAliasedPointer, DecorationRestrictPointer});
}

Status Context::retype(Instruction instruction) {
  const Id id = instruction.result;
  const bool isFlatPointer = roots.flatRootOf(id) != nullptr;
  if (isFlatPointer && roots.isAmbiguous(id))
    return refuse(instruction, "the pointer may lead into several buffers, and one must change its "
                               "layout; inline the function, or choose between the loaded values");
  for (Operand &operand : instruction.operands) {
    if (!operand.isId)
      continue;
    if (places.lanePointers.contains(operand.id()))
      return refuse(instruction, "a pointer to one lane of a 64-bit stage variable can only be "
                                 "loaded or stored through");
    const Root *root = roots.flatRootOf(operand.id());
    const bool isNullPointer = isFlatPointer && input.isValue(operand.id()) && root == nullptr &&
                               instruction.opcode == spv::OpPhi &&
                               input.constant(operand.id()) == 0U;
    if (isNullPointer || (root != nullptr && root->variable == operand.id()))
      operand = output.null(types.typeFor(flatPointerShape));
  }
  if (instruction.type) {
    dropStaleDecorations(id, input.type(instruction.type));
    instruction.type = typeOfValue(id, instruction.type);
  }
  output.append(std::move(instruction));
  return Success{};
}

Id Context::temporary(Id type) {
  const Id id = output.module.newId();
  input.addValue(id, type);
  return id;
}

Diagnostic Context::refuse(const Instruction &instruction, const std::string &reason) {
  std::string subject = spirv::opcodeName(instruction.opcode);
  if (instruction.opcode == spv::OpExtInst)
    subject +=
        " " + input.instructionSet(instruction) + " " + std::to_string(wordAt(instruction, 1));
  if (const std::string name = input.nameOf(instruction.result); !name.empty())
    subject += " '" + name + "'";

  std::vector<const Type *> involved;
  for (Operand operand : instruction.operands)
    if (operand.isId && (input.isValue(operand.id()) || input.isType(operand.id())))
      involved.push_back(input.isType(operand.id()) ? &input.type(operand.id())
                                                    : &input.typeOf(operand.id()));
  if (instruction.type)
    involved.push_back(&input.type(instruction.type));
  auto shown =
      std::ranges::find_if(involved, [&](const Type *type) { return types.changes(*type); });
  if (shown == involved.end())
    shown = involved.begin();
  if (shown != involved.end())
    subject += " on " + input.describe(**shown);
  return {subject + ": " + reason, job.location};
}

std::vector<Id> Context::valueOperands(const Instruction &instruction) const {
  std::vector<Id> ids;
  ids.reserve(instruction.operands.size());
  for (Operand operand : instruction.operands)
    if (operand.isId && input.isValue(operand.id()))
      ids.push_back(operand.id());
  return ids;
}

std::vector<const Type *> Context::resultTypes(const Instruction &instruction) const {
  const Type &type = input.type(instruction.type);
  if (type.members.empty())
    return {&type};
  std::vector<const Type *> members;
  members.reserve(type.members.size());
  for (Id member : type.members)
    members.push_back(&input.type(member));
  return members;
}

std::vector<Shape> Context::shapesOf(const Instruction &instruction) const {
  std::vector<Shape> shapes;
  shapes.reserve(instruction.operands.size() + 1);
  for (const Type *type : resultTypes(instruction))
    shapes.push_back(types.shapeOf(*type));
  for (Id operand : valueOperands(instruction))
    shapes.push_back(types.shapeOf(input.typeOf(operand)));
  return shapes;
}

} // namespace spvfit::rewriter

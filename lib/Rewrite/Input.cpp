// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Input.h"

#include "spvfit/SPIRV/Tools.h"

#include <algorithm>

namespace spvfit::rewriter {
namespace {

Scalar floatOfWidth(unsigned width) {
  for (Scalar format : {Scalar::f16(), Scalar::f32(), Scalar::f64()})
    if (format.width == width)
      return format;
  return {};
}

} // namespace

Input::Input(spirv::Module source) : module(std::move(source)), used(module.bound) {
  module.forEachInstruction([&](const Instruction &instruction) {
    if (instruction.result)
      definitions[instruction.result] = &instruction;
    if (instruction.type && instruction.opcode != spv::OpFunction)
      valueTypes[instruction.result] = instruction.type;
    if (instruction.opcode == spv::OpName) {
      names[idAt(instruction, 0)] = spirv::readString(std::span(instruction.operands).subspan(1));
    } else if (instruction.opcode == spv::OpDecorate ||
               instruction.opcode == spv::OpMemberDecorate) {
      addAnnotation(instruction);
    } else {
      used[instruction.type.value] = true;
      for (Operand operand : instruction.operands)
        if (operand.isId)
          used[operand.word] = true;
    }
  });
  for (const Instruction &global : module.globals)
    if (global.result && !global.type)
      addType(global);
}

void Input::addAnnotation(const Instruction &annotation) {
  const bool isOnMember = annotation.opcode == spv::OpMemberDecorate;
  const size_t kind = isOnMember ? 2 : 1;
  decorations[{idAt(annotation, 0), isOnMember ? wordAt(annotation, 1) : noMember,
               wordAt(annotation, kind)}] =
      kind + 1 < annotation.operands.size() ? wordAt(annotation, kind + 1) : 0;
}

void Input::addType(const Instruction &declaration) {
  Type added{declaration.result, declaration.opcode};
  // Only a pointer may be used ahead of its declaration, so no type contains itself.
  auto part = [&](Id id) { return definition(id).opcode == spv::OpTypePointer ? id : type(id).id; };
  switch (declaration.opcode) {
  case spv::OpTypeBool:
    added.scalar = Scalar::integer(1);
    added.isBool = true;
    break;
  case spv::OpTypeInt:
    added.scalar = Scalar::integer(wordAt(declaration, 0));
    added.isSigned = wordAt(declaration, 1) != 0;
    break;
  case spv::OpTypeFloat:
    // Other encodings come with capabilities of their own, and are left alone.
    if (declaration.operands.size() == 1)
      added.scalar = floatOfWidth(wordAt(declaration, 0));
    break;
  case spv::OpTypeVector:
  case spv::OpTypeMatrix:
    added = type(idAt(declaration, 0));
    added.element = added.id;
    added.id = declaration.result;
    added.opcode = declaration.opcode;
    (added.is(spv::OpTypeVector) ? added.lanes : added.columns) = wordAt(declaration, 1);
    break;
  case spv::OpTypeArray:
  case spv::OpTypeRuntimeArray:
    added.element = part(idAt(declaration, 0));
    break;
  case spv::OpTypeStruct:
    for (Operand member : declaration.operands)
      added.members.push_back(part(member.id()));
    break;
  case spv::OpTypePointer:
    added.storage = static_cast<spv::StorageClass>(wordAt(declaration, 0));
    added.element = idAt(declaration, 1);
    if (added.storage == spv::StorageClassPhysicalStorageBuffer)
      added.scalar = Scalar::integer(64);
    else
      added.element = part(added.element);
    break;
  default:
    break;
  }
  types.emplace(declaration.result, std::move(added));
}

std::optional<uint32_t> Input::constant(Id id) const {
  const auto found = definitions.find(id);
  if (found != definitions.end() && found->second->opcode == spv::OpConstant)
    return wordAt(*found->second, 0);
  if (found != definitions.end() && found->second->opcode == spv::OpConstantNull)
    return 0;
  return std::nullopt;
}

std::optional<uint32_t> Input::numChildren(const Type &type) const {
  if (type.is(spv::OpTypeArray))
    return constant(idAt(definition(type.id), 1));
  if (type.is(spv::OpTypeRuntimeArray))
    return std::nullopt;
  if (type.is(spv::OpTypeStruct))
    return static_cast<uint32_t>(type.members.size());
  return type.is(spv::OpTypeMatrix) ? type.columns : type.lanes;
}

bool Input::hasFixedSize(const Type &outer) const {
  if (outer.isArray())
    return numChildren(outer) && hasFixedSize(type(outer.element));
  return std::ranges::all_of(outer.members, [&](Id member) { return hasFixedSize(type(member)); });
}

bool Input::contains(const Type &outer, const std::function<bool(const Type &)> &accept) const {
  if (outer.isNumber())
    return accept(outer);
  if (outer.isArray())
    return contains(type(outer.element), accept);
  return std::ranges::any_of(outer.members,
                             [&](Id member) { return contains(type(member), accept); });
}

std::optional<uint32_t> Input::decoration(Id target, spv::Decoration kind, uint32_t member) const {
  const auto found = decorations.find({target, member, kind});
  return found == decorations.end() ? std::nullopt : std::optional(found->second);
}

std::string Input::nameOf(Id id) const {
  const auto found = names.find(id);
  return found == names.end() ? std::string() : found->second;
}

std::string Input::describe(const Type &described) const {
  if (described.isAddress())
    return "device address";
  if (described.is(spv::OpTypePointer))
    return "pointer to " + describe(type(described.element));
  if (described.isArray())
    return "array of " + describe(type(described.element));
  if (!described.isNumber())
    return spirv::opcodeName(described.opcode) + " %" + std::to_string(described.id.value);
  const std::string scalar = described.isBool ? "bool" : described.scalar.name();
  if (described.columns != 0)
    return "matrix of " + scalar;
  return described.lanes == 0 ? scalar
                              : "vector of " + std::to_string(described.lanes) + " " + scalar;
}

std::string Input::instructionSet(const Instruction &instruction) const {
  return spirv::readString(definition(idAt(instruction, 0)).operands);
}

void Input::followLines(const Instruction &instruction, Location &location) const {
  if (instruction.opcode == spv::OpLine)
    location = {spirv::readString(definition(idAt(instruction, 0)).operands),
                wordAt(instruction, 1), wordAt(instruction, 2)};
  else if (instruction.opcode == spv::OpNoLine)
    location = {};
}

} // namespace spvfit::rewriter

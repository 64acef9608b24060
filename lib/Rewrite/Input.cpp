// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Input.h"

#include "spvfit/SPIRV/Tools.h"

#include <algorithm>
#include <set>

namespace spvfit::rewriter {
namespace {

Scalar floatOfWidth(unsigned width) {
  for (Scalar format : {Scalar::f16(), Scalar::f32(), Scalar::f64()})
    if (format.width == width)
      return format;
  return {};
}

} // namespace

Input::Input(spirv::Module source) : Index(std::move(source)), used(module.bound) {
  module.forEachInstruction([&](const Instruction &instruction) {
    const spv::Op opcode = instruction.opcode;
    if (instruction.type && opcode != spv::OpFunction)
      valueTypes[instruction.result] = instruction.type;
    if (opcode == spv::OpName || opcode == spv::OpDecorate || opcode == spv::OpMemberDecorate)
      return;
    used[instruction.type.value] = true;
    for (Operand operand : instruction.operands)
      if (operand.isId)
        used[operand.word] = true;
  });
  for (const Instruction &global : module.globals)
    if (global.result && !global.type)
      addType(global);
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
  types.add(declaration.result, std::move(added));
}

std::optional<uint32_t> Input::constant(Id id) const {
  const spv::Op opcode = isDefined(id) ? definition(id).opcode : spv::OpNop;
  if (opcode == spv::OpConstant)
    return wordAt(definition(id), 0);
  if (opcode == spv::OpConstantNull)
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

bool Input::isMadeOfNumbers(const Type &outer) const {
  if (outer.isArray())
    return isMadeOfNumbers(type(outer.element));
  return outer.isNumber() ||
         (outer.is(spv::OpTypeStruct) && std::ranges::all_of(outer.members, [&](Id member) {
            return isMadeOfNumbers(type(member));
          }));
}

uint64_t Input::countScalars(const Type &outer) const {
  if (outer.isNumber())
    return uint64_t{std::max(outer.lanes, 1U)} * std::max(outer.columns, 1U);
  uint64_t count =
      outer.isArray() ? numChildren(outer).value_or(0) * countScalars(type(outer.element)) : 0;
  for (Id member : outer.members)
    count += countScalars(type(member));
  return std::min<uint64_t>(count, UINT32_MAX);
}

unsigned Input::narrowestBits(const Type &outer) const {
  unsigned bits = 32;
  contains(outer, [&](const Type &number) {
    bits = std::min(bits, number.scalar.bytesInMemory() * 8);
    return false;
  });
  return bits;
}

bool Input::contains(const Type &outer, const std::function<bool(const Type &)> &accept) const {
  if (outer.isNumber())
    return accept(outer);
  if (outer.isArray())
    return contains(type(outer.element), accept);
  return std::ranges::any_of(outer.members,
                             [&](Id member) { return contains(type(member), accept); });
}

size_t Input::countEntryPointsWith(spv::ExecutionMode control, unsigned width) const {
  std::set<Id> functions;
  for (const Instruction &mode : module.executionModes)
    if (wordAt(mode, 1) == control && wordAt(mode, 2) == width)
      functions.insert(idAt(mode, 0));
  return std::ranges::count_if(module.entryPoints, [&](const Instruction &entryPoint) {
    return functions.contains(idAt(entryPoint, 1));
  });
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

bool Input::isGlsl(const Instruction &instruction, uint32_t first, uint32_t last) const {
  return instruction.opcode == spv::OpExtInst && wordAt(instruction, 1) >= first &&
         wordAt(instruction, 1) <= last && instructionSet(instruction) == "GLSL.std.450";
}

void Input::followLines(const Instruction &instruction, Location &location) const {
  if (instruction.opcode == spv::OpLine)
    location = {spirv::readString(definition(idAt(instruction, 0)).operands),
                wordAt(instruction, 1), wordAt(instruction, 2)};
  else if (instruction.opcode == spv::OpNoLine)
    location = {};
}

} // namespace spvfit::rewriter

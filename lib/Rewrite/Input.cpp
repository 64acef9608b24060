// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Input.h"

#include "SPIRV/FloatFormats.h"
#include "spvfit/SPIRV/Tools.h"

#include <algorithm>
#include <set>
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

namespace spvfit::rewriter {

bool declares(const spirv::Module &module, spv::Capability capability) {
  return std::ranges::any_of(module.capabilities, [&](const Instruction &declaration) {
    return wordAt(declaration, 0) == capability;
  });
}

Input::Input(spirv::Module source) : Index(std::move(source)), used(module.bound) {
  types.add(Id(), {Id(), spv::OpTypeVoid});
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
  auto part = [&](Id id) {
    const spv::Op opcode = definition(id).opcode;
    return opcode == spv::OpTypePointer || opcode == newer::OpTypeUntypedPointerKHR ? id
                                                                                    : type(id).id;
  };
  added.isUntyped = declaration.opcode == newer::OpTypeUntypedPointerKHR;
  if (added.isUntyped)
    added.opcode = spv::OpTypePointer;
  switch (added.opcode) {
  case spv::OpTypeBool:
    added.scalar = Scalar::integer(1);
    added.isBool = true;
    break;
  case spv::OpTypeInt:
    added.scalar = Scalar::integer(wordAt(declaration, 0));
    added.isSigned = wordAt(declaration, 1) != 0;
    break;
  case spv::OpTypeFloat:
    added.scalar = spirv::formatOf(declaration);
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
    added.element = added.isUntyped ? Id() : idAt(declaration, 1);
    if (added.storage == spv::StorageClassPhysicalStorageBuffer)
      added.scalar = Scalar::integer(64);
    else if (!added.isUntyped)
      added.element = part(added.element);
    break;
  default:
    break;
  }
  types.add(declaration.result, std::move(added));
}

const Type &Input::pointeeOf(Id pointer) const {
  const Type &held = typeOf(pointer);
  const bool declaresType = held.isUntyped && isDefined(pointer) &&
                            definition(pointer).opcode == newer::OpUntypedVariableKHR &&
                            definition(pointer).operands.size() > 1;
  return type(declaresType ? idAt(definition(pointer), 1) : held.element);
}

const Type &Input::accessedBy(const Instruction &access, size_t position) const {
  if (!typeOf(idAt(access, position)).isUntyped)
    return pointeeOf(idAt(access, position));
  if (access.type)
    return type(access.type);
  if (access.opcode == spv::OpCopyMemory) // The other pointer has a type.
    return pointeeOf(idAt(access, 1 - position));
  return typeOf(idAt(access, access.opcode == spv::OpAtomicStore ? 3 : 1));
}

bool Input::isEntryPoint(Id function) const {
  return std::ranges::any_of(module.entryPoints,
                             [&](const Instruction &entry) { return idAt(entry, 1) == function; });
}

bool Input::hasInitializer(Id variable) const {
  return definition(variable).operands.size() > (typeOf(variable).isUntyped ? 2 : 1);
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

size_t Input::countEntryPointsWith(spv::ExecutionMode control, Scalar format) const {
  if (spirv::encodingOf(format))
    return 0;
  std::set<Id> functions;
  for (const Instruction &mode : module.executionModes)
    if (wordAt(mode, 1) == control && wordAt(mode, 2) == format.width)
      functions.insert(idAt(mode, 0));
  return std::ranges::count_if(module.entryPoints, [&](const Instruction &entryPoint) {
    return functions.contains(idAt(entryPoint, 1));
  });
}

std::string Input::describe(const Type &described) const {
  if (described.isAddress())
    return "device address";
  if (described.isUntyped)
    return "untyped pointer";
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

bool Input::isDescriptive(const Instruction &instruction) const {
  if (!isExtended(instruction.opcode))
    return false;
  const std::string set = instructionSet(instruction);
  return (set.starts_with("NonSemantic.") && set != "NonSemantic.DebugPrintf") ||
         set.find("DebugInfo") != std::string::npos;
}

void Input::followLines(const Instruction &instruction, Location &location) const {
  auto textOf = [&](Id string) { return spirv::readString(definition(string).operands); };
  auto isDebug = [&](uint32_t opcode) {
    return instruction.opcode == spv::OpExtInst && wordAt(instruction, 1) == opcode &&
           instructionSet(instruction).starts_with("NonSemantic.Shader.DebugInfo.");
  };
  if (instruction.opcode == spv::OpLine)
    location = {textOf(idAt(instruction, 0)), wordAt(instruction, 1), wordAt(instruction, 2)};
  else if (isDebug(NonSemanticShaderDebugInfo100DebugLine))
    location = {textOf(idAt(definition(idAt(instruction, 2)), 2)),
                constant(idAt(instruction, 3)).value_or(0),
                constant(idAt(instruction, 5)).value_or(0)};
  else if (instruction.opcode == spv::OpNoLine || isDebug(NonSemanticShaderDebugInfo100DebugNoLine))
    location = {};
}

} // namespace spvfit::rewriter

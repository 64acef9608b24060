// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Declarations.h"

#include "Barriers.h"
#include "Rewrite/WebGpu/Layout.h"
#include "SPIRV/Queries.h"

namespace spvfit::wgsl {
namespace {

constexpr const char *paddingName = "padding_before";

std::string withLanes(const Type &type, const std::string &scalar) {
  if (type.lanes == 0)
    return scalar;
  const std::string shape = type.columns != 0 ? "mat" + std::to_string(type.columns) + "x" : "vec";
  return shape + std::to_string(type.lanes) + "<" + scalar + ">";
}

/// In words. A struct may not be empty.
uint32_t paddingOf(const Input &input, const Type &type) {
  return type.members.empty() ? 1
                              : input.decoration(type.id, spv::DecorationOffset, 0).value_or(0) / 4;
}

} // namespace

std::string join(const std::vector<std::string> &parts, const char *separator) {
  std::string text;
  for (const std::string &part : parts)
    text += (&part == parts.data() ? "" : separator) + part;
  return text;
}

Declarations::Declarations(const Input &input)
    : input(input), origins(input), atomicVariables(findAtomicVariables(input, origins)) {
  for (const Instruction &entry : input.module.entryPoints)
    names.reserve(spirv::entryPointName(entry));
  for (const char *name : {skipName, voteName, resultName})
    names.reserve(name);
  for (uint32_t builtin = spv::BuiltInNumWorkgroups; builtin <= spv::BuiltInLocalInvocationIndex;
       ++builtin)
    builtinCopies[builtin] = names.take("own_" + builtinName(builtin));
  for (const Instruction &global : input.module.globals)
    nameGlobal(global);
  for (const spirv::Function &function : input.module.functions)
    if (!input.isEntryPoint(function.id()))
      globalNames[function.id()] = names.take(input.nameOf(function.id()), "routine");
  // All are named before any function takes names of its own.
  for (const Instruction &global : input.module.globals)
    if (global.opcode == spv::OpTypeStruct) {
      const std::string name = names.take(input.nameOf(global.result), "Struct");
      structNames[{global.result, false}] = name;
      structNames[{global.result, true}] = names.take(name + "_atomic");
    }
}

void Declarations::nameGlobal(const Instruction &global) {
  const Id id = global.result;
  std::string name = input.nameOf(id);
  if (global.opcode == spv::OpVariable && name.empty())
    name = isUnwrapped(id) ? input.nameOf(input.pointeeOf(id).id, 0) : "";
  if (global.opcode == spv::OpVariable && !input.decoration(id, spv::DecorationBuiltIn))
    globalNames[id] = names.take(name, isBuffer(input, id) ? "buffer" : "global");
  else if (global.opcode >= spv::OpSpecConstantTrue && global.opcode <= spv::OpSpecConstant)
    globalNames[id] = names.take(
        name.empty()
            ? "override_" + std::to_string(input.decoration(id, spv::DecorationSpecId).value_or(0))
            : name);
}

std::string Declarations::builtinName(uint32_t builtin) {
  constexpr std::array all{"num_workgroups",      "workgroup_size",       "workgroup_id",
                           "local_invocation_id", "global_invocation_id", "local_invocation_index"};
  return all.at(builtin - spv::BuiltInNumWorkgroups);
}

std::string Declarations::builtinType(uint32_t builtin) {
  return builtin == spv::BuiltInLocalInvocationIndex ? "u32" : "vec3<u32>";
}

bool Declarations::isAtomic(Id pointer) const {
  return std::ranges::any_of(origins.of(pointer),
                             [&](Id one) { return atomicVariables.contains(one); });
}

bool Declarations::isUnwrapped(Id variable) const {
  if (!isBuffer(input, variable))
    return false;
  const Type &block = input.pointeeOf(variable);
  return block.members.size() == 1 && input.type(block.members[0]).is(spv::OpTypeRuntimeArray) &&
         paddingOf(input, block) == 0;
}

std::string Declarations::signedName(const Type &type) { return withLanes(type, "i32"); }

std::string Declarations::typeName(const Type &type, bool isAtomic) {
  if (type.isNumber()) {
    if (isAtomic)
      return type.isSigned ? "atomic<i32>" : "atomic<u32>";
    if (type.isBool)
      return withLanes(type, "bool");
    return withLanes(type, type.scalar.isFloat() ? type.scalar.name() : "u32");
  }
  if (type.isArray()) {
    std::vector parts{typeName(input.type(type.element), isAtomic)};
    if (const std::optional<uint32_t> length = input.numChildren(type))
      parts.push_back(std::to_string(*length));
    else if (type.is(spv::OpTypeArray))
      parts.push_back(overrideExpression(idAt(input.definition(type.id), 1)));
    return "array<" + join(parts) + ">";
  }
  const std::string &name = structNames.at({type.id, isAtomic});
  if (structs.find("struct " + name + " {") == std::string::npos)
    declareStruct(type, isAtomic, name);
  return name;
}

std::string Declarations::memberName(const Type &type, uint32_t member) {
  std::vector<std::string> &all = memberNames[type.id];
  if (all.empty()) {
    Names members;
    members.reserve(paddingName);
    for (uint32_t i = 0; i < type.members.size(); ++i)
      all.push_back(members.take(input.nameOf(type.id, i), "member"));
  }
  return all.at(member);
}

void Declarations::declareStruct(const Type &type, bool isAtomic, const std::string &name) {
  std::string text = "struct " + name + " {\n";
  if (const uint32_t words = paddingOf(input, type))
    text += "  @size(" + std::to_string(4 * words) + ") " + paddingName + ": u32,\n";
  for (uint32_t i = 0; i < type.members.size(); ++i) {
    text += "  ";
    if (const std::optional<uint32_t> next =
            input.decoration(type.id, spv::DecorationOffset, i + 1))
      text +=
          "@size(" +
          std::to_string(*next - input.decoration(type.id, spv::DecorationOffset, i).value_or(0)) +
          ") ";
    text += memberName(type, i) + ": " + typeName(input.type(type.members[i]), isAtomic) + ",\n";
  }
  structs += text + "}\n\n";
}

std::string Declarations::construct(const Type &type, const std::vector<std::string> &parts) {
  const bool isPadded = type.is(spv::OpTypeStruct) && !parts.empty() && paddingOf(input, type) != 0;
  return typeName(type) + (isPadded ? "(0u, " : "(") + join(parts) + ")";
}

} // namespace spvfit::wgsl

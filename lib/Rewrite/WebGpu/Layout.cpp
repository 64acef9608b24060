// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Layout.h"

#include "Rewrite/Values/Decode.h"

#include <bit>

namespace spvfit::rewriter {
namespace {

/// In a uniform buffer, arrays and structs start at a multiple of this.
constexpr uint64_t uniformAlignment = 16;

struct Extent {
  uint64_t size;
  uint64_t alignment;

  uint64_t stride() const { return (size + alignment - 1) / alignment * alignment; }
};

/// Finds whether WGSL can place everything where the decorations do. It can pad after a member,
/// but cannot choose a stride.
class LayoutCheck {
public:
  LayoutCheck(const Input &input, bool isUniform) : input(input), isUniform(isUniform) {}

  Extent visit(const Type &type, uint32_t matrixStride = 0) {
    if (type.isNumber()) {
      const uint64_t bytes = type.scalar.bytesInMemory();
      const unsigned lanes = std::max(type.lanes, 1U);
      const Extent column{bytes * lanes, bytes * std::bit_ceil(lanes)};
      fits &= type.columns == 0 || matrixStride == column.stride();
      return {type.columns == 0 ? column.size : column.stride() * type.columns, column.alignment};
    }
    if (!type.isArray())
      return visitStruct(type);
    const Extent element = visit(input.type(type.element), matrixStride);
    const std::optional<uint32_t> length = input.numChildren(type);
    fits &= input.decoration(type.id, spv::DecorationArrayStride) == element.stride() &&
            (!isUniform || element.stride() % uniformAlignment == 0) &&
            (length || type.is(spv::OpTypeRuntimeArray));
    return {element.stride() * length.value_or(1), element.alignment};
  }

  bool fits = true;

private:
  Extent visitStruct(const Type &type) {
    Extent whole{0, 1};
    for (uint32_t i = 0; i < type.members.size(); ++i) {
      const Type &member = input.type(type.members[i]);
      Extent part =
          visit(member, input.decoration(type.id, spv::DecorationMatrixStride, i).value_or(0));
      const uint64_t offset = input.decoration(type.id, spv::DecorationOffset, i).value_or(0);
      const bool isSpaced = isUniform && !member.isNumber();
      fits &= offset >= whole.size &&
              offset % (isSpaced ? uniformAlignment : part.alignment) == 0 &&
              !input.decoration(type.id, spv::DecorationRowMajor, i);
      if (isSpaced && i + 1 < type.members.size())
        part.size = Extent{part.size, uniformAlignment}.stride();
      whole = {offset + part.size, std::max(whole.alignment, part.alignment)};
    }
    return {whole.stride(), whole.alignment};
  }

  const Input &input;
  bool isUniform;
};

bool isWord(const Type &type) {
  return type.scalar == Scalar::integer(32) && type.lanes == 0 && !type.isBool;
}

/// Whether each number can be an atomic, and is reached alone.
std::set<Id> findUnfitForAtomics(const Input &input, const Origins &origins) {
  std::set<Id> withWholeAccesses;
  for (const spirv::Function &function : input.module.functions)
    forEachInBody(function, [&](const Instruction &access) {
      const bool isCopy = access.opcode == spv::OpCopyMemory;
      if (!isCopy && access.opcode != spv::OpLoad && access.opcode != spv::OpStore)
        return;
      for (size_t position = 0; position < (isCopy ? 2U : 1U); ++position)
        if (const std::set<Id> &sources = origins.of(idAt(access, position));
            isCopy || !isWord(input.accessedBy(access)))
          withWholeAccesses.insert(sources.begin(), sources.end());
    });
  std::set<Id> unfit = findAtomicVariables(input, origins);
  std::erase_if(unfit, [&](Id variable) {
    return !withWholeAccesses.contains(variable) &&
           !input.contains(input.pointeeOf(variable), std::not_fn(isWord));
  });
  return unfit;
}

} // namespace

bool isUniformBuffer(const Input &input, Id variable) {
  return input.typeOf(variable).storage == spv::StorageClassUniform &&
         !input.decoration(input.pointeeOf(variable).id, spv::DecorationBufferBlock);
}

bool isBuffer(const Input &input, Id variable) {
  const spv::StorageClass storage = input.typeOf(variable).storage;
  return storage == spv::StorageClassUniform || storage == spv::StorageClassStorageBuffer ||
         storage == spv::StorageClassPushConstant;
}

std::optional<std::pair<uint32_t, uint32_t>> bindingOf(const Input &input, Id variable) {
  const std::optional<uint32_t> binding = input.decoration(variable, spv::DecorationBinding);
  if (!binding)
    return std::nullopt;
  return std::pair(input.decoration(variable, spv::DecorationDescriptorSet).value_or(0), *binding);
}

std::map<Id, std::set<size_t>> findUsers(const Input &input, const Origins &origins) {
  std::map<Id, std::set<size_t>> users;
  for (const spirv::Function &function : input.module.functions) {
    const std::set<size_t> &entries = origins.entryPointsOf(function.id());
    forEachInBody(function, [&](const Instruction &instruction) {
      for (Operand operand : instruction.operands)
        if (operand.isId && origins.of(operand.id()).contains(operand.id()))
          users[operand.id()].insert(entries.begin(), entries.end());
    });
  }
  return users;
}

std::set<Id> findAtomicVariables(const Input &input, const Origins &origins) {
  std::set<Id> variables;
  for (const spirv::Function &function : input.module.functions)
    forEachInBody(function, [&](const Instruction &instruction) {
      if (isAtomic(instruction.opcode))
        std::ranges::copy(origins.of(idAt(instruction, 0)),
                          std::inserter(variables, variables.end()));
    });
  return variables;
}

std::map<Id, std::set<Id>> findAliases(const Input &input, const Origins &origins) {
  std::map<std::tuple<size_t, uint32_t, uint32_t>, std::set<Id>> sharers;
  for (const auto &[variable, entries] : findUsers(input, origins))
    if (const auto binding = bindingOf(input, variable))
      for (size_t entry : entries)
        sharers[{entry, binding->first, binding->second}].insert(variable);
  std::map<Id, std::set<Id>> aliases;
  for (const auto &[place, variables] : sharers) {
    if (variables.size() == 1)
      continue;
    std::set<Id> all = variables;
    for (Id variable : variables)
      all.merge(aliases[variable]);
    for (Id variable : all)
      aliases[variable] = all;
  }
  return aliases;
}

std::map<Id, std::string> variablesThatNeedWords(const Input &input, const Target &target,
                                                 const Origins &origins) {
  const ApiTraits traits = target.traits();
  std::map<Id, std::string> reasons;
  for (const Instruction &global : input.module.globals) {
    if (traits.hasExplicitLayouts || !isVariable(global.opcode) ||
        !isBuffer(input, global.result) || !input.pointeeOf(global.result).is(spv::OpTypeStruct))
      continue;
    LayoutCheck layout(input, isUniformBuffer(input, global.result));
    layout.visit(input.pointeeOf(global.result));
    if (!layout.fits)
      reasons[global.result] = "has a layout that the target cannot declare";
  }
  if (!traits.hasPlainAccessToAtomics)
    for (Id variable : findUnfitForAtomics(input, origins))
      reasons[variable] = "gets atomics, and holds more than single integers";
  if (!traits.hasAliasedBindings)
    for (const auto &[variable, others] : findAliases(input, origins))
      reasons[variable] = "shares its binding with another variable";
  return reasons;
}

} // namespace spvfit::rewriter

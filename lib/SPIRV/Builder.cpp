// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/SPIRV/Builder.h"
#include "Capabilities.h"

#include <algorithm>

namespace spvfit::spirv {
namespace {

void addOnce(Instructions &section, spv::Op opcode, Operands operands) {
  if (std::ranges::find(section, operands, &Instruction::operands) == section.end())
    section.push_back({opcode, {}, {}, std::move(operands)});
}

Operands withString(Operands operands, std::string_view text) {
  appendString(operands, text);
  return operands;
}

} // namespace

void Builder::requireCapability(spv::Capability capability) {
  addOnce(module.capabilities, spv::OpCapability, {capability});
}

void Builder::requireCapability(Capability capability) {
  if (const spv::Capability declaration = declarationOf(capability);
      declaration != spv::CapabilityMax)
    requireCapability(declaration);
  if (const Extension &extension = factsOf(capability).spirvExtension;
      module.minorVersion < extension.coreSinceMinor)
    requireExtension(extension.name);
}

void Builder::requireExtension(std::string_view name) {
  addOnce(module.extensions, spv::OpExtension, withString({}, name));
}

Id Builder::importInstructions(std::string_view set) {
  for (const Instruction &import : module.imports)
    if (readString(import.operands) == set)
      return import.result;
  module.imports.push_back({spv::OpExtInstImport, {}, module.newId(), withString({}, set)});
  return module.imports.back().result;
}

Id Builder::glslInstructions() {
  if (!glsl)
    glsl = importInstructions("GLSL.std.450");
  return glsl;
}

Id Builder::declare(spv::Op opcode, Id type, const Operands &operands) {
  if (const auto found = declared.find(std::tie(opcode, type, operands)); found != declared.end())
    return found->second;
  return declared[{opcode, type, operands}] = declareDistinct(opcode, type, operands);
}

Id Builder::adopt(const Instruction &declaration) {
  const std::tuple key(declaration.opcode, declaration.type, declaration.operands);
  return declared.try_emplace(key, declaration.result).first->second;
}

Id Builder::declareDistinct(spv::Op opcode, Id type, Operands operands) {
  module.globals.push_back({opcode, type, module.newId(), std::move(operands)});
  return module.globals.back().result;
}

void Builder::forgetRemoved() {
  std::vector<bool> isPresent(module.bound);
  for (const Instruction &global : module.globals)
    isPresent[global.result.value] = true;
  std::erase_if(declared, [&](const auto &entry) { return !isPresent[entry.second.value]; });
  wordTypeId = {};
}

Id Builder::scalarType(Scalar scalar, bool computes) {
  if (const std::optional<Capability> needed = capabilityForArithmetic(scalar); needed && computes)
    requireCapability(*needed);
  if (scalar.isFloat())
    return declare(spv::OpTypeFloat, {}, {scalar.width});
  return scalar.width == 1 ? boolType() : integerType(scalar.width);
}

Id Builder::wordType() {
  if (!wordTypeId)
    wordTypeId = integerType(32);
  return wordTypeId;
}

Id Builder::vectorType(Id element, unsigned lanes) {
  return lanes == 1 ? element : declare(spv::OpTypeVector, {}, {element, lanes});
}

Id Builder::pointerType(spv::StorageClass storage, Id pointee) {
  return declare(spv::OpTypePointer, {}, {storage, pointee});
}

void Builder::decorate(Id target, spv::Decoration decoration, const Operands &operands) {
  Operands all{target, decoration};
  all.insert(all.end(), operands.begin(), operands.end());
  if (decorated.emplace(target, all).second)
    module.annotations.push_back({spv::OpDecorate, {}, {}, all});
}

void Builder::decorateMember(Id structure, uint32_t member, spv::Decoration decoration,
                             uint32_t value) {
  module.annotations.push_back(
      {spv::OpMemberDecorate, {}, {}, {structure, member, decoration, value}});
}

void Builder::name(Id target, std::string_view text) {
  // Names are for people, and an instruction holds at most 65,535 words.
  constexpr size_t longestName = 1024;
  if (text.empty() || text.size() > longestName)
    return;
  auto end = module.debug.end();
  while (end != module.debug.begin() && std::prev(end)->opcode == spv::OpModuleProcessed)
    --end;
  module.debug.insert(end, {spv::OpName, {}, {}, withString({target}, text)});
}

} // namespace spvfit::spirv

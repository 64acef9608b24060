// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Survey.h"

#include "Capabilities.h"
#include "Core/Target/Capabilities.h"
#include "Rewrite/Values/SoftFloats.h"
#include "Values/Decode.h"
#include "spvfit/SPIRV/Tools.h"

#include <algorithm>

namespace spvfit::rewriter {
namespace {

template <typename Visit> void forEachNumber(const Input &input, const Type &type, Visit visit) {
  input.contains(type, [&](const Type &number) {
    if (!number.isAddress())
      visit(number);
    return false;
  });
}

bool divides(spv::Op opcode) {
  return opcode == spv::OpUDiv || opcode == spv::OpSDiv || opcode == spv::OpUMod ||
         opcode == spv::OpSRem || opcode == spv::OpSMod;
}

} // namespace

Survey::Survey(const Input &input, Roots &roots, Report &report)
    : input(input), roots(roots), report(report) {
  report.capabilities = lackedBy(input, report.target);
  for (const auto &[variable, reason] : roots.misshapen) {
    const std::string name = input.nameOf(variable);
    report.misfits.push_back(
        {"'" + (name.empty() ? input.nameOf(input.pointeeOf(variable).id) : name) + "' " + reason});
  }
  for (const spirv::Function &function : input.module.functions) {
    const Id id = function.id();
    // glslang appends the parameters' types to a name.
    const std::string name = input.nameOf(id).substr(0, input.nameOf(id).find('('));
    Location location;
    for (const spirv::Block &block : function.blocks)
      for (const Instruction &instruction : block.instructions) {
        input.followLines(instruction, location);
        entryOfSource[&instruction] = report.entries.size();
        report.entries.push_back(describe(instruction, location));
        report.entries.back().function = name.empty() ? "%" + std::to_string(id.value) : name;
      }
  }
}

ReportEntry Survey::describe(const Instruction &instruction, const Location &location) {
  const spv::Op opcode = instruction.opcode;
  ReportEntry entry{location, "", spirv::opcodeName(opcode)};
  auto noteType = [&](const Type &type) {
    forEachNumber(input, type, [&](const Type &number) {
      entry.holdsValue(report.target, number.isBool ? Scalar::integer(1) : number.scalar,
                       number.lanes);
    });
  };
  if (instruction.type)
    noteType(input.type(instruction.type));
  for (Operand operand : instruction.operands)
    if (operand.isId && input.isValue(operand.id()))
      noteType(input.typeOf(operand.id()));
  if (opcode == spv::OpCopyMemory)
    noteType(input.accessedBy(instruction));
  keepDeclaredNeeds(entry);

  if (isAtomic(opcode))
    entry.usesAtomic(report.target, input.accessedBy(instruction).scalar.width,
                     memoryOf(input, idAt(instruction, 0)));
  else if (const std::optional<SubgroupInstruction> subgroup = decodeSubgroup(input, instruction))
    entry.usesSubgroup(report.target, subgroup->operation.type);
  else if (opcode == spv::OpLoad || opcode == spv::OpStore || opcode == spv::OpCopyMemory)
    noteAccess(entry, instruction);
  entry.isDivision = divides(opcode);
  if (const std::optional<Operation> operation = decodeOperation(input, instruction))
    entry.computesWith(report.target, *operation);
  else if (entry.needs.contains(Capability::Float64))
    entry.isSoftwareFloat = hasSoftFormula(input, instruction);
  if (needsWordOperands(input, instruction)) {
    entry.lacksInstruction = report.hasForbiddenInstructions = true;
  } else if (lacksInstruction(input, report.target, instruction)) {
    entry.lacksInstruction = true;
    report.misfits.push_back({"the target has no " + entry.name, location});
  }
  return entry;
}

/// A module that only stores and converts a narrow type declares the storage, and needs no more.
void Survey::keepDeclaredNeeds(ReportEntry &entry) const {
  for (Capability need : std::exchange(entry.needs, {})) {
    if (report.capabilities.contains(need)) {
      entry.needs.insert(need);
      continue;
    }
    for (Capability declared : report.capabilities)
      if (const Subject &stored = factsOf(declared).subject;
          stored.kind == Subject::Kind::Storage &&
          stored.type.width == factsOf(need).subject.type.width)
        entry.needs.insert(declared);
  }
}

void Survey::noteAccess(ReportEntry &entry, const Instruction &access) {
  const Id pointer = idAt(access, 0);
  const Root *root = roots.flatRootOf(pointer);
  if (root == nullptr && !input.typeOf(pointer).isAddress())
    return;
  forEachNumber(input, input.accessedBy(access), [&](const Type &number) {
    entry.usesMemory(report.target, root != nullptr ? root->kind : StorageClass::Buffer,
                     number.scalar.bytesInMemory() * 8);
  });
}

void Survey::charge(const Instruction &source, std::span<const Instruction> written) {
  const size_t entry = entryOfSource.at(&source);
  for (const Instruction &instruction : written) {
    if (instruction.result)
      entryOfResult[instruction.result] = entry;
    else // Only what has a result can be removed.
      report.entries[entry].cost += costOf(instruction);
  }
}

Cost Survey::costOf(const Instruction &instruction) const {
  Cost cost{1, isAtomic(instruction.opcode) ? 1U : 0U};
  if (instruction.opcode == spv::OpFunctionCall)
    if (const auto *routine = routines.find(idAt(instruction, 0)))
      for (const spirv::Block &block : (*routine)->blocks)
        for (const Instruction &inner : block.instructions)
          cost += costOf(inner);
  return cost;
}

void Survey::count(const spirv::Module &output) {
  for (const spirv::Function &routine :
       std::span(output.functions).subspan(input.module.functions.size()))
    routines[routine.id()] = &routine;
  for (const spirv::Function &function : output.functions)
    for (const spirv::Block &block : function.blocks)
      for (const Instruction &instruction : block.instructions)
        if (const size_t *entry = entryOfResult.find(instruction.result))
          report.entries[*entry].cost += costOf(instruction);
  report.isCounted = true;
}

} // namespace spvfit::rewriter

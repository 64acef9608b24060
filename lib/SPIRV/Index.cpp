// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/SPIRV/Index.h"

namespace spvfit::spirv {

Index::Index(Module source) : module(std::move(source)) {
  module.forEachInstruction([&](const Instruction &instruction) {
    const spv::Op opcode = instruction.opcode;
    if (instruction.result)
      definitions[instruction.result] = &instruction;
    else if (opcode == spv::OpName || opcode == spv::OpMemberName || opcode == spv::OpDecorate ||
             opcode == spv::OpMemberDecorate)
      addAnnotation(instruction);
  });
}

void Index::addAnnotation(const Instruction &annotation) {
  const spv::Op opcode = annotation.opcode;
  const Operands &operands = annotation.operands;
  const bool isOnMember = opcode == spv::OpMemberName || opcode == spv::OpMemberDecorate;
  const Id target = operands.at(0).id();
  const uint32_t member = isOnMember ? operands.at(1).word : noMember;
  const size_t next = isOnMember ? 2 : 1;
  if (opcode == spv::OpName || opcode == spv::OpMemberName)
    names[{target, member}] = readString(std::span(operands).subspan(next));
  else
    decorations[{target, member, operands.at(next).word}] =
        next + 1 < operands.size() ? operands[next + 1].word : 0;
}

std::optional<uint32_t> Index::decoration(Id target, spv::Decoration kind, uint32_t member) const {
  const auto found = decorations.find({target, member, kind});
  return found == decorations.end() ? std::nullopt : std::optional(found->second);
}

std::string Index::nameOf(Id target, uint32_t member) const {
  const auto found = names.find({target, member});
  return found == names.end() ? std::string() : found->second;
}

} // namespace spvfit::spirv

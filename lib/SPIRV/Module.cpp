// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/SPIRV/Module.h"

#include <algorithm>

namespace spvfit::spirv {
namespace {

void append(Words &words, const Instruction &instruction) {
  const size_t start = words.size();
  words.push_back(instruction.opcode);
  for (Id id : {instruction.type, instruction.result})
    if (id)
      words.push_back(id.value);
  for (Operand operand : instruction.operands)
    words.push_back(operand.word);
  words[start] |= static_cast<uint32_t>(words.size() - start) << spv::WordCountShift;
}

void append(Words &words, const Instructions &instructions) {
  for (const Instruction &instruction : instructions)
    append(words, instruction);
}

} // namespace

void appendString(Operands &operands, std::string_view text) {
  const size_t start = operands.size();
  operands.resize(start + text.size() / 4 + 1, 0U);
  for (size_t i = 0; i < text.size(); ++i)
    operands[start + i / 4].word |= uint32_t{static_cast<uint8_t>(text[i])} << i % 4 * 8;
}

std::string readString(std::span<const Operand> operands) {
  std::string text;
  for (size_t i = 0; i < operands.size() * 4; ++i) {
    const auto letter = static_cast<char>(operands[i / 4].word >> i % 4 * 8);
    if (letter == 0)
      break;
    text.push_back(letter);
  }
  return text;
}

Id Function::id() const {
  return std::ranges::find(header, spv::OpFunction, &Instruction::opcode)->result;
}

void Module::forEachInstruction(const std::function<void(Instruction &)> &visit) {
  for (Instructions *section : {&capabilities, &extensions, &imports, &memoryModel, &entryPoints,
                                &executionModes, &debug, &annotations, &globals})
    std::ranges::for_each(*section, visit);
  for (Function &function : functions) {
    std::ranges::for_each(function.header, visit);
    for (Block &block : function.blocks)
      std::ranges::for_each(block.instructions, visit);
  }
  std::ranges::for_each(trailer, visit);
}

Words Module::serialize() const {
  Words words{spv::MagicNumber, 1U << 16 | minorVersion << 8, generator, bound, 0};
  for (const Instructions *section :
       {&capabilities, &extensions, &imports, &memoryModel, &entryPoints, &executionModes, &debug,
        &annotations, &globals})
    append(words, *section);
  for (const Function &function : functions) {
    append(words, function.header);
    for (const Block &block : function.blocks) {
      append(words, {spv::OpLabel, {}, block.label, {}});
      append(words, block.instructions);
    }
    append(words, {spv::OpFunctionEnd, {}, {}, {}});
  }
  append(words, trailer);
  return words;
}

} // namespace spvfit::spirv

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/SPIRV/Module.h"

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
  return words;
}

} // namespace spvfit::spirv

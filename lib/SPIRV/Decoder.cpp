// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SPIRV/Decoder.h"

#include "spvfit/SPIRV/Tools.h"

namespace spvfit::spirv {

using grammar::Form;
using grammar::Repeat;

Diagnostic invalidModule(const std::string &reason) { return {"the module is invalid: " + reason}; }

Diagnostic newerThanGrammar(const std::string &subject) {
  return {subject + " is newer than the SPIR-V grammar that spvfit was built with (" +
          grammar::edition() + "), unless the file is damaged; build spvfit with newer headers"};
}

std::string opcodeName(spv::Op opcode) {
  const grammar::Syntax *syntax = grammar::findInstruction(opcode);
  return syntax != nullptr ? std::string(syntax->name) : "opcode " + std::to_string(opcode);
}

Diagnostic Decoder::malformed(const std::string &reason) const {
  return invalidModule(opcodeName(instruction.opcode) + " " + reason);
}

Status Decoder::takeId(Id &id) {
  id = {rest.front()};
  rest = rest.subspan(1);
  if (!id || id.value >= bound)
    return malformed("uses the id " + std::to_string(id.value) + ", which is 0 or past the bound");
  return Success{};
}

Status Decoder::takeIdOperand() {
  Id id;
  Status status = takeId(id);
  instruction.operands.emplace_back(id);
  return status;
}

Status Decoder::takeWords(size_t count) {
  if (count > rest.size())
    return malformed("ends in the middle of an operand");
  for (uint32_t word : rest.first(count))
    instruction.operands.emplace_back(word);
  rest = rest.subspan(count);
  return Success{};
}

Status Decoder::takeString() {
  const auto last = std::ranges::find_if(rest, [](uint32_t word) {
    return (word & 0xFF) == 0 || (word & 0xFF00) == 0 || (word & 0xFF0000) == 0 || word >> 24 == 0;
  });
  return takeWords(last - rest.begin() + 1);
}

Status Decoder::takeNumber(Id typed) {
  const Definition *definition = definitions.find(typed);
  if (definition == nullptr || definition->literalWords == 0)
    return malformed("has a literal whose type is not an integer or a float");
  return takeWords(definition->literalWords);
}

Status Decoder::takeEnumerant(const grammar::Kind &kind, uint32_t value) {
  if (const grammar::Enumerant *enumerant = grammar::findEnumerant(kind, value))
    return takeAll(grammar::rulesIn(enumerant->parameters));
  // Which language a module was written in does not change what it does.
  if (kind.name == "SourceLanguage")
    return Success{};
  return newerThanGrammar("the " + std::string(kind.name) + " " + std::to_string(value) + " in " +
                          opcodeName(instruction.opcode));
}

Status Decoder::takeExtendedOperands(uint32_t opcode) {
  const Definition *import = definitions.find(instruction.operands.front().id());
  if (import == nullptr)
    return malformed("names an instruction set that was not imported");
  if (import->set == nullptr)
    return Success{};
  if (const grammar::Syntax *syntax = grammar::findInstruction(*import->set, opcode))
    return takeAll(grammar::rulesIn(syntax->operands));
  return newerThanGrammar("the extended instruction " + std::to_string(opcode));
}

Status Decoder::takeOperandsOf(uint32_t opcode) {
  const grammar::Syntax *syntax = grammar::findInstruction(opcode);
  if (syntax == nullptr)
    return newerThanGrammar("the opcode " + std::to_string(opcode));
  const std::span rules = grammar::rulesIn(syntax->operands);
  if (opcode == spv::OpSpecConstantOp || rules.size() < 2 ||
      grammar::kindOf(rules[0]).form != Form::ResultType)
    return malformed("cannot perform " + std::string(syntax->name));
  return takeAll(rules.subspan(2));
}

Status Decoder::take(const grammar::Kind &kind) {
  const uint32_t word = rest.front();
  auto takeWordAnd = [&](auto takeMore) {
    const Status status = takeWords(1);
    return status ? takeMore() : status;
  };
  switch (kind.form) {
  case Form::ResultType:
    return takeId(instruction.type);
  case Form::Result:
    return takeId(instruction.result);
  case Form::Id:
    return takeIdOperand();
  case Form::Word: // The grammar does not say that a case is as wide as the selector.
    return instruction.opcode == spv::OpSwitch ? takeNumber(instruction.operands.front().id())
                                               : takeWords(1);
  case Form::String:
    return takeString();
  case Form::TypedNumber:
    return takeNumber(instruction.type);
  case Form::ExtendedOpcode:
    return takeWordAnd([&] { return takeExtendedOperands(word); });
  case Form::Opcode:
    return takeWordAnd([&] { return takeOperandsOf(word); });
  case Form::Sequence:
    return takeAll(grammar::rulesIn(kind.parts));
  case Form::Choice:
    return takeWordAnd([&] { return takeEnumerant(kind, word); });
  case Form::Mask:
    break;
  }
  Status status = takeWords(1);
  for (uint32_t bits = word; status && bits != 0; bits &= bits - 1)
    status = takeEnumerant(kind, bits & -bits);
  return status;
}

Status Decoder::takeAll(std::span<const grammar::OperandRule> rules) {
  for (const grammar::OperandRule rule : rules) {
    if (rest.empty() && rule.repeat == Repeat::Once)
      return malformed("lacks an operand");
    for (bool takesMore = true; takesMore && !rest.empty(); takesMore = rule.repeat == Repeat::Any)
      if (Status status = take(grammar::kindOf(rule)); !status)
        return status;
  }
  return Success{};
}

Status Decoder::define() {
  if (definitions.contains(instruction.result))
    return malformed("defines %" + std::to_string(instruction.result.value) + " a second time");
  Definition definition;
  if (instruction.opcode == spv::OpTypeInt || instruction.opcode == spv::OpTypeFloat)
    definition.literalWords = (uint64_t{instruction.operands.front().word} + 31) / 32;
  else if (instruction.opcode == spv::OpExtInstImport)
    definition.set = grammar::findSetWithLiterals(readString(instruction.operands));
  else if (const Definition *type = definitions.find(instruction.type))
    definition.literalWords = type->literalWords;
  definitions.add(instruction.result, definition);
  return Success{};
}

Result<Instruction> Decoder::decode(std::span<const uint32_t> words) {
  const uint32_t opcode = words.front() & spv::OpCodeMask;
  const grammar::Syntax *syntax = grammar::findInstruction(opcode);
  if (syntax == nullptr)
    return newerThanGrammar("the opcode " + std::to_string(opcode));
  instruction = {static_cast<spv::Op>(opcode), {}, {}, {}};
  rest = words.subspan(1);
  if (const Status status = takeAll(grammar::rulesIn(syntax->operands)); !status)
    return status.error();
  // An operand has been added to an old instruction before: OpTypeFloat's encoding.
  if (!rest.empty())
    return newerThanGrammar("an " + std::string(syntax->name) + " of " +
                            std::to_string(words.size()) + " words");
  if (const Status status = instruction.result ? define() : Success{}; !status)
    return status.error();
  return std::move(instruction);
}

} // namespace spvfit::spirv

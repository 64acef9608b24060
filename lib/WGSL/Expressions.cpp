// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Expressions.h"

#include "Patterns.h"
#include "Rewrite/Values/Decode.h"
#include "spvfit/SPIRV/Tools.h"

#include <bit>
#include <charconv>
#include <cmath>

namespace spvfit::wgsl {
namespace {

constexpr std::string_view laneNames = "xyzw";

std::string wordLiteral(uint32_t word) {
  constexpr uint32_t largestDecimal = 4096;
  std::array<char, 16> digits{};
  const bool isMask = word > largestDecimal;
  const auto end =
      std::to_chars(digits.data(), digits.data() + digits.size(), word, isMask ? 16 : 10);
  return (isMask ? "0x" : "") + std::string(digits.data(), end.ptr) + "u";
}

/// Read as a double and then rounded, the shortest digits of a float could give its neighbour, or
/// be too large. So all but the shortest are those of the double.
std::string floatLiteral(float number) {
  constexpr size_t safeLength = 7;
  std::array<char, 32> digits{};
  char *const last = digits.data() + digits.size();
  std::string text(digits.data(), std::to_chars(digits.data(), last, number).ptr);
  if (text.size() > safeLength)
    text.assign(digits.data(),
                std::to_chars(digits.data(), last, double{number}, std::chars_format::general).ptr);
  return std::signbit(number) ? "(" + text + "f)" : text + "f";
}

/// The scalar that an extraction gets back from the vector that was made of it.
Id builtLaneOf(const Input &input, const Instruction &extraction) {
  if (extraction.opcode != spv::OpCompositeExtract)
    return {};
  const Instruction &made = input.definition(idAt(extraction, 0));
  const Type &type = input.type(made.type);
  return made.opcode == spv::OpCompositeConstruct && type.is(spv::OpTypeVector) &&
                 made.operands.size() == type.lanes
             ? idAt(made, wordAt(extraction, 1))
             : Id();
}

/// Whether a pattern has an operator outside all parentheses.
bool hasOperator(std::string_view pattern) {
  return pattern.starts_with("$T()") || !pattern.ends_with(')') || pattern.starts_with("$0");
}

} // namespace

bool isPure(const Instruction &instruction) {
  constexpr std::array others{
      spv::OpExtInst,       spv::OpCompositeConstruct,   spv::OpCompositeExtract,
      spv::OpVectorShuffle, spv::OpVectorExtractDynamic, spv::OpOuterProduct,
      spv::OpArrayLength,   spv::OpCopyLogical};
  return patternOf(instruction.opcode) != nullptr ||
         std::ranges::count(others, instruction.opcode) != 0;
}

Id Expressions::sourceOf(Id value) const {
  for (;;) {
    const Instruction &definition = input.definition(value);
    if (const Id lane = builtLaneOf(input, definition)) {
      value = lane;
      continue;
    }
    if (definition.opcode != spv::OpCopyObject && definition.opcode != spv::OpBitcast)
      return value;
    const Id source = idAt(definition, 0);
    if (definition.opcode == spv::OpBitcast &&
        input.typeOf(source).scalar != input.typeOf(value).scalar)
      return value;
    value = source;
  }
}

bool Expressions::isConstant(Id value) const {
  const spv::Op opcode = input.definition(sourceOf(value)).opcode;
  return opcode == spv::OpUndef || (opcode >= spv::OpConstantTrue && opcode <= spv::OpConstantNull);
}

std::string Expressions::hide(const std::string &text) {
  if (locals == nullptr)
    return text;
  std::string &name = hidden[text];
  if (name.empty()) {
    name = locals->take("", "k");
    hiddenConstants += "  var " + name + " = " + text + ";\n";
  }
  return name;
}

std::string Expressions::literal(const Instruction &constant) {
  const Type &type = input.type(constant.type);
  switch (constant.opcode) {
  case spv::OpConstantTrue:
  case spv::OpSpecConstantTrue:
    return "true";
  case spv::OpConstantFalse:
  case spv::OpSpecConstantFalse:
    return "false";
  case spv::OpConstant:
  case spv::OpSpecConstant:
    if (type.scalar == Scalar::f16()) // Any other is computed from its bits by now.
      return "0h";
    return type.scalar.isFloat() ? floatLiteral(std::bit_cast<float>(wordAt(constant, 0)))
                                 : wordLiteral(wordAt(constant, 0));
  case spv::OpConstantComposite:
  case spv::OpSpecConstantComposite: {
    std::vector<std::string> parts;
    for (Operand part : constant.operands)
      parts.push_back(of(part.id()).asOperand());
    if (std::ranges::all_of(constant.operands,
                            [&](Operand part) { return input.constant(part.id()) == 0U; }))
      parts.clear();
    return declarations.construct(type, parts);
  }
  default:
    return declarations.typeName(type) + "()";
  }
}

Expression Expressions::of(Id value) {
  value = sourceOf(value);
  if (const auto named = names.find(value); named != names.end())
    return {named->second};
  const Instruction &definition = input.definition(value);
  if (isConstant(value) || definition.opcode == spv::OpSpecConstantComposite)
    return {literal(definition)};
  if (definition.opcode >= spv::OpSpecConstantTrue && definition.opcode <= spv::OpSpecConstant) {
    const std::string &name = declarations.nameOf(value);
    return {hide(input.typeOf(value).isSigned ? "u32(" + name + ")" : name)};
  }
  if (definition.opcode != spv::OpSpecConstantOp)
    return compute(definition);
  return compute({static_cast<spv::Op>(wordAt(definition, 0)), definition.type, value,
                  Operands(definition.operands.begin() + 1, definition.operands.end())});
}

std::string Expressions::index(Id value, const Type &composite) {
  const std::optional<uint32_t> known = input.constant(sourceOf(value));
  if (!known)
    return "[" + (isConstant(value) ? "0" : of(value).text) + "]";
  // Past the end it is an error even where it never runs.
  const bool isInside = *known < input.numChildren(composite).value_or(
                                     composite.is(spv::OpTypeRuntimeArray) ? INT32_MAX / 16 : 1);
  if (isInside && composite.is(spv::OpTypeVector))
    return std::string(".") + laneNames[*known];
  return "[" + (isInside ? std::to_string(*known) : hide(wordLiteral(*known))) + "]";
}

std::string Expressions::path(const Type *type, const Instruction &instruction, size_t first) {
  std::string text;
  for (Operand step : std::span(instruction.operands).subspan(first)) {
    const uint32_t number = step.isId ? input.constant(step.id()).value_or(0) : step.word;
    if (type->is(spv::OpTypeStruct))
      text += "." + declarations.memberName(*type, number);
    else if (step.isId)
      text += index(step.id(), *type);
    else
      text += type->is(spv::OpTypeVector) ? std::string(".") + laneNames.at(number)
                                          : "[" + std::to_string(number) + "]";
    type = &input.type(type->child(number));
  }
  return text;
}

std::string Expressions::place(Id pointer) {
  pointer = sourceOf(pointer);
  const Instruction &definition = input.definition(pointer);
  if (definition.opcode == spv::OpFunctionParameter)
    return "(*" + names.at(pointer) + ")";
  if (definition.opcode == spv::OpVariable) {
    if (const auto named = names.find(pointer); named != names.end())
      return named->second;
    const std::optional<uint32_t> builtin = input.decoration(pointer, spv::DecorationBuiltIn);
    return builtin ? declarations.copyOfBuiltin(*builtin) : declarations.nameOf(pointer);
  }
  const Id base = sourceOf(idAt(definition, 0));
  const Type &whole = input.pointeeOf(base);
  if (input.definition(base).opcode == spv::OpVariable && declarations.isUnwrapped(base))
    return place(base) + path(&input.type(whole.members[0]), definition, 2);
  return place(base) + path(&whole, definition, 1);
}

Expression Expressions::fill(std::string_view pattern, const Instruction &instruction, size_t first,
                             bool isChecked) {
  const auto operands = std::span(instruction.operands).subspan(first);
  const bool isAllConstant =
      std::ranges::all_of(operands, [&](Operand operand) { return isConstant(operand.id()); });
  // Any divisor, shift or exponent in this range is allowed.
  auto isHarmless = [&](Id value) {
    const uint32_t known = input.constant(sourceOf(value)).value_or(0);
    const bool divides = instruction.opcode >= spv::OpUDiv && instruction.opcode <= spv::OpSRem;
    return operands.size() == 2 && known > 0 &&
           (divides || known < 16 * (instruction.opcode == spv::OpExtInst ? 1U : 2U));
  };
  std::vector<std::string> texts;
  for (Operand operand : operands) {
    const Id value = operand.id();
    texts.push_back(of(value).asOperand());
    if (isConstant(value) && (isAllConstant || (isChecked && !isHarmless(value))))
      texts.back() = hide(texts.back());
  }
  std::string text;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const char mark = pattern[at];
    if (mark != '$' && mark != '#') {
      text += mark;
      continue;
    }
    const char which = pattern[++at];
    const size_t position = which <= '9' ? which - '0' : 0;
    const std::string asSigned = Declarations::signedName(input.typeOf(operands[position].id()));
    if (which == 'T')
      text += declarations.typeName(input.type(instruction.type));
    else if (which == 'S')
      text += asSigned;
    else if (which == 'U')
      text += declarations.typeName(input.type(input.type(instruction.type).members.at(1)));
    else
      text += mark == '#' ? asSigned + "(" + texts[position] + ")" : texts[position];
  }
  return {text, hasOperator(pattern)};
}

Expression Expressions::unknown(const Instruction &instruction) {
  std::string name = spirv::opcodeName(instruction.opcode);
  if (instruction.opcode == spv::OpExtInst)
    name += " GLSL.std.450 " + std::to_string(wordAt(instruction, 1));
  if (!failure)
    failure = {name + " on " + input.describe(input.type(instruction.type)) +
               ": WGSL has no equivalent; write it out in the source"};
  return {};
}

Expression Expressions::computeComposite(const Instruction &instruction) {
  const Type &type = input.type(instruction.type);
  const Id source = idAt(instruction, 0);
  const Type &from = input.typeOf(source);
  // A constant part would be taken for a constant operand.
  auto whole = [&](Id value) {
    return isConstant(value) ? hide(of(value).text) : of(value).asOperand();
  };
  std::vector<std::string> parts;
  switch (instruction.opcode) {
  case spv::OpCompositeExtract:
    if (const Instruction &made = input.definition(source);
        made.opcode == spv::OpSpecConstantComposite && instruction.operands.size() == 2)
      return of(idAt(made, wordAt(instruction, 1)));
    [[fallthrough]];
  case spv::OpVectorExtractDynamic:
    return {whole(source) + path(&from, instruction, 1)};
  case spv::OpCompositeConstruct:
    for (Operand part : instruction.operands)
      parts.push_back(parts.empty() ? whole(part.id()) : of(part.id()).asOperand());
    break;
  case spv::OpVectorShuffle:
    for (Operand pick : std::span(instruction.operands).subspan(2)) {
      const uint32_t lane = pick.word == ~0U ? 0 : pick.word;
      const bool isInFirst = lane < from.lanes;
      parts.push_back(whole(idAt(instruction, isInFirst ? 0 : 1)) + "." +
                      laneNames.at(isInFirst ? lane : lane - from.lanes));
    }
    break;
  case spv::OpOuterProduct:
    for (unsigned column = 0; column < type.columns; ++column)
      parts.push_back(whole(source) + " * " + whole(idAt(instruction, 1)) + "." +
                      laneNames[column]);
    break;
  case spv::OpCopyLogical:
    return {copyAs(type, from, whole(source))};
  default:
    return unknown(instruction);
  }
  return {declarations.construct(type, parts)};
}

std::string Expressions::copyAs(const Type &to, const Type &from, const std::string &value) {
  if (declarations.typeName(to) == declarations.typeName(from))
    return value;
  std::vector<std::string> parts;
  for (uint32_t i = 0; i < input.numChildren(to).value_or(0); ++i)
    parts.push_back(copyAs(input.type(to.child(i)), input.type(from.child(i)),
                           value + path(&from, {spv::OpCompositeExtract, {}, {}, {i}}, 0)));
  return declarations.construct(to, parts);
}

Expression Expressions::compute(const Instruction &instruction) {
  const spv::Op opcode = instruction.opcode;
  if (opcode == spv::OpLoad)
    return {place(idAt(instruction, 0))};
  if (opcode == spv::OpArrayLength) {
    const Id block = sourceOf(idAt(instruction, 0));
    return {"arrayLength(&" + place(block) +
            (declarations.isUnwrapped(block) ? "" : path(&input.pointeeOf(block), instruction, 1)) +
            ")"};
  }
  const bool isFunction = opcode == spv::OpExtInst;
  const Pattern *pattern = isFunction ? patternOfGlsl(wordAt(instruction, 1)) : patternOf(opcode);
  if (pattern == nullptr)
    return isFunction ? unknown(instruction) : computeComposite(instruction);
  if (pattern->rule == Pattern::OnVectors && input.type(instruction.type).lanes == 0)
    return unknown(instruction);
  return fill(pattern->text, instruction, isFunction ? 2 : 0, pattern->rule == Pattern::Checked);
}

} // namespace spvfit::wgsl

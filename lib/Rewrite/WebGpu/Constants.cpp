// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Editor.h"

#include <bit>
#include <cmath>

namespace spvfit::rewriter::webgpu {

Constants::Constants(Editor &editor, Arithmetic &arithmetic)
    : editor(editor), input(editor.input), arithmetic(arithmetic) {
  for (const Instruction &global : input.module.globals) {
    if (isComputed(global))
      computed.insert(global.result);
    if (global.type && global.opcode != spv::OpVariable)
      known.insert(global.result);
  }
  for (Instruction &global : editor.module.globals)
    if (startsLate(global))
      global.operands.pop_back();
}

/// Only +0 and the normal f32 are sure to keep their bits as literals.
bool Constants::isComputed(const Instruction &constant) const {
  if (constant.opcode == spv::OpConstantComposite)
    return std::ranges::any_of(constant.operands,
                               [&](Operand part) { return computed.contains(part.id()); });
  if (constant.opcode != spv::OpConstant)
    return constant.opcode == spv::OpSpecConstantOp ||
           constant.opcode == spv::OpSpecConstantComposite;
  const Scalar scalar = input.type(constant.type).scalar;
  const uint32_t bits = wordAt(constant, 0);
  return scalar.isFloat() && bits != 0 &&
         (scalar != Scalar::f32() || !std::isnormal(std::bit_cast<float>(bits)));
}

bool Constants::startsLate(const Instruction &variable) const {
  if (variable.opcode != spv::OpVariable || variable.operands.size() == 1)
    return false;
  return computed.contains(idAt(variable, 1)) ||
         input.decoration(idAt(variable, 1), spv::DecorationSpecId);
}

Id Constants::compute(const Instruction &constant, const std::map<Id, Id> &copies) {
  spirv::Builder &builder = editor.builder;
  Instruction copy{spv::OpCompositeConstruct, constant.type, editor.module.newId(),
                   constant.operands};
  if (constant.opcode == spv::OpSpecConstantOp) {
    copy.opcode = static_cast<spv::Op>(wordAt(constant, 0));
    copy.operands.erase(copy.operands.begin());
  } else if (constant.opcode == spv::OpConstant) {
    copy.opcode = spv::OpBitcast;
    copy.operands = {builder.word(wordAt(constant, 0))};
    if (input.type(constant.type).scalar == Scalar::f16()) {
      copy.opcode = spv::OpCompositeExtract;
      copy.operands = {
          editor.emit(spv::OpBitcast, builder.vectorType(constant.type, 2), copy.operands), 0U};
    }
  }
  editor.input.addValue(copy.result, copy.type);
  if (copy = adapt(copy, copies); !arithmetic.visit(copy))
    editor.block->push_back(copy);
  return copy.result;
}

void Constants::startFunction(const spirv::Function &function, std::map<Id, Id> &copies) {
  entryBlock = editor.block;
  std::set<Id> needed;
  std::vector<const Instruction *> lateVariables;
  auto visit = [&](const Instruction &user) {
    if (startsLate(user))
      lateVariables.push_back(&user);
    for (Operand operand : user.operands)
      if (operand.isId && computed.contains(operand.id()))
        needed.insert(operand.id());
  };
  forEachInBody(function, visit);
  const Instructions &globals = input.module.globals;
  const std::set<size_t> &entries = editor.origins.entryPointsOf(function.id());
  for (size_t i = globals.size(); i-- > 0;)
    if (needed.contains(globals[i].result) ||
        (startsLate(globals[i]) && input.isEntryPoint(function.id()) &&
         std::ranges::includes(findUsers(input, editor.origins)[globals[i].result], entries)))
      visit(globals[i]);
  for (const Instruction &global : globals)
    if (needed.contains(global.result))
      copies[global.result] = compute(global, copies);
  for (const Instruction *variable : lateVariables)
    editor.block->push_back(
        adapt({spv::OpStore, {}, {}, {variable->result, idAt(*variable, 1)}}, copies));
}

/// wgpu computes what it can when it sets the overrides, and takes an overflow for an error. It
/// does not look through a variable.
void Constants::hideOperands(Instruction &instruction) {
  const spv::Op opcode = instruction.opcode;
  const bool isKnown = std::ranges::all_of(instruction.operands, [&](Operand operand) {
    return !operand.isId || known.contains(operand.id()) ||
           (opcode == spv::OpExtInst && !input.isValue(operand.id()));
  });
  if (!isKnown || !instruction.result || opcode == spv::OpVariable)
    return;
  if (opcode >= spv::OpVectorShuffle && opcode <= spv::OpCopyObject) {
    known.insert(instruction.result);
    return;
  }
  const size_t position = opcode == spv::OpExtInst ? 2 : 0;
  if (position >= instruction.operands.size() || !input.isValue(idAt(instruction, position)))
    return;
  const Id type = input.typeOf(idAt(instruction, position)).id;
  const Id variable = editor.module.newId();
  entryBlock->insert(entryBlock->begin(),
                     {spv::OpVariable,
                      editor.builder.pointerType(spv::StorageClassFunction, type),
                      variable,
                      {spv::StorageClassFunction}});
  editor.emit(spv::OpStore, {}, {variable, idAt(instruction, position)});
  instruction.operands[position] = editor.emit(spv::OpLoad, type, {variable});
  editor.input.addValue(idAt(instruction, position), type);
}

Instruction Constants::adapt(Instruction instruction, const std::map<Id, Id> &copies) {
  if (startsLate(instruction))
    instruction.operands.pop_back();
  for (Operand &operand : instruction.operands)
    if (const auto found = copies.find(operand.id()); operand.isId && found != copies.end())
      operand = found->second;
  if (editor.isForWgpu)
    hideOperands(instruction);
  return instruction;
}

} // namespace spvfit::rewriter::webgpu

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Output.h"

#include "spvfit/SPIRV/Cleanup.h"

#include <algorithm>

namespace spvfit::rewriter {
namespace {

bool isOnMember(const Instruction &annotation) {
  return annotation.opcode == spv::OpMemberDecorate ||
         annotation.opcode == spv::OpMemberDecorateString ||
         annotation.opcode == newer::OpMemberDecorateIdEXT;
}

spirv::Module withoutDefinitions(const spirv::Module &module) {
  return {module.minorVersion,   module.generator, module.bound,       module.capabilities,
          module.extensions,     module.imports,   module.memoryModel, module.entryPoints,
          module.executionModes, module.debug,     module.annotations, /*globals=*/{},
          /*functions=*/{},      module.trailer};
}

} // namespace

Output::Output(const Input &input) : module(withoutDefinitions(input.module)), input(input) {}

Id Output::compute(spv::Op opcode, Id type, Operands operands) {
  if (isGlobal()) {
    hasInvalidConstant |= opcode == spv::OpBitcast || opcode == spv::OpExtInst;
    operands.insert(operands.begin(), opcode);
    opcode = spv::OpSpecConstantOp;
  }
  const Id id = perform(opcode, type, std::move(operands));
  allowRemoval(id);
  return id;
}

Id Output::perform(spv::Op opcode, Id type, Operands operands) {
  const Id id = type ? module.newId() : Id();
  append({opcode, type, id, std::move(operands)});
  return id;
}

Id Output::extract(Id type, Id composite, uint32_t index) {
  return compute(spv::OpCompositeExtract, type, {composite, index});
}

Id Output::construct(Id type, Operands parts) {
  const Id id = perform(isGlobal() ? spv::OpSpecConstantComposite : spv::OpCompositeConstruct, type,
                        std::move(parts));
  allowRemoval(id);
  return id;
}

Id Output::resolve(Id id) const {
  while (const Id *replacement = replacements.find(id))
    id = *replacement;
  return id;
}

void Output::copyAnnotations(Id original, Id copy) {
  auto copyFrom = [&](const Instructions &from, Instructions &to) {
    for (const Instruction &annotation : from)
      if (annotation.operands.at(0) == Operand(original))
        to.insert(std::ranges::find(to, spv::OpModuleProcessed, &Instruction::opcode), annotation)
            ->operands[0] = copy;
  };
  copyFrom(input.module.debug, module.debug);
  copyFrom(input.module.annotations, module.annotations);
}

void Output::dropDecorations(Id target, std::initializer_list<spv::Decoration> kinds,
                             uint32_t member) {
  for (spv::Decoration kind : kinds)
    dropped.emplace(target, member, kind);
}

bool Output::isDropped(const Instruction &annotation) const {
  const Id target = idAt(annotation, 0);
  const uint32_t kind = wordAt(annotation, isOnMember(annotation) ? 2 : 1);
  return replacements.contains(target) || dropped.contains({target, Input::noMember, kind}) ||
         (isOnMember(annotation) && dropped.contains({target, wordAt(annotation, 1), kind}));
}

bool Output::mayRemove(const Instruction &instruction) const {
  if (removable.contains(instruction.result))
    return true;
  const bool isShared = !instruction.type || instruction.opcode == spv::OpConstant ||
                        instruction.opcode == spv::OpConstantNull ||
                        instruction.opcode == spv::OpConstantComposite;
  return isShared && instruction.result.value >= input.module.bound;
}

void Output::finish() {
  std::erase_if(module.annotations,
                [&](const Instruction &annotation) { return isDropped(annotation); });
  std::erase_if(module.debug, [&](const Instruction &name) {
    return name.opcode == spv::OpName && replacements.contains(idAt(name, 0));
  });
  module.forEachInstruction([&](Instruction &instruction) {
    instruction.type = resolve(instruction.type);
    for (Operand &operand : instruction.operands)
      if (operand.isId)
        operand = resolve(operand.id());
  });

  const auto isOurs = [&](const Instruction &instruction) { return mayRemove(instruction); };
  do
    spirv::removeDeadInstructions(module, isOurs);
  while (spirv::removeUncalledFunctions(module, input.module.functions.size()));
  spirv::narrowLoads(builder, [&](const Instruction &load) {
    return load.result.value >= input.module.bound || input.typeOf(load.result).scalar.width == 64;
  });
  for (spirv::Function &function : module.functions)
    spirv::fuseExtendedArithmetic(function, isOurs);
}

} // namespace spvfit::rewriter

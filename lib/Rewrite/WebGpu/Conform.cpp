// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Conform.h"

#include "Editor.h"
#include "spvfit/Core/Report.h"
#include "spvfit/SPIRV/Cleanup.h"
#include "spvfit/SPIRV/Parse.h"
#include "spvfit/SPIRV/Tools.h"

namespace spvfit::rewriter {
namespace webgpu {

Editor::Editor(spirv::Module source, const RewriteOptions &options)
    : input(source), origins(input), target(options.target), isForWgpu(!options.keepsSizesOpen),
      module(std::move(source)), builder(module), report(options.report) {
  for (const Instruction &global : module.globals)
    if ((global.opcode >= spv::OpTypeVoid && global.opcode <= spv::OpTypeMatrix) ||
        global.opcode == spv::OpTypeFunction || global.opcode == spv::OpConstant)
      builder.adopt(global);
}

Id Editor::emit(spv::Op opcode, Id type, Operands operands) {
  block->push_back({opcode, type, type ? module.newId() : Id(), std::move(operands)});
  return block->back().result;
}

void Editor::replace(const Instruction &old, spv::Op opcode, Operands operands) const {
  block->push_back({opcode, old.type, old.result, std::move(operands)});
}

Id Editor::splat(const Type &like, uint32_t word) {
  const Id one = builder.word(word);
  return like.lanes == 0
             ? one
             : builder.declare(spv::OpConstantComposite, typeLike(like, builder.wordType()),
                               Operands(like.lanes, one));
}

void Editor::noteMisfit(const std::string &phrase) {
  if (report != nullptr && noted.insert(phrase).second)
    report->misfits.push_back({phrase, location});
}

Diagnostic Editor::refuse(const Instruction &instruction, const std::string &reason) const {
  return {spirv::opcodeName(instruction.opcode) + ": " + reason, location};
}

namespace {

class Conformer {
public:
  explicit Conformer(Editor &editor, const std::map<Id, Id> &merged)
      : editor(editor), input(editor.input), merged(merged), arithmetic(editor),
        constants(editor, arithmetic), synchronization(editor, merged) {}

  Status visit(const spirv::Function &function, spirv::Function &output) {
    copies = merged;
    for (size_t number = 0; number < function.blocks.size(); ++number) {
      const spirv::Block &block = function.blocks[number];
      editor.block = &output.blocks[number].instructions;
      editor.block->clear();
      bool isStarted = number != 0;
      for (size_t position = 0; position < block.instructions.size(); ++position) {
        const Instruction &instruction = block.instructions[position];
        input.followLines(instruction, editor.location);
        if (onlyDescribes(instruction))
          continue;
        if (instruction.opcode != spv::OpVariable && !std::exchange(isStarted, true)) {
          arithmetic.startFunction(function);
          constants.startFunction(function, copies);
        }
        if (Status status = visit(constants.adapt(instruction, copies), block, position); !status)
          return status;
      }
    }
    return Success{};
  }

private:
  bool onlyDescribes(const Instruction &instruction) const {
    const spv::Op opcode = instruction.opcode;
    return opcode == spv::OpLine || opcode == spv::OpNoLine || opcode == spv::OpNop ||
           (isExtended(opcode) && input.instructionSet(instruction) != "GLSL.std.450");
  }

  Status visit(const Instruction &instruction, const spirv::Block &block, size_t position) {
    const Result<bool> isDone = synchronization.visit(instruction, block, position);
    if (!isDone)
      return isDone.error();
    if (*isDone || arithmetic.visit(instruction))
      return Success{};
    editor.block->push_back(instruction);
    // wgpu takes no hints on an access.
    if (instruction.opcode == spv::OpLoad || instruction.opcode == spv::OpStore)
      editor.block->back().operands.resize(instruction.opcode == spv::OpLoad ? 1 : 2, 0U);
    return Success{};
  }

  Editor &editor;
  const Input &input;
  const std::map<Id, Id> &merged;
  Arithmetic arithmetic;
  Constants constants;
  Synchronization synchronization;
  std::map<Id, Id> copies;
};

void listUsedVariables(spirv::Module &module, const std::map<Id, Id> &merged) {
  std::vector<bool> isUsed(module.bound);
  for (const spirv::Function &function : module.functions)
    forEachInBody(function, [&](const Instruction &instruction) {
      for (Operand operand : instruction.operands)
        isUsed[operand.isId ? operand.word : 0] = true;
    });
  for (Instruction &entry : module.entryPoints) {
    Operands kept(entry.operands.begin(), entry.operands.begin() + 2);
    for (Operand operand : std::span(entry.operands).subspan(2)) {
      if (operand.isId)
        operand = survivorOf(merged, operand.id());
      if (!operand.isId || (isUsed[operand.word] && std::ranges::count(kept, operand) == 0))
        kept.push_back(operand);
    }
    entry.operands = kept;
  }
}

/// wgpu refuses a module that so much as declares what it lacks.
void dropDeclarations(Editor &editor) {
  spirv::Module &module = editor.module;
  module.trailer.clear();
  std::erase_if(module.globals, [](const Instruction &global) {
    return isExtended(global.opcode) || global.opcode == spv::OpLine ||
           global.opcode == spv::OpNoLine;
  });
  for (spirv::Function &function : module.functions)
    std::erase_if(function.header, [](const Instruction &line) { return !line.result; });
  std::erase_if(module.debug, [](const Instruction &note) {
    return note.opcode != spv::OpName && note.opcode != spv::OpMemberName;
  });
  std::erase_if(module.annotations, [](const Instruction &annotation) {
    return (annotation.opcode != spv::OpDecorate && annotation.opcode != spv::OpMemberDecorate) ||
           (annotation.opcode == spv::OpDecorate &&
            wordAt(annotation, 1) >= spv::DecorationFPRoundingMode);
  });
  std::erase_if(module.imports, [](const Instruction &set) {
    return spirv::readString(set.operands) != "GLSL.std.450";
  });
  std::erase_if(module.extensions, [](const Instruction &extension) {
    return spirv::readString(extension.operands) != "SPV_KHR_storage_buffer_storage_class";
  });
  std::erase_if(module.capabilities, [](const Instruction &declaration) {
    return wordAt(declaration, 0) != spv::CapabilityShader &&
           wordAt(declaration, 0) != spv::CapabilityFloat16;
  });
  editor.builder.requireCapability(spv::CapabilityShader);

  std::set<Id> unread;
  for (const Instruction &global : module.globals)
    unread.insert(global.result);
  for (const Instruction &annotation : module.annotations)
    if (annotation.opcode == spv::OpDecorate &&
        (wordAt(annotation, 1) == spv::DecorationSpecId ||
         (wordAt(annotation, 1) == spv::DecorationBuiltIn &&
          wordAt(annotation, 2) == spv::BuiltInWorkgroupSize)))
      unread.erase(idAt(annotation, 0));
  spirv::removeDeadInstructions(
      module, [&](const Instruction &one) { return unread.contains(one.result); });
}

} // namespace
} // namespace webgpu

Status conformToWebGpu(Rewritten &shader, const RewriteOptions &options) {
  Result<spirv::Parsed> parsed = spirv::parse(shader.words);
  if (!parsed)
    return parsed.error();
  webgpu::Editor editor(std::move(parsed->module), options);
  if (Status status = checkFeatures(editor); !status)
    return status;
  std::map<Id, Id> merged;
  Result<WebGpuInterface> interface = fitInterface(editor, merged);
  if (!interface)
    return interface.error();
  webgpu::Conformer conformer(editor, merged);
  for (size_t i = 0; i < editor.input.module.functions.size(); ++i)
    if (Status status =
            conformer.visit(editor.input.module.functions[i], editor.module.functions[i]);
        !status)
      return status;
  std::ranges::move(editor.helpers, std::back_inserter(editor.module.functions));
  webgpu::listUsedVariables(editor.module, merged);
  webgpu::dropDeclarations(editor);
  if (editor.isForWgpu)
    for (const char *message : webgpu::whatWgpuRejects(editor.module))
      shader.warnings.push_back({message, {}, /*isWarning=*/true});
  shader.words = editor.module.serialize();
  shader.reflection.webGpu = std::move(*interface);
  return Success{};
}

std::map<uint32_t, ConstantValue> constantsInSizes(const spirv::Words &words) {
  const Input input(std::move(spirv::parse(words)->module));
  std::map<uint32_t, ConstantValue> constants;
  for (const Instruction &user : input.module.globals) {
    if (user.opcode != spv::OpSpecConstantOp && user.opcode != spv::OpSpecConstantComposite &&
        user.opcode != spv::OpTypeArray)
      continue;
    for (Operand operand : user.operands)
      if (const auto id =
              operand.isId ? input.decoration(operand.id(), spv::DecorationSpecId) : std::nullopt) {
        const Instruction &constant = input.definition(operand.id());
        const uint32_t flag = constant.opcode == spv::OpSpecConstantTrue ? 1 : 0;
        const auto bytes = std::bit_cast<std::array<uint8_t, 4>>(
            constant.operands.empty() ? flag : wordAt(constant, 0));
        constants[*id] = std::vector(bytes.begin(), bytes.end());
      }
  }
  return constants;
}

} // namespace spvfit::rewriter

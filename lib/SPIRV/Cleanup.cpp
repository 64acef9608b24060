// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/SPIRV/Cleanup.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>

namespace spvfit::spirv {
namespace {

template <typename Visit> void forEachList(Module &module, Visit visit) {
  visit(module.globals);
  for (Function &function : module.functions)
    for (Block &block : function.blocks)
      visit(block.instructions);
}

template <typename Predicate> void removeAnnotationsOf(Module &module, Predicate isGone) {
  for (Instructions *section : {&module.debug, &module.annotations})
    std::erase_if(*section, [&](const Instruction &instruction) {
      return !instruction.operands.empty() && instruction.operands[0].isId &&
             isGone(instruction.operands[0].id());
    });
}

using Computation = std::tuple<spv::Op, Id, Id>;

/// What the instruction computes, by the opcode of its extended form.
std::optional<Computation> computationOf(const Instruction &instruction) {
  auto commuting = [&](spv::Op opcode) {
    const Id a = instruction.operands[0].id();
    const Id b = instruction.operands[1].id();
    return Computation(opcode, std::min(a, b), std::max(a, b));
  };
  switch (instruction.opcode) {
  case spv::OpIAdd:
  case spv::OpIAddCarry:
    return commuting(spv::OpIAddCarry);
  case spv::OpIMul:
  case spv::OpUMulExtended:
    return commuting(spv::OpUMulExtended);
  case spv::OpISub:
  case spv::OpISubBorrow:
    return Computation(spv::OpISubBorrow, instruction.operands[0].id(),
                       instruction.operands[1].id());
  default:
    return std::nullopt;
  }
}

void fuseInBlock(Instructions &instructions,
                 const std::function<bool(const Instruction &)> &mayTouch) {
  auto candidate = [&](const Instruction &instruction) {
    return !mayTouch || mayTouch(instruction) ? computationOf(instruction) : std::nullopt;
  };
  struct Extended {
    Instruction instruction;
    bool isPlaced = false;
  };
  std::map<Computation, Extended> extended;
  for (const Instruction &instruction : instructions)
    if (auto computation = candidate(instruction);
        computation && std::get<spv::Op>(*computation) == instruction.opcode)
      extended.try_emplace(*computation, Extended{instruction});

  // The extended form moves up to whichever of the two came first.
  Instructions fused;
  for (Instruction &instruction : instructions) {
    const auto computation = candidate(instruction);
    const auto found = computation ? extended.find(*computation) : extended.end();
    if (found == extended.end()) {
      fused.push_back(std::move(instruction));
      continue;
    }
    const Instruction &pair = found->second.instruction;
    if (!std::exchange(found->second.isPlaced, true))
      fused.push_back(pair);
    if (instruction.opcode != pair.opcode)
      fused.push_back(
          {spv::OpCompositeExtract, instruction.type, instruction.result, {pair.result, 0U}});
    else if (instruction.result != pair.result)
      fused.push_back(std::move(instruction));
  }
  instructions = std::move(fused);
}

} // namespace

void removeDeadInstructions(Module &module,
                            const std::function<bool(const Instruction &)> &mayRemove) {
  // An id is in `unreached` while it may be removed and nothing live uses it.
  std::vector<const Instruction *> unreached(module.bound);
  std::vector<const Instruction *> work;
  forEachList(module, [&](const Instructions &instructions) {
    for (const Instruction &instruction : instructions) {
      if (instruction.result && mayRemove(instruction))
        unreached[instruction.result.value] = &instruction;
      else
        work.push_back(&instruction);
    }
  });
  auto keep = [&](const Instructions &instructions) {
    for (const Instruction &instruction : instructions)
      work.push_back(&instruction);
  };
  keep(module.entryPoints);
  keep(module.executionModes);
  keep(module.trailer);
  for (const Function &function : module.functions)
    keep(function.header);

  auto reach = [&](Id id) {
    if (const Instruction *definition = std::exchange(unreached[id.value], nullptr))
      work.push_back(definition);
  };
  while (!work.empty()) {
    const Instruction &instruction = *work.back();
    work.pop_back();
    reach(instruction.type);
    for (Operand operand : instruction.operands)
      if (operand.isId)
        reach(operand.id());
  }

  forEachList(module, [&](Instructions &instructions) {
    std::erase_if(instructions, [&](const Instruction &instruction) {
      return unreached[instruction.result.value] != nullptr;
    });
  });
  removeAnnotationsOf(module, [&](Id target) { return unreached[target.value] != nullptr; });
}

bool removeUncalledFunctions(Module &module, size_t first) {
  std::vector<bool> isCalled(module.bound);
  forEachList(module, [&](const Instructions &instructions) {
    for (const Instruction &instruction : instructions)
      if (instruction.opcode == spv::OpFunctionCall)
        isCalled[instruction.operands.at(0).word] = true;
  });
  std::vector<bool> isRemoved(module.bound);
  const auto removed =
      std::ranges::remove_if(module.functions.begin() + static_cast<ptrdiff_t>(first),
                             module.functions.end(), [&](const Function &function) {
                               if (isCalled[function.id().value])
                                 return false;
                               isRemoved[function.id().value] = true;
                               for (const Block &block : function.blocks)
                                 for (const Instruction &instruction : block.instructions)
                                   isRemoved[instruction.result.value] = true;
                               return true;
                             });
  if (removed.empty())
    return false;
  module.functions.erase(removed.begin(), removed.end());
  removeAnnotationsOf(module, [&](Id target) { return isRemoved[target.value]; });
  return true;
}

void narrowLoads(Builder &builder, const std::function<bool(const Instruction &)> &mayTouch) {
  Module &module = builder.module;
  std::vector<Instruction *> definitions(module.bound);
  std::vector<uint32_t> numUses(module.bound);
  module.forEachInstruction([&](Instruction &instruction) {
    definitions[instruction.result.value] = &instruction;
    for (Operand operand : instruction.operands)
      if (operand.isId)
        ++numUses[operand.word];
  });
  auto onlyHere = [&](Operand operand, spv::Op opcode) -> Instruction * {
    Instruction *definition = definitions[operand.word];
    return definition != nullptr && definition->opcode == opcode && numUses[operand.word] == 1
               ? definition
               : nullptr;
  };
  auto isInBuffer = [&](const Instruction &pointer) {
    const Instruction *type = definitions[pointer.type.value];
    return type != nullptr && type->opcode == spv::OpTypePointer &&
           type->operands[0].word == spv::StorageClassStorageBuffer;
  };

  std::vector<std::array<Instruction *, 3>> found;
  module.forEachInstruction([&](Instruction &extract) {
    if (extract.opcode != spv::OpCompositeExtract || extract.operands.size() != 2)
      return;
    Instruction *load = onlyHere(extract.operands[0], spv::OpLoad);
    Instruction *chain = load != nullptr && load->operands.size() == 1
                             ? onlyHere(load->operands[0], spv::OpAccessChain)
                             : nullptr;
    if (chain != nullptr && isInBuffer(*chain) && mayTouch(*load) &&
        definitions[load->type.value] != nullptr &&
        definitions[load->type.value]->opcode == spv::OpTypeVector)
      found.push_back({chain, load, &extract});
  });
  builder.forgetRemoved();
  for (auto [chain, load, extract] : found) {
    chain->type = builder.pointerType(spv::StorageClassStorageBuffer, extract->type);
    chain->operands.emplace_back(builder.word(extract->operands[1].word));
    load->type = extract->type;
    *extract = {spv::OpCopyObject, extract->type, extract->result, {load->result}};
  }
}

void fuseExtendedArithmetic(Function &function,
                            const std::function<bool(const Instruction &)> &mayTouch) {
  for (Block &block : function.blocks)
    fuseInBlock(block.instructions, mayTouch);
}

} // namespace spvfit::spirv

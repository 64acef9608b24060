// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Origins.h"

#include "Rewrite/Values/Decode.h"

namespace spvfit::rewriter {

static bool passesPointers(spv::Op opcode) {
  return isAccessChain(opcode) || opcode == spv::OpCopyObject || opcode == spv::OpPhi ||
         opcode == spv::OpSelect;
}

Origins::Origins(const Input &input) {
  for (const Instruction &global : input.module.globals)
    if (isVariable(global.opcode))
      origins[global.result] = {global.result};
  for (const spirv::Function &function : input.module.functions)
    for (const Instruction &instruction : function.header)
      if (instruction.opcode == spv::OpFunctionParameter)
        parameters[function.id()].push_back(instruction.result);
  for (const spirv::Function &function : input.module.functions)
    forEachInBody(function, [&](const Instruction &instruction) {
      const spv::Op opcode = instruction.opcode;
      if (instruction.type && input.type(instruction.type).is(spv::OpTypePointer) &&
          !input.type(instruction.type).isAddress() && !isVariable(opcode) &&
          !passesPointers(opcode) && opcode != spv::OpFunctionCall)
        madeUp.insert(instruction.result);
    });
  for (bool hasGrown = true; hasGrown;) {
    hasGrown = false;
    for (const spirv::Function &function : input.module.functions)
      hasGrown |= trace(function);
  }
  findEntryPoints(input.module);
}

const std::set<Id> &Origins::of(Id pointer) const {
  static const std::set<Id> none;
  const std::set<Id> *found = origins.find(pointer);
  return found != nullptr ? *found : none;
}

const std::set<size_t> &Origins::entryPointsOf(Id function) const {
  static const std::set<size_t> none;
  const std::set<size_t> *found = entryPoints.find(function);
  return found != nullptr ? *found : none;
}

void Origins::findEntryPoints(const spirv::Module &module) {
  IdMap<std::set<Id>> callees;
  for (const spirv::Function &function : module.functions)
    forEachInBody(function, [&](const Instruction &instruction) {
      if (instruction.opcode == spv::OpFunctionCall)
        callees[function.id()].insert(idAt(instruction, 0));
    });
  for (size_t entry = 0; entry < module.entryPoints.size(); ++entry)
    for (std::vector work{idAt(module.entryPoints[entry], 1)}; !work.empty();) {
      const Id function = work.back();
      work.pop_back();
      if (entryPoints[function].insert(entry).second)
        work.insert(work.end(), callees[function].begin(), callees[function].end());
    }
}

bool Origins::flowsInto(Id from, Id to, bool isDirect) {
  const bool isNewlyMadeUp = madeUp.contains(from) && madeUp.insert(to).second;
  const std::set<Id> *sources = origins.find(from);
  if (sources == nullptr)
    return isNewlyMadeUp;
  if (!isDirect)
    passedOn.insert(from);
  std::set<Id> &known = origins[to];
  if (std::ranges::includes(known, *sources))
    return isNewlyMadeUp;
  known.insert(sources->begin(), sources->end());
  if (known.size() > 1)
    sharers.insert(known.begin(), known.end());
  return true;
}

bool Origins::trace(const spirv::Function &function) {
  bool hasGrown = false;
  forEachInBody(function, [&](const Instruction &instruction) {
    const spv::Op opcode = instruction.opcode;
    if (opcode == spv::OpFunctionCall) {
      // A function's own id stands for what it returns.
      const Id callee = idAt(instruction, 0);
      hasGrown |= flowsInto(callee, instruction.result);
      for (size_t i = 1; i < instruction.operands.size(); ++i)
        hasGrown |= flowsInto(idAt(instruction, i), parameters.at(callee).at(i - 1));
    } else if (opcode == spv::OpReturnValue) {
      hasGrown |= flowsInto(idAt(instruction, 0), function.id());
    } else if (passesPointers(opcode)) {
      for (Operand operand : instruction.operands)
        hasGrown |= flowsInto(operand.id(), instruction.result, isAccessChain(opcode));
    }
  });
  return hasGrown;
}

} // namespace spvfit::rewriter

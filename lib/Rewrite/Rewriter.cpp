// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Rewriter.h"

#include "spvfit/Core/Lanes.h"
#include "spvfit/SPIRV/Tools.h"

#include <algorithm>

namespace spvfit::rewriter {
namespace {

/// These do not look inside their operands, or take two words for 64 bits.
bool onlyPassesValues(spv::Op opcode) {
  constexpr std::array opcodes{spv::OpPhi,
                               spv::OpUndef,
                               spv::OpVariable,
                               spv::OpCopyObject,
                               spv::OpCopyLogical,
                               spv::OpFunctionCall,
                               spv::OpReturnValue,
                               spv::OpReadClockKHR,
                               spv::OpConvertUToAccelerationStructureKHR,
                               spv::OpTraceRayKHR,
                               spv::OpExecuteCallableKHR,
                               spv::OpEmitMeshTasksEXT};
  return std::ranges::count(opcodes, opcode) != 0;
}

} // namespace

Rewriter::Rewriter(Input &input, const Target &target) : input(input), target(target) {}

bool Rewriter::fits() const {
  // With Int8 or Int16 declared, the validator does not ask for the storage capability.
  return declaredAndLacking(input.module, target).empty() && !roots.anyLacksStorage();
}

Result<Rewritten> Rewriter::run() {
  if (Status status = fitFloatModes(); !status)
    return status.error();
  for (const Instruction &global : input.module.globals) {
    // Not every input has been validated, and a store may wait for a later instruction.
    if (global.opcode == spv::OpStore || global.opcode == spv::OpCopyMemory)
      return Diagnostic{"the module is invalid: it stores outside any function"};
    current = &global;
    if (Status status = visitGlobal(global); !status)
      return status.error();
  }
  if (Status status = checkGrowth(); !status)
    return status.error();
  for (const spirv::Function &function : input.module.functions)
    if (Status status = visitFunction(function); !status)
      return status.error();
  for (auto &[name, helper] : helpers)
    output.module.functions.push_back(std::move(helper));
  output.finish();
  if (survey)
    survey->count(output.module);
  fitCapabilities(builder, target);
  result.words = output.module.serialize();
  result.isLegalized = true;
  return std::move(result);
}

Status Rewriter::visitFunction(const spirv::Function &function) {
  spirv::Function &rewritten = output.module.functions.emplace_back();
  output.list = &rewritten.header;
  if (Status status = visitSignature(function.header); !status)
    return status;
  for (const spirv::Block &block : function.blocks) {
    output.list = &rewritten.blocks.emplace_back(spirv::Block{block.label, {}}).instructions;
    values.startBlock();
    numCharged = 0;
    for (const Instruction &instruction : block.instructions) {
      current = &instruction;
      if (Status status = visit(instruction); !status)
        return status;
      chargeTo(instruction);
    }
  }
  return Success{};
}

void Rewriter::chargeTo(const Instruction &source) {
  if (survey)
    survey->charge(source, std::span(*output.list).subspan(numCharged));
  numCharged = output.list->size();
}

Status Rewriter::visitSignature(const Instructions &header) {
  Operands signature;
  bool passesFlatPointer = false;
  for (const Instruction &instruction : header) {
    if (instruction.opcode != spv::OpFunction && instruction.opcode != spv::OpFunctionParameter) {
      output.append(instruction);
      continue;
    }
    if (Status status = retype(instruction); !status)
      return status;
    signature.emplace_back(output.list->back().type);
    passesFlatPointer |= roots.flatRootOf(instruction.result) != nullptr;
  }
  if (passesFlatPointer)
    std::ranges::find(*output.list, spv::OpFunction, &Instruction::opcode)->operands.at(1) =
        builder.declare(spv::OpTypeFunction, {}, signature);
  return Success{};
}

bool Rewriter::isAffected(const Instruction &instruction) {
  if (instruction.type && types.changes(input.type(instruction.type)))
    return true;
  if (isAtomic(instruction.opcode) &&
      !target.hasAtomic(input.pointeeOf(idAt(instruction, 0)).scalar.width))
    return true;
  if (needsWordOperands(instruction.opcode) &&
      input.typeOf(idAt(instruction, 0)).scalar.width != 32)
    return true;
  // The decoration is only valid on the way to a 16-bit store, which may be going.
  if (instruction.opcode == spv::OpFConvert &&
      input.decoration(instruction.result, spv::DecorationFPRoundingMode))
    return true;
  return roots.flatRootOf(instruction.result) != nullptr ||
         std::ranges::any_of(instruction.operands, [&](Operand operand) {
           return operand.isId && input.isValue(operand.id()) &&
                  (types.changes(input.typeOf(operand.id())) || isFlat(operand.id()));
         });
}

Status Rewriter::visit(const Instruction &instruction) {
  input.followLines(instruction, location);
  if (!waiting.empty() && maySeeStores(instruction))
    finishStores();
  if (!isAffected(instruction)) {
    output.append(instruction);
    return Success{};
  }
  Status status = dispatch(instruction);
  if (status && output.isMalformed)
    return refuse(instruction, "its types do not agree, so the module is invalid");
  return status;
}

Status Rewriter::dispatch(const Instruction &instruction) {
  const spv::Op opcode = instruction.opcode;
  if (onlyPassesValues(opcode))
    return retype(instruction);
  if (isAccessChain(opcode))
    return visitAccessChain(instruction);
  if (isAtomic(opcode))
    return visitAtomic(instruction);
  if (isSubgroupOperation(opcode))
    return visitSubgroup(instruction);
  switch (opcode) {
  case spv::OpLoad:
  case spv::OpStore:
    return visitAccess(instruction);
  case spv::OpCopyMemory:
    return visitCopyMemory(instruction);
  case spv::OpArrayLength:
    if (!isFlat(idAt(instruction, 0)))
      return retype(instruction);
    visitArrayLength(instruction);
    return Success{};
  case spv::OpSwitch:
    return visitSwitch(instruction);
  case spv::OpExtInst:
    return visitExtendedInstruction(instruction);
  default:
    return visitComputation(instruction);
  }
}

Id Rewriter::typeOfValue(Id value, Id oldType) {
  return roots.flatRootOf(value) != nullptr ? types.typeFor(flatPointerShape)
                                            : output.resolve(oldType);
}

void Rewriter::dropStaleDecorations(Id value, const Type &type) {
  using namespace spv;
  const auto becomesWords = [&](const Type &number) {
    return number.isAddress() && types.changes(number);
  };
  if (types.changes(type))
    output.dropDecorations(value, {DecorationRelaxedPrecision});
  if (roots.flatRootOf(value) != nullptr || becomesWords(type))
    output.dropDecorations(value, {DecorationAliased, DecorationRestrict, DecorationNonWritable,
                                   DecorationNonReadable, DecorationCoherent, DecorationVolatile});
  if (type.is(OpTypePointer) && input.contains(input.type(type.element), becomesWords))
    output.dropDecorations(value, {DecorationAliasedPointer, DecorationRestrictPointer});
}

Status Rewriter::retype(Instruction instruction) {
  const Id id = instruction.result;
  const bool isFlatPointer = roots.flatRootOf(id) != nullptr;
  if (isFlatPointer && roots.isAmbiguous(id))
    return refuse(instruction, "the pointer may lead into several buffers, and one must change its "
                               "layout; inline the function, or choose between the loaded values");
  for (Operand &operand : instruction.operands) {
    if (!operand.isId)
      continue;
    if (lanePointers.contains(operand.id()))
      return refuse(instruction, "a pointer to one lane of a 64-bit stage variable can only be "
                                 "loaded or stored through");
    const Root *root = roots.flatRootOf(operand.id());
    const bool isNullPointer = isFlatPointer && input.isValue(operand.id()) && root == nullptr &&
                               instruction.opcode == spv::OpPhi &&
                               input.constant(operand.id()) == 0U;
    if (isNullPointer || (root != nullptr && root->variable == operand.id()))
      operand = output.null(types.typeFor(flatPointerShape));
  }
  if (instruction.type) {
    dropStaleDecorations(id, input.type(instruction.type));
    instruction.type = typeOfValue(id, instruction.type);
  }
  output.append(std::move(instruction));
  return Success{};
}

Status Rewriter::visitSwitch(const Instruction &instruction) {
  const Integer selector = values.scalarOf(idAt(instruction, 0));
  const size_t step = selector.numWords() + 1;
  Lanes cases;
  for (size_t at = 2; at + step <= instruction.operands.size(); at += step)
    cases.push_back(
        integerOfLiteral(graph, selector.width(), std::span(instruction.operands).subspan(at)));
  const SwitchKeys plan = planSwitch(selector, cases);
  Operands operands{words.materialize(plan.selector), idAt(instruction, 1)};
  for (size_t i = 0; i < cases.size(); ++i)
    operands.insert(operands.end(), {plan.keys[i], idAt(instruction, 1 + (i + 1) * step)});

  // The merge instruction must stay directly before the branch.
  Instructions &block = *output.list;
  const auto merge = std::ranges::find(block, spv::OpSelectionMerge, &Instruction::opcode);
  if (merge != block.end())
    std::rotate(merge, merge + 1, block.end());
  output.perform(spv::OpSwitch, {}, operands);
  return Success{};
}

Id Rewriter::temporary(Id type) {
  const Id id = output.module.newId();
  input.addValue(id, type);
  return id;
}

Diagnostic Rewriter::refuse(const Instruction &instruction, const std::string &reason) {
  std::string subject = spirv::opcodeName(instruction.opcode);
  if (instruction.opcode == spv::OpExtInst)
    subject +=
        " " + input.instructionSet(instruction) + " " + std::to_string(wordAt(instruction, 1));
  if (const std::string name = input.nameOf(instruction.result); !name.empty())
    subject += " '" + name + "'";

  std::vector<const Type *> involved;
  for (Operand operand : instruction.operands)
    if (operand.isId && (input.isValue(operand.id()) || input.isType(operand.id())))
      involved.push_back(input.isType(operand.id()) ? &input.type(operand.id())
                                                    : &input.typeOf(operand.id()));
  if (instruction.type)
    involved.push_back(&input.type(instruction.type));
  auto shown =
      std::ranges::find_if(involved, [&](const Type *type) { return types.changes(*type); });
  if (shown == involved.end())
    shown = involved.begin();
  if (shown != involved.end())
    subject += " on " + input.describe(**shown);
  return {subject + ": " + reason, location};
}

} // namespace spvfit::rewriter

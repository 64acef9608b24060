// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Globals.h"
#include "Rewrite/Memory/PackedLayout.h"
#include "Rewrite/Memory/StageInterface.h"
#include "Rewrite/Values/Computations.h"
#include "spvfit/Core/Limits.h"

#include <algorithm>

namespace spvfit::rewriter {

Status Globals::visitValue(const Instruction &instruction) {
  if (isAffected(instruction))
    return instruction.opcode == spv::OpUndef || instruction.opcode == newer::OpPoisonKHR
               ? retype(instruction)
               : Computations(scope).visit(instruction);
  output.append(instruction);
  return Success{};
}

Status Globals::visit(const Instruction &instruction) {
  input.followLines(instruction, job.location);
  if (input.isType(instruction.result))
    return visitType(instruction);
  if (isVariable(instruction.opcode))
    return visitVariable(instruction);
  switch (instruction.opcode) {
  case spv::OpTypeForwardPointer:
    if (const Type &pointer = input.type(idAt(instruction, 0)); types.changes(pointer))
      output.replace(pointer.id, types.typeFor(flatPointerShape));
    else
      output.append(instruction);
    return Success{};

  case spv::OpConstant:
    if (types.changes(input.type(instruction.type))) {
      values.define(instruction.result, values.lanesOf(instruction.result));
    } else {
      output.append({instruction.opcode, output.resolve(instruction.type), instruction.result,
                     instruction.operands});
      builder.adopt(output.module.globals.back());
    }
    return Success{};
  case spv::OpSpecConstant:
    if (types.changes(input.type(instruction.type)))
      splitSpecConstant(instruction);
    else
      output.append(instruction);
    return Success{};
  case spv::OpSpecConstantOp:
    return visitSpecConstantOp(instruction);
  case spv::OpConstantNull:
  case spv::OpConstantComposite:
  case spv::OpSpecConstantComposite:
    if (types.changes(input.type(instruction.type)))
      output.allowRemoval(instruction.result);
    return retype(instruction);
  default:
    return visitValue(instruction);
  }
}

Status Globals::visitType(Instruction declaration) {
  const Type &type = input.type(declaration.result);
  if (type.isNumber()) {
    if (Status status = checkLimits(type.scalar, std::max(type.lanes, type.columns)); !status)
      return status;
  } else if (type.is(spv::OpTypeArray)) {
    if (const Id length = idAt(declaration, 1); types.changes(input.typeOf(length)))
      declaration.operands[1] = words.materialize(values.scalarOf(length).lowWord());
  } else if (!type.isArray() && !type.is(spv::OpTypeStruct) && !type.is(spv::OpTypePointer) &&
             !type.is(spv::OpTypeFunction)) {
    const bool isMatrix =
        type.is(newer::OpTypeCooperativeMatrixKHR) || type.is(spv::OpTypeCooperativeMatrixNV);
    for (Operand operand : declaration.operands)
      if (operand.isId && input.isType(operand.id()) && types.changes(input.type(operand.id())))
        return refuse(declaration,
                      isMatrix ? "a cooperative matrix needs a device that has its element type"
                               : "only a device that has the element type can have this type");
  }
  types.declare(declaration);
  return Success{};
}

Status Globals::visitVariable(const Instruction &variable) {
  if (Root *root = roots.flatRootOf(variable.result)) {
    // These take the room that they declare, so no generous size can stand in.
    if ((root->kind == StorageClass::PushConstant || root->kind == StorageClass::Workgroup) &&
        !root->isPacked && !input.hasFixedSize(*root->block))
      return refuse(variable, "the block must change its layout, and its size is not known; "
                              "freeze the lengths of its arrays with --spec");
    output.dropDecorations(variable.result, {spv::DecorationRelaxedPrecision});
    if (root->isPacked) {
      const PackedLayout layout(input, graph,
                                [&](Id length) { return values.scalarOf(length).lowWord(); });
      root->packedWords = words.materialize((layout.sizeOf(*root->block) + 3) / 4);
    }
    roots.view(*root, builder.wordType(), 4);
    return Success{};
  }
  if (isRetypedInterface(input, types, variable.result))
    if (Status status = StageInterface(scope).checkVariable(variable); !status)
      return status;
  return retype(variable);
}

void Globals::splitSpecConstant(const Instruction &constant) {
  const Scalar scalar = input.type(constant.type).scalar;
  const std::optional<uint32_t> specId = input.decoration(constant.result, spv::DecorationSpecId);
  if (!specId) {
    values.define(constant.result, {integerOfLiteral(graph, scalar.width, constant.operands)});
    return;
  }
  std::vector<SplitConstant> &split = job.result.reflection.splitConstants;
  if (split.empty())
    for (const Instruction &global : input.module.globals)
      highestSpecId = std::max(highestSpecId,
                               input.decoration(global.result, spv::DecorationSpecId).value_or(0));
  // Constants may share an id, and then share the new ones.
  auto entry = std::ranges::find(split, *specId, &SplitConstant::specId);
  if (entry == split.end())
    entry = split.insert(entry, {*specId, input.nameOf(constant.result), scalar.name(), {}});

  Nodes parts;
  for (Operand initial : constant.operands) {
    if (entry->wordSpecIds.size() == parts.size())
      entry->wordSpecIds.push_back(++highestSpecId);
    const Id part = builder.declareDistinct(spv::OpSpecConstant, builder.wordType(), {initial});
    builder.decorate(part, spv::DecorationSpecId, {entry->wordSpecIds[parts.size()]});
    if (!entry->name.empty())
      builder.name(part, entry->name + ".word" + std::to_string(parts.size()));
    parts.push_back(words.input(part));
  }
  values.define(constant.result, {Integer(scalar.width, parts)});
}

Status Globals::visitSpecConstantOp(Instruction constant) {
  if (!isAffected(constant)) {
    output.append(std::move(constant));
    return Success{};
  }
  constant.opcode = static_cast<spv::Op>(wordAt(constant, 0));
  constant.operands.erase(constant.operands.begin());
  if (const std::optional<Operation> operation = decodeOperation(input, constant))
    size += OutputEstimate::ofInlinedOperation(*operation,
                                               std::max(input.type(constant.type).lanes, 1U));
  if (const Status fits = OutputEstimate::check(size); !fits)
    return refuse(constant, fits.error().message);
  if (Status status = visitValue(constant); !status)
    return status;
  if (output.hasInvalidConstant)
    return refuse(constant, "a specialization constant cannot compute this without the type; "
                            "freeze the constants that it uses with --spec");
  // One that only changed its type is still in the form that a function has.
  if (Instruction &last = output.module.globals.back(); last.result == constant.result) {
    last.operands.insert(last.operands.begin(), last.opcode);
    last.opcode = spv::OpSpecConstantOp;
  }
  return Success{};
}

} // namespace spvfit::rewriter

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Subgroups.h"

#include "Clones.h"

namespace spvfit::rewriter {

Node Subgroups::emitOnWord(Instruction instruction, size_t position, Node word) {
  // What follows the value is an invocation, a distance or a cluster size.
  for (Operand &operand : std::span(instruction.operands).subspan(position + 1))
    if (types.changes(input.typeOf(operand.id())))
      operand = words.materialize(values.scalarOf(operand.id()).lowWord());
  instruction.operands[position] = words.materialize(word);
  return words.input(output.compute(instruction.opcode, builder.wordType(), instruction.operands));
}

void Subgroups::voteByLanes(const Instruction &instruction, const Action &action) {
  const Id value = idAt(instruction, 1);
  const Shape lane = types.shapeOf(input.typeOf(value)).withLanes(1);
  auto vote = [&](Id part) {
    return words.flagInput(
        output.compute(instruction.opcode, builder.boolType(), {idAt(instruction, 0), part}));
  };
  Node isUniform = graph.flag(true);
  for (const Integer &bits : Lanes(values.lanesOf(value))) // Floats are not compared by their bits.
    isUniform =
        isUniform &
        (lane.scalar.isFloat()
             ? vote(Clones(scope, action).toDevice(lane, {bits}))
             : allEqualInSubgroup(bits, [&](Node word) { return vote(words.materialize(word)); }));
  values.define(instruction.result, {Integer::fromFlag(isUniform)});
}

Status Subgroups::visit(const Instruction &instruction, const SubgroupInstruction &decoded) {
  const auto &[operation, position] = decoded;
  const Action action = decide(target, operation);
  if (action.kind == Action::Kind::Refuse)
    return refuse(instruction, action.message);
  if (!action.message.empty())
    warn(refuse(instruction, action.message).message);
  if (instruction.opcode == spv::OpGroupNonUniformAllEqual) {
    voteByLanes(instruction, action);
    return Success{};
  }
  const bool hasRecipe = !operation.computes || operation.op;
  const bool isOnDevice = action.kind != Action::Kind::Recipe && operation.computes &&
                          std::ranges::all_of(shapesOf(instruction), &Shape::isNative);
  if (!hasRecipe || isOnDevice)
    return Clones(scope, action).cloneByPieces(instruction);

  Lanes lanes = values.lanesOf(idAt(instruction, position));
  auto exchange = [&](Node word) { return emitOnWord(instruction, position, word); };
  auto reduce = [&](GroupOp step, Node word) {
    return emitOnWord({opcodeOf(step), {}, {}, instruction.operands}, position, word);
  };
  for (Integer &lane : lanes)
    lane = operation.op ? reduceInSubgroup(*operation.op, lane, reduce)
                        : exchangeInSubgroup(lane, exchange);
  values.define(instruction.result, lanes);
  return Success{};
}

} // namespace spvfit::rewriter

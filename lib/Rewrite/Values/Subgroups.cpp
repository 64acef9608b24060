// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Subgroups.h"

#include "Clones.h"
#include "Rewrite/Values/FloatModes.h"
#include "spvfit/Core/FloatRecipes.h"
#include "spvfit/Core/Recipes.h"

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
  auto voteOnBits = [&](const Integer &bits) {
    return allEqualInSubgroup(bits, [&](Node word) { return vote(words.materialize(word)); });
  };
  auto equals = [&](const Integer &a, const Integer &b) {
    return compareFloats(a, b, lane.scalar, IsEqual);
  };
  Node isUniform = graph.flag(true);
  for (const Integer &bits : Lanes(values.lanesOf(value))) {
    const Integer zero = bits.constant(0);
    if (!lane.scalar.isFloat())
      isUniform = isUniform & voteOnBits(bits);
    else if (action.kind != Action::Kind::Recipe)
      isUniform = isUniform & vote(Clones(scope, action).toDevice(lane, {bits}));
    else // The two zeros are equal, and a NaN equals nothing.
      isUniform =
          isUniform & equals(bits, bits) & voteOnBits(select(equals(bits, zero), zero, bits));
  }
  values.define(instruction.result, {Integer::fromFlag(isUniform)});
}

Status Subgroups::scanSoftFloats(const Instruction &instruction,
                                 const SubgroupOperation &operation) {
  const uint32_t extent = wordAt(instruction, 1);
  if (extent > spv::GroupOperationClusteredReduce)
    return refuse(instruction, "f64 in software has no partitioned operations");
  if (const Status status = checkSoftFloatModes(input); !status)
    return refuse(instruction, status.error().message);
  builder.requireCapability(spv::CapabilityGroupNonUniformBallot);
  builder.requireCapability(spv::CapabilityGroupNonUniformShuffle);
  const Id word = builder.wordType();
  const Id subgroup = idAt(instruction, 0);

  // Counting all the bits below its own spares a new variable in every entry point.
  const Id everyone = builder.declare(spv::OpConstantComposite, builder.vectorType(word, 4),
                                      Operands(4, builder.word(~0U)));
  const Id invocation = output.compute(spv::OpGroupNonUniformBallotBitCount, word,
                                       {subgroup, spv::GroupOperationExclusiveScan, everyone});
  Instruction unite{spv::OpGroupNonUniformBitwiseOr, {}, {}, instruction.operands};
  GroupResult result = GroupResult::Total;
  if (extent == spv::GroupOperationInclusiveScan || extent == spv::GroupOperationExclusiveScan) {
    unite.operands[1] = spv::GroupOperationReduce;
    result = extent == spv::GroupOperationInclusiveScan ? GroupResult::InclusivePrefix
                                                        : GroupResult::ExclusivePrefix;
  }
  const Shuffles shuffles{words.input(invocation),
                          [&](Node own) { return emitOnWord(unite, 2, own); },
                          [&](Node own, Node source) {
                            return words.input(output.compute(
                                spv::OpGroupNonUniformShuffle, word,
                                {subgroup, words.materialize(own), words.materialize(source)}));
                          }};
  Lanes lanes = values.lanesOf(idAt(instruction, 2));
  for (Integer &lane : lanes)
    lane = scanFloats(operation, lane, result, defaultRoundingOf(input, operation.type), shuffles);
  values.define(instruction.result, lanes);
  return Success{};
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
  if (action.kind == Action::Kind::Recipe && operation.floatOp && operation.type.isFloat())
    return scanSoftFloats(instruction, operation);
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

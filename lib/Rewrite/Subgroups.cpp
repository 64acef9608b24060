// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Subgroup operations, which the core splits into the same ones on words.

#include "Rewriter.h"
#include "spvfit/Core/Subgroup.h"

#include <algorithm>

namespace spvfit::rewriter {
namespace {

/// In the order of GroupOp's enumerators.
constexpr std::array reductions{spv::OpGroupNonUniformIAdd,       spv::OpGroupNonUniformIMul,
                                spv::OpGroupNonUniformBitwiseAnd, spv::OpGroupNonUniformBitwiseOr,
                                spv::OpGroupNonUniformBitwiseXor, spv::OpGroupNonUniformSMin,
                                spv::OpGroupNonUniformSMax,       spv::OpGroupNonUniformUMin,
                                spv::OpGroupNonUniformUMax};

bool isArithmetic(spv::Op opcode) {
  return opcode >= spv::OpGroupNonUniformIAdd && opcode <= spv::OpGroupNonUniformLogicalXor;
}

bool hasNoScope(spv::Op opcode) {
  return opcode == spv::OpSubgroupFirstInvocationKHR || opcode == spv::OpSubgroupReadInvocationKHR;
}

bool isExchange(spv::Op opcode) {
  return hasNoScope(opcode) || opcode == spv::OpGroupNonUniformBroadcast ||
         opcode == spv::OpGroupNonUniformBroadcastFirst ||
         opcode == spv::OpGroupNonUniformQuadBroadcast ||
         opcode == spv::OpGroupNonUniformQuadSwap || opcode == spv::OpGroupNonUniformRotateKHR ||
         (opcode >= spv::OpGroupNonUniformShuffle && opcode <= spv::OpGroupNonUniformShuffleDown);
}

} // namespace

bool isSubgroupOperation(spv::Op opcode) {
  return isExchange(opcode) || isArithmetic(opcode) || opcode == spv::OpGroupNonUniformAllEqual;
}

Node Rewriter::emitOnWord(Instruction instruction, size_t position, Node word) {
  // What follows the value is an invocation, a distance or a cluster size.
  for (Operand &operand : std::span(instruction.operands).subspan(position + 1))
    if (types.changes(input.typeOf(operand.id())))
      operand = words.materialize(values.scalarOf(operand.id()).lowWord());
  instruction.operands[position] = words.materialize(word);
  return words.input(output.compute(instruction.opcode, builder.wordType(), instruction.operands));
}

Status Rewriter::visitSubgroup(const Instruction &instruction) {
  const spv::Op opcode = instruction.opcode;
  const size_t position = (hasNoScope(opcode) ? 0 : 1) + (isArithmetic(opcode) ? 1 : 0);
  const Id value = idAt(instruction, position);
  const Shape shape = types.shapeOf(input.typeOf(value));
  Lanes lanes = values.lanesOf(value);

  if (opcode == spv::OpGroupNonUniformAllEqual) {
    if (Status status = checkFloatArithmetic(target, shape.scalar); !status)
      return refuse(instruction, status.error().message);
    Node isUniform = graph.flag(true);
    auto vote = [&](Id part) {
      return words.flagInput(
          output.compute(opcode, builder.boolType(), {idAt(instruction, 0), part}));
    };
    for (const Integer &lane : lanes) // Floats are not compared by their bits.
      isUniform = isUniform & (shape.scalar.isFloat() ? vote(toDevice(shape.withLanes(1), {lane}))
                                                      : allEqualInSubgroup(lane, [&](Node word) {
                                                          return vote(words.materialize(word));
                                                        }));
    values.define(instruction.result, {Integer::fromFlag(isUniform)});
    return Success{};
  }

  if (isExchange(opcode)) {
    for (Integer &lane : lanes)
      lane = exchangeInSubgroup(lane,
                                [&](Node word) { return emitOnWord(instruction, position, word); });
    values.define(instruction.result, lanes);
    return Success{};
  }

  const auto *found = std::ranges::find(reductions, opcode);
  if (found == reductions.end() || std::ranges::all_of(shapesOf(instruction), &Shape::isNative))
    return cloneByPieces(instruction);
  const auto op = static_cast<GroupOp>(found - reductions.begin());
  const bool reduces = wordAt(instruction, 1) == spv::GroupOperationReduce ||
                       wordAt(instruction, 1) == spv::GroupOperationClusteredReduce;
  if (Status status = checkSubgroupReduction(op, reduces ? GroupExtent::Reduce : GroupExtent::Scan,
                                             shape.scalar.width, graph.wordBits());
      !status)
    return refuse(instruction, status.error().message);
  for (Integer &lane : lanes)
    lane = reduceInSubgroup(op, lane, [&](GroupOp step, Node word) {
      return emitOnWord({reductions.at(static_cast<size_t>(step)), {}, {}, instruction.operands},
                        position, word);
    });
  values.define(instruction.result, lanes);
  return Success{};
}

} // namespace spvfit::rewriter

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Computes the specialization constants that freezing has left with one possible value.

#include "Freeze.h"

#include "Rewrite/Values/Decode.h"
#include "spvfit/Core/Lanes.h"
#include "spvfit/Core/Limits.h"
#include "spvfit/Core/Recipes.h"

#include <algorithm>

namespace spvfit::rewriter {
namespace {

/// On one bit, each of these is an instruction on integers.
spv::Op onIntegers(spv::Op opcode) {
  switch (opcode) {
  case spv::OpLogicalAnd:
    return spv::OpBitwiseAnd;
  case spv::OpLogicalOr:
    return spv::OpBitwiseOr;
  case spv::OpLogicalNot:
    return spv::OpNot;
  case spv::OpLogicalEqual:
    return spv::OpIEqual;
  case spv::OpLogicalNotEqual:
    return spv::OpINotEqual;
  default:
    return opcode;
  }
}

/// Knows scalars and vectors. No lanes stand for a value that is not known.
class Folder {
public:
  explicit Folder(const Input &input) : input(input) {}

  void visit(Instruction &global) {
    const Type &type = input.type(global.type);
    if (!type.isNumber() || type.scalar.isFloat() || type.isAddress() ||
        !checkLimits(type.scalar, type.lanes))
      return;
    Lanes lanes = evaluate(global, type);
    const auto isKnown = [&](const Integer &lane) {
      return lane.width() == type.scalar.width && lane.isConstant();
    };
    if (lanes.size() != std::max(type.lanes, 1U) || !std::ranges::all_of(lanes, isKnown))
      return;
    if (global.opcode == spv::OpSpecConstantOp && type.lanes == 0)
      makeConstant(global, type, lanes.front());
    known[global.result] = std::move(lanes);
  }

private:
  Lanes evaluate(const Instruction &global, const Type &type) {
    const unsigned width = type.scalar.width;
    if (isReplication(global.opcode))
      return compute({spv::OpCompositeConstruct, global.type, global.result,
                      Operands(type.lanes, global.operands.at(0))});
    switch (global.opcode) {
    case spv::OpConstant:
      return {integerOfLiteral(graph, width, global.operands)};
    case spv::OpConstantTrue:
      return {Integer::constant(graph, width, 1)};
    case spv::OpConstantFalse:
    case spv::OpConstantNull:
      return Lanes(std::max(type.lanes, 1U), Integer::constant(graph, width, 0));
    case spv::OpConstantComposite:
    case spv::OpSpecConstantComposite:
      return compute({spv::OpCompositeConstruct, global.type, global.result, global.operands});
    case spv::OpSpecConstantOp: {
      const spv::Op opcode = onIntegers(static_cast<spv::Op>(wordAt(global, 0)));
      return compute({opcode,
                      global.type,
                      global.result,
                      {global.operands.begin() + 1, global.operands.end()}});
    }
    default:
      return {};
    }
  }

  Lanes compute(const Instruction &instruction) {
    std::vector<Lanes> operands;
    Lanes all;
    std::vector<int> literals;
    for (Operand operand : instruction.operands) {
      if (!operand.isId) {
        literals.push_back(static_cast<int>(std::min(operand.word, 2 * maxVectorLanes)));
        continue;
      }
      const Lanes &lanes = operands.emplace_back(known[operand.id()]);
      if (lanes.empty())
        return {};
      all.insert(all.end(), lanes.begin(), lanes.end());
    }

    switch (instruction.opcode) {
    case spv::OpCompositeConstruct:
      return all;
    case spv::OpCompositeExtract:
    case spv::OpVectorShuffle: {
      const auto isLane = [&](int pick) { return pick < std::ssize(all); };
      return std::ranges::all_of(literals, isLane) ? shuffleLanes(all, {}, literals) : Lanes();
    }
    case spv::OpCompositeInsert: {
      Lanes lanes = operands.at(1);
      lanes.at(literals.at(0)) = all.front();
      return lanes;
    }
    case spv::OpSelect:
      return apply({Op::Select}, operands);
    default:
      const std::optional<Operation> operation = decodeOperation(input, instruction);
      return operation ? apply(*operation, operands) : Lanes();
    }
  }

  static Lanes apply(const Operation &operation, std::span<const Lanes> operands) {
    if (operation.op == Op::Select && operands.size() == 3 &&
        operands[1][0].width() != operands[2][0].width())
      return {};
    const std::vector<Lanes> results = lowerIfSound(operation, operands);
    return results.empty() ? Lanes() : results.front();
  }

  const Input &input;
  Graph graph{32, {.hasFloats = false}};
  IdMap<Lanes> known;
};

} // namespace

void makeConstant(Instruction &instruction, const Type &type, const Integer &value) {
  instruction.operands.clear();
  if (type.isBool) {
    instruction.opcode = value.lowWord().isConstant(0) ? spv::OpConstantFalse : spv::OpConstantTrue;
    return;
  }
  instruction.opcode = spv::OpConstant;
  for (Node word : value.extendedWords(type.isSigned ? Signedness::Signed : Signedness::Unsigned))
    instruction.operands.emplace_back(word.immediate());
}

void foldConstants(Instructions &globals, const Input &input) {
  Folder folder(input);
  for (Instruction &global : globals)
    if (global.type)
      folder.visit(global);
}

} // namespace spvfit::rewriter

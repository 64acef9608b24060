// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "WordEmitter.h"

#include "Rewrite/Values/FloatModes.h"
#include "spvfit/Core/Expansion.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <utility>

namespace spvfit::rewriter {
namespace {

/// For the opcodes that are one instruction.
spv::Op instructionFor(Node node) {
  const bool isLogical = node.operand(0).isFlag();
  switch (node.opcode()) {
  case Opcode::Add:
    return spv::OpIAdd;
  case Opcode::Sub:
    return spv::OpISub;
  case Opcode::Mul:
    return spv::OpIMul;
  case Opcode::UDiv:
    return spv::OpUDiv;
  case Opcode::URem:
    return spv::OpUMod;
  case Opcode::SDiv:
    return spv::OpSDiv;
  case Opcode::And:
    return isLogical ? spv::OpLogicalAnd : spv::OpBitwiseAnd;
  case Opcode::Or:
    return isLogical ? spv::OpLogicalOr : spv::OpBitwiseOr;
  case Opcode::Xor:
    return isLogical ? spv::OpLogicalNotEqual : spv::OpBitwiseXor;
  case Opcode::Shl:
    return spv::OpShiftLeftLogical;
  case Opcode::LShr:
    return spv::OpShiftRightLogical;
  case Opcode::AShr:
    return spv::OpShiftRightArithmetic;
  case Opcode::Equal:
    return isLogical ? spv::OpLogicalEqual : spv::OpIEqual;
  case Opcode::ULess:
    return spv::OpULessThan;
  case Opcode::SLess:
    return spv::OpSLessThan;
  case Opcode::BitCount:
    return spv::OpBitCount;
  case Opcode::BitReverse:
    return spv::OpBitReverse;
  case Opcode::FloatAdd:
  case Opcode::RoundedAdd:
    return spv::OpFAdd;
  case Opcode::FloatMul:
  case Opcode::RoundedMul:
    return spv::OpFMul;
  case Opcode::FloatDiv:
    return spv::OpFDiv;
  case Opcode::Select:
    return spv::OpSelect;
  case Opcode::Constant:
  case Opcode::Input:
  case Opcode::MulHigh:
  case Opcode::Carry:
  case Opcode::Borrow:
  case Opcode::HighestBit:
  case Opcode::IntToFloat:
  case Opcode::FloatToInt:
  case Opcode::WordToFloat:
  case Opcode::Call:
  case Opcode::Result:
  case Opcode::FloatSqrt:
  case Opcode::RoundEven:
  case Opcode::PackHalves:
  case Opcode::UnpackHalf:
  case Opcode::MultiplyAdd:
  case Opcode::InverseSqrt:
    break;
  }
  return spv::OpNop;
}

} // namespace

Node WordEmitter::input(Id word, KnownBits known) {
  const Node node = graph.input(known);
  bind(node, word);
  return node;
}

Node WordEmitter::flagInput(Id flag) {
  const Node node = graph.flagInput();
  bind(node, flag);
  return node;
}

Operands WordEmitter::materializeAll(const Nodes &nodes) {
  Operands ids;
  for (Node node : nodes)
    ids.emplace_back(materialize(node));
  return ids;
}

void WordEmitter::reuse(Node node, Id id) {
  if (node.is(Opcode::Input))
    return;
  bind(node, id);
  reused.push_back(node);
}

void WordEmitter::startBlock() {
  for (Node node : std::exchange(reused, {}))
    bind(node, {});
  rewind(0);
}

Id WordEmitter::secondOfPair(spv::Op opcode, const Operands &operands) {
  const Id word = builder.wordType();
  const Id pair = builder.declare(spv::OpTypeStruct, {}, {word, word});
  return output.extract(word, output.compute(opcode, pair, operands), 1);
}

Id WordEmitter::floatType() { return builder.declare(spv::OpTypeFloat, {}, {32U}); }

Id WordEmitter::computeFloat(spv::Op opcode, const Operands &operands) {
  return bitsOf(output.compute(opcode, floatType(), operands));
}

Id WordEmitter::bitsOf(Id number) {
  const Id bits = output.compute(spv::OpBitcast, builder.wordType(), {number});
  floats[bits] = number;
  return bits;
}

Id WordEmitter::asFloat(Node node) {
  if (node.isConstant())
    return builder.declare(spv::OpConstant, floatType(), {node.immediate()});
  const Id bits = materialize(node);
  const Id *known = floats.find(bits);
  return known != nullptr ? *known : output.compute(spv::OpBitcast, floatType(), {bits});
}

Id WordEmitter::emitOnFloats(Node node, const Operands &operands) {
  auto glsl = [&](uint32_t instruction, Operand operand) {
    return Operands{builder.glslInstructions(), instruction, operand};
  };
  if (node.is(Opcode::UnpackHalf)) {
    const Id pair = output.compute(spv::OpExtInst, builder.vectorType(floatType(), 2),
                                   glsl(GLSLstd450UnpackHalf2x16, operands[0]));
    return computeFloat(spv::OpCompositeExtract, {pair, node.operand(1).immediate()});
  }
  const Id first = asFloat(node.operand(0));
  for (auto [opcode, instruction] : {std::pair(Opcode::FloatSqrt, GLSLstd450Sqrt),
                                     std::pair(Opcode::InverseSqrt, GLSLstd450InverseSqrt),
                                     std::pair(Opcode::RoundEven, GLSLstd450RoundEven),
                                     std::pair(Opcode::MultiplyAdd, GLSLstd450Fma)})
    if (node.is(opcode)) {
      Operands all = glsl(instruction, first);
      for (unsigned i = 1; i < node.numOperands(); ++i)
        all.emplace_back(asFloat(node.operand(i)));
      return computeFloat(spv::OpExtInst, all);
    }
  const Operands both{first, asFloat(node.operand(1))};
  if (node.is(Opcode::PackHalves))
    return output.compute(
        spv::OpExtInst, builder.wordType(),
        glsl(GLSLstd450PackHalf2x16, output.construct(builder.vectorType(floatType(), 2), both)));
  const Id bits = computeFloat(instructionFor(node), both);
  if (node.is(Opcode::RoundedAdd) || node.is(Opcode::RoundedMul))
    makePrecise(floats[bits], builder);
  return bits;
}

/// One word needs no struct.
Id WordEmitter::resultTypeOf(const Routine &routine) {
  if (routine.results.size() == 1)
    return builder.wordType();
  return builder.declare(spv::OpTypeStruct, {},
                         Operands(routine.results.size(), builder.wordType()));
}

Operands WordEmitter::runRoutine(const Routine &routine, const Operands &arguments) {
  WordEmitter body(routine.parameters.front().graph(), output, helpers);
  for (size_t i = 0; i < arguments.size(); ++i)
    body.bind(routine.parameters[i], arguments[i].id());
  return body.materializeAll(routine.results);
}

Operands WordEmitter::emitGuarded(const Routine &routine, const Operands &arguments,
                                  spirv::Function &function) {
  const Id entry = function.blocks.back().label;
  const Id guarded = output.module.newId();
  const Id done = output.module.newId();
  const Id runs =
      output.compute(spv::OpINotEqual, builder.boolType(), {arguments.back(), builder.word(0)});
  output.perform(spv::OpSelectionMerge, {}, {done, spv::SelectionControlMaskNone});
  output.perform(spv::OpBranchConditional, {}, {runs, guarded, done});

  output.list = &function.blocks.emplace_back(spirv::Block{guarded, {}}).instructions;
  Operands results = runRoutine(routine, arguments);
  output.perform(spv::OpBranch, {}, {done});

  output.list = &function.blocks.emplace_back(spirv::Block{done, {}}).instructions;
  for (size_t i = 0; i < results.size(); ++i)
    results[i] =
        output.perform(spv::OpPhi, builder.wordType(), {arguments[i], entry, results[i], guarded});
  return results;
}

Operands WordEmitter::emitLoop(const Routine &routine, Operands arguments,
                               spirv::Function &function) {
  const Id word = builder.wordType();
  const Id entry = function.blocks.back().label;
  const Id loop = output.module.newId();
  const Id done = output.module.newId();
  output.perform(spv::OpBranch, {}, {loop});
  Instructions &body = function.blocks.emplace_back(spirv::Block{loop, {}}).instructions;
  output.list = &body;
  for (size_t i = 0; i < routine.results.size(); ++i)
    arguments[i] = output.perform(spv::OpPhi, word, {arguments[i], entry});
  const Id trip = output.perform(spv::OpPhi, word, {builder.word(0), entry});

  Operands next = runRoutine(routine, arguments);
  next.emplace_back(output.compute(spv::OpIAdd, word, {trip, builder.word(1)}));
  for (size_t i = 0; i < next.size(); ++i)
    body[i].operands.insert(body[i].operands.end(), {next[i], loop});
  const Id isLast =
      output.compute(spv::OpIEqual, builder.boolType(), {next.back(), builder.word(routine.trips)});
  output.perform(spv::OpLoopMerge, {}, {done, loop, spv::LoopControlMaskNone});
  output.perform(spv::OpBranchConditional, {}, {isLast, done, loop});
  output.list = &function.blocks.emplace_back(spirv::Block{done, {}}).instructions;
  next.pop_back();
  return next;
}

Id WordEmitter::functionFor(const Routine &routine) {
  spirv::Function &function = helpers[routine.name];
  if (!function.header.empty())
    return function.id();
  const Id resultType = resultTypeOf(routine);
  Operands signature(routine.parameters.size() + 1, builder.wordType());
  signature.front() = resultType;

  Instructions *caller = std::exchange(output.list, &function.header);
  const Id id = output.perform(
      spv::OpFunction, resultType,
      {spv::FunctionControlConstMask, builder.declare(spv::OpTypeFunction, {}, signature)});
  builder.name(id, "spvfit." + routine.name);
  Operands arguments;
  while (arguments.size() < routine.parameters.size())
    arguments.emplace_back(output.perform(spv::OpFunctionParameter, builder.wordType(), {}));
  output.list = &function.blocks.emplace_back(spirv::Block{output.module.newId(), {}}).instructions;
  Operands results;
  if (routine.isGuarded)
    results = emitGuarded(routine, arguments, function);
  else if (routine.trips == 1)
    results = runRoutine(routine, arguments);
  else
    results = emitLoop(routine, arguments, function);
  output.perform(spv::OpReturnValue, {},
                 results.size() == 1 ? results : Operands{output.construct(resultType, results)});
  output.list = caller;
  return id;
}

Id WordEmitter::emitInConstant(Node node, std::span<const Id> operands) {
  if (hasExpansion(node.opcode())) {
    Nodes inputs;
    for (Id operand : operands)
      inputs.push_back(input(operand));
    return materialize(expand(node.opcode(), inputs));
  }
  if (node.is(Opcode::Result))
    return inlined.at(node.operand(0).id()).at(node.immediate()).id();
  if (!node.is(Opcode::Call))
    return {};
  Operands arguments(operands.begin(), operands.end());
  Operands results;
  for (unsigned trip = 0; trip < node.routine().trips; ++trip) {
    std::ranges::copy(results, arguments.begin());
    results = runRoutine(node.routine(), arguments);
  }
  return (inlined[node.id()] = results).front().id();
}

Id WordEmitter::emit(Node node, std::span<const Id> operands) {
  if (const Id id = output.isGlobal() ? emitInConstant(node, operands) : Id())
    return id;
  const Id type = node.isFlag() ? builder.boolType() : builder.wordType();
  Operands all(operands.begin(), operands.end());
  switch (node.opcode()) {
  case Opcode::Constant:
    if (node.isFlag())
      return builder.declare(node.isConstant(1) ? spv::OpConstantTrue : spv::OpConstantFalse, type,
                             {});
    return builder.word(node.immediate());
  case Opcode::Input: // Bound when it was made.
    return output.null(type);
  case Opcode::MulHigh:
    return secondOfPair(spv::OpUMulExtended, all);
  case Opcode::Carry:
    return secondOfPair(spv::OpIAddCarry, all);
  case Opcode::Borrow:
    return secondOfPair(spv::OpISubBorrow, all);
  case Opcode::HighestBit:
    return output.compute(spv::OpExtInst, type,
                          {builder.glslInstructions(), GLSLstd450FindUMsb, all[0]});
  case Opcode::IntToFloat:
    return computeFloat(spv::OpConvertSToF,
                        {output.compute(spv::OpBitcast, builder.signedType(32), all)});
  case Opcode::WordToFloat:
    return computeFloat(spv::OpConvertUToF, all);
  case Opcode::FloatAdd:
  case Opcode::FloatMul:
  case Opcode::FloatDiv:
  case Opcode::FloatSqrt:
  case Opcode::RoundedAdd:
  case Opcode::RoundedMul:
  case Opcode::RoundEven:
  case Opcode::PackHalves:
  case Opcode::UnpackHalf:
  case Opcode::MultiplyAdd:
  case Opcode::InverseSqrt:
    return emitOnFloats(node, all);
  case Opcode::FloatToInt:
    return output.compute(spv::OpConvertFToS, type, {asFloat(node.operand(0))});
  case Opcode::Call:
    all.insert(all.begin(), functionFor(node.routine()));
    return output.compute(spv::OpFunctionCall, resultTypeOf(node.routine()), all);
  case Opcode::Result:
    return node.operand(0).routine().results.size() == 1
               ? operands[0]
               : output.extract(type, operands[0], node.immediate());
  case Opcode::Add:
  case Opcode::Sub:
  case Opcode::Mul:
  case Opcode::UDiv:
  case Opcode::URem:
  case Opcode::SDiv:
  case Opcode::And:
  case Opcode::Or:
  case Opcode::Xor:
  case Opcode::Shl:
  case Opcode::LShr:
  case Opcode::AShr:
  case Opcode::Equal:
  case Opcode::ULess:
  case Opcode::SLess:
  case Opcode::Select:
  case Opcode::BitCount:
  case Opcode::BitReverse:
    break;
  }
  return output.compute(instructionFor(node), type, std::move(all));
}

} // namespace spvfit::rewriter

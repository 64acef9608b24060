// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Decode.h"
#include "Core/OperationFacts.h"
#include "Rewrite/Values/FloatModes.h"
#include "SPIRV/Atomics.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

namespace spvfit::rewriter {
namespace {

constexpr Signedness isSigned = Signedness::Signed;
constexpr Signedness isUnsigned = Signedness::Unsigned;

struct Row {
  uint32_t opcode;
  Op op;
  Signedness signedness = isUnsigned;
};

constexpr auto coreRows = std::to_array<Row>({
    {spv::OpIAdd, Op::Add},
    {spv::OpISub, Op::Sub},
    {spv::OpIMul, Op::Mul},
    {spv::OpUDiv, Op::Div},
    {spv::OpSDiv, Op::Div, isSigned},
    {spv::OpUMod, Op::Rem},
    {spv::OpSRem, Op::Rem, isSigned},
    {spv::OpSMod, Op::FloorMod, isSigned},
    {spv::OpIAddCarry, Op::AddChecked},
    {spv::OpISubBorrow, Op::SubChecked},
    {spv::OpUMulExtended, Op::MulExtended},
    {spv::OpSMulExtended, Op::MulExtended, isSigned},
    {spv::OpBitwiseAnd, Op::And},
    {spv::OpBitwiseOr, Op::Or},
    {spv::OpBitwiseXor, Op::Xor},
    {spv::OpShiftLeftLogical, Op::ShiftLeft},
    {spv::OpShiftRightLogical, Op::ShiftRight},
    {spv::OpShiftRightArithmetic, Op::ShiftRight, isSigned},
    {spv::OpBitCount, Op::CountOnes},
    {spv::OpBitReverse, Op::ReverseBits},
    {spv::OpIEqual, Op::Equal},
    {spv::OpINotEqual, Op::NotEqual},
    {spv::OpULessThan, Op::Less},
    {spv::OpSLessThan, Op::Less, isSigned},
    {spv::OpULessThanEqual, Op::LessEqual},
    {spv::OpSLessThanEqual, Op::LessEqual, isSigned},
    {spv::OpUGreaterThan, Op::Greater},
    {spv::OpSGreaterThan, Op::Greater, isSigned},
    {spv::OpUGreaterThanEqual, Op::GreaterEqual},
    {spv::OpSGreaterThanEqual, Op::GreaterEqual, isSigned},
    {spv::OpUConvert, Op::Resize},
    {spv::OpSConvert, Op::Resize, isSigned},
    {spv::OpConvertUToPtr, Op::Resize},
    {spv::OpConvertPtrToU, Op::Resize},
    {spv::OpConvertUToF, Op::IntToFloat},
    {spv::OpConvertSToF, Op::IntToFloat, isSigned},
    {spv::OpConvertFToU, Op::FloatToInt},
    {spv::OpConvertFToS, Op::FloatToInt, isSigned},
    {spv::OpFConvert, Op::ConvertFloat},
    {spv::OpFNegate, Op::FloatNegate},
    {spv::OpFAdd, Op::FloatAdd},
    {spv::OpFSub, Op::FloatSub},
    {spv::OpFMul, Op::FloatMul},
    {spv::OpFDiv, Op::FloatDiv},
    {newer::OpFmaKHR, Op::FloatFma},
    {spv::OpSNegate, Op::Negate},
    {spv::OpNot, Op::Not},
    {spv::OpBitFieldInsert, Op::InsertField},
    {spv::OpBitFieldUExtract, Op::ExtractField},
    {spv::OpBitFieldSExtract, Op::ExtractField, isSigned},
});

constexpr auto glslRows = std::to_array<Row>({
    {GLSLstd450SAbs, Op::Abs, isSigned},
    {GLSLstd450UMin, Op::Min},
    {GLSLstd450SMin, Op::Min, isSigned},
    {GLSLstd450UMax, Op::Max},
    {GLSLstd450SMax, Op::Max, isSigned},
    {GLSLstd450SSign, Op::Sign, isSigned},
    {GLSLstd450UClamp, Op::Clamp},
    {GLSLstd450SClamp, Op::Clamp, isSigned},
    {GLSLstd450FindILsb, Op::FindLowestOne},
    {GLSLstd450FindUMsb, Op::FindHighestBit},
    {GLSLstd450FindSMsb, Op::FindHighestBit, isSigned},
    {GLSLstd450FAbs, Op::FloatAbs},
    {GLSLstd450Fma, Op::FloatFma},
    {GLSLstd450Sqrt, Op::FloatSqrt},
    {GLSLstd450Ldexp, Op::ScaleExponent},
    {GLSLstd450FrexpStruct, Op::SplitExponent},
});

/// In the order of SPIR-V's FPRoundingMode.
constexpr std::array roundings{Rounding::NearestEven, Rounding::TowardZero, Rounding::Up,
                               Rounding::Down};

Rounding roundingOf(const Input &input, const Instruction &instruction, Scalar result) {
  if (!result.isFloat())
    return Rounding::NearestEven;
  if (const auto mode = input.decoration(instruction.result, spv::DecorationFPRoundingMode))
    return roundings.at(*mode);
  return defaultRoundingOf(input, result);
}

std::optional<Operation> fromTable(std::span<const Row> rows, uint32_t opcode, const Input &input,
                                   const Instruction &instruction, size_t firstOperand) {
  const auto row = std::ranges::find(rows, opcode, &Row::opcode);
  if (row == rows.end())
    return std::nullopt;
  const Type &result = input.type(instruction.type);
  Operation operation{
      row->op,
      row->signedness,
      input.typeOf(idAt(instruction, firstOperand)).scalar,
      result.members.empty() ? result.scalar : input.type(result.members.back()).scalar,
      roundingOf(input, instruction, result.scalar),
      /*floatClasses=*/0,
      input.decoration(instruction.result, spv::DecorationFPRoundingMode).has_value(),
      /*isSpirvInstruction=*/true};
  if (operation.result.isFloat()) {
    // The device may have OpFmaKHR for f16 alone.
    operation.isPrecise = isPrecise(input, instruction) || instruction.opcode == newer::OpFmaKHR;
    operation.saturates =
        input
            .decoration(instruction.result,
                        newer::DecorationSaturatedToLargestFloat8NormalConversionEXT)
            .has_value();
  }
  return operation;
}

/// Recipes trust their types, which the validator may not have seen.
bool hasSoundTypes(const Operation &operation) {
  const bool readsFloat = factsOf(operation.op).readsFloats;
  const bool writesFloat = operation.op == Op::IntToFloat || operation.op == Op::ConvertFloat;
  return operation.operand.width != 0 && operation.result.width != 0 &&
         readsFloat == operation.operand.isFloat() && (!writesFloat || operation.result.isFloat());
}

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

std::optional<Operation> decodeOperation(const Input &input, const Instruction &instruction) {
  std::optional<Operation> operation;
  if (instruction.opcode != spv::OpExtInst)
    operation = fromTable(coreRows, instruction.opcode, input, instruction, 0);
  else if (input.instructionSet(instruction) == "GLSL.std.450")
    operation = fromTable(glslRows, wordAt(instruction, 1), input, instruction, 2);
  return operation && hasSoundTypes(*operation) ? operation : std::nullopt;
}

std::vector<Lanes> lowerIfSound(const Operation &operation, std::span<const Lanes> operands) {
  const OperationFacts facts = factsOf(operation.op);
  if (operands.size() != facts.numOperands)
    return {};
  auto isAlike = [&](const Lanes &lanes) {
    return lanes.at(0).width() == operands[0].at(0).width();
  };
  return std::ranges::all_of(operands.first(facts.numAlike), isAlike)
             ? lowerLanes(operation, operands)
             : std::vector<Lanes>();
}

bool needsWordOperands(const Input &input, const Instruction &instruction) {
  const bool scans = input.isGlsl(instruction, GLSLstd450FindILsb, GLSLstd450FindUMsb);
  if (!scans &&
      (instruction.opcode < spv::OpBitFieldInsert || instruction.opcode > spv::OpBitCount))
    return false;
  return input.typeOf(idAt(instruction, scans ? 2 : 0)).scalar.width != 32;
}

bool lacksInstruction(const Input &input, const Target &target, const Instruction &instruction) {
  return needsWordOperands(input, instruction) ||
         (instruction.opcode >= spv::OpIAddCarry && instruction.opcode <= spv::OpSMulExtended &&
          !target.traits().hasExtendedArithmetic);
}

bool lacksAnyInstruction(const Input &input, const Target &target) {
  for (const spirv::Function &function : input.module.functions)
    for (const spirv::Block &block : function.blocks)
      for (const Instruction &instruction : block.instructions)
        if (lacksInstruction(input, target, instruction))
          return true;
  return false;
}

std::optional<SubgroupInstruction> decodeSubgroup(const Input &input,
                                                  const Instruction &instruction) {
  const spv::Op opcode = instruction.opcode;
  if (!isExchange(opcode) && !isArithmetic(opcode) && opcode != spv::OpGroupNonUniformAllEqual)
    return std::nullopt;
  const size_t position = (hasNoScope(opcode) ? 0 : 1) + (isArithmetic(opcode) ? 1 : 0);
  SubgroupOperation operation{input.typeOf(idAt(instruction, position)).scalar,
                              !isExchange(opcode)};
  operation.op = spirv::groupOpOf(opcode);
  operation.floatOp = spirv::floatOpOf(opcode);
  if (operation.op && wordAt(instruction, 1) != spv::GroupOperationReduce &&
      wordAt(instruction, 1) != spv::GroupOperationClusteredReduce)
    operation.extent = GroupExtent::Scan;
  return SubgroupInstruction{operation, position};
}

std::optional<AtomicOp> decodeAtomic(spv::Op opcode) {
  using enum AtomicOp;
  if (opcode == spv::OpAtomicIIncrement || opcode == spv::OpAtomicIDecrement)
    return opcode == spv::OpAtomicIIncrement ? Add : Sub;
  for (AtomicOp op : {Exchange, Add, Sub, And, Or, Xor, SMin, SMax, UMin, UMax})
    if (spirv::opcodeOf(op) == opcode)
      return op;
  return std::nullopt;
}

bool isAtomic(spv::Op opcode) {
  return (opcode >= spv::OpAtomicLoad && opcode <= spv::OpAtomicXor) ||
         opcode == spv::OpAtomicFAddEXT || opcode == spv::OpAtomicFMinEXT ||
         opcode == spv::OpAtomicFMaxEXT;
}

static bool stepsOverElements(spv::Op opcode) {
  return opcode == spv::OpPtrAccessChain || opcode == spv::OpInBoundsPtrAccessChain ||
         opcode == newer::OpUntypedPtrAccessChainKHR ||
         opcode == newer::OpUntypedInBoundsPtrAccessChainKHR;
}

bool isAccessChain(spv::Op opcode) {
  return opcode == spv::OpAccessChain || opcode == spv::OpInBoundsAccessChain ||
         opcode == newer::OpUntypedAccessChainKHR ||
         opcode == newer::OpUntypedInBoundsAccessChainKHR || stepsOverElements(opcode);
}

Chain decodeChain(const Input &input, const Instruction &chain) {
  const bool steps = stepsOverElements(chain.opcode);
  if (input.type(chain.type).isUntyped)
    return {idAt(chain, 1), input.type(idAt(chain, 0)), 2, steps};
  return {idAt(chain, 0), input.pointeeOf(idAt(chain, 0)), 1, steps};
}

bool isReplication(spv::Op opcode) {
  return opcode >= newer::OpConstantCompositeReplicateEXT &&
         opcode <= newer::OpCompositeConstructReplicateEXT;
}

std::optional<size_t> positionOfStride(spv::Op opcode) {
  constexpr auto positions = std::to_array<std::pair<spv::Op, size_t>>({
      {spv::OpCooperativeMatrixLoadNV, 1},
      {spv::OpCooperativeMatrixStoreNV, 2},
      {newer::OpCooperativeMatrixLoadKHR, 2},
      {newer::OpCooperativeMatrixStoreKHR, 3},
  });
  const auto *found = std::ranges::find(positions, opcode, &std::pair<spv::Op, size_t>::first);
  return found != positions.end() ? std::optional(found->second) : std::nullopt;
}

Integer integerOfLiteral(Graph &graph, unsigned width, std::span<const Operand> literal) {
  Nodes words(divideCeil(width, 32));
  for (size_t i = 0; i < words.size(); ++i)
    words[i] = graph.word(i < literal.size() ? literal[i].word : 0);
  return {width, std::move(words)};
}

} // namespace spvfit::rewriter

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Decode.h"

#include "spvfit/Core/BitFields.h"
#include "spvfit/Core/Recipes.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

namespace spvfit::rewriter {
namespace {

using Arguments = std::span<const Integer>;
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
});

constexpr auto glslRows = std::to_array<Row>({
    {GLSLstd450SAbs, Op::Abs, isSigned},
    {GLSLstd450UMin, Op::Min},
    {GLSLstd450SMin, Op::Min, isSigned},
    {GLSLstd450UMax, Op::Max},
    {GLSLstd450SMax, Op::Max, isSigned},
    {GLSLstd450FAbs, Op::FloatAbs},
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
  return input.countEntryPointsWith(spv::ExecutionModeRoundingModeRTZ, result.width) != 0
             ? Rounding::TowardZero
             : Rounding::NearestEven;
}

std::optional<Operation> fromTable(std::span<const Row> rows, uint32_t opcode, const Input &input,
                                   const Instruction &instruction, size_t firstOperand) {
  const auto row = std::ranges::find(rows, opcode, &Row::opcode);
  if (row == rows.end())
    return std::nullopt;
  const Type &result = input.type(instruction.type);
  return Operation{row->op, row->signedness, input.typeOf(idAt(instruction, firstOperand)).scalar,
                   result.members.empty() ? result.scalar
                                          : input.type(result.members.back()).scalar,
                   roundingOf(input, instruction, result.scalar)};
}

/// Recipes trust their types, which the validator may not have seen.
bool hasSoundTypes(const Operation &operation) {
  const bool readsFloat = operation.op >= Op::FloatToInt;
  const bool writesFloat = operation.op == Op::IntToFloat || operation.op == Op::ConvertFloat;
  return operation.operand.width != 0 && operation.result.width != 0 &&
         readsFloat == operation.operand.isFloat() && (!writesFloat || operation.result.isFloat());
}

Recipe recipeFor(const std::optional<Operation> &decoded) {
  if (!decoded)
    return {};
  return [operation = *decoded](Arguments in) {
    const Op op = operation.op;
    const bool mayDiffer = op == Op::ShiftLeft || op == Op::ShiftRight || op == Op::ScaleExponent;
    return hasSoundTypes(operation) && (mayDiffer || in.front().width() == in.back().width())
               ? lower(operation, in)
               : Lanes();
  };
}

/// For a recipe with one result, whose first `alike` of `count` operands are equally wide.
template <typename Body> Recipe recipe(size_t count, size_t alike, Body body) {
  return [=](Arguments in) {
    const auto isAlike = [&](const Integer &operand) { return operand.width() == in[0].width(); };
    return in.size() == count && std::ranges::all_of(in.first(alike), isAlike) ? Lanes{body(in)}
                                                                               : Lanes();
  };
}

Signedness signedIf(bool condition) { return condition ? isSigned : isUnsigned; }

} // namespace

Lanes applyToLane(const Recipe &recipe, std::span<const Lanes *const> operands, size_t lane) {
  Lanes inputs;
  inputs.reserve(operands.size());
  for (const Lanes *lanes : operands)
    inputs.push_back(lanes->at(lanes->size() == 1 ? 0 : lane));
  return recipe(inputs);
}

std::optional<Operation> decodeOperation(const Input &input, const Instruction &instruction) {
  const auto operation = fromTable(coreRows, instruction.opcode, input, instruction, 0);
  return operation && hasSoundTypes(*operation) ? operation : std::nullopt;
}

Recipe decodeCore(const Input &input, const Instruction &instruction) {
  switch (instruction.opcode) {
  case spv::OpSNegate:
    return recipe(1, 1, [](Arguments in) { return -in[0]; });
  case spv::OpNot:
    return recipe(1, 1, [](Arguments in) { return ~in[0]; });
  case spv::OpBitFieldInsert:
    return recipe(4, 2, [](Arguments in) {
      return insertField(in[0], in[1], in[2].lowWord(), in[3].lowWord());
    });
  case spv::OpBitFieldSExtract:
  case spv::OpBitFieldUExtract:
    return recipe(3, 1,
                  [sign = signedIf(instruction.opcode == spv::OpBitFieldSExtract)](Arguments in) {
                    return extractField(in[0], in[1].lowWord(), in[2].lowWord(), sign);
                  });
  default:
    return recipeFor(fromTable(coreRows, instruction.opcode, input, instruction, 0));
  }
}

Recipe decodeGlsl(const Input &input, const Instruction &instruction) {
  const uint32_t opcode = wordAt(instruction, 1);
  const Signedness sign = signedIf(opcode == GLSLstd450SClamp || opcode == GLSLstd450FindSMsb);
  const unsigned width = input.type(instruction.type).scalar.width;
  switch (opcode) {
  case GLSLstd450SSign:
    return recipe(1, 1, [](Arguments in) {
      return compareThreeWay(in[0], in[0].constant(0), isSigned, in[0].width());
    });
  case GLSLstd450UClamp:
  case GLSLstd450SClamp:
    return recipe(3, 3,
                  [=](Arguments in) { return minimum(maximum(in[0], in[1], sign), in[2], sign); });
  case GLSLstd450FindILsb:
    return recipe(1, 1,
                  [=](Arguments in) { return resize(findLowestOne(in[0]), width, isSigned); });
  case GLSLstd450FindUMsb:
  case GLSLstd450FindSMsb:
    return recipe(
        1, 1, [=](Arguments in) { return resize(findHighestBit(in[0], sign), width, isSigned); });
  default:
    return recipeFor(fromTable(glslRows, opcode, input, instruction, 2));
  }
}

std::optional<AtomicOp> decodeAtomic(spv::Op opcode) {
  switch (opcode) {
  case spv::OpAtomicExchange:
    return AtomicOp::Exchange;
  case spv::OpAtomicIAdd:
  case spv::OpAtomicIIncrement:
    return AtomicOp::Add;
  case spv::OpAtomicISub:
  case spv::OpAtomicIDecrement:
    return AtomicOp::Sub;
  case spv::OpAtomicAnd:
    return AtomicOp::And;
  case spv::OpAtomicOr:
    return AtomicOp::Or;
  case spv::OpAtomicXor:
    return AtomicOp::Xor;
  case spv::OpAtomicSMin:
    return AtomicOp::SMin;
  case spv::OpAtomicSMax:
    return AtomicOp::SMax;
  case spv::OpAtomicUMin:
    return AtomicOp::UMin;
  case spv::OpAtomicUMax:
    return AtomicOp::UMax;
  default:
    return std::nullopt;
  }
}

bool isAtomic(spv::Op opcode) {
  return (opcode >= spv::OpAtomicLoad && opcode <= spv::OpAtomicXor) ||
         opcode == spv::OpAtomicFAddEXT || opcode == spv::OpAtomicFMinEXT ||
         opcode == spv::OpAtomicFMaxEXT;
}

bool isAccessChain(spv::Op opcode) {
  return opcode == spv::OpAccessChain || opcode == spv::OpInBoundsAccessChain ||
         opcode == spv::OpPtrAccessChain || opcode == spv::OpInBoundsPtrAccessChain;
}

Integer integerOfLiteral(Graph &graph, unsigned width, std::span<const Operand> literal) {
  Nodes words(divideCeil(width, 32));
  for (size_t i = 0; i < words.size(); ++i)
    words[i] = graph.word(i < literal.size() ? literal[i].word : 0);
  return {width, std::move(words)};
}

} // namespace spvfit::rewriter

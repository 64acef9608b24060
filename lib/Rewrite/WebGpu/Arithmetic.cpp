// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// WebGPU's operations take their signedness from their types, compare floats in one way only, and
// may be fused or reordered at will.

#include "Editor.h"

#include <spirv/unified1/GLSL.std.450.h>

namespace spvfit::rewriter::webgpu {
namespace {

/// What an instruction takes its integers for.
enum class Sign : uint8_t { Signed, Unsigned, Alike };

std::optional<Sign> signOfFunction(uint32_t function) {
  switch (function) {
  case GLSLstd450SAbs:
  case GLSLstd450SSign:
  case GLSLstd450SMin:
  case GLSLstd450SMax:
  case GLSLstd450SClamp:
  case GLSLstd450FindSMsb:
  case GLSLstd450Ldexp:
    return Sign::Signed;
  case GLSLstd450UMin:
  case GLSLstd450UMax:
  case GLSLstd450UClamp:
  case GLSLstd450FindUMsb:
  case GLSLstd450FindILsb:
    return Sign::Unsigned;
  default:
    return std::nullopt;
  }
}

std::optional<Sign> signOf(const Instruction &instruction) {
  using namespace spv;
  switch (instruction.opcode) {
  case OpExtInst:
    return signOfFunction(wordAt(instruction, 1));
  case OpSNegate:
  case OpSDiv:
  case OpSRem:
  case OpShiftRightArithmetic:
  case OpBitFieldSExtract:
  case OpConvertSToF:
  case OpConvertFToS:
  case OpSLessThan:
  case OpSLessThanEqual:
  case OpSGreaterThan:
  case OpSGreaterThanEqual:
    return Sign::Signed;
  case OpShiftRightLogical:
  case OpBitFieldUExtract:
  case OpConvertUToF:
  case OpULessThan:
  case OpULessThanEqual:
  case OpUGreaterThan:
  case OpUGreaterThanEqual:
    return Sign::Unsigned;
  case OpIAdd:
  case OpISub:
  case OpIMul:
  case OpNot:
  case OpBitwiseAnd:
  case OpBitwiseOr:
  case OpBitwiseXor:
  case OpShiftLeftLogical:
  case OpBitCount:
  case OpIEqual:
  case OpINotEqual:
    return Sign::Alike;
  default:
    return std::nullopt;
  }
}

/// The operands from here on are amounts, which are unsigned.
size_t firstAmountOf(const Instruction &instruction) {
  const spv::Op opcode = instruction.opcode;
  const bool hasAmounts =
      (opcode >= spv::OpShiftRightLogical && opcode <= spv::OpShiftLeftLogical) ||
      opcode == spv::OpBitFieldSExtract || opcode == spv::OpBitFieldUExtract;
  return hasAmounts ? 1 : instruction.operands.size();
}

bool isInteger(const Type &type) {
  return type.isNumber() && !type.isBool && !type.scalar.isFloat();
}

/// Each unordered comparison, and the ordered one that is its opposite.
constexpr auto opposites = std::to_array<std::pair<spv::Op, spv::Op>>({
    {spv::OpFUnordEqual, spv::OpFOrdNotEqual},
    {spv::OpFUnordNotEqual, spv::OpFOrdEqual},
    {spv::OpFUnordLessThan, spv::OpFOrdGreaterThanEqual},
    {spv::OpFUnordLessThanEqual, spv::OpFOrdGreaterThan},
    {spv::OpFUnordGreaterThan, spv::OpFOrdLessThanEqual},
    {spv::OpFUnordGreaterThanEqual, spv::OpFOrdLessThan},
});

} // namespace

bool Arithmetic::mustRound(const Instruction &instruction) const {
  return instruction.type && editor.target.floats == Floats::Exact &&
         input.type(instruction.type).scalar.isFloat() &&
         input.decoration(instruction.result, spv::DecorationNoContraction);
}

Id Arithmetic::loadBuiltin(spv::BuiltIn builtin) {
  spirv::Builder &builder = editor.builder;
  Id &variable = builtins[builtin];
  Id type = builder.vectorType(builder.wordType(), 3);
  for (const Instruction &global : input.module.globals)
    if (input.decoration(global.result, spv::DecorationBuiltIn) == builtin) {
      variable = global.result;
      type = input.pointeeOf(variable).id;
    }
  if (!variable) {
    variable =
        builder.declareDistinct(spv::OpVariable, builder.pointerType(spv::StorageClassInput, type),
                                {spv::StorageClassInput});
    builder.decorate(variable, spv::DecorationBuiltIn, {builtin});
  }
  for (Instruction &entry : editor.module.entryPoints)
    if (std::ranges::count(entry.operands, Operand(variable)) == 0)
      entry.operands.push_back(variable);
  const Id lane = input.isType(type) ? input.type(type).element : builder.wordType();
  return editor.emit(spv::OpCompositeExtract, lane,
                     {editor.emit(spv::OpLoad, type, {variable}), 2U});
}

void Arithmetic::startFunction(const spirv::Function &function) {
  bool rounds = false;
  forEachInBody(function,
                [&](const Instruction &instruction) { rounds |= mustRound(instruction); });
  if (!rounds)
    return;
  spirv::Builder &builder = editor.builder;
  const Id group = loadBuiltin(spv::BuiltInWorkgroupId);
  const Id count = loadBuiltin(spv::BuiltInNumWorkgroups);
  const Id exists = editor.emit(spv::OpULessThan, builder.boolType(), {group, count});
  hiddenZero =
      editor.emit(spv::OpSelect, builder.wordType(), {exists, builder.word(0), builder.word(1)});
}

Id Arithmetic::castTo(bool isSigned, Id value) {
  const Type &type = input.typeOf(value);
  if (!isInteger(type) || type.isSigned == isSigned)
    return value;
  const Id word = isSigned ? editor.builder.signedType(32) : editor.builder.wordType();
  return editor.emit(spv::OpBitcast, editor.typeLike(type, word), {value});
}

bool Arithmetic::fitSigns(const Instruction &instruction) {
  const std::optional<Sign> sign = signOf(instruction);
  if (!sign)
    return false;
  const Type &result = input.type(instruction.type);
  const bool isSigned =
      sign == Sign::Alike ? input.typeOf(idAt(instruction, 0)).isSigned : sign == Sign::Signed;
  Operands operands = instruction.operands;
  for (size_t i = instruction.opcode == spv::OpExtInst ? 2 : 0; i < operands.size(); ++i)
    operands[i] = castTo(isSigned && i < firstAmountOf(instruction), operands[i].id());
  if (!isInteger(result) || result.isSigned == isSigned) {
    editor.replace(instruction, instruction.opcode, operands);
    return true;
  }
  const Id word = isSigned ? editor.builder.signedType(32) : editor.builder.wordType();
  editor.replace(instruction, spv::OpBitcast,
                 {editor.emit(instruction.opcode, editor.typeLike(result, word), operands)});
  return true;
}

/// wgpu has OpLogicalOr and OpLogicalAnd only for scalars.
Id Arithmetic::combine(spv::Op opcode, const Type &like, Id a, Id b) {
  const Id flags = editor.typeLike(like, editor.builder.boolType());
  if (like.lanes == 0)
    return editor.emit(opcode, flags, {a, b});
  return editor.emit(spv::OpSelect, flags,
                     opcode == spv::OpLogicalOr ? Operands{a, a, b} : Operands{a, b, a});
}

bool Arithmetic::expandComparison(const Instruction &instruction) {
  const spv::Op opcode = instruction.opcode;
  auto compare = [&](spv::Op ordered) {
    auto once = [&](spv::Op one) {
      return editor.emit(one, instruction.type, instruction.operands);
    };
    if (ordered != spv::OpFOrdNotEqual)
      return once(ordered);
    const Id isLess = once(spv::OpFOrdLessThan);
    return combine(spv::OpLogicalOr, input.type(instruction.type), isLess,
                   once(spv::OpFOrdGreaterThan));
  };
  if (const auto *row = std::ranges::find(opposites, opcode, &std::pair<spv::Op, spv::Op>::first);
      row != opposites.end()) {
    editor.replace(instruction, spv::OpLogicalNot, {compare(row->second)});
  } else if (opcode == spv::OpFOrdNotEqual) {
    editor.replace(instruction, spv::OpCopyObject, {compare(opcode)});
  } else if (opcode == spv::OpIsNan || opcode == spv::OpIsInf) {
    Id number = idAt(instruction, 0);
    const Type &type = input.typeOf(number);
    if (type.scalar != Scalar::f32())
      number =
          editor.emit(spv::OpFConvert,
                      editor.typeLike(type, editor.builder.scalarType(Scalar::f32())), {number});
    const Id words = editor.typeLike(type, editor.builder.wordType());
    const Id magnitude =
        editor.emit(spv::OpBitwiseAnd, words,
                    {editor.emit(spv::OpBitcast, words, {number}), editor.splat(type, 0x7FFFFFFF)});
    editor.replace(instruction, opcode == spv::OpIsNan ? spv::OpUGreaterThan : spv::OpIEqual,
                   {magnitude, editor.splat(type, 0x7F800000)});
  } else {
    return false;
  }
  return true;
}

/// A remainder that is not zero takes the divisor's sign.
void Arithmetic::expandModulus(const Instruction &instruction) {
  const Type &like = input.type(instruction.type);
  const Id type = editor.typeLike(like, editor.builder.signedType(32));
  const Id flags = editor.typeLike(like, editor.builder.boolType());
  const Id zero = editor.builder.declare(spv::OpConstantNull, type, {});
  const Id dividend = castTo(true, idAt(instruction, 0));
  const Id divisor = castTo(true, idAt(instruction, 1));
  const Id quotient = editor.emit(spv::OpSDiv, type, {dividend, divisor});
  const Id rest = editor.emit(spv::OpISub, type,
                              {dividend, editor.emit(spv::OpIMul, type, {quotient, divisor})});
  const Id signsDiffer = editor.emit(spv::OpSLessThan, flags,
                                     {editor.emit(spv::OpBitwiseXor, type, {rest, divisor}), zero});
  const Id wraps = combine(spv::OpLogicalAnd, like, signsDiffer,
                           editor.emit(spv::OpINotEqual, flags, {rest, zero}));
  const Id sum = editor.emit(spv::OpIAdd, type,
                             {rest, editor.emit(spv::OpSelect, type, {wraps, divisor, zero})});
  editor.replace(instruction, like.isSigned ? spv::OpCopyObject : spv::OpBitcast, {sum});
}

/// No compiler can fuse or reorder across an operation on bits that it cannot remove.
Id Arithmetic::keepRounded(Id value, const Type &type) {
  spirv::Builder &builder = editor.builder;
  if (type.columns != 0) {
    const Type &column = input.type(type.child(0));
    Operands columns;
    for (uint32_t i = 0; i < type.columns; ++i)
      columns.push_back(
          keepRounded(editor.emit(spv::OpCompositeExtract, column.id, {value, i}), column));
    return editor.emit(spv::OpCompositeConstruct, type.id, columns);
  }
  const Id element = builder.scalarType(type.scalar);
  const unsigned lanes = std::max(type.lanes, 1U);
  const unsigned numWords = divideCeil(lanes * type.scalar.width, 32);
  const unsigned paddedLanes = numWords * 32 / type.scalar.width; // Halves have bits only in pairs.
  const Id padded = builder.vectorType(element, paddedLanes);
  if (paddedLanes != lanes)
    value = editor.emit(spv::OpCompositeConstruct, padded,
                        {value, builder.declare(spv::OpConstantNull, element, {})});
  const Id words = builder.vectorType(builder.wordType(), numWords);
  const Id zeros =
      numWords == 1 ? hiddenZero
                    : editor.emit(spv::OpCompositeConstruct, words, Operands(numWords, hiddenZero));
  const Id bits =
      editor.emit(spv::OpBitwiseOr, words, {editor.emit(spv::OpBitcast, words, {value}), zeros});
  value = editor.emit(spv::OpBitcast, padded, {bits});
  if (paddedLanes == lanes)
    return value;
  return lanes == 1 ? editor.emit(spv::OpCompositeExtract, type.id, {value, 0U})
                    : editor.emit(spv::OpVectorShuffle, type.id, {value, value, 0U, 1U, 2U});
}

bool Arithmetic::visit(const Instruction &instruction) {
  if (mustRound(instruction)) {
    const Id value = editor.emit(instruction.opcode, instruction.type, instruction.operands);
    editor.replace(instruction, spv::OpCopyObject,
                   {keepRounded(value, input.type(instruction.type))});
    return true;
  }
  if (instruction.opcode == spv::OpSMod) {
    expandModulus(instruction);
    return true;
  }
  if ((instruction.opcode == spv::OpLogicalOr || instruction.opcode == spv::OpLogicalAnd) &&
      input.type(instruction.type).lanes != 0) {
    editor.replace(instruction, spv::OpCopyObject,
                   {combine(instruction.opcode, input.type(instruction.type), idAt(instruction, 0),
                            idAt(instruction, 1))});
    return true;
  }
  if (instruction.opcode == spv::OpExpectKHR) {
    editor.replace(instruction, spv::OpCopyObject, {idAt(instruction, 0)});
    return true;
  }
  return expandComparison(instruction) || fitSigns(instruction);
}

} // namespace spvfit::rewriter::webgpu

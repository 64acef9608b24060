// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Instructions that turn values into values.

#include "FunctionWriter.h"
#include "LLVM/Types.h"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace spvfit {
namespace {

constexpr auto opcodes = std::to_array<Row<spv::Op>>({
    {Instruction::Add, spv::OpIAdd},
    {Instruction::Sub, spv::OpISub},
    {Instruction::Mul, spv::OpIMul},
    {Instruction::UDiv, spv::OpUDiv},
    {Instruction::SDiv, spv::OpSDiv},
    {Instruction::URem, spv::OpUMod},
    {Instruction::SRem, spv::OpSRem},
    {Instruction::And, spv::OpBitwiseAnd},
    {Instruction::Or, spv::OpBitwiseOr},
    {Instruction::Xor, spv::OpBitwiseXor},
    {Instruction::Shl, spv::OpShiftLeftLogical},
    {Instruction::LShr, spv::OpShiftRightLogical},
    {Instruction::AShr, spv::OpShiftRightArithmetic},
    {Instruction::FAdd, spv::OpFAdd},
    {Instruction::FSub, spv::OpFSub},
    {Instruction::FMul, spv::OpFMul},
    {Instruction::FDiv, spv::OpFDiv},
    {Instruction::Trunc, spv::OpUConvert},
    {Instruction::ZExt, spv::OpUConvert},
    {Instruction::SExt, spv::OpSConvert},
    {Instruction::UIToFP, spv::OpConvertUToF},
    {Instruction::SIToFP, spv::OpConvertSToF},
    {Instruction::FPToUI, spv::OpConvertFToU},
    {Instruction::FPToSI, spv::OpConvertFToS},
    {Instruction::FPTrunc, spv::OpFConvert},
    {Instruction::FPExt, spv::OpFConvert},
    {Instruction::BitCast, spv::OpBitcast},
});

constexpr auto logicalOpcodes = std::to_array<Row<spv::Op>>({
    {Instruction::And, spv::OpLogicalAnd},
    {Instruction::Or, spv::OpLogicalOr},
    {Instruction::Xor, spv::OpLogicalNotEqual},
});

constexpr auto predicates = std::to_array<Row<spv::Op>>({
    {CmpInst::ICMP_EQ, spv::OpIEqual},
    {CmpInst::ICMP_NE, spv::OpINotEqual},
    {CmpInst::ICMP_ULT, spv::OpULessThan},
    {CmpInst::ICMP_ULE, spv::OpULessThanEqual},
    {CmpInst::ICMP_UGT, spv::OpUGreaterThan},
    {CmpInst::ICMP_UGE, spv::OpUGreaterThanEqual},
    {CmpInst::ICMP_SLT, spv::OpSLessThan},
    {CmpInst::ICMP_SLE, spv::OpSLessThanEqual},
    {CmpInst::ICMP_SGT, spv::OpSGreaterThan},
    {CmpInst::ICMP_SGE, spv::OpSGreaterThanEqual},
    {CmpInst::FCMP_OEQ, spv::OpFOrdEqual},
    {CmpInst::FCMP_ONE, spv::OpFOrdNotEqual},
    {CmpInst::FCMP_OLT, spv::OpFOrdLessThan},
    {CmpInst::FCMP_OLE, spv::OpFOrdLessThanEqual},
    {CmpInst::FCMP_OGT, spv::OpFOrdGreaterThan},
    {CmpInst::FCMP_OGE, spv::OpFOrdGreaterThanEqual},
    {CmpInst::FCMP_UEQ, spv::OpFUnordEqual},
    {CmpInst::FCMP_UNE, spv::OpFUnordNotEqual},
    {CmpInst::FCMP_ULT, spv::OpFUnordLessThan},
    {CmpInst::FCMP_ULE, spv::OpFUnordLessThanEqual},
    {CmpInst::FCMP_UGT, spv::OpFUnordGreaterThan},
    {CmpInst::FCMP_UGE, spv::OpFUnordGreaterThanEqual},
});

} // namespace

void FunctionWriter::writeValue(Instruction &instruction) {
  using namespace PatternMatch;
  auto *first = dyn_cast<CmpInst>(instruction.getOperand(0));
  if (first != nullptr && match(&instruction, m_Not(m_Specific(first)))) {
    writeComparison(instruction, *first, first->getInversePredicate());
  } else if (isa<BinaryOperator>(instruction)) {
    const unsigned opcode = instruction.getOpcode();
    const bool isLogical = instruction.getType()->isIntOrIntVectorTy(1);
    define(
        instruction,
        (isLogical ? lookUp(logicalOpcodes, opcode) : lookUp(opcodes, opcode)).value_or(spv::OpNop),
        idsOf(instruction.operands()));
  } else if (isa<UnaryOperator>(instruction)) {
    define(instruction, spv::OpFNegate, idsOf(instruction.operands()));
  } else if (auto *compare = dyn_cast<CmpInst>(&instruction)) {
    writeComparison(*compare, *compare, compare->getPredicate());
  } else if (auto *conversion = dyn_cast<CastInst>(&instruction)) {
    writeCast(*conversion);
  } else if (auto *select = dyn_cast<SelectInst>(&instruction)) {
    writeSelect(*select);
  } else if (auto *phi = dyn_cast<PHINode>(&instruction)) {
    spirv::Operands operands;
    for (auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
      operands.insert(operands.end(), {idOf(value), idOf(block)});
    define(*phi, spv::OpPhi, operands);
  } else {
    writeComposite(instruction);
  }
}

void FunctionWriter::writeComparison(Instruction &result, CmpInst &compare,
                                     CmpInst::Predicate predicate) {
  const Id type = declarations.type(compare.getType());
  const spirv::Operands operands = idsOf(compare.operands());
  if (predicate == CmpInst::FCMP_TRUE || predicate == CmpInst::FCMP_FALSE) {
    define(result, spv::OpCopyObject,
           {idOf(ConstantInt::getBool(compare.getType(), predicate == CmpInst::FCMP_TRUE))});
  } else if (predicate == CmpInst::FCMP_ORD || predicate == CmpInst::FCMP_UNO) {
    const Id unordered =
        emit(spv::OpLogicalOr, type,
             {emit(spv::OpIsNan, type, {operands[0]}), emit(spv::OpIsNan, type, {operands[1]})});
    define(result, predicate == CmpInst::FCMP_UNO ? spv::OpCopyObject : spv::OpLogicalNot,
           {unordered});
  } else {
    define(result, lookUp(predicates, predicate).value_or(spv::OpNop), operands);
  }
}

void FunctionWriter::writeCast(CastInst &cast) {
  Type *type = cast.getType();
  if (!cast.getSrcTy()->isIntOrIntVectorTy(1)) {
    define(cast, lookUp(opcodes, cast.getOpcode()).value_or(spv::OpNop), idsOf(cast.operands()));
    return;
  }
  Constant *set = isa<SExtInst>(cast) ? Constant::getAllOnesValue(type) : ConstantInt::get(type, 1);
  define(cast, spv::OpSelect,
         {idOf(cast.getOperand(0)), idOf(set), idOf(Constant::getNullValue(type))});
}

void FunctionWriter::writeSelect(SelectInst &select) {
  spirv::Operands operands = idsOf(select.operands());
  // Before SPIR-V 1.4, choosing between vectors takes a vector of conditions.
  if (const unsigned lanes = laneCount(select.getType());
      lanes != laneCount(select.getCondition()->getType()))
    operands[0] = splat(select.getCondition(), lanes);
  define(select, spv::OpSelect, operands);
}

/// The lanes of a vector or the members of a struct, if this and the insertions before it give all.
static SmallVector<Value *, 4> insertedParts(Instruction &last) {
  if (!isa<InsertElementInst, InsertValueInst>(last) || last.getType()->isArrayTy())
    return {};
  Type *type = last.getType();
  SmallVector<Value *, 4> parts(type->isStructTy() ? type->getStructNumElements()
                                                   : laneCount(type));
  Value *whole = &last;
  for (size_t left = parts.size(); left > 0; --left) {
    if (!isa<InsertElementInst, InsertValueInst>(whole))
      return {};
    auto &insert = cast<Instruction>(*whole);
    Value *&part =
        parts[type->isStructTy() ? cast<InsertValueInst>(insert).getIndices()[0]
                                 : cast<ConstantInt>(insert.getOperand(2))->getZExtValue()];
    if (std::exchange(part, insert.getOperand(1)) != nullptr)
      return {};
    whole = insert.getOperand(0);
  }
  return parts;
}

void FunctionWriter::writeComposite(Instruction &instruction) {
  auto index = [&](unsigned position) {
    return static_cast<uint32_t>(
        cast<ConstantInt>(instruction.getOperand(position))->getZExtValue());
  };
  Value *source = instruction.getOperand(0);
  if (auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction)) {
    spirv::Operands operands = idsOf(shuffle->operands());
    for (int pick : shuffle->getShuffleMask())
      operands.emplace_back(pick);
    define(instruction, spv::OpVectorShuffle, operands);
  } else if (isa<ExtractElementInst>(instruction)) {
    define(instruction, spv::OpCompositeExtract, {idOf(source), index(1)});
  } else if (const auto parts = insertedParts(instruction); !parts.empty()) {
    spirv::Operands operands;
    for (Value *part : parts)
      operands.emplace_back(idOf(part));
    define(instruction, spv::OpCompositeConstruct, operands);
  } else if (isa<InsertElementInst>(instruction)) {
    define(instruction, spv::OpCompositeInsert,
           {idOf(instruction.getOperand(1)), idOf(source), index(2)});
  } else if (auto *insert = dyn_cast<InsertValueInst>(&instruction)) {
    define(instruction, spv::OpCompositeInsert,
           {idOf(insert->getInsertedValueOperand()), idOf(source), insert->getIndices()[0]});
  } else if (isa<AtomicCmpXchgInst>(source)) { // SPIR-V's gives only the value.
    define(instruction, spv::OpCopyObject, {idOf(source)});
  } else {
    define(instruction, spv::OpCompositeExtract,
           {idOf(source), cast<ExtractValueInst>(instruction).getIndices()[0]});
  }
}

} // namespace spvfit

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Instructions that turn values into values.

#include "FunctionWriter.h"
#include "spvfit/LLVM/Diagnostics.h"

#include <llvm/IR/PatternMatch.h>
#include <spirv/unified1/GLSL.std.450.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace spvfit {
namespace {

template <typename Value> using Row = std::pair<unsigned, Value>;

template <typename Value, size_t Size>
Value lookUp(const std::array<Row<Value>, Size> &rows, unsigned key) {
  const auto row = std::ranges::find(rows, key, &Row<Value>::first);
  return row != rows.end() ? row->second : Value();
}

constexpr auto opcodes = std::to_array<Row<spv::Op>>({
    {Instruction::Add, spv::OpIAdd},
    {Instruction::Sub, spv::OpISub},
    {Instruction::Mul, spv::OpIMul},
    {Instruction::UDiv, spv::OpUDiv},
    {Instruction::SDiv, spv::OpSDiv},
    {Instruction::URem, spv::OpUMod},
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

constexpr auto functions = std::to_array<Row<GLSLstd450>>({
    {Intrinsic::umin, GLSLstd450UMin},
    {Intrinsic::umax, GLSLstd450UMax},
    {Intrinsic::fabs, GLSLstd450FAbs},
    {Intrinsic::sqrt, GLSLstd450Sqrt},
    {Intrinsic::floor, GLSLstd450Floor},
    {Intrinsic::ceil, GLSLstd450Ceil},
    {Intrinsic::trunc, GLSLstd450Trunc},
    {Intrinsic::rint, GLSLstd450RoundEven},
    {Intrinsic::nearbyint, GLSLstd450RoundEven},
    {Intrinsic::roundeven, GLSLstd450RoundEven},
    {Intrinsic::fma, GLSLstd450Fma},
    {Intrinsic::fmuladd, GLSLstd450Fma},
    {Intrinsic::minnum, GLSLstd450NMin},
    {Intrinsic::maxnum, GLSLstd450NMax},
});

/// GLSL.std.450 has these for f16 and f32 only.
constexpr auto transcendentals = std::to_array<Row<GLSLstd450>>({
    {Intrinsic::sin, GLSLstd450Sin},
    {Intrinsic::cos, GLSLstd450Cos},
    {Intrinsic::tan, GLSLstd450Tan},
    {Intrinsic::asin, GLSLstd450Asin},
    {Intrinsic::acos, GLSLstd450Acos},
    {Intrinsic::atan, GLSLstd450Atan},
    {Intrinsic::atan2, GLSLstd450Atan2},
    {Intrinsic::sinh, GLSLstd450Sinh},
    {Intrinsic::cosh, GLSLstd450Cosh},
    {Intrinsic::tanh, GLSLstd450Tanh},
    {Intrinsic::exp, GLSLstd450Exp},
    {Intrinsic::exp2, GLSLstd450Exp2},
    {Intrinsic::log, GLSLstd450Log},
    {Intrinsic::log2, GLSLstd450Log2},
});

} // namespace

spirv::Operands FunctionWriter::extended(uint32_t instruction, iterator_range<Use *> uses) {
  spirv::Operands operands = idsOf(uses);
  operands.insert(operands.begin(), {builder.glslInstructions(), instruction});
  return operands;
}

void FunctionWriter::writeBinary(BinaryOperator &instruction) {
  const Id type = declarations.type(instruction.getType());
  Value *a = instruction.getOperand(0);
  Value *b = instruction.getOperand(1);
  const bool isLogical = instruction.getType()->isIntOrIntVectorTy(1);

  if (auto *compare = dyn_cast<CmpInst>(a);
      compare != nullptr && match(&instruction, m_Not(m_Specific(a)))) {
    writeComparison(instruction, *compare, compare->getInversePredicate());
  } else if (match(&instruction, m_Sub(m_SpecificInt(31), m_Intrinsic<Intrinsic::ctlz>()))) {
    define(instruction, spv::OpExtInst,
           extended(GLSLstd450FindUMsb, drop_end(cast<CallInst>(b)->args())));
  } else if (instruction.getOpcode() == Instruction::SRem) {
    // Vulkan leaves OpSRem undefined for negative operands.
    const Id quotient = emit(spv::OpSDiv, type, {idOf(a), idOf(b)});
    define(instruction, spv::OpISub, {idOf(a), emit(spv::OpIMul, type, {quotient, idOf(b)})});
  } else {
    const unsigned opcode = instruction.getOpcode();
    define(instruction, isLogical ? lookUp(logicalOpcodes, opcode) : lookUp(opcodes, opcode),
           {idOf(a), idOf(b)});
    if (isa<FPMathOperator>(instruction) && !instruction.hasAllowContract())
      builder.decorate(idOf(&instruction), spv::DecorationNoContraction);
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
    define(result, lookUp(predicates, predicate), operands);
  }
}

void FunctionWriter::writeHighPart(Instruction &result, spv::Op opcode, Value *a, Value *b) {
  const Id pair = declarations.type(StructType::get(a->getType(), a->getType()));
  define(result, spv::OpCompositeExtract, {emit(opcode, pair, {idOf(a), idOf(b)}), 1U});
}

void FunctionWriter::writeCast(CastInst &cast) {
  const Type *from = cast.getSrcTy();
  if (from->isIntOrIntVectorTy(1)) {
    writeFromBoolean(cast);
    return;
  }
  spirv::Operands operands = idsOf(cast.operands());
  if (isa<SIToFPInst>(cast)) {
    Id type = builder.signedType(from->getScalarSizeInBits());
    if (const auto *vector = dyn_cast<FixedVectorType>(from))
      type = builder.vectorType(type, vector->getNumElements());
    operands = {emit(spv::OpBitcast, type, operands)};
  }
  define(cast, lookUp(opcodes, cast.getOpcode()), operands);
}

void FunctionWriter::writeFromBoolean(CastInst &cast) {
  Type *type = cast.getType();
  Value *a = nullptr;
  Value *b = nullptr;
  Value *addend = nullptr;
  if (type->isIntegerTy(32) &&
      match(&cast, m_ZExt(m_SpecificICmp(CmpInst::ICMP_ULT, m_Value(a), m_Value(b)))) &&
      a->getType() == type) {
    if (match(a, m_c_Add(m_Specific(b), m_Value(addend)))) {
      writeHighPart(cast, spv::OpIAddCarry, b, addend);
      return;
    }
    if (subtractions.contains({a, b})) {
      writeHighPart(cast, spv::OpISubBorrow, a, b);
      return;
    }
  }
  Constant *set = isa<SExtInst>(cast) ? Constant::getAllOnesValue(type) : ConstantInt::get(type, 1);
  define(cast, spv::OpSelect,
         {idOf(cast.getOperand(0)), idOf(set), idOf(Constant::getNullValue(type))});
}

void FunctionWriter::writeSelect(SelectInst &select) {
  spirv::Operands operands = idsOf(select.operands());
  // Before SPIR-V 1.4, choosing between vectors takes a vector of conditions.
  Type *condition = select.getCondition()->getType();
  if (auto *vector = dyn_cast<FixedVectorType>(select.getType());
      vector != nullptr && !condition->isVectorTy())
    operands[0] =
        emit(spv::OpCompositeConstruct, declarations.type(vector->getWithNewType(condition)),
             spirv::Operands(vector->getNumElements(), operands[0]));
  define(select, spv::OpSelect, operands);
}

/// The lanes of a vector, if this and the insertions before it give them all.
static SmallVector<Value *, 4> insertedLanes(Instruction &last) {
  auto *insert = dyn_cast<InsertElementInst>(&last);
  SmallVector<Value *, 4> lanes(
      insert != nullptr ? cast<FixedVectorType>(last.getType())->getNumElements() : 0);
  for (size_t left = lanes.size(); left > 0; --left) {
    if (insert == nullptr)
      return {};
    Value *&lane = lanes[cast<ConstantInt>(insert->getOperand(2))->getZExtValue()];
    if (std::exchange(lane, insert->getOperand(1)) != nullptr)
      return {};
    insert = dyn_cast<InsertElementInst>(insert->getOperand(0));
  }
  return lanes;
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
  } else if (const auto lanes = insertedLanes(instruction); !lanes.empty()) {
    spirv::Operands operands;
    for (Value *lane : lanes)
      operands.emplace_back(idOf(lane));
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

Status FunctionWriter::writeIntrinsic(IntrinsicInst &call) {
  const Intrinsic::ID id = call.getIntrinsicID();
  const GLSLstd450 transcendental = lookUp(transcendentals, id);
  if (const GLSLstd450 function = lookUp(functions, id)) {
    define(call, spv::OpExtInst, extended(function, call.args()));
  } else if (transcendental != GLSLstd450Bad) {
    if (call.getType()->getScalarType()->isDoubleTy())
      return refuse(call,
                    "Vulkan has no exponential, logarithmic or trigonometric function in f64, "
                    "even with Float64; compute it in f32");
    define(call, spv::OpExtInst, extended(transcendental, call.args()));
  } else if (id == Intrinsic::smin || id == Intrinsic::smax) {
    // spirv-opt, and so SwiftShader, folds SMin and SMax by the signedness of the type.
    spirv::Operands operands = idsOf(call.args());
    operands.insert(operands.begin(),
                    emit(id == Intrinsic::smin ? spv::OpSLessThan : spv::OpSGreaterThan,
                         declarations.type(call.getType()->getWithNewBitWidth(1)), operands));
    define(call, spv::OpSelect, operands);
  } else if (id == Intrinsic::abs) {
    define(call, spv::OpExtInst, extended(GLSLstd450SAbs, drop_end(call.args())));
  } else if (id == Intrinsic::ctlz) {
    const Id highest = emit(spv::OpExtInst, declarations.type(call.getType()),
                            extended(GLSLstd450FindUMsb, drop_end(call.args())));
    define(call, spv::OpISub, {idOf(ConstantInt::get(call.getType(), 31)), highest});
  } else if (id == Intrinsic::ctpop || id == Intrinsic::bitreverse) {
    define(call, id == Intrinsic::ctpop ? spv::OpBitCount : spv::OpBitReverse, idsOf(call.args()));
  } else {
    return refuse(call, "spvfit has no exact equivalent of this operation");
  }
  return Success{};
}

} // namespace spvfit

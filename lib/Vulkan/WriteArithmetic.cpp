// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Intrinsics, and the arithmetic that a shader writes in its own way.

#include "ShaderWriter.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "LLVM/Types.h"

#include <llvm/IR/PatternMatch.h>
#include <spirv/unified1/GLSL.std.450.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace spvfit {
namespace {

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

spirv::Operands ShaderWriter::extended(uint32_t instruction, iterator_range<Use *> uses) {
  spirv::Operands operands = idsOf(uses);
  operands.insert(operands.begin(), {builder.glslInstructions(), instruction});
  return operands;
}

void ShaderWriter::writeHighPart(Instruction &result, spv::Op opcode, Value *a, Value *b) {
  const Id pair = declarations.type(StructType::get(a->getType(), a->getType()));
  define(result, spv::OpCompositeExtract, {emit(opcode, pair, {idOf(a), idOf(b)}), 1U});
}

bool ShaderWriter::writeCarry(Instruction &instruction) {
  Value *a = nullptr;
  Value *b = nullptr;
  Value *addend = nullptr;
  if (!instruction.getType()->isIntegerTy(32) || !shader.target.traits().hasExtendedArithmetic ||
      !match(&instruction, m_ZExt(m_SpecificICmp(CmpInst::ICMP_ULT, m_Value(a), m_Value(b)))) ||
      a->getType() != instruction.getType())
    return false;
  if (match(a, m_c_Add(m_Specific(b), m_Value(addend))))
    writeHighPart(instruction, spv::OpIAddCarry, b, addend);
  else if (subtractions.contains({a, b}))
    writeHighPart(instruction, spv::OpISubBorrow, a, b);
  else
    return false;
  return true;
}

bool ShaderWriter::writePattern(Instruction &instruction) {
  Value *a = instruction.getOperand(0);
  if (match(&instruction, m_Sub(m_SpecificInt(31), m_Intrinsic<Intrinsic::ctlz>()))) {
    define(
        instruction, spv::OpExtInst,
        extended(GLSLstd450FindUMsb, drop_end(cast<CallInst>(instruction.getOperand(1))->args())));
  } else if (match(&instruction, m_FDiv(m_FPOne(), m_Sqrt(m_Value()))) &&
             instruction.hasApproxFunc()) {
    define(instruction, spv::OpExtInst,
           extended(GLSLstd450InverseSqrt, cast<CallInst>(instruction.getOperand(1))->args()));
  } else if (instruction.getOpcode() == Instruction::SRem) {
    // Vulkan leaves OpSRem undefined for negative operands.
    const Id type = declarations.type(instruction.getType());
    const Id divisor = idOf(instruction.getOperand(1));
    const Id quotient = emit(spv::OpSDiv, type, {idOf(a), divisor});
    define(instruction, spv::OpISub, {idOf(a), emit(spv::OpIMul, type, {quotient, divisor})});
  } else if (isa<SIToFPInst>(instruction)) {
    const Id type = builder.vectorType(builder.signedType(a->getType()->getScalarSizeInBits()),
                                       laneCount(a->getType()));
    define(instruction, spv::OpConvertSToF, {emit(spv::OpBitcast, type, {idOf(a)})});
  } else {
    return writeCarry(instruction);
  }
  return true;
}

Status ShaderWriter::writeIntrinsic(IntrinsicInst &call) {
  const Intrinsic::ID id = call.getIntrinsicID();

  if (const std::optional<GLSLstd450> function = lookUp(functions, id)) {
    define(call, spv::OpExtInst, extended(*function, call.args()));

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

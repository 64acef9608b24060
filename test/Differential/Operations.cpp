// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Operations.h"

#include "../../lib/LLVM/FloatSemantics.h"

#include <cmath>

using namespace llvm;

namespace spvfit::fuzz {
namespace {

using enum Shape;
using In = ArrayRef<APInt>;

template <auto Method> APInt binary(In in, Scalar) {
  auto result = (in[0].*Method)(in[1]);
  if constexpr (std::is_same_v<decltype(result), bool>)
    return APInt(1, result);
  else
    return result;
}

using Arithmetic = APInt (APInt::*)(const APInt &) const;
using Relation = bool (APInt::*)(const APInt &) const;
template <Arithmetic Method> constexpr auto arithmetic = binary<Method>;
template <Relation Method> constexpr auto relation = binary<Method>;

template <APInt (APInt::*Method)(const APInt &, bool &) const> APInt overflows(In in, Scalar) {
  bool overflow = false;
  std::ignore = (in[0].*Method)(in[1], overflow);
  return {1, overflow};
}

template <unsigned (APInt::*Method)() const> APInt count(In in, Scalar type) {
  return {type.width, (in[0].*Method)()};
}

template <auto Function> APInt ofTwo(In in, Scalar) { return Function(in[0], in[1]); }

template <APInt::Rounding Mode> APInt roundedQuotient(In in, Scalar) {
  return APIntOps::RoundingSDiv(in[0], in[1], Mode);
}

template <typename Operator> APInt inFloat(In in, Scalar type) {
  return Operator()(floatOf(in[0], type), floatOf(in[1], type)).bitcastToAPInt();
}

APInt fused(In in, Scalar type) {
  APFloat result = floatOf(in[0], type);
  result.fusedMultiplyAdd(floatOf(in[1], type), floatOf(in[2], type), APFloat::rmNearestTiesToEven);
  return result.bitcastToAPInt();
}

APInt roundedDown(In in, Scalar type) {
  APFloat result(std::floor(floatOf(in[0], type).convertToDouble()));
  bool isInexact = false;
  result.convert(semanticsOf(type), APFloat::rmNearestTiesToEven, &isInexact);
  return result.bitcastToAPInt();
}

#define MEANS(expression) [](In in, [[maybe_unused]] Scalar type) -> APInt { return expression; }

constexpr auto operations = std::to_array<Operation>({
    {"add", 2, Plain, {"add", "arith.addi", "OpIAdd"}, MEANS(in[0] + in[1])},
    {"sub", 2, Plain, {"sub", "arith.subi", "OpISub"}, MEANS(in[0] - in[1])},
    {"mul", 2, Plain, {"mul", "arith.muli", "OpIMul"}, MEANS(in[0] * in[1])},
    {"and", 2, Plain, {"and", "arith.andi", "OpBitwiseAnd"}, MEANS(in[0] & in[1])},
    {"or", 2, Plain, {"or", "arith.ori", "OpBitwiseOr"}, MEANS(in[0] | in[1])},
    {"xor", 2, Plain, {"xor", "arith.xori", "OpBitwiseXor"}, MEANS(in[0] ^ in[1])},
    {"neg", 1, Plain, {"", "", "OpSNegate"}, MEANS(-in[0])},
    {"not", 1, Plain, {"", "", "OpNot"}, MEANS(~in[0])},
    {"udiv", 2, Divide, {"udiv", "arith.divui", "OpUDiv"}, arithmetic<&APInt::udiv>},
    {"urem", 2, Divide, {"urem", "arith.remui", "OpUMod"}, arithmetic<&APInt::urem>},
    {"sdiv", 2, SignedDivide, {"sdiv", "arith.divsi", "OpSDiv"}, arithmetic<&APInt::sdiv>},
    {"srem", 2, SignedDivide, {"srem", "arith.remsi", "OpSRem"}, arithmetic<&APInt::srem>},
    {"floordiv", 2, SignedDivide, {"", "arith.floordivsi"}, roundedQuotient<APInt::Rounding::DOWN>},
    {"ceildiv", 2, SignedDivide, {"", "arith.ceildivsi"}, roundedQuotient<APInt::Rounding::UP>},
    {"uceildiv",
     2,
     Divide,
     {"", "arith.ceildivui"},
     MEANS(APIntOps::RoundingUDiv(in[0], in[1], APInt::Rounding::UP))},
    {"smod",
     2,
     SignedDivide,
     {"", "", "OpSMod"},
     MEANS(in[0] - roundedQuotient<APInt::Rounding::DOWN>(in, type) * in[1])},
    {"shl", 2, Shift, {"shl", "arith.shli", "OpShiftLeftLogical"}, arithmetic<&APInt::shl>},
    {"lshr", 2, Shift, {"lshr", "arith.shrui", "OpShiftRightLogical"}, arithmetic<&APInt::lshr>},
    {"ashr", 2, Shift, {"ashr", "arith.shrsi", "OpShiftRightArithmetic"}, arithmetic<&APInt::ashr>},
    {"fshl", 3, Plain, {"@fshl"}, MEANS(APIntOps::fshl(in[0], in[1], in[2]))},
    {"fshr", 3, Plain, {"@fshr"}, MEANS(APIntOps::fshr(in[0], in[1], in[2]))},
    {"umin", 2, Plain, {"@umin", "arith.minui", "@UMin"}, ofTwo<APIntOps::umin>},
    {"umax", 2, Plain, {"@umax", "arith.maxui", "@UMax"}, ofTwo<APIntOps::umax>},
    {"smin", 2, Plain, {"@smin", "arith.minsi", "@SMin"}, ofTwo<APIntOps::smin>},
    {"smax", 2, Plain, {"@smax", "arith.maxsi", "@SMax"}, ofTwo<APIntOps::smax>},
    {"abs", 1, Plain, {"@abs", "math.absi", "@SAbs"}, MEANS(in[0].abs())},
    {"ctpop", 1, Plain, {"@ctpop", "math.ctpop"}, count<&APInt::popcount>},
    {"ctlz", 1, Plain, {"@ctlz", "math.ctlz"}, count<&APInt::countl_zero>},
    {"cttz", 1, Plain, {"@cttz", "math.cttz"}, count<&APInt::countr_zero>},
    {"bitreverse", 1, Plain, {"@bitreverse"}, MEANS(in[0].reverseBits())},
    {"bswap", 1, Bytes, {"@bswap"}, MEANS(in[0].byteSwap())},
    {"mulhu", 2, Plain, {"", "#arith.mului_extended", "#OpUMulExtended"}, ofTwo<APIntOps::mulhu>},
    {"mulhs", 2, Plain, {"", "#arith.mulsi_extended", "#OpSMulExtended"}, ofTwo<APIntOps::mulhs>},
    {"carry",
     2,
     Plain,
     {"", "", "#OpIAddCarry"},
     MEANS(overflows<&APInt::uadd_ov>(in, type).zext(type.width))},
    {"borrow",
     2,
     Plain,
     {"", "", "#OpISubBorrow"},
     MEANS(overflows<&APInt::usub_ov>(in, type).zext(type.width))},
    {"uadd.sat", 2, Plain, {"@uadd.sat"}, arithmetic<&APInt::uadd_sat>},
    {"sadd.sat", 2, Plain, {"@sadd.sat"}, arithmetic<&APInt::sadd_sat>},
    {"usub.sat", 2, Plain, {"@usub.sat"}, arithmetic<&APInt::usub_sat>},
    {"ssub.sat", 2, Plain, {"@ssub.sat"}, arithmetic<&APInt::ssub_sat>},
    {"ushl.sat", 2, Shift, {"@ushl.sat"}, arithmetic<&APInt::ushl_sat>},
    {"sshl.sat", 2, Shift, {"@sshl.sat"}, arithmetic<&APInt::sshl_sat>},
    {"uaddo",
     2,
     Flag,
     {"#uadd.with.overflow", "#arith.addui_extended"},
     overflows<&APInt::uadd_ov>},
    {"saddo", 2, Flag, {"#sadd.with.overflow"}, overflows<&APInt::sadd_ov>},
    {"usubo", 2, Flag, {"#usub.with.overflow"}, overflows<&APInt::usub_ov>},
    {"ssubo", 2, Flag, {"#ssub.with.overflow"}, overflows<&APInt::ssub_ov>},
    {"umulo", 2, Flag, {"#umul.with.overflow"}, overflows<&APInt::umul_ov>},
    {"smulo", 2, Flag, {"#smul.with.overflow"}, overflows<&APInt::smul_ov>},
    {"eq", 2, Flag, {"icmp eq", "arith.cmpi eq,", "OpIEqual"}, relation<&APInt::eq>},
    {"ne", 2, Flag, {"icmp ne", "arith.cmpi ne,", "OpINotEqual"}, relation<&APInt::ne>},
    {"ult", 2, Flag, {"icmp ult", "arith.cmpi ult,", "OpULessThan"}, relation<&APInt::ult>},
    {"ule", 2, Flag, {"icmp ule", "arith.cmpi ule,", "OpULessThanEqual"}, relation<&APInt::ule>},
    {"ugt", 2, Flag, {"icmp ugt", "arith.cmpi ugt,", "OpUGreaterThan"}, relation<&APInt::ugt>},
    {"uge", 2, Flag, {"icmp uge", "arith.cmpi uge,", "OpUGreaterThanEqual"}, relation<&APInt::uge>},
    {"slt", 2, Flag, {"icmp slt", "arith.cmpi slt,", "OpSLessThan"}, relation<&APInt::slt>},
    {"sle", 2, Flag, {"icmp sle", "arith.cmpi sle,", "OpSLessThanEqual"}, relation<&APInt::sle>},
    {"sgt", 2, Flag, {"icmp sgt", "arith.cmpi sgt,", "OpSGreaterThan"}, relation<&APInt::sgt>},
    {"sge", 2, Flag, {"icmp sge", "arith.cmpi sge,", "OpSGreaterThanEqual"}, relation<&APInt::sge>},
    {"fadd", 2, Float, {"fadd", "arith.addf", "OpFAdd"}, inFloat<std::plus<>>},
    {"fsub", 2, Float, {"fsub", "arith.subf", "OpFSub"}, inFloat<std::minus<>>},
    {"fmul", 2, Float, {"fmul", "arith.mulf", "OpFMul"}, inFloat<std::multiplies<>>},
    {"fdiv", 2, EmulatedFloat, {"fdiv", "arith.divf", "OpFDiv"}, inFloat<std::divides<>>},
    {"fma", 3, EmulatedFloat, {"@fma", "math.fma", "@Fma"}, fused},
    {"floor", 1, EmulatedFloat, {"@floor", "math.floor", "@Floor"}, roundedDown},
    {"fmax",
     2,
     EmulatedFloat,
     {"@maxnum", "arith.maxnumf", "@FMax"},
     MEANS(maxnum(floatOf(in[0], type), floatOf(in[1], type)).bitcastToAPInt())},
    {"fneg",
     1,
     Float,
     {"fneg", "arith.negf", "OpFNegate"},
     MEANS(neg(floatOf(in[0], type)).bitcastToAPInt())},
    {"fabs",
     1,
     Float,
     {"@fabs", "math.absf", "@FAbs"},
     MEANS(abs(floatOf(in[0], type)).bitcastToAPInt())},
    {"flt",
     2,
     FloatFlag,
     {"fcmp olt", "arith.cmpf olt,", "OpFOrdLessThan"},
     MEANS(APInt(1, floatOf(in[0], type) < floatOf(in[1], type)))},
});

#undef MEANS

} // namespace

APFloat floatOf(const APInt &bits, Scalar type) { return {semanticsOf(type), bits}; }

bool Operation::isDefinedFor(ArrayRef<APInt> operands, Scalar type) const {
  if (takesFloats())
    return all_of(operands, [&](const APInt &bits) { return floatOf(bits, type).isFinite(); });
  if (shape == Shift)
    return operands[1].ult(type.width);
  if (shape == SignedDivide && operands[0].isMinSignedValue() && operands[1].isAllOnes())
    return false;
  return (shape != Divide && shape != SignedDivide) || !operands[1].isZero();
}

ArrayRef<Operation> allOperations() { return operations; }

const Operation &operationNamed(StringRef name) {
  return *std::ranges::find(operations, name, &Operation::name);
}

unsigned slotBits(Form form, unsigned width) {
  if (form == Form::Llvm || (form == Form::Mlir && (width == 2 || width == 4)))
    return width;
  return std::max(std::bit_ceil(width), 8U);
}

} // namespace spvfit::fuzz

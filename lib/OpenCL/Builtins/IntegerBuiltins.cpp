// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The integer functions. One that needs more bits simply uses a wider type.

#include "BuiltinCall.h"
#include "spvfit/LLVM/Formulas.h"

using namespace llvm;

namespace spvfit {
namespace {

template <Intrinsic::ID Signed, Intrinsic::ID Unsigned>
Value *bySign(BuiltinCall &c, Value *x, Value *y) {
  return c.binary(c.isSigned() ? Signed : Unsigned, x, y);
}

template <Value *(*Function)(BuiltinCall &, Value *, Value *)> Value *onArguments(BuiltinCall &c) {
  Value *x = c[0];
  return Function(c, x, c[1]);
}

constexpr auto smaller = bySign<Intrinsic::smin, Intrinsic::umin>;
constexpr auto larger = bySign<Intrinsic::smax, Intrinsic::umax>;

Value *widened(BuiltinCall &c, Value *x) {
  return c.CreateIntCast(
      x, x->getType()->getWithNewBitWidth(2 * x->getType()->getScalarSizeInBits()), c.isSigned());
}

Value *wideProduct(BuiltinCall &c) {
  Value *x = widened(c, c[0]);
  return c.CreateMul(x, widened(c, c[1]));
}

Value *highProduct(BuiltinCall &c) {
  return c.CreateTrunc(c.CreateLShr(wideProduct(c), c.resultType()->getScalarSizeInBits()),
                       c.resultType());
}

Value *saturatedMultiplyAdd(BuiltinCall &c) {
  Value *product = wideProduct(c);
  Value *sum = c.CreateAdd(product, widened(c, c[2]));
  return createSaturatingCast(c, sum, c.isSigned(), c.resultType(), c.isSigned());
}

/// x + y is 2 * (x & y) + (x ^ y), and also 2 * (x | y) - (x ^ y).
template <bool RoundsUp> Value *average(BuiltinCall &c, Value *x, Value *y) {
  Value *differing = c.CreateXor(x, y);
  Value *half = c.isSigned() ? c.CreateAShr(differing, 1) : c.CreateLShr(differing, 1);
  return RoundsUp ? c.CreateSub(c.CreateOr(x, y), half) : c.CreateAdd(c.CreateAnd(x, y), half);
}

Value *distance(BuiltinCall &c, Value *x, Value *y) {
  Value *high = larger(c, x, y);
  return c.CreateSub(high, smaller(c, x, y));
}

Value *clamp(BuiltinCall &c) {
  Value *raised = onArguments<larger>(c);
  return smaller(c, raised, c[2]);
}

Value *upsample(BuiltinCall &c) {
  Type *type = c.resultType();
  Value *high = c.CreateShl(c.CreateZExt(c[0], type), type->getScalarSizeInBits() / 2);
  return c.CreateOr(high, c.CreateZExt(c[1], type));
}

/// Each operand has a signedness of its own.
/// The operands are vectors, or words of four bytes. Of those, the name gives the signs, as in
/// dot_4x8packed_us_int. A third operand is added, with saturation.
Value *dotProduct(BuiltinCall &c) {
  const StringRef signs = c.name.split("packed_").second;
  const std::array isSigned{signs.empty() ? c.isSigned() : signs.starts_with("s"),
                            signs.empty() ? !c.parameters.split(", ").second.starts_with("unsigned")
                                          : signs.drop_front().starts_with("s")};
  auto lanesOf = [&](unsigned position) {
    Value *lanes = c.raw(position);
    if (!lanes->getType()->isVectorTy())
      lanes = c.CreateBitCast(lanes, FixedVectorType::get(c.getInt8Ty(), 4));
    return c.CreateIntCast(lanes, lanes->getType()->getWithNewType(c.resultType()),
                           isSigned[position]);
  };
  Value *x = lanesOf(0);
  Value *sum = c.CreateAddReduce(c.CreateMul(x, lanesOf(1)));
  if (c.call.arg_size() == 2)
    return sum;
  if (c.name == "arm_dot_acc")
    return c.CreateAdd(sum, c.raw(2));
  return c.binary(isSigned[0] || isSigned[1] ? Intrinsic::sadd_sat : Intrinsic::uadd_sat, sum,
                  c.raw(2));
}

template <Intrinsic::ID Id> Value *definedEverywhere(BuiltinCall &c) {
  return c.binary(Id, c[0], c.getFalse());
}

constexpr auto rows = std::to_array<BuiltinRow>({
    {"abs", "II",
     [](BuiltinCall &c) { return c.isSigned() ? definedEverywhere<Intrinsic::abs>(c) : c[0]; }},
    {"abs_diff", "III", onArguments<distance>},
    {"add_sat", "III", onArguments<bySign<Intrinsic::sadd_sat, Intrinsic::uadd_sat>>},
    {"sub_sat", "III", onArguments<bySign<Intrinsic::ssub_sat, Intrinsic::usub_sat>>},
    {"hadd", "III", onArguments<average<false>>},
    {"rhadd", "III", onArguments<average<true>>},
    {"min", "IIs", onArguments<smaller>},
    {"max", "IIs", onArguments<larger>},
    {"clamp", "IIss", clamp},
    {"clz", "II", definedEverywhere<Intrinsic::ctlz>},
    {"ctz", "II", definedEverywhere<Intrinsic::cttz>},
    {"popcount", "II", [](BuiltinCall &c) { return c.unary(Intrinsic::ctpop, c[0]); }},
    {"mul_hi", "III", highProduct},
    {"mad_hi", "IIII", [](BuiltinCall &c) { return c.CreateAdd(highProduct(c), c[2]); }},
    {"mad_sat", "IIII", saturatedMultiplyAdd},
    {"mul24", "III", [](BuiltinCall &c) { return c.CreateMul(c[0], c[1]); }},
    {"mad24", "IIII", [](BuiltinCall &c) { return c.CreateAdd(c.CreateMul(c[0], c[1]), c[2]); }},
    {"rotate", "III",
     [](BuiltinCall &c) -> Value * {
       return c.CreateIntrinsic(c.resultType(), Intrinsic::fshl, {c[0], c[0], c[1]});
     }},
    {"upsample", "wII", upsample},
    {"dot", "uVV", dotProduct},
    {"dot_acc_sat", "uVVu", dotProduct},
    {"arm_dot", "uVV", dotProduct},
    {"arm_dot_acc", "uVVu", dotProduct},
    {"arm_dot_acc_sat", "uVVu", dotProduct},
    {"dot_4x8packed_uu_uint", "uuu", dotProduct},
    {"dot_4x8packed_ss_int", "uuu", dotProduct},
    {"dot_4x8packed_us_int", "uuu", dotProduct},
    {"dot_4x8packed_su_int", "uuu", dotProduct},
    {"dot_acc_sat_4x8packed_uu_uint", "uuuu", dotProduct},
    {"dot_acc_sat_4x8packed_ss_int", "uuuu", dotProduct},
    {"dot_acc_sat_4x8packed_us_int", "uuuu", dotProduct},
    {"dot_acc_sat_4x8packed_su_int", "uuuu", dotProduct},
});

} // namespace

Value *lowerIntegerBuiltin(BuiltinCall &call) {
  if (call.call.arg_empty() || !call.raw(0)->getType()->isIntOrIntVectorTy())
    return nullptr;
  const bool isDevicesOwn =
      call.target.traits().hasOpenCLBuiltins && call.name == "mul_hi" &&
      call.target.hasScalar(Scalar::integer(call.resultType()->getScalarSizeInBits()));
  return isDevicesOwn ? nullptr : lowerByTable(call, rows, call.name);
}

} // namespace spvfit

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/LLVM/Formulas.h"

using namespace llvm;

namespace spvfit {
namespace {

/// Asked of the integer: as a float, a large one is always even.
Condition isOdd(IRBuilderBase &builder, Value *n) {
  return {builder, builder.CreateIsNotNull(builder.CreateAnd(n, 1))};
}

Real signedPower(const Real &x, const Real &exponent, const Condition &keepsSign) {
  const Real magnitude = x.abs().apply(Intrinsic::pow, exponent);
  return choose(keepsSign, magnitude.withSignOf(x), magnitude);
}

} // namespace

Value *createSaturatingCast(IRBuilderBase &builder, Value *value, bool isSigned, Type *to,
                            bool toSigned) {
  auto limit = [&](Intrinsic::ID id, const APInt &bound) {
    value = builder.CreateBinaryIntrinsic(id, value, ConstantInt::get(value->getType(), bound));
  };
  const unsigned width = value->getType()->getScalarSizeInBits();
  const unsigned toBits = to->getScalarSizeInBits() - (toSigned ? 1 : 0);
  const bool isNarrowing = toBits < width - (isSigned ? 1 : 0);
  const APInt largest = APInt::getLowBitsSet(width, std::min(toBits, width));
  if (isSigned && (!toSigned || isNarrowing))
    limit(Intrinsic::smax, toSigned ? ~largest : APInt(width, 0));
  if (isNarrowing)
    limit(isSigned ? Intrinsic::smin : Intrinsic::umin, largest);
  return builder.CreateIntCast(value, to, isSigned);
}

static FastMathFlags approximately(const IRBuilderBase &builder) {
  FastMathFlags flags = builder.getFastMathFlags();
  flags.setApproxFunc();
  return flags;
}

Value *createDeviceRoot(IRBuilderBase &builder, Value *x) {
  return builder.CreateUnaryIntrinsic(Intrinsic::sqrt, x, approximately(builder));
}

// The Vulkan writer makes one instruction of these two.
Value *createDeviceInverseRoot(IRBuilderBase &builder, Value *x) {
  return builder.CreateFDivFMF(ConstantFP::get(x->getType(), 1), createDeviceRoot(builder, x),
                               approximately(builder));
}

Real integerPower(const Real &x, Value *n) {
  const Real exponent = x.with(x.builder.CreateSIToFP(n, x.value->getType()));
  return signedPower(x, exponent, isOdd(x.builder, n));
}

Real integerRoot(const Real &x, Value *n) {
  const Real degree = x.with(x.builder.CreateSIToFP(n, x.value->getType()));
  const Condition odd = isOdd(x.builder, n);
  const Real root = signedPower(x, 1 / degree, odd);
  return choose((degree == 0) | ((x < 0) & !odd), std::numeric_limits<double>::quiet_NaN(), root);
}

} // namespace spvfit

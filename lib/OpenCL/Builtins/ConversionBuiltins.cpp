// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The families whose names carry a length, a rounding or a saturation:
// convert_, vload and vstore.

#include "BuiltinCall.h"
#include "spvfit/LLVM/Formulas.h"
#include "LLVM/Types.h"

using namespace llvm;

namespace spvfit {
namespace {

std::optional<Rounding> consumeRounding(StringRef &name) {
  for (auto [index, suffix] : enumerate(roundingSuffixes))
    if (name.consume_back(suffix))
      return static_cast<Rounding>(index);
  return std::nullopt;
}

/// `name` is what follows "convert_".
Value *convert(BuiltinCall &c, StringRef name) {
  const std::optional<Rounding> rounding = consumeRounding(name);
  const bool saturates = name.consume_back("_sat");
  Type *to = c.resultType();
  const bool toSigned = !(to->isIntOrIntVectorTy() && name.consume_front("u"));
  if (!c.has(saturates ? "Ic" : "Tc") || name != nameOf(to))
    return nullptr;
  Value *value = c.raw(0);

  // OpenCL's own conversions round to nearest even.
  if (to->isFPOrFPVectorTy() && c.target.traits().hasOpenCLBuiltins &&
      rounding.value_or(Rounding::NearestEven) == Rounding::NearestEven)
    return c.CreateCast(CastInst::getCastOpcode(value, c.isSigned(), to, true), value, to);
  if (to->isFPOrFPVectorTy())
    return value->getType() == to
               ? value
               : createRoundedConversion(c, value,
                                         c.isSigned() ? Signedness::Signed : Signedness::Unsigned,
                                         to, rounding.value_or(Rounding::NearestEven));
  if (value->getType()->isIntOrIntVectorTy())
    return saturates ? createSaturatingCast(c, value, c.isSigned(), to, toSigned)
                     : c.CreateIntCast(value, to, c.isSigned());

  constexpr std::array roundings{Intrinsic::roundeven, Intrinsic::trunc, Intrinsic::ceil,
                                 Intrinsic::floor};
  if (rounding && *rounding != Rounding::TowardZero)
    value = c.unary(roundings[static_cast<size_t>(*rounding)], value);
  if (saturates)
    return c.CreateIntrinsic(to, toSigned ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat, value);
  return toSigned ? c.CreateFPToSI(value, to) : c.CreateFPToUI(value, to);
}

/// `name` is what follows "vload" or "vstore".
Value *moveVector(BuiltinCall &c, StringRef name, bool isStore) {
  const std::optional<Rounding> rounding = consumeRounding(name);
  const bool isAligned = name.consume_front("a");
  const bool isHalf = name.consume_front("_half");
  if (!c.has(isStore ? "vTzp" : "Tzp") || (isAligned && !isHalf) ||
      (rounding && !(isHalf && isStore)))
    return nullptr;
  Type *valueType = isStore ? c.raw(0)->getType() : c.resultType();
  if (name != lengthOf(valueType) || (isHalf && !valueType->isFPOrFPVectorTy()))
    return nullptr;

  Type *stored = isHalf ? valueType->getWithNewType(c.getHalfTy()) : valueType;
  const unsigned lanes = laneCount(stored);
  const uint64_t stride = isAligned ? PowerOf2Ceil(lanes) : lanes;
  const Align alignment(PowerOf2Ceil(stored->getScalarSizeInBits() / 8) * (isAligned ? stride : 1));
  Value *address = c.CreateInBoundsGEP(ArrayType::get(stored->getScalarType(), stride),
                                       c.raw(isStore ? 2 : 1), c.raw(isStore ? 1 : 0));
  auto converted = [&](Value *value, Type *to) {
    return isHalf ? createRoundedConversion(c, value, Signedness::Signed, to,
                                            rounding.value_or(Rounding::NearestEven))
                  : value;
  };
  return isStore ? c.CreateAlignedStore(converted(c.raw(0), stored), address, alignment)
                 : converted(c.CreateAlignedLoad(stored, address, alignment), valueType);
}

} // namespace

std::string lengthOf(const Type *type) {
  return type->isVectorTy() ? std::to_string(laneCount(type)) : "";
}

std::string nameOf(const Type *type) {
  const bool isInteger = type->isIntOrIntVectorTy();
  switch (type->getScalarType()->isBFloatTy() ? 0 : type->getScalarSizeInBits()) {
  case 8:
    return "char" + lengthOf(type);
  case 16:
    return (isInteger ? "short" : "half") + lengthOf(type);
  case 32:
    return (isInteger ? "int" : "float") + lengthOf(type);
  case 64:
    return (isInteger ? "long" : "double") + lengthOf(type);
  default:
    return "?";
  }
}

Value *lowerConversionBuiltin(BuiltinCall &call) {
  StringRef name = call.name;
  if (name.consume_front("convert_"))
    return convert(call, name);
  const bool isStore = name.consume_front("vstore");
  return isStore || name.consume_front("vload") ? moveVector(call, name, isStore) : nullptr;
}

} // namespace spvfit

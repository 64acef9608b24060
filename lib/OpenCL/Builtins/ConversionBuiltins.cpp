// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The families whose names carry a length, a rounding or a saturation:
// convert_, vload and vstore.

#include "BuiltinCall.h"
#include "spvfit/LLVM/Formulas.h"

#include <llvm/ADT/StringSwitch.h>

using namespace llvm;

namespace spvfit {
namespace {

std::optional<Rounding> consumeRounding(StringRef &name) {
  constexpr std::array suffixes{"_rte", "_rtz", "_rtp", "_rtn"};
  for (auto [index, suffix] : enumerate(suffixes))
    if (name.consume_back(suffix))
      return static_cast<Rounding>(index);
  return std::nullopt;
}

/// As a name ends with it: nothing for a scalar.
std::string lengthOf(const Type *type) {
  const auto *vector = dyn_cast<FixedVectorType>(type);
  return vector != nullptr ? std::to_string(vector->getNumElements()) : "";
}

bool isNameOf(const Type *type, StringRef name) {
  if (!name.consume_back(lengthOf(type)))
    return false;
  const Type *element = type->getScalarType();
  if (!element->isIntegerTy())
    return (name == "half" && element->isHalfTy()) || (name == "float" && element->isFloatTy()) ||
           (name == "double" && element->isDoubleTy());
  name.consume_front("u");
  return element->isIntegerTy(StringSwitch<unsigned>(name)
                                  .Case("char", 8)
                                  .Case("short", 16)
                                  .Case("int", 32)
                                  .Case("long", 64)
                                  .Default(0));
}

/// `name` is what follows "convert_".
Value *convert(BuiltinCall &c, StringRef name) {
  const std::optional<Rounding> rounding = consumeRounding(name);
  const bool saturates = name.consume_back("_sat");
  const bool toSigned = !name.starts_with("u");
  Type *to = c.resultType();
  if (!c.has(saturates ? "Ic" : "Tc") || !isNameOf(to, name))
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
  const unsigned lanes = stored->isVectorTy() ? cast<FixedVectorType>(stored)->getNumElements() : 1;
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

Value *lowerConversionBuiltin(BuiltinCall &call) {
  StringRef name = call.name;
  if (name.consume_front("convert_"))
    return convert(call, name);
  const bool isStore = name.consume_front("vstore");
  return isStore || name.consume_front("vload") ? moveVector(call, name, isStore) : nullptr;
}

} // namespace spvfit

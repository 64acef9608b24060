// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Between LLVM's float formats and those that the core knows.

#ifndef SPVFIT_LIB_LLVM_FLOATSEMANTICS_H
#define SPVFIT_LIB_LLVM_FLOATSEMANTICS_H

#include "spvfit/Core/Type.h"

#include <llvm/ADT/APFloat.h>

#include <algorithm>
#include <optional>

namespace spvfit {

inline std::optional<Scalar> formatOf(const llvm::fltSemantics &semantics) {
  using llvm::APFloat;
  const unsigned width = APFloat::semanticsSizeInBits(semantics);
  Scalar format{width, width - APFloat::semanticsPrecision(semantics)};
  if (!APFloat::semanticsHasSignedRepr(semantics))
    format = {width, width, FloatKind::ExponentOnly};
  else if (!APFloat::semanticsHasNaN(semantics))
    format.kind = FloatKind::FiniteOnly;
  else if (!APFloat::semanticsHasInf(semantics))
    format.kind = APFloat::getZero(semantics, /*Negative=*/true).isNegative()
                      ? FloatKind::NanOnly
                      : FloatKind::NoNegativeZero;
  if (std::ranges::count(allFloatFormats(), format, &NamedFormat::scalar) == 0)
    return std::nullopt;
  const int lowestCode = format.kind == FloatKind::ExponentOnly ? 0 : 1;
  if (APFloat::semanticsMinExponent(semantics) != lowestCode - static_cast<int>(format.bias()))
    return std::nullopt;
  return format;
}

inline const llvm::fltSemantics &semanticsOf(Scalar format) {
  using llvm::APFloat;
  for (int each = 0; each <= APFloat::S_MaxSemantics; ++each)
    if (const llvm::fltSemantics &semantics =
            APFloat::EnumToSemantics(static_cast<APFloat::Semantics>(each));
        formatOf(semantics) == format)
      return semantics;
  return APFloat::Bogus();
}

} // namespace spvfit

#endif // SPVFIT_LIB_LLVM_FLOATSEMANTICS_H

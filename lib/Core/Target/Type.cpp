// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Core/Type.h"

#include <array>

namespace spvfit {

static constexpr auto formats = std::to_array<NamedFormat>({
    {"f16", Scalar::f16()},
    {"bf16", Scalar::bf16()},
    {"f32", Scalar::f32()},
    {"f64", Scalar::f64()},
    {"f8E5M2", Scalar::f8E5M2()},
    {"f8E4M3FN", Scalar::f8E4M3FN()},
    {"f8E5M2FNUZ", {8, 5, FloatKind::NoNegativeZero}},
    {"f8E4M3FNUZ", {8, 4, FloatKind::NoNegativeZero}},
    {"f4E2M1FN", {4, 2, FloatKind::FiniteOnly}},
    {"f8E8M0FNU", {8, 8, FloatKind::ExponentOnly}},
});

std::span<const NamedFormat> allFloatFormats() { return formats; }

std::string Scalar::name() const {
  for (const NamedFormat &format : formats)
    if (format.scalar == *this)
      return std::string(format.name);
  return (isFloat() ? "f" : "i") + std::to_string(width);
}

} // namespace spvfit

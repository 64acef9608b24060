// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How OpTypeFloat spells each format that the core knows.

#ifndef SPVFIT_LIB_SPIRV_FLOATFORMATS_H
#define SPVFIT_LIB_SPIRV_FLOATFORMATS_H

#include "SPIRV/Newer.h"

#include "spvfit/Core/Type.h"
#include "spvfit/SPIRV/Module.h"

#include <array>
#include <optional>

namespace spvfit::spirv {

struct FloatFormat {
  Scalar scalar;
  /// None for the formats of IEEE 754.
  std::optional<uint32_t> encoding = {};
};

inline constexpr auto floatFormats = std::to_array<FloatFormat>({
    {Scalar::f16()},
    {Scalar::f32()},
    {Scalar::f64()},
    {Scalar::bf16(), newer::FPEncodingBFloat16KHR},
    {Scalar::f8E4M3FN(), newer::FPEncodingFloat8E4M3EXT},
    {Scalar::f8E5M2(), newer::FPEncodingFloat8E5M2EXT},
});

inline std::optional<uint32_t> encodingOf(Scalar format) {
  for (const FloatFormat &row : floatFormats)
    if (row.scalar == format)
      return row.encoding;
  return std::nullopt;
}

inline Operands operandsOfFloatType(Scalar format) {
  const std::optional<uint32_t> encoding = encodingOf(format);
  return encoding ? Operands{format.width, *encoding} : Operands{format.width};
}

/// Of width 0 if the format is unknown.
inline Scalar formatOf(const Instruction &floatType) {
  for (const FloatFormat &row : floatFormats)
    if (floatType.operands == operandsOfFloatType(row.scalar))
      return row.scalar;
  return {};
}

} // namespace spvfit::spirv

#endif // SPVFIT_LIB_SPIRV_FLOATFORMATS_H

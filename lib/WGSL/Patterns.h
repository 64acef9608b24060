// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The WGSL for each instruction that is one expression.

#ifndef SPVFIT_LIB_WGSL_PATTERNS_H
#define SPVFIT_LIB_WGSL_PATTERNS_H

#include <spirv/unified1/spirv.hpp>

#include <cstdint>

namespace spvfit::wgsl {

/// In `text`, $0 is the first operand and #0 is that as a signed integer. $T is the result's
/// type. $S and $U are the signed and the unsigned integers with the first operand's lanes.
struct Pattern {
  enum Rule : uint8_t {
    Plain,
    /// A constant operand alone can be an error, such as a divisor of zero.
    Checked,
    /// WGSL has it only for vectors.
    OnVectors,
  };

  uint32_t opcode;
  const char *text;
  Rule rule = Plain;
};

/// Null if there is none.
const Pattern *patternOf(spv::Op opcode);
const Pattern *patternOfGlsl(uint32_t function);

} // namespace spvfit::wgsl

#endif // SPVFIT_LIB_WGSL_PATTERNS_H

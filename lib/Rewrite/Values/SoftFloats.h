// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The instructions on f64 that are several of the core's operations, for a target without Float64.
// Each follows the formula by which Vulkan gives its precision.

#ifndef SPVFIT_LIB_REWRITE_VALUES_SOFTFLOATS_H
#define SPVFIT_LIB_REWRITE_VALUES_SOFTFLOATS_H

#include "Rewrite/Context.h"

namespace spvfit::rewriter {

/// By its opcode alone.
bool hasSoftFormula(const Input &input, const Instruction &instruction);

class SoftFloats : Context {
public:
  using Context::Context;

  /// `otherwise` is why an instruction that has no formula is refused.
  Status visit(const Instruction &instruction, const std::string &otherwise);

  /// About how many instructions the dearest formula on this shape becomes.
  static uint64_t estimateSize(const Shape &shape);
};

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_VALUES_SOFTFLOATS_H

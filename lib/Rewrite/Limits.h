// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The limits on types, and on how large a module may become.

#ifndef SPVFIT_LIB_REWRITE_LIMITS_H
#define SPVFIT_LIB_REWRITE_LIMITS_H

#include "Context.h"
#include "spvfit/Core/Limits.h"

namespace spvfit::rewriter {

/// Comes before anything that walks a type, the validator included.
Status checkTypeExtents(const spirv::Module &module);

class Growth : Context {
public:
  using Context::Context;

  /// Of the functions.
  Status check();

private:
  uint64_t estimateSize(OutputEstimate &estimate, const Instruction &instruction);
};

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_LIMITS_H

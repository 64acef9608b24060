// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPVFIT_LIB_CORE_FLOAT_FLOATOPERATION_H
#define SPVFIT_LIB_CORE_FLOAT_FLOATOPERATION_H

#include "spvfit/Core/Operation.h"

namespace spvfit {

/// `lower`, for the operations that read or write floats.
std::vector<Integer> lowerFloatOperation(const Operation &operation,
                                         std::span<const Integer> operands);

} // namespace spvfit

#endif // SPVFIT_LIB_CORE_FLOAT_FLOATOPERATION_H

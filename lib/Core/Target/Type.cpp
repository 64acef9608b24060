// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Core/Type.h"

namespace spvfit {

std::string Scalar::name() const {
  if (*this == bf16())
    return "bf16";
  return (isFloat() ? "f" : "i") + std::to_string(width);
}

} // namespace spvfit

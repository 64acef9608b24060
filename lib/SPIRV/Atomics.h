// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// SPIR-V's names for the core's atomic updates, and for their orderings.

#ifndef SPVFIT_LIB_SPIRV_ATOMICS_H
#define SPVFIT_LIB_SPIRV_ATOMICS_H

#include "spvfit/Core/Access.h"

#include <spirv/unified1/spirv.hpp>

namespace spvfit::spirv {

/// The bits of memory semantics of which a relaxed access has none.
inline constexpr uint32_t orderings =
    uint32_t{spv::MemorySemanticsAcquireMask} | spv::MemorySemanticsReleaseMask |
    spv::MemorySemanticsAcquireReleaseMask | spv::MemorySemanticsSequentiallyConsistentMask;

inline spv::Op opcodeOf(AtomicOp op) {
  switch (op) {
  case AtomicOp::Exchange:
    return spv::OpAtomicExchange;
  case AtomicOp::Add:
    return spv::OpAtomicIAdd;
  case AtomicOp::Sub:
    return spv::OpAtomicISub;
  case AtomicOp::And:
    return spv::OpAtomicAnd;
  case AtomicOp::Or:
    return spv::OpAtomicOr;
  case AtomicOp::Xor:
    return spv::OpAtomicXor;
  case AtomicOp::SMin:
    return spv::OpAtomicSMin;
  case AtomicOp::SMax:
    return spv::OpAtomicSMax;
  case AtomicOp::UMin:
    return spv::OpAtomicUMin;
  case AtomicOp::UMax:
    return spv::OpAtomicUMax;
  }
  return spv::OpNop;
}

} // namespace spvfit::spirv

#endif // SPVFIT_LIB_SPIRV_ATOMICS_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Longer forms of some opcodes, for where a host has only plain arithmetic, shifts,
// comparisons and selects, as in a SPIR-V specialization constant.

#ifndef SPVFIT_CORE_EXPANSION_H
#define SPVFIT_CORE_EXPANSION_H

#include "spvfit/Core/Graph.h"

namespace spvfit {

/// Carry, Borrow, MulHigh and HighestBit.
bool hasExpansion(Opcode opcode);

/// The operands must be fresh inputs, or the graph may fold the long form back into the opcode.
Node expand(Opcode opcode, std::span<const Node> operands);

} // namespace spvfit

#endif // SPVFIT_CORE_EXPANSION_H

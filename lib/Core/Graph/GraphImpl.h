// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The analyses that the graph runs on each node as it is created.

#ifndef SPVFIT_LIB_CORE_GRAPH_GRAPHIMPL_H
#define SPVFIT_LIB_CORE_GRAPH_GRAPHIMPL_H

#include "spvfit/Core/Graph.h"

namespace spvfit {

/// What is known of the operation's result, which is `bits` wide.
KnownBits inferKnownBits(Opcode opcode, unsigned bits, Node a, Node b, Node c);

/// Lets the known zeros and ones tighten the count of sign bits.
KnownBits withSignBits(KnownBits known, unsigned bits);

/// A simpler equivalent of the operation, or no node. A commutative operation
/// has its constant, if any, in `b`.
Node fold(Opcode opcode, Node a, Node b, Node c);

} // namespace spvfit

#endif // SPVFIT_LIB_CORE_GRAPH_GRAPHIMPL_H

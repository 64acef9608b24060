// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Tidies what emitting one node at a time leaves behind.

#ifndef SPVFIT_SPIRV_CLEANUP_H
#define SPVFIT_SPIRV_CLEANUP_H

#include "spvfit/SPIRV/Builder.h"

#include <functional>

namespace spvfit::spirv {

/// Removes the instructions that `mayRemove` accepts and nothing else needs,
/// cycles of phis included, with their names and decorations.
void removeDeadInstructions(Module &module,
                            const std::function<bool(const Instruction &)> &mayRemove);

/// Removes the functions from `first` on that nothing calls, likewise. Returns whether there were
/// any, as that may leave more to remove.
bool removeUncalledFunctions(Module &module, size_t first);

/// OpIAddCarry, OpISubBorrow and OpUMulExtended also give the plain result, so
/// an OpIAdd, OpISub or OpIMul of the same operands in their block can go. Given
/// `mayTouch`, only the instructions that it accepts take part.
void fuseExtendedArithmetic(Function &function,
                            const std::function<bool(const Instruction &)> &mayTouch = {});

/// Loads only one lane of a vector in a buffer, if `mayTouch` accepts the load and
/// nothing reads its other lanes. Dead instructions must be gone already.
void narrowLoads(Builder &builder, const std::function<bool(const Instruction &)> &mayTouch);

} // namespace spvfit::spirv

#endif // SPVFIT_SPIRV_CLEANUP_H

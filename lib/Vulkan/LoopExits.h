// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// SwiftShader and lavapipe run a group of invocations in lockstep, and keep
// running a loop for those that have left it: loads give zero, and arithmetic is
// redone on the next trip's operands. Only the header's phis keep what an
// invocation had when it left. A phi in the merge block would too, but their
// optimizers remove it. So a loop with other results goes back to its header to leave.

#ifndef SPVFIT_LIB_VULKAN_LOOPEXITS_H
#define SPVFIT_LIB_VULKAN_LOOPEXITS_H

#include <llvm/IR/CycleInfo.h>

namespace spvfit {

bool mustLeaveFromHeader(const llvm::Cycle &loop);

/// lavapipe also loses a vector that reaches one phi of a header from another,
/// by whatever way, so a header gets a phi for each lane.
void splitVectorPhis(llvm::BasicBlock &header);

} // namespace spvfit

#endif // SPVFIT_LIB_VULKAN_LOOPEXITS_H

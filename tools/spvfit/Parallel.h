// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs jobs side by side, each in a process of its own. Threads would not do:
// LLVM ends the process on some damaged files.

#ifndef SPVFIT_TOOLS_SPVFIT_PARALLEL_H
#define SPVFIT_TOOLS_SPVFIT_PARALLEL_H

#include "spvfit/Core/Diagnostic.h"

#include <functional>
#include <vector>

namespace spvfit {

using Reply = std::vector<std::string>;

/// What `job` returns for each number below `count`. A `width` of 0 is one process for each
/// core. The calling process must have no other threads and no other children.
std::vector<Result<Reply>> runInParallel(size_t count, unsigned width,
                                         const std::function<Reply(size_t)> &job);

} // namespace spvfit

#endif // SPVFIT_TOOLS_SPVFIT_PARALLEL_H

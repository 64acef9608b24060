// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Constant tables in a buffer. As private arrays, each invocation would fill its own copies.

#ifndef SPVFIT_LIB_LLVM_FORVULKAN_TABLES_H
#define SPVFIT_LIB_LLVM_FORVULKAN_TABLES_H

#include <llvm/IR/Module.h>

namespace spvfit {

/// Whether it is large enough to gain from the buffer, and neither holds an address nor has its own
/// in an initializer.
bool suitsTableBuffer(const llvm::GlobalVariable &variable);

/// Replaces those variables, as far as `limit` bytes go, by places in one global. Returns its
/// bytes.
std::vector<uint8_t> moveTablesToBuffer(llvm::Module &module, uint64_t limit);

bool isTableBuffer(const llvm::Value &value);

/// Whether the initializer of some global holds this address.
bool isInInitializer(const llvm::Value &value);

} // namespace spvfit

#endif // SPVFIT_LIB_LLVM_FORVULKAN_TABLES_H

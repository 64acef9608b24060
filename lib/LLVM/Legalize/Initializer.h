// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A constant as the bytes that it occupies.

#ifndef SPVFIT_LIB_LLVM_LEGALIZE_INITIALIZER_H
#define SPVFIT_LIB_LLVM_LEGALIZE_INITIALIZER_H

#include "spvfit/Core/Diagnostic.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DataLayout.h>

namespace spvfit {

/// The address of a global, in pointers of the given width, if it has one yet.
using AddressOf =
    llvm::function_ref<std::optional<uint64_t>(const llvm::Value &global, unsigned bits)>;

/// An array of integers that holds the initializer's bytes, and zeros after them.
Result<llvm::Constant *> flattenInitializer(llvm::Constant &initializer, llvm::ArrayType *type,
                                            const llvm::DataLayout &layout, AddressOf addressOf);

/// The same for physical pointers, each of which must fill one integer. It
/// becomes `ptrtoint` of a global, perhaps cast, plus an offset.
Result<llvm::Constant *> flattenWithAddresses(llvm::Constant &initializer, llvm::ArrayType *type,
                                              const llvm::DataLayout &layout);

} // namespace spvfit

#endif // SPVFIT_LIB_LLVM_LEGALIZE_INITIALIZER_H

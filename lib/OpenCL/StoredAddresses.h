// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM 22's SPIR-V back end cannot write a sum of an address and an offset in an
// initializer. It gets the address of a stand-in that holds the two, and the sum
// is put into its output.

#ifndef SPVFIT_LIB_OPENCL_STOREDADDRESSES_H
#define SPVFIT_LIB_OPENCL_STOREDADDRESSES_H

#include "spvfit/SPIRV/Module.h"

#include <llvm/IR/Module.h>

namespace spvfit {

void hideStoredAddresses(llvm::Module &module);
void restoreStoredAddresses(spirv::Module &module);

} // namespace spvfit

#endif // SPVFIT_LIB_OPENCL_STOREDADDRESSES_H

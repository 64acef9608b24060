// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPVFIT_LIB_DRIVER_COMPILE_MLIRROUTE_H
#define SPVFIT_LIB_DRIVER_COMPILE_MLIRROUTE_H

#include "spvfit/Driver/Compile.h"

namespace spvfit {

Result<Compiled> compileFromMlir(const Source &source, const CompileOptions &options,
                                 Report *report);

} // namespace spvfit

#endif // SPVFIT_LIB_DRIVER_COMPILE_MLIRROUTE_H

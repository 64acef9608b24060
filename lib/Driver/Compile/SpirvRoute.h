// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPVFIT_LIB_DRIVER_COMPILE_SPIRVROUTE_H
#define SPVFIT_LIB_DRIVER_COMPILE_SPIRVROUTE_H

#include "spvfit/Driver/Compile.h"
#include "spvfit/SPIRV/Module.h"

namespace spvfit {

Result<Compiled> compileFromSpirv(const Source &source, const CompileOptions &options,
                                  Report *report);

/// Of a binary, or of assembly text.
Result<spirv::Words> wordsOf(const Source &source, const Target &target);

/// As a binary or as text, whichever the options ask for. Every route ends here.
Result<std::string> formatSpirv(const spirv::Words &words, const CompileOptions &options);

} // namespace spvfit

#endif // SPVFIT_LIB_DRIVER_COMPILE_SPIRVROUTE_H

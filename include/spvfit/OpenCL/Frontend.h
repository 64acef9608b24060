// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// OpenCL C to LLVM IR, through Clang.

#ifndef SPVFIT_OPENCL_FRONTEND_H
#define SPVFIT_OPENCL_FRONTEND_H

#include "spvfit/Core/Target.h"
#include "spvfit/OpenCL/BuildFlags.h"

#include <llvm/IR/Module.h>

namespace spvfit {

struct OpenCLOptions {
  /// NAME or NAME=VALUE.
  std::vector<std::string> defines;
  std::vector<std::string> includeDirectories;
  std::string standard = "CL1.2";
  /// Each is one of `openCLBuildFlags`, or -UNAME.
  std::vector<std::string> buildFlags = {};
  /// Otherwise only a source that uses subgroups regardless sees their macros.
  bool announcesSubgroups = false;
};

/// Gives unoptimized IR with line tables, or Clang's first error. Quoted
/// includes are found beside `path`. `files` gets the source and what it includes,
/// without Clang's own headers.
Result<std::unique_ptr<llvm::Module>>
compileOpenCLC(llvm::LLVMContext &context, const std::string &path, llvm::StringRef source,
               const OpenCLOptions &options, const Target &target, unsigned indexWidth,
               std::vector<Diagnostic> &warnings, std::vector<std::string> *files = nullptr);

} // namespace spvfit

#endif // SPVFIT_OPENCL_FRONTEND_H

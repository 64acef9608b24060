// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs a kernel on the CPU with LLVM's own code generator, which shares nothing
// with the legalizer.

#ifndef SPVFIT_TEST_COMPARE_CPUREFERENCE_H
#define SPVFIT_TEST_COMPARE_CPUREFERENCE_H

#include "spvfit/Driver/Compile.h"
#include "spvfit/Runtime/Dispatch.h"

#include <llvm/ExecutionEngine/Orc/LLJIT.h>

namespace spvfit {

class CpuReference {
public:
  /// The only builtin is get_global_id. OpenCL C is compiled with REFERENCE
  /// defined, so that a test can spell any other out in plain C.
  static Result<CpuReference> create(const Source &source, const CompileOptions &options);

  /// Runs the invocations one after another. Every argument is a buffer.
  Status run(const std::string &kernel, unsigned invocations, std::vector<Bytes> &buffers);

private:
  std::unique_ptr<llvm::orc::LLJIT> jit;
};

} // namespace spvfit

#endif // SPVFIT_TEST_COMPARE_CPUREFERENCE_H

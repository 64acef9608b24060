// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Has SPIRV-Tools validate a module before and after it is rewritten, and says whose fault a
// failure is.

#ifndef SPVFIT_LIB_REWRITE_CHECKS_H
#define SPVFIT_LIB_REWRITE_CHECKS_H

#include "spvfit/Rewrite/Rewrite.h"
#include "spvfit/SPIRV/Tools.h"

#include <optional>

namespace spvfit::rewriter {

class Checks {
public:
  explicit Checks(const Target &target) : target(target) {}

  /// Succeeds too if the validator cannot judge the module.
  Status checkInput(const spirv::Words &words);
  /// `frozen` is the input once its constants are frozen, or null if it had extended types.
  Status checkOutput(const spirv::Words &words, const spirv::Module *frozen);
  /// For what should happen only to an invalid module.
  Diagnostic blame(const Diagnostic &failure, const spirv::Words &input);

  /// Set once the validator could not judge a module.
  std::optional<Diagnostic> warning;

private:
  Status validate(const spirv::Words &words);
  bool excuses(const spirv::Words &words);

  const Target &target;
  /// The rules under which the input is valid.
  spirv::BlockLayout layout = spirv::BlockLayout::Scalar;
};

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_CHECKS_H

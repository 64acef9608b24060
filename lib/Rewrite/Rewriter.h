// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One walk over the module, in its own order. An instruction that involves no
// illegal type is copied; one that only passes values on changes its type; the
// rest go to the part whose job they are. Every value keeps one id, so forward references just
// work.

#ifndef SPVFIT_LIB_REWRITE_REWRITER_H
#define SPVFIT_LIB_REWRITE_REWRITER_H

#include "Memory/Atomics.h"
#include "Memory/WaitingStores.h"
#include "Survey.h"

namespace spvfit::rewriter {

class Rewriter : Context {
public:
  /// `scope` is that of the functions.
  explicit Rewriter(Scope &scope);

  /// Whether the target can run the input as it is.
  bool fits() const;
  Result<Rewritten> run();
  /// Lists the input's instructions in the report, and makes run() count what they become.
  void reportTo(Report &report) { survey.emplace(input, roots, report); }

private:
  Status visitGlobals();
  Status visitFunction(const spirv::Function &function);
  Status visitSignature(const Instructions &header);
  Status visit(const Instruction &instruction);
  Status dispatch(const Instruction &instruction);
  /// As tracing a ray, calling a callable shader and starting mesh shaders do.
  bool onlyHandsOnPayloads(const Instruction &instruction) const;
  /// Bills the survey for what has been written since the last time.
  void chargeTo(const Instruction &source);

  WaitingStores waiting;
  Atomics atomics;
  /// How much of the current block the survey has seen.
  size_t numCharged = 0;
  std::optional<Survey> survey;
};

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_REWRITER_H

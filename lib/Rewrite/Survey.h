// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The SPIR-V host's part in a report: which instruction of the input each
// instruction of the output came from.

#ifndef SPVFIT_LIB_REWRITE_SURVEY_H
#define SPVFIT_LIB_REWRITE_SURVEY_H

#include "Memory/Roots.h"
#include "spvfit/Core/Report.h"

#include <unordered_map>

namespace spvfit::rewriter {

class Survey {
public:
  /// Adds an entry for each instruction in a function.
  Survey(const Input &input, Roots &roots, Report &report);

  /// Says what the rewriter wrote for one of them.
  void charge(const Instruction &source, std::span<const Instruction> written);
  /// Counts what is left of that in the finished module.
  void count(const spirv::Module &output);

private:
  ReportEntry describe(const Instruction &instruction, const Location &location);
  void noteAccess(ReportEntry &entry, const Instruction &access);
  void keepDeclaredNeeds(ReportEntry &entry) const;
  Cost costOf(const Instruction &instruction) const;

  const Input &input;
  Roots &roots;
  Report &report;
  std::unordered_map<const Instruction *, size_t> entryOfSource;
  IdMap<size_t> entryOfResult;
  IdMap<const spirv::Function *> routines;
};

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_SURVEY_H

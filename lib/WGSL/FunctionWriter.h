// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The text of one function.

#ifndef SPVFIT_LIB_WGSL_FUNCTIONWRITER_H
#define SPVFIT_LIB_WGSL_FUNCTIONWRITER_H

#include "Barriers.h"
#include "Placement.h"
#include "SPIRV/Queries.h"

namespace spvfit::wgsl {

class FunctionWriter {
public:
  FunctionWriter(Declarations &declarations, const BarrierPlan &plan,
                 const spirv::Function &function);

  /// From the parameters on. Only an entry point has `sharedBuiltins`, which it leaves in private
  /// variables for the functions that it calls.
  Result<std::string> write(const Statements &body, const std::set<uint32_t> *sharedBuiltins);

private:
  std::string writeParameters();
  std::string writeBuiltins(const std::set<uint32_t> &shared);
  void declareVariables();
  void line(const std::string &statement);
  void define(Id result, const std::string &value);
  void writeBody(const std::string &head, const Statements &statements);
  void write(const Statement &statement);
  std::string writeCount(const Counter &counter);
  void writeLoop(const Statement &loop);
  void writeIf(const Statement &statement);
  void writeCopies(const Statement &copy);
  void write(const Instruction &instruction);
  void writeCall(const Instruction &call);
  void writeAtomic(const Instruction &atomic);

  Declarations &declarations;
  const Input &input;
  const BarrierPlan &plan;
  const spirv::Function &function;
  spirv::BlocksByLabel blocks;
  bool isInLockstep;
  Names names;
  Expressions expressions;
  Placement placement;
  std::string text;
  unsigned depth = 1;
};

} // namespace spvfit::wgsl

#endif // SPVFIT_LIB_WGSL_FUNCTIONWRITER_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Stage inputs and outputs. Narrow numbers widen to 32 bits of the same kind, so
// that interpolation and formats still apply, and wide ones split into words.
// The new type follows from the old one alone, so stages agree with each other.

#ifndef SPVFIT_LIB_REWRITE_MEMORY_STAGEINTERFACE_H
#define SPVFIT_LIB_REWRITE_MEMORY_STAGEINTERFACE_H

#include "Rewrite/Context.h"

namespace spvfit::rewriter {

bool isRetypedInterface(const Input &input, const TypeMap &types, Id pointer);

class StageInterface : Context {
public:
  using Context::Context;

  Status checkVariable(const Instruction &variable);
  Status visitAccess(const Instruction &access);
  Status visitInterpolation(Instruction instruction);

private:
  Id childOfInterface(Id pointer, spv::StorageClass storage, const Type &child, uint32_t index);
  Lanes fromInterface(const Type &number, Id loaded);
  Id toInterface(const Type &number, std::span<const Integer> lanes);
  Lanes loadInterface(Id pointer, spv::StorageClass storage, const Type &type);
  void storeInterface(Id pointer, const Type &type, std::span<const Integer> &lanes);
};

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_MEMORY_STAGEINTERFACE_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The lane-wise operations: what each means, and how each form spells it. The
// meanings come from APInt and APFloat, and owe nothing to the core.

#ifndef SPVFIT_TEST_DIFFERENTIAL_OPERATIONS_H
#define SPVFIT_TEST_DIFFERENTIAL_OPERATIONS_H

#include "Program.h"

#include <llvm/ADT/ArrayRef.h>

namespace spvfit::fuzz {

/// What must hold of the operands, and what the result is if not of their type.
enum class Shape : uint8_t {
  Plain,
  Flag,
  Shift,
  Divide,
  SignedDivide,
  Bytes,
  Float,
  FloatFlag,
  /// Exact only where spvfit does it itself.
  EmulatedFloat
};

struct Operation {
  using Meaning = APInt (*)(llvm::ArrayRef<APInt> operands, Scalar type);

  llvm::StringRef name;
  unsigned arity;
  Shape shape;
  /// By Form; empty where it has none. "@" marks an intrinsic or an extended
  /// instruction, and "#" an operation whose second result is meant.
  std::array<llvm::StringRef, 3> spellings;
  Meaning meaning;

  llvm::StringRef spelling(Form form) const { return spellings[static_cast<size_t>(form)]; }
  bool givesFlag() const { return shape == Shape::Flag || shape == Shape::FloatFlag; }
  bool takesFloats() const { return shape >= Shape::Float; }
  bool isDefinedFor(llvm::ArrayRef<APInt> operands, Scalar type) const;
};

llvm::ArrayRef<Operation> allOperations();
const Operation &operationNamed(llvm::StringRef name);

llvm::APFloat floatOf(const APInt &bits, Scalar type);

} // namespace spvfit::fuzz

#endif // SPVFIT_TEST_DIFFERENTIAL_OPERATIONS_H

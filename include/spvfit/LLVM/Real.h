// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Float formulas that read as arithmetic and emit LLVM IR, at any type and length.

#ifndef SPVFIT_LLVM_REAL_H
#define SPVFIT_LLVM_REAL_H

#include <llvm/IR/IRBuilder.h>

namespace spvfit {

/// One boolean for each lane.
struct Condition {
  llvm::IRBuilderBase &builder;
  llvm::Value *value;

  Condition operator&(const Condition &other) const {
    return {builder, builder.CreateAnd(value, other.value)};
  }
  Condition operator|(const Condition &other) const {
    return {builder, builder.CreateOr(value, other.value)};
  }
  Condition operator!() const { return {builder, builder.CreateNot(value)}; }
};

struct Real {
  llvm::IRBuilderBase &builder;
  llvm::Value *value;

  Real with(llvm::Value *other) const { return {builder, other}; }
  /// A constant of this value's type.
  Real number(double constant) const {
    return with(llvm::ConstantFP::get(value->getType(), constant));
  }

  Real apply(llvm::Intrinsic::ID id) const { return with(builder.CreateUnaryIntrinsic(id, value)); }
  Real apply(llvm::Intrinsic::ID id, const Real &other) const {
    return with(builder.CreateBinaryIntrinsic(id, value, other.value));
  }
  Real abs() const { return apply(llvm::Intrinsic::fabs); }
  Real withSignOf(const Real &other) const { return apply(llvm::Intrinsic::copysign, other); }
  Real operator-() const { return with(builder.CreateFNeg(value)); }

  /// Reads the bits, so a device that assumes finite values cannot fold it away.
  Condition is(llvm::FPClassTest classes) const {
    return {builder, builder.createIsFPClass(value, classes)};
  }
};

// NOLINTBEGIN(bugprone-macro-parentheses): an operator cannot be put in them.
#define SPVFIT_REAL_OPERATOR(Result, symbol, create)                                               \
  inline Result operator symbol(const Real &a, const Real &b) {                                    \
    return {a.builder, a.builder.create(a.value, b.value)};                                        \
  }                                                                                                \
  inline Result operator symbol(const Real &a, double b) {                                         \
    return operator symbol(a, a.number(b));                                                        \
  }                                                                                                \
  inline Result operator symbol(double a, const Real &b) { return operator symbol(b.number(a), b); }
SPVFIT_REAL_OPERATOR(Real, +, CreateFAdd)
SPVFIT_REAL_OPERATOR(Real, -, CreateFSub)
SPVFIT_REAL_OPERATOR(Real, *, CreateFMul)
SPVFIT_REAL_OPERATOR(Real, /, CreateFDiv)
SPVFIT_REAL_OPERATOR(Condition, ==, CreateFCmpOEQ)
SPVFIT_REAL_OPERATOR(Condition, <, CreateFCmpOLT)
SPVFIT_REAL_OPERATOR(Condition, >, CreateFCmpOGT)
SPVFIT_REAL_OPERATOR(Condition, >=, CreateFCmpOGE)
#undef SPVFIT_REAL_OPERATOR
// NOLINTEND(bugprone-macro-parentheses)

inline Real choose(const Condition &condition, const Real &a, const Real &b) {
  return a.with(a.builder.CreateSelect(condition.value, a.value, b.value));
}
inline Real choose(const Condition &condition, double a, const Real &b) {
  return choose(condition, b.number(a), b);
}

} // namespace spvfit

#endif // SPVFIT_LLVM_REAL_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One call to a builtin, as the code that lowers it sees it. A lowering is
// written once, in the call's own types, and so serves every type and length.

#ifndef SPVFIT_LIB_OPENCL_BUILTINS_BUILTINCALL_H
#define SPVFIT_LIB_OPENCL_BUILTINS_BUILTINCALL_H

#include "OpenCL/Spelling.h"
#include "spvfit/Core/Target.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Interface.h"
#include "spvfit/LLVM/Signature.h"

#include <span>

namespace spvfit {

class BuiltinCall : public llvm::IRBuilder<> {
public:
  /// `parameters` is the demangled list, without its parentheses.
  BuiltinCall(llvm::CallInst &call, llvm::StringRef name, llvm::StringRef parameters,
              const Target &target);

  llvm::Type *resultType() const { return call.getType(); }
  /// No lowering starts without this: a function that only shares a builtin's name stays a call.
  bool has(llvm::StringRef signature) const {
    return hasSignature(*call.getFunctionType(), signature);
  }
  /// Argument `position`, with a scalar repeated to the length of the result.
  llvm::Value *operator[](unsigned position);
  llvm::Value *raw(unsigned position) const { return call.getArgOperand(position); }
  /// Of the first parameter's elements, or of what it points to.
  bool isSigned() const { return !parameters.starts_with("unsigned"); }

  llvm::Value *unary(llvm::Intrinsic::ID id, llvm::Value *x) { return CreateUnaryIntrinsic(id, x); }
  llvm::Value *binary(llvm::Intrinsic::ID id, llvm::Value *x, llvm::Value *y) {
    return CreateBinaryIntrinsic(id, x, y);
  }
  /// The same bits, as integers of the same width.
  llvm::Value *bitsOf(llvm::Value *value);
  /// Stores through pointer argument `position`.
  void storeResult(llvm::Value *value, unsigned position) { CreateStore(value, raw(position)); }

  llvm::CallInst &call;
  llvm::StringRef name;
  llvm::StringRef parameters;
  const Target &target;
  InterfaceOptions interface;
};

/// A lowering gives the call's value, or any instruction if it has none.
struct BuiltinRow {
  llvm::StringRef name;
  /// See Signature.h.
  llvm::StringRef signature;
  llvm::Value *(*lower)(BuiltinCall &);
};
llvm::Value *lowerByTable(BuiltinCall &call, std::span<const BuiltinRow> rows,
                          llvm::StringRef name);

/// The mask of Fence that the first argument of a barrier asks for.
llvm::Value *fencesOf(BuiltinCall &call);
llvm::Value *enqueuedLocalSize(BuiltinCall &call, unsigned axis);

/// As a builtin's name ends with it: nothing for a scalar.
std::string lengthOf(const llvm::Type *type);
/// OpenCL C's, without a "u". It is "?" for a type that the language lacks.
std::string nameOf(const llvm::Type *type);

/// By the family that knows it.
llvm::Value *lowerBuiltin(BuiltinCall &call);

// Each family returns null for a call that is not its own.
llvm::Value *lowerSpirvBuiltin(BuiltinCall &call);
llvm::Value *lowerWorkItemBuiltin(BuiltinCall &call);
llvm::Value *lowerSubgroupBuiltin(BuiltinCall &call);
llvm::Value *lowerWorkGroupBuiltin(BuiltinCall &call);
llvm::Value *lowerImageBuiltin(BuiltinCall &call);
llvm::Value *lowerAtomicBuiltin(BuiltinCall &call);
llvm::Value *lowerConversionBuiltin(BuiltinCall &call);
llvm::Value *lowerIntegerBuiltin(BuiltinCall &call);
llvm::Value *lowerRelationalBuiltin(BuiltinCall &call);
llvm::Value *lowerMathBuiltin(BuiltinCall &call);

} // namespace spvfit

#endif // SPVFIT_LIB_OPENCL_BUILTINS_BUILTINCALL_H

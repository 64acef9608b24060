// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The types that an overloaded function may have, as one letter for the result
// and one for each parameter. "FFs" takes a float type and that type or its element.

#ifndef SPVFIT_LLVM_SIGNATURE_H
#define SPVFIT_LLVM_SIGNATURE_H

#include <llvm/IR/DerivedTypes.h>
#include <llvm/IR/IRBuilder.h>

namespace spvfit {

/// A capital stands for the same type wherever it appears. A number is a scalar or a fixed vector
/// of f16, bf16, f32, f64, or of integers whose width is a power of two from 8.
///
///   T  a number      F  of floats       I  of integers   V  a vector
///   S  a scalar      J  scalar integer  X  3 or 4 floats
///   O  a vector of any length with the main type's elements
///   A  any type but void
///
/// The first capital is the main type, which these refer to:
///
///   e  its element   s  it, or its element
///   c  numbers       r  integers        n  i32           (each with as many lanes)
///   b  integers of its shape            w  of twice the width
///   m  n or u
///
/// The rest stand alone:
///
///   v  void          p  a pointer       t  i1            u  i32      z  i32 or i64
///   h  <2 x float>   q  <4 x i32>
///   *  at the end, any number of u
bool hasSignature(const llvm::FunctionType &type, llvm::StringRef signature);

/// `parameters` are mangled already, such as "jj" for two uints.
std::string mangleBuiltin(llvm::StringRef name, llvm::StringRef parameters);

/// Declares the function if the module lacks it, and calls it by its own convention.
llvm::CallInst *callByName(llvm::IRBuilderBase &builder, llvm::StringRef name, llvm::Type *result,
                           llvm::ArrayRef<llvm::Value *> arguments);

/// The name of the overload that takes one half, float or double, or one vector of them.
std::string mangleFloatBuiltin(llvm::StringRef name, const llvm::Type &type);

} // namespace spvfit

#endif // SPVFIT_LLVM_SIGNATURE_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Instructions as expressions. WGSL evaluates what is constant as it compiles, and there an
// overflow, a division by zero or an infinity is an error. A variable hides a constant from that.

#ifndef SPVFIT_LIB_WGSL_EXPRESSIONS_H
#define SPVFIT_LIB_WGSL_EXPRESSIONS_H

#include "Declarations.h"

namespace spvfit::wgsl {

struct Expression {
  /// With parentheses, if it has an operator.
  std::string asOperand() const { return isCompound ? "(" + text + ")" : text; }

  std::string text;
  bool isCompound = false;
};

/// Whether the instruction only computes its result from its operands.
bool isPure(const Instruction &instruction);

class Expressions {
public:
  /// `locals` is null outside functions, where nothing can be hidden.
  Expressions(Declarations &declarations, Names *locals)
      : declarations(declarations), input(declarations.input), locals(locals) {}

  /// The value that a copy, a bitcast between integers or an extraction only passes on.
  Id sourceOf(Id value) const;
  bool isAlias(const Instruction &instruction) const {
    return instruction.result && sourceOf(instruction.result) != instruction.result;
  }
  Expression of(Id value);
  /// Of a pure instruction or a load. Sets `failure` if WGSL has none.
  Expression compute(const Instruction &instruction);
  /// Of a specialization constant, its default.
  std::string literal(const Instruction &constant);
  /// The memory that a pointer names.
  std::string place(Id pointer);
  /// Such as ".member[2]", for the indices from `first` on, which are ids or literals.
  std::string path(const Type *type, const Instruction &instruction, size_t first);

  /// The names of values. Any other is written out where it is used.
  std::map<Id, std::string> names;
  /// The variables with which the function must start.
  std::string hiddenConstants;
  std::optional<Diagnostic> failure;

private:
  bool isConstant(Id value) const;
  std::string hide(const std::string &text);
  std::string index(Id value, const Type &composite);
  Expression fill(std::string_view pattern, const Instruction &instruction, size_t first,
                  bool isChecked);
  Expression computeComposite(const Instruction &instruction);
  std::string copyAs(const Type &to, const Type &from, const std::string &value);
  Expression unknown(const Instruction &instruction);

  Declarations &declarations;
  const Input &input;
  Names *locals;
  std::map<std::string, std::string> hidden;
};

} // namespace spvfit::wgsl

#endif // SPVFIT_LIB_WGSL_EXPRESSIONS_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Types, constants and the variables outside functions. Every integer is a u32, and an operation
// that is signed converts its operands.

#ifndef SPVFIT_LIB_WGSL_DECLARATIONS_H
#define SPVFIT_LIB_WGSL_DECLARATIONS_H

#include "Names.h"
#include "Statements.h"

namespace spvfit::wgsl {

class Declarations {
public:
  explicit Declarations(const Input &input);

  /// In atomic memory each integer is an atomic, and keeps its signedness.
  std::string typeName(const Type &type, bool isAtomic = false);
  static std::string signedName(const Type &type);
  std::string memberName(const Type &type, uint32_t member);
  /// A struct whose first member is not at offset 0 has padding before it.
  std::string construct(const Type &type, const std::vector<std::string> &parts);

  bool isAtomic(Id pointer) const;
  /// A buffer that is one array is declared as that array.
  bool isUnwrapped(Id variable) const;
  /// The name of a function, an override, or a variable that is not a builtin.
  const std::string &nameOf(Id id) const { return globalNames.at(id); }
  /// "workgroup_id".
  static std::string builtinName(uint32_t builtin);
  static std::string builtinType(uint32_t builtin);
  /// The private variable in which an entry point leaves a builtin for the functions that it calls.
  const std::string &copyOfBuiltin(uint32_t builtin) const { return builtinCopies.at(builtin); }

  /// The struct declarations that `typeName` has needed.
  std::string structs;
  Names names;
  const Input &input;
  const Origins origins;
  /// Gives the text of an array's length that depends on overrides.
  std::function<std::string(Id)> overrideExpression;

private:
  void nameGlobal(const Instruction &global);

  void declareStruct(const Type &type, bool isAtomic, const std::string &name);

  std::set<Id> atomicVariables;
  std::map<Id, std::string> globalNames;
  std::map<uint32_t, std::string> builtinCopies;
  std::map<std::pair<Id, bool>, std::string> structNames;
  std::map<Id, std::vector<std::string>> memberNames;
};

std::string join(const std::vector<std::string> &parts, const char *separator = ", ");

} // namespace spvfit::wgsl

#endif // SPVFIT_LIB_WGSL_DECLARATIONS_H

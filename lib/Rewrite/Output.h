// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The module being built, and the place where instructions go.

#ifndef SPVFIT_LIB_REWRITE_OUTPUT_H
#define SPVFIT_LIB_REWRITE_OUTPUT_H

#include "Input.h"
#include "spvfit/SPIRV/Builder.h"

namespace spvfit::rewriter {

class Output {
public:
  /// Starts as the input without its globals and functions.
  explicit Output(const Input &input);
  Output(const Output &) = delete;
  Output &operator=(const Output &) = delete;

  /// Among the globals, computations become specialization constants.
  bool isGlobal() const { return list == &module.globals; }
  // NOLINTNEXTLINE(readability-make-member-function-const): the list is a part of the module.
  void append(Instruction instruction) { list->push_back(std::move(instruction)); }
  /// Something without side effects, which goes again if nothing uses it.
  Id compute(spv::Op opcode, Id type, Operands operands);
  /// Something that stays. Without a type it has no result.
  Id perform(spv::Op opcode, Id type, Operands operands);
  Id extract(Id type, Id composite, uint32_t index);
  Id construct(Id type, Operands parts);
  Id null(Id type) { return builder.declare(spv::OpConstantNull, type, {}); }

  /// Every use of `old`, earlier or later, becomes one of `replacement`.
  void replace(Id old, Id replacement) { replacements[old] = replacement; }
  Id resolve(Id id) const;
  /// Gives `copy` the names and decorations of an id of the input and of its members.
  void copyAnnotations(Id original, Id copy);
  /// From the id and its members, or from one member.
  void dropDecorations(Id target, std::initializer_list<spv::Decoration> kinds,
                       uint32_t member = Input::noMember);
  void allowRemoval(Id id) { removable[id] = true; }

  /// Applies the replacements and removes what nothing needs.
  void finish();

  spirv::Module module;
  spirv::Builder builder{module};
  Instructions *list = &module.globals;
  /// The one that is being written.
  Id function;
  /// Set once an atomic that the input did not have has that scope.
  bool hasAddedDeviceScope = false;
  /// Set once a specialization constant has needed an opcode that it cannot have.
  bool hasInvalidConstant = false;
  /// Set once a result has not matched its type, which takes an invalid module or a fault of ours.
  bool isMalformed = false;

private:
  bool isDropped(const Instruction &annotation) const;
  bool mayRemove(const Instruction &instruction) const;

  const Input &input;
  IdMap<Id> replacements;
  IdMap<bool> removable;
  std::set<std::tuple<Id, uint32_t, uint32_t>> dropped;
};

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_OUTPUT_H

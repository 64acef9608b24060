// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The input module, indexed. It never changes: the output is built beside it.
//
// Not every module has been validated first, so lookups here are
// checked, and rewrite() reports std::out_of_range as a malformed module.

#ifndef SPVFIT_LIB_REWRITE_INPUT_H
#define SPVFIT_LIB_REWRITE_INPUT_H

#include "SPIRV/Newer.h"
#include "spvfit/Core/Diagnostic.h"
#include "spvfit/Core/Type.h"
#include "spvfit/SPIRV/Index.h"

namespace spvfit::rewriter {

using spirv::Id;
using spirv::IdMap;
using spirv::Instruction;
using spirv::Instructions;
using spirv::Operand;
using spirv::Operands;
namespace newer = spirv::newer;

inline Id idAt(const Instruction &instruction, size_t position) {
  return instruction.operands.at(position).id();
}
inline uint32_t wordAt(const Instruction &instruction, size_t position) {
  return instruction.operands.at(position).word;
}

inline bool isVariable(spv::Op opcode) {
  return opcode == spv::OpVariable || opcode == newer::OpUntypedVariableKHR;
}
inline bool isExtended(spv::Op opcode) {
  return opcode == spv::OpExtInst || opcode == newer::OpExtInstWithForwardRefsKHR;
}
bool declares(const spirv::Module &module, spv::Capability capability);

struct Type {
  /// Scalars, vectors, matrices and device addresses: what lanes can stand for.
  bool isNumber() const { return scalar.width != 0; }
  bool is(spv::Op expected) const { return opcode == expected; }
  bool isArray() const { return is(spv::OpTypeArray) || is(spv::OpTypeRuntimeArray); }
  bool isAddress() const { return is(spv::OpTypePointer) && isNumber(); }
  /// The type of a member, element, column or lane.
  Id child(size_t index) const { return is(spv::OpTypeStruct) ? members.at(index) : element; }

  Id id;
  spv::Op opcode;
  Scalar scalar = {};
  bool isBool = false;
  bool isSigned = false;
  /// Zero for a scalar; for a matrix, those of a column.
  unsigned lanes = 0;
  unsigned columns = 0;
  /// Also a pointer's pointee.
  Id element = {};
  std::vector<Id> members = {};
  spv::StorageClass storage = spv::StorageClassMax;
  /// Such a pointer counts as an OpTypePointer to void.
  bool isUntyped = false;
};

class Input : public spirv::Index {
public:
  explicit Input(spirv::Module source);

  bool isType(Id id) const { return id && types.contains(id); }
  const Type &type(Id id) const { return types.at(id); }
  bool isValue(Id id) const { return valueTypes.contains(id); }
  const Type &typeOf(Id value) const { return type(valueTypes.at(value)); }
  /// For an untyped variable, the type that it declares.
  const Type &pointeeOf(Id pointer) const;
  /// What a load, a store, a copy or an atomic moves through the pointer at this position.
  const Type &accessedBy(const Instruction &access, size_t position = 0) const;
  bool hasInitializer(Id variable) const;
  /// Gives a type of the input to a value that the rewriter makes up.
  void addValue(Id value, Id type) { valueTypes[value] = type; }
  /// Likewise, a type. Returns `id`.
  Id addStruct(Id id, std::vector<Id> members) {
    return (types[id] = {.id = id, .opcode = spv::OpTypeStruct, .members = std::move(members)}).id;
  }
  bool isEntryPoint(Id function) const;
  /// By anything but a name or a decoration.
  bool isUsed(Id id) const { return used.at(id.value); }

  /// The low word of a constant that cannot be specialized.
  std::optional<uint32_t> constant(Id id) const;
  /// Members, elements, columns or lanes. Empty if only known at run time.
  std::optional<uint32_t> numChildren(const Type &type) const;
  bool hasFixedSize(const Type &outer) const;
  /// Whether lanes can stand for all of it. A float of an unknown format is no number, for one.
  bool isMadeOfNumbers(const Type &outer) const;
  uint64_t countScalars(const Type &outer) const;
  /// The room that the narrowest number in it takes, up to a word.
  unsigned narrowestBits(const Type &outer) const;
  /// Whether `accept` holds for a number in the type. Pointers are not followed.
  bool contains(const Type &outer, const std::function<bool(const Type &)> &accept) const;

  /// Those that have a float control, such as RoundingModeRTZ, for this format. Only those of
  /// IEEE 754 follow one.
  size_t countEntryPointsWith(spv::ExecutionMode control, Scalar format) const;
  /// As diagnostics show it: "vector of 3 i64".
  std::string describe(const Type &described) const;
  /// The set that an OpExtInst belongs to.
  std::string instructionSet(const Instruction &instruction) const;
  /// Whether it is an instruction of GLSL.std.450 with a number in this range.
  bool isGlsl(const Instruction &instruction, uint32_t first, uint32_t last) const;
  /// Whether it only describes the program, as debug information does.
  bool isDescriptive(const Instruction &instruction) const;
  /// Moves `location` if the instruction is OpLine, OpNoLine, or their like in debug information.
  void followLines(const Instruction &instruction, Location &location) const;

private:
  void addType(const Instruction &declaration);

  IdMap<Type> types;
  IdMap<Id> valueTypes;
  std::vector<bool> used;
};

} // namespace spvfit::rewriter

#endif // SPVFIT_LIB_REWRITE_INPUT_H

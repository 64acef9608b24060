// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Adds declarations to a module, each only once.

#ifndef SPVFIT_SPIRV_BUILDER_H
#define SPVFIT_SPIRV_BUILDER_H

#include "spvfit/Core/Target.h"
#include "spvfit/SPIRV/Module.h"

#include <map>
#include <set>
#include <tuple>

namespace spvfit::spirv {

class Builder {
public:
  explicit Builder(Module &module) : module(module) {}

  void requireCapability(spv::Capability capability);
  /// With the extension that the module's version needs for it.
  void requireCapability(Capability capability);
  void requireExtension(std::string_view name);
  /// The GLSL.std.450 instruction set.
  Id glslInstructions();
  Id importInstructions(std::string_view set);

  /// A type or a constant, shared with every equal request.
  Id declare(spv::Op opcode, Id type, const Operands &operands);
  /// Shares a declaration that the module already has with later requests.
  /// Returns the id that they get, which differs if an equal one came first.
  Id adopt(const Instruction &declaration);
  /// One that is never shared, because it is a variable or will be decorated.
  Id declareDistinct(spv::Op opcode, Id type, Operands operands);

  /// After declarations have been removed from the module.
  void forgetRemoved();

  Id boolType() { return declare(spv::OpTypeBool, {}, {}); }
  /// Unsigned. The caller requires whichever capability its use of it needs.
  Id integerType(unsigned width) { return declare(spv::OpTypeInt, {}, {width, 0U}); }
  /// For the operand of OpConvertSToF: spirv-opt, and so SwiftShader, folds that by its type.
  Id signedType(unsigned width) { return declare(spv::OpTypeInt, {}, {width, 1U}); }
  /// With the capability that arithmetic in it needs, if `computes`.
  Id scalarType(Scalar scalar, bool computes = true);
  Id wordType();
  /// One lane gives the element type.
  Id vectorType(Id element, unsigned lanes);
  Id pointerType(spv::StorageClass storage, Id pointee);
  Id word(uint32_t value) { return declare(spv::OpConstant, wordType(), {value}); }

  void decorate(Id target, spv::Decoration decoration, const Operands &operands = {});
  void decorateMember(Id structure, uint32_t member, spv::Decoration decoration, uint32_t value);
  void name(Id target, std::string_view text);

  Module &module;

private:
  std::map<std::tuple<spv::Op, Id, Operands>, Id, std::less<>> declared;
  std::set<std::pair<Id, Operands>> decorated;
  Id glsl;
  /// Nearly every instruction asks for it.
  Id wordTypeId;
};

} // namespace spvfit::spirv

#endif // SPVFIT_SPIRV_BUILDER_H

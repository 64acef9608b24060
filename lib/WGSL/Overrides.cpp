// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// In SPIR-V several constants may have one id, each with a default of its own. In WGSL one has the
// id, and the others repeat it.

#include "Overrides.h"

#include <bit>
#include <cmath>

namespace spvfit::wgsl {
namespace {

class OverrideWriter {
public:
  OverrideWriter(Declarations &declarations, Expressions &constants)
      : declarations(declarations), input(declarations.input), constants(constants) {}

  /// `sharing` are the constants of one id, or one that has none.
  std::string write(std::optional<uint32_t> id, const std::vector<const Instruction *> &sharing,
                    std::vector<Diagnostic> &warnings) {
    const Instruction &first = *sharing.front();
    const std::string name = declarations.nameOf(first.result);
    std::string text = (id ? "@id(" + std::to_string(*id) + ") " : "") + declare(first);
    if (std::ranges::all_of(sharing, [&](auto *one) {
          return constants.literal(*one) == constants.literal(first);
        }))
      text += " = " + defaultOf(first);
    else
      warnings.push_back({"the constants with the id " + std::to_string(id.value_or(0)) +
                              " have different defaults, so in WGSL they have none; set it in the "
                              "pipeline, or freeze it with --spec",
                          {},
                          /*isWarning=*/true});
    text += ";\n";
    for (const Instruction *other : std::span(sharing).subspan(1)) {
      if (input.type(other->type).scalar != input.type(first.type).scalar)
        fail("'" + name + "' shares its id with a constant of another type");
      text += declare(*other) + " = " + typeOf(*other) + "(" + name + ");\n";
    }
    return text;
  }

private:
  void fail(const std::string &why) {
    constants.failure = {why + "; freeze the constant with --spec"};
  }

  std::string typeOf(const Instruction &constant) {
    const Type &type = input.type(constant.type);
    return type.isSigned ? "i32" : declarations.typeName(type);
  }

  std::string declare(const Instruction &constant) {
    return "override " + declarations.nameOf(constant.result) + ": " + typeOf(constant);
  }

  std::string defaultOf(const Instruction &constant) {
    const Type &type = input.type(constant.type);
    if (type.scalar.isFloat() &&
        (type.scalar != Scalar::f32() || !std::isfinite(std::bit_cast<float>(wordAt(constant, 0)))))
      fail("WGSL has no literal for the default of '" + declarations.nameOf(constant.result) + "'");
    return type.isSigned ? std::to_string(static_cast<int32_t>(wordAt(constant, 0)))
                         : constants.literal(constant);
  }

  Declarations &declarations;
  const Input &input;
  Expressions &constants;
};

} // namespace

std::string writeOverrides(Declarations &declarations, Expressions &constants,
                           std::vector<Diagnostic> &warnings) {
  OverrideWriter writer(declarations, constants);
  std::map<uint32_t, std::vector<const Instruction *>> byId;
  std::string text;
  for (const Instruction &global : declarations.input.module.globals) {
    if (global.opcode < spv::OpSpecConstantTrue || global.opcode > spv::OpSpecConstant)
      continue;
    if (const auto id = declarations.input.decoration(global.result, spv::DecorationSpecId))
      byId[*id].push_back(&global);
    else
      text += writer.write(std::nullopt, {&global}, warnings);
  }
  for (const auto &[id, sharing] : byId)
    text += writer.write(id, sharing, warnings);
  return text;
}

} // namespace spvfit::wgsl

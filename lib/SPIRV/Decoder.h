// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Turns the words of one instruction after another into operands, by the grammar.

#ifndef SPVFIT_LIB_SPIRV_DECODER_H
#define SPVFIT_LIB_SPIRV_DECODER_H

#include "SPIRV/Grammar.h"
#include "spvfit/Core/Diagnostic.h"
#include "spvfit/SPIRV/IdMap.h"

namespace spvfit::spirv {

/// For a module that breaks SPIR-V's rules.
Diagnostic invalidModule(const std::string &reason);
/// For something that a later grammar may have, such as "the opcode 9000".
Diagnostic newerThanGrammar(const std::string &subject);

class Decoder {
public:
  explicit Decoder(uint32_t bound) : bound(bound) {}

  /// The instructions must come in the module's order.
  Result<Instruction> decode(std::span<const uint32_t> words);

private:
  /// What later instructions need to know about an id.
  struct Definition {
    /// Of a literal of this scalar type, or of this value's type.
    uint32_t literalWords = 0;
    /// If it imports a set that has operands other than ids.
    const grammar::Slice *set = nullptr;
  };

  Status takeAll(std::span<const grammar::OperandRule> rules);
  Status take(const grammar::Kind &kind);
  Status takeId(Id &id);
  Status takeIdOperand();
  Status takeWords(size_t count);
  Status takeString();
  Status takeNumber(Id typed);
  Status takeEnumerant(const grammar::Kind &kind, uint32_t value);
  Status takeExtendedOperands(uint32_t opcode);
  Status takeOperandsOf(uint32_t opcode);
  Status define();
  Diagnostic malformed(const std::string &reason) const;

  uint32_t bound;
  IdMap<Definition> definitions;
  Instruction instruction{};
  /// What is left of the instruction.
  std::span<const uint32_t> rest;
};

} // namespace spvfit::spirv

#endif // SPVFIT_LIB_SPIRV_DECODER_H

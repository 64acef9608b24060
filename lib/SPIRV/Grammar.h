// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// SPIR-V's grammar, as the SPIRV-Headers of this build give it.

#ifndef SPVFIT_LIB_SPIRV_GRAMMAR_H
#define SPVFIT_LIB_SPIRV_GRAMMAR_H

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spvfit::spirv::grammar {

/// Consecutive rows of a table.
struct Slice {
  uint16_t first;
  uint16_t count;
};

/// How an operand is encoded.
enum class Form : uint8_t {
  ResultType,
  Result,
  Id,
  Word,
  String,
  /// As wide as the instruction's type.
  TypedNumber,
  /// In OpExtInst; that instruction's operands follow.
  ExtendedOpcode,
  /// In OpSpecConstantOp; likewise.
  Opcode,
  /// Several operands, such as a phi's value and block.
  Sequence,
  /// An enumerant, and then its parameters.
  Choice,
  /// A set of them, and then the parameters of each.
  Mask,
};

enum class Repeat : uint8_t { Once, Optional, Any };

struct OperandRule {
  uint16_t kind;
  Repeat repeat;
};

struct Enumerant {
  uint32_t value;
  Slice parameters;
};

struct Kind {
  std::string_view name;
  Form form;
  Slice enumerants;
  /// Of a sequence.
  Slice parts;
};

struct Syntax {
  uint32_t opcode;
  std::string_view name;
  bool isAnnotation;
  Slice operands;
};

std::span<const OperandRule> rulesIn(Slice slice);
const Kind &kindOf(OperandRule rule);

// These give null for what the grammar lacks.
const Syntax *findInstruction(uint32_t opcode);
const Syntax *findInstruction(Slice set, uint32_t opcode);
const Enumerant *findEnumerant(const Kind &kind, uint32_t value);
/// Only an extended instruction set that has operands other than ids.
const Slice *findSetWithLiterals(std::string_view name);

/// The capabilities that declaring this one declares too, directly or not.
std::vector<uint32_t> impliedBy(uint32_t capability);

unsigned newestMinorVersion();
/// "1.6, revision 4".
std::string edition();

} // namespace spvfit::spirv::grammar

#endif // SPVFIT_LIB_SPIRV_GRAMMAR_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SPIRV/Grammar.h"

#include <algorithm>
#include <array>

namespace spvfit::spirv::grammar {
namespace {

struct InstructionSet {
  std::string_view name;
  Slice instructions;
};

struct Implication {
  uint32_t declared;
  uint32_t implied;
};

#include "Grammar.inc"

template <typename Row>
const Row *findSorted(const Row *table, Slice slice, uint32_t Row::*key, uint32_t wanted) {
  const std::span rows(table + slice.first, slice.count);
  const auto found = std::ranges::lower_bound(rows, wanted, {}, key);
  return found != rows.end() && (*found).*key == wanted ? &*found : nullptr;
}

} // namespace

std::span<const OperandRule> rulesIn(Slice slice) {
  return {everyOperandRule.data() + slice.first, slice.count};
}

const Kind &kindOf(OperandRule rule) { return everyKind[rule.kind]; }

const Syntax *findInstruction(uint32_t opcode) { return findInstruction(coreInstructions, opcode); }

const Syntax *findInstruction(Slice set, uint32_t opcode) {
  return findSorted(everySyntax.data(), set, &Syntax::opcode, opcode);
}

const Enumerant *findEnumerant(const Kind &kind, uint32_t value) {
  return findSorted(everyEnumerant.data(), kind.enumerants, &Enumerant::value, value);
}

const Slice *findSetWithLiterals(std::string_view name) {
  const auto *found = std::ranges::find(everyInstructionSet, name, &InstructionSet::name);
  return found != std::end(everyInstructionSet) ? &found->instructions : nullptr;
}

std::vector<uint32_t> impliedBy(uint32_t capability) {
  std::vector<uint32_t> all;
  for (const Implication &row : everyImplication)
    if (row.declared == capability) {
      all.push_back(row.implied);
      std::ranges::copy(impliedBy(row.implied), std::back_inserter(all));
    }
  return all;
}

unsigned newestMinorVersion() { return minorVersion; }

std::string edition() {
  return "1." + std::to_string(minorVersion) + ", revision " + std::to_string(revision);
}

} // namespace spvfit::spirv::grammar

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Placement.h"

#include "Rewrite/Values/Decode.h"
#include "SPIRV/Queries.h"

namespace spvfit::wgsl {
namespace {

using Kind = Statement::Kind;

/// Instructions in one expression, beyond which it gets hard to read.
constexpr unsigned largestExpression = 6;

class Placer {
public:
  Placer(const Input &input, const Expressions &expressions, const spirv::Function &function)
      : input(input), expressions(expressions), blocks(spirv::blocksOf(function)) {}

  Placement run(const spirv::Function &function, const Statements &body) {
    forEachStatement(body, [&](const Statement &statement) {
      if (statement.counter)
        placement.counters.insert(statement.counter->phi);
    });
    countUses(body);
    for (const spirv::Block &block : function.blocks)
      chooseWhatToInline(block);
    walk(body, /*isScope=*/true);
    return placement;
  }

private:
  template <typename Visit> void forEachOperand(const Instruction &instruction, Visit visit) const {
    for (Operand operand : instruction.operands)
      if (operand.isId && input.isValue(operand.id()))
        visit(expressions.sourceOf(operand.id()));
  }

  template <typename Visit> void forEachSource(const Statement &copy, Visit visit) const {
    for (const Instruction &phi : blocks.at(copy.label)->instructions)
      if (const Id value = spirv::incomingValue(phi, copy.other);
          value && !placement.counters.contains(phi.result))
        visit(expressions.sourceOf(value));
  }

  /// Last first, so that what only unused values use is unused too. Only a phi is used earlier.
  void countUses(const Statements &statements) {
    auto count = [&](Id value) { ++numUses[value]; };
    for (size_t i = statements.size(); i-- > 0;) {
      const Statement &statement = statements[i];
      for (size_t body = statement.bodies.size(); body-- > 0;)
        countUses(statement.bodies[body]);
      if (statement.kind == Kind::Copy)
        forEachSource(statement, count);
      // These are not evaluated where they stand, so they must keep their names.
      for (Id value : lateOperandsOf(statement))
        numUses[value] += 2;
      const Instruction *instruction = statement.instruction;
      if (instruction == nullptr || expressions.isAlias(*instruction))
        continue;
      if (isPure(*instruction) && numUses[instruction->result] == 0) {
        placement.unused.insert(instruction->result);
        continue;
      }
      placement.unused.erase(instruction->result);
      written.insert(instruction);
      forEachOperand(*instruction, count);
    }
  }

  std::vector<Id> lateOperandsOf(const Statement &statement) const {
    std::vector<Id> values;
    if (statement.endsLoop)
      values = {idAt(*statement.instruction, 0)};
    if (statement.counter)
      values = {statement.counter->first};
    if (statement.counter && statement.counter->bound)
      values.push_back(statement.counter->bound);
    for (Id &value : values)
      value = expressions.sourceOf(value);
    return values;
  }

  /// Others would repeat an operand's text, or put it where it is evaluated too late.
  bool takesExpressions(const Instruction &user) const {
    constexpr std::array others{spv::OpPhi,  spv::OpVectorShuffle, spv::OpOuterProduct,
                                spv::OpFMod, spv::OpCopyLogical,   spv::OpAtomicCompareExchange};
    return written.contains(&user) && std::ranges::count(others, user.opcode) == 0 &&
           !isAccessChain(user.opcode) && !expressions.isAlias(user) &&
           (!user.type || !input.type(user.type).is(spv::OpTypeStruct));
  }

  void chooseWhatToInline(const spirv::Block &block) {
    struct Candidate {
      unsigned size;
      /// How many writes came before it, if it reads memory.
      std::optional<unsigned> writes;
    };
    std::map<Id, Candidate> candidates;
    unsigned writes = 0;
    for (const Instruction &instruction : block.instructions) {
      if (placement.unused.contains(instruction.result))
        continue;
      const bool isLoad = instruction.opcode == spv::OpLoad;
      Candidate own{isLoad ? 0U : 1U, isLoad ? std::optional(writes) : std::nullopt};
      forEachOperand(instruction, [&](Id value) {
        const auto found = candidates.find(value);
        if (found == candidates.end() || !takesExpressions(instruction) ||
            found->second.writes.value_or(writes) != writes ||
            own.size + found->second.size > largestExpression)
          return;
        placement.inlined.insert(value);
        own = {own.size + found->second.size,
               found->second.writes ? found->second.writes : own.writes};
      });
      if (expressions.isAlias(instruction) || isAccessChain(instruction.opcode) ||
          instruction.opcode == spv::OpSelectionMerge || instruction.opcode == spv::OpLoopMerge)
        continue;
      if (!isLoad && !isPure(instruction))
        ++writes;
      else if (numUses[instruction.result] == 1 && input.nameOf(instruction.result).empty() &&
               !needsVariable(input, instruction))
        candidates[instruction.result] = own;
    }
  }

  void use(Id value) {
    const Instruction &definition = input.definition(value);
    if (placement.inlined.contains(value) || isAccessChain(definition.opcode))
      forEachOperand(definition, [&](Id operand) { use(operand); });
    else if (computed.contains(value) && !visible.contains(value))
      placement.hoisted.insert(value);
  }

  /// Returns what it has made visible, unless that ends with it.
  std::vector<Id> walk(const Statements &statements, bool isScope) {
    std::vector<Id> declared;
    for (const Statement &statement : statements) {
      const Instruction *instruction = statement.instruction;
      const Id result = instruction != nullptr ? instruction->result : Id();
      if (statement.kind == Kind::Copy)
        forEachSource(statement, [&](Id source) { use(source); });
      for (Id value : lateOperandsOf(statement))
        use(value);
      if (placement.unused.contains(result))
        continue;
      if (instruction != nullptr && !placement.inlined.contains(result) &&
          !expressions.isAlias(*instruction) && !isAccessChain(instruction->opcode))
        forEachOperand(*instruction, [&](Id operand) { use(operand); });
      if (result && instruction->opcode != spv::OpVariable) {
        // A case that another falls into is there twice.
        if (!computed.insert(result).second && !placement.inlined.contains(result))
          placement.hoisted.insert(result);
        visible.insert(declared.emplace_back(result));
      }
      visitBodies(statement);
      for (const auto &[value, phi] : statement.counter.value_or(Counter()).finalValues)
        visible.insert(declared.emplace_back(value));
    }
    if (isScope)
      forget(declared);
    return declared;
  }

  void visitBodies(const Statement &statement) {
    if (statement.kind != Kind::Loop) {
      for (const Statements &body : statement.bodies)
        walk(body, /*isScope=*/true);
      return;
    }
    // The continuing part sees the body's names.
    const std::vector<Id> declared = walk(statement.bodies[0], /*isScope=*/false);
    walk(statement.bodies[1], /*isScope=*/true);
    forget(declared);
  }

  void forget(const std::vector<Id> &values) {
    for (Id value : values)
      visible.erase(value);
  }

  const Input &input;
  const Expressions &expressions;
  spirv::BlocksByLabel blocks;
  IdMap<unsigned> numUses;
  std::set<const Instruction *> written;
  std::set<Id> computed;
  std::set<Id> visible;
  Placement placement;
};

} // namespace

bool needsVariable(const Input &input, const Instruction &instruction) {
  const spv::Op opcode = instruction.opcode;
  if (opcode == spv::OpSelect) // WGSL's takes only scalars and vectors.
    return !input.type(instruction.type).isNumber() || input.type(instruction.type).columns != 0;
  return opcode == spv::OpPhi || opcode == spv::OpCompositeInsert ||
         opcode == spv::OpVectorInsertDynamic || opcode == spv::OpAtomicCompareExchange;
}

Placement placeValues(const Input &input, const Expressions &expressions,
                      const spirv::Function &function, const Statements &body) {
  return Placer(input, expressions, function).run(function, body);
}

} // namespace spvfit::wgsl

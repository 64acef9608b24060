// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Placement.h"
#include "Rewrite/Values/Decode.h"
#include "SPIRV/Queries.h"

namespace spvfit::wgsl {
namespace {

using Kind = Statement::Kind;

class CounterFinder {
public:
  CounterFinder(const Input &input, const Expressions &expressions, const spirv::Function &function)
      : input(input), expressions(expressions), blocks(spirv::blocksOf(function)) {
    for (const spirv::Block &block : function.blocks) {
      for (const Instruction &instruction : block.instructions)
        for (Operand operand : instruction.operands)
          if (operand.isId && input.isValue(operand.id()) && !expressions.isAlias(instruction))
            users[expressions.sourceOf(operand.id())].push_back(&instruction);
    }
  }

  void visit(Statements &statements) {
    for (Statement &statement : std::exchange(statements, {})) {
      Statements after;
      if (statement.kind == Kind::Loop && statement.bodies[1].empty())
        after = tryLoop(statement);
      for (Statements &body : statement.bodies)
        visit(body);
      statements.push_back(std::move(statement));
      std::ranges::move(after, std::back_inserter(statements));
    }
  }

private:
  /// When the loop goes on: `value` is below `bound`, or for OpINotEqual differs from it.
  struct Test {
    spv::Op opcode;
    Id value;
    Id bound;
  };

  std::optional<Test> testOf(const Statement &exit) const {
    const Instruction &comparison = input.definition(idAt(*exit.instruction, 0));
    const bool goesOnIfTrue = exit.bodies[0].empty();
    spv::Op opcode = comparison.opcode;
    if (!goesOnIfTrue)
      opcode = opcode == spv::OpIEqual ? spv::OpINotEqual : spv::OpNop;
    if (opcode != spv::OpULessThan && opcode != spv::OpSLessThan && opcode != spv::OpINotEqual)
      return std::nullopt;
    return Test{opcode, expressions.sourceOf(idAt(comparison, 0)),
                expressions.sourceOf(idAt(comparison, 1))};
  }

  static bool isExitOf(const Statement &loop, const Statement &choice) {
    if (choice.kind != Kind::If || choice.instruction == nullptr ||
        choice.bodies[0].empty() == choice.bodies[1].empty())
      return false;
    const Statements &arm = choice.bodies[choice.bodies[0].empty() ? 1 : 0];
    return arm.back().kind == Kind::Break && arm.back().label == loop.label &&
           (arm.size() == 1 || (arm.size() == 2 && arm[0].kind == Kind::Copy));
  }

  bool isUsedOnlyInside(Id value) {
    return std::ranges::all_of(users[value],
                               [&](const Instruction *user) { return inside.contains(user); });
  }

  /// The counter of a loop that ends in `back`, if `test` is on it or on its next value.
  std::optional<Counter> counterOf(const Statement &back, const Test &test) {
    for (const Instruction &phi : blocks.at(back.label)->instructions) {
      if (phi.opcode != spv::OpPhi || phi.operands.size() != 4)
        continue;
      const size_t fromBack = idAt(phi, 1) == back.other ? 0 : 2;
      const Instruction &next = input.definition(expressions.sourceOf(idAt(phi, fromBack)));
      if (next.opcode == spv::OpIAdd && expressions.sourceOf(idAt(next, 0)) == phi.result &&
          input.constant(expressions.sourceOf(idAt(next, 1))) == 1U &&
          isUsedOnlyInside(phi.result) && (test.value == phi.result || test.value == next.result))
        return Counter{phi.result, idAt(phi, 2 - fromBack), test.bound, 0,
                       test.opcode == spv::OpSLessThan};
    }
    return std::nullopt;
  }

  /// Whether the statements only compute values, or give phis theirs.
  static bool isQuiet(std::span<const Statement> statements) {
    return std::ranges::all_of(statements, [](const Statement &one) {
      return one.kind == Kind::Copy ||
             (one.kind == Kind::Compute &&
              (isPure(*one.instruction) || one.instruction->opcode == spv::OpCopyObject));
    });
  }

  /// A test that comes first can be the `for`'s as it is.
  bool fitsFirst(std::span<const Statement> before, const Statement &exit, const Test &test,
                 const Counter &counter) {
    return test.value == counter.phi && test.opcode != spv::OpINotEqual && isQuiet(before) &&
           exit.bodies[1].size() == 1 && !inside.contains(&input.definition(test.bound)) &&
           std::ranges::all_of(before, [&](const Statement &one) {
             return one.kind == Kind::Compute && isUsedOnlyInside(one.instruction->result);
           });
  }

  /// One that comes last needs constants. The phis then change once more than they did.
  bool fitsLast(std::span<const Statement> after, const Test &test, Counter &counter) {
    const std::optional<uint32_t> first = input.constant(counter.first);
    const std::optional<uint32_t> bound = input.constant(test.bound);
    if (!first || !bound || *first >= *bound || *bound >= INT32_MAX || !isQuiet(after))
      return false;
    for (const Instruction *own : inside)
      if ((own->opcode == spv::OpPhi || isAccessChain(own->opcode)) &&
          !isUsedOnlyInside(own->result))
        return false;
    counter = {counter.phi, counter.first, {}, *bound + (test.value == counter.phi ? 1 : 0)};
    return true;
  }

  void findInside(const Statement &loop) {
    inside.clear();
    forEachStatement(loop.bodies[0], [&](const Statement &statement) {
      inside.insert(statement.instruction);
      if (statement.kind == Kind::Copy && statement.label != loop.label)
        for (const Instruction &phi : blocks.at(statement.label)->instructions)
          if (phi.opcode == spv::OpPhi)
            inside.insert(&phi);
    });
    inside.erase(nullptr);
  }

  /// What is needed after the loop would be one more variable in it. But if it always runs to its
  /// end, the phis have the last trip's values. Takes out and returns what only reads those.
  Statements useFinalValues(Statement &loop, Counter &counter) {
    Statements &body = loop.bodies[0];
    bool breaks = false;
    forEachStatement(body, [&](const Statement &one) {
      breaks |= one.kind == Kind::Break && one.label == loop.label;
    });
    if (breaks || counter.bound)
      return {};
    for (const Instruction &phi : blocks.at(body.back().label)->instructions)
      if (const Id value = spirv::incomingValue(phi, body.back().other))
        if (const Id source = expressions.sourceOf(value);
            phi.result != counter.phi && inside.contains(&input.definition(source)) &&
            input.definition(source).opcode != spv::OpPhi)
          counter.finalValues[source] = phi.result;
    auto stays = [&](const Statement &one) {
      if (one.kind != Kind::Compute)
        return one.kind != Kind::Copy || one.label != loop.label;
      const Instruction &made = *one.instruction;
      return made.opcode != spv::OpCompositeConstruct ||
             std::ranges::any_of(users[made.result],
                                 [&](auto *user) { return inside.contains(user); }) ||
             std::ranges::any_of(made.operands, [&](Operand part) {
               return !counter.finalValues.contains(expressions.sourceOf(part.id()));
             });
    };
    Statements after;
    for (Statement &statement : std::exchange(body, {}))
      (stays(statement) ? body : after).push_back(std::move(statement));
    return after;
  }

  /// What only the next trip reads would otherwise take a register through the whole body.
  void computeNextValuesLast(Statements &body) {
    auto isPhi = [&](const Instruction *one) { return one->opcode == spv::OpPhi; };
    auto readsLater = [&](const Instruction *user) {
      return isPhi(user) || !inside.contains(user) ||
             (isPure(*user) && users[user->result].empty());
    };
    auto canWait = [&](const Statement &one) {
      return one.kind == Kind::Compute && isPure(*one.instruction) &&
             std::ranges::all_of(users[one.instruction->result], readsLater) &&
             std::ranges::all_of(one.instruction->operands, [&](Operand operand) {
               return operand.isId &&
                      (input.constant(operand.id()) ||
                       isPhi(&input.definition(expressions.sourceOf(operand.id()))));
             });
    };
    if (!isQuiet(body) || std::ranges::count(body, Kind::Copy, &Statement::kind) != 1)
      return;
    Statements late;
    for (Statement &statement : std::exchange(body, {}))
      (canWait(statement) || statement.kind == Kind::Copy ? late : body)
          .push_back(std::move(statement));
    std::ranges::move(late, std::back_inserter(body));
  }

  /// Returns the statements that now follow it.
  Statements tryLoop(Statement &loop) {
    Statements &body = loop.bodies[0];
    if (body.empty() || body.back().kind != Kind::Copy)
      return {};
    findInside(loop);
    for (auto exit = body.begin(); exit != body.end(); ++exit) {
      const std::optional<Test> test = isExitOf(loop, *exit) ? testOf(*exit) : std::nullopt;
      std::optional<Counter> counter = test ? counterOf(body.back(), *test) : std::nullopt;
      if (!test || !counter ||
          (!fitsFirst({body.begin(), exit}, *exit, *test, *counter) &&
           !fitsLast({exit + 1, body.end()}, *test, *counter)))
        continue;
      const Statements arm = exit->bodies[exit->bodies[0].empty() ? 1 : 0];
      body.insert(body.erase(exit), arm.begin(), arm.end() - 1);
      Statements after = useFinalValues(loop, loop.counter.emplace(*counter));
      for (const Statement &statement : after)
        inside.erase(statement.instruction);
      computeNextValuesLast(body);
      return after;
    }
    return {};
  }

  const Input &input;
  const Expressions &expressions;
  spirv::BlocksByLabel blocks;
  std::map<Id, std::vector<const Instruction *>> users;
  /// The instructions of the loop at hand.
  std::set<const Instruction *> inside;
};

} // namespace

void findCounters(const Input &input, const Expressions &expressions,
                  const spirv::Function &function, Statements &statements) {
  CounterFinder(input, expressions, function).visit(statements);
}

} // namespace spvfit::wgsl

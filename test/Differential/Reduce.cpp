// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reduce.h"

#include "Expressions.h"

#include <set>

using namespace llvm;

namespace spvfit::fuzz {
namespace {

using Kind = Statement::Kind;

bool breaksOutsideLoop(const Statements &statements) {
  return any_of(statements, [](const Statement &statement) {
    return statement.kind == Kind::Break || statement.kind == Kind::Continue ||
           (statement.kind != Kind::Loop && any_of(statement.bodies, breaksOutsideLoop));
  });
}

bool isWellFormed(const Function &function) {
  std::set<unsigned> labels;
  std::set<unsigned> targets;
  walk(function.body, [&](const Statement &statement) {
    if (statement.kind == Kind::Label || statement.kind == Kind::Goto)
      (statement.kind == Kind::Label ? labels : targets).insert(statement.number);
  });
  return std::ranges::includes(labels, targets) && !breaksOutsideLoop(function.body);
}

/// Each step edits the program in place, and undoes the edit if the failure is gone.
class Reducer {
public:
  Reducer(Program &program, function_ref<bool(const Program &)> fails)
      : program(program), fails(fails) {}

  void run() {
    do {
      hasShrunk = false;
      for (Function &function : reverse(program.functions))
        removeStatements(function.body);
      for (Function &function : program.functions)
        walk(function.body, [&](Statement &statement) {
          for (Expression &operand : statement.operands)
            simplify(operand);
        });
    } while (hasShrunk);
  }

private:
  template <typename T> bool tryInstead(T &place, T replacement) {
    const std::string before = write(program);
    std::swap(place, replacement);
    const bool isBetter = all_of(program.functions, isWellFormed) && evaluate(program) &&
                          (write(program) == before || fails(program));
    if (!isBetter)
      std::swap(place, replacement);
    hasShrunk |= isBetter;
    return isBetter;
  }

  bool trySplice(Statements &list, size_t position, const Statements &replacement) {
    Statements edited = list;
    edited.insert(edited.erase(edited.begin() + position), replacement.begin(), replacement.end());
    return tryInstead(list, edited);
  }

  void removeStatements(Statements &list) {
    for (size_t position = list.size(); position-- > 0;) {
      const std::vector<Statements> bodies = list[position].bodies;
      if (trySplice(list, position, {}) ||
          any_of(bodies, [&](const Statements &body) { return trySplice(list, position, body); }))
        continue;
      for (Statements &body : list[position].bodies)
        removeStatements(body);
    }
  }

  void simplify(Expression &expression) {
    if (expression.operands.empty() || tryInstead(expression, constant(expression.type, 0)))
      return;
    for (const Expression &operand : std::vector(expression.operands))
      if (operand.type == expression.type && tryInstead(expression, operand)) {
        simplify(expression);
        return;
      }
    if (!expression.type.isFloat() && tryInstead(expression, constant(expression.type, 1)))
      return;
    for (Expression &operand : expression.operands)
      simplify(operand);
  }

  Program &program;
  function_ref<bool(const Program &)> fails;
  bool hasShrunk = false;
};

} // namespace

Program reduce(Program program, function_ref<bool(const Program &)> fails) {
  Reducer(program, fails).run();
  return program;
}

} // namespace spvfit::fuzz

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Exits that WGSL cannot take at once. They set a variable to their label, and every construct on
// the way passes them on.

#include "Barriers.h"

namespace spvfit::wgsl {
namespace {

using Kind = Statement::Kind;

Statement line(std::string text) { return {.kind = Kind::Text, .text = std::move(text)}; }
std::string literal(Id label) { return std::to_string(label.value) + "u"; }
Statement skipTo(Id label) { return line(std::string(skipName) + " = " + literal(label) + ";"); }

Statement when(const std::string &condition, Statement then) {
  return {.kind = Kind::If, .bodies = {{std::move(then)}, {}}, .text = condition};
}

Statement resumeAt(Id label) {
  return when(std::string(skipName) + " == " + literal(label), skipTo({}));
}

/// Rewrites the exits of statements that are `open` deep in loops and switches.
class Escapes {
public:
  /// In a run between barriers, a return too only leaves the run.
  explicit Escapes(bool isRun) : isRun(isRun) {}

  /// Returns the labels that are still to be reached, outside the innermost loop or switch.
  std::set<Id> lower(Statements &statements) {
    std::set<Id> pending;
    for (Statement &statement : std::exchange(statements, {})) {
      if (isExit(statement) && !isDirect(statement)) {
        pending.insert(statement.label);
        escape(statement, statements);
      } else if (statement.kind == Kind::Loop || statement.kind == Kind::Switch) {
        pending.merge(lowerBreakable(std::move(statement), statements));
      } else {
        for (Statements &body : statement.bodies)
          pending.merge(lower(body));
        statements.push_back(std::move(statement));
      }
    }
    return pending;
  }

private:
  bool isDirect(const Statement &exit) const {
    if (exit.kind == Kind::Return)
      return !isRun;
    if (exit.kind == Kind::Break)
      return !open.empty() && open.back().first == exit.label;
    return std::ranges::count(open, exit.label, &std::pair<Id, Id>::second) != 0;
  }

  static void escape(const Statement &exit, Statements &into) {
    if (exit.kind == Kind::Return && !exit.instruction->operands.empty())
      into.push_back({Kind::Compute, exit.instruction});
    into.insert(into.end(), {skipTo(exit.label), {Kind::Break}});
  }

  std::set<Id> lowerBreakable(Statement construct, Statements &into) {
    const Id label = construct.label;
    std::set<Id> pending;
    open.emplace_back(label, construct.other);
    for (Statements &body : construct.bodies)
      pending.merge(lower(body));
    open.pop_back();
    into.push_back(std::move(construct));
    // Where it is the only one, a plain assignment makes the variable uniform again.
    if (pending.erase(label) != 0)
      into.push_back(pending.empty() ? skipTo({}) : resumeAt(label));
    if (!pending.empty())
      into.push_back(when(std::string(skipName) + " != 0u", {Kind::Break}));
    return pending;
  }

  bool isRun;
  /// Where a break and a continue of each go.
  std::vector<std::pair<Id, Id>> open;
};

class Lockstep {
public:
  Lockstep(const BarrierPlan &plan, uint32_t firstFreeLabel)
      : plan(plan), nextLabel(firstFreeLabel) {}

  void append(Statements statements, Statements &into) {
    Statements run;
    for (Statement &statement : statements) {
      statement.endsLoop = false;
      if (!waits(statement)) {
        run.push_back(std::move(statement));
      } else if (statement.kind == Kind::Compute) {
        flush(run, into);
        into.push_back(std::move(statement));
      } else if (statement.kind == Kind::Loop) {
        flush(run, into);
        appendLoop(std::move(statement), into);
      } else {
        appendChoice(std::move(statement), run, into);
      }
    }
    flush(run, into);
  }

private:
  bool waits(const Statement &statement) const {
    bool found = statement.kind == Kind::Compute && plan.waits(*statement.instruction);
    for (const Statements &body : statement.bodies)
      found =
          found || std::ranges::any_of(body, [&](const Statement &inner) { return waits(inner); });
    return found;
  }

  /// The switch both guards the run, and gives it something to break out of.
  static void flush(Statements &run, Statements &into) {
    if (run.empty())
      return;
    Escapes(/*isRun=*/true).lower(run);
    into.push_back({.kind = Kind::Switch,
                    .bodies = {std::exchange(run, {}), {}},
                    .heads = {"case 0u", "default"},
                    .text = skipName});
  }

  void appendLoop(Statement loop, Statements &into) {
    Statements trip{when(std::string("!") + voteName + "(" + skipName + " == 0u)", {Kind::Break})};
    append(std::move(loop.bodies[0]), trip);
    trip.push_back(resumeAt(loop.other));
    append(std::move(loop.bodies[1]), trip);
    into.push_back({.kind = Kind::Loop, .bodies = {std::move(trip), {}}});
    into.push_back(resumeAt(loop.label));
  }

  /// The arms follow each other.
  void appendChoice(Statement choice, Statements &run, Statements &into) {
    const Id end = choice.label ? choice.label : Id{nextLabel++};
    std::vector<std::pair<Id, Statements>> arms;
    for (Statements &body : choice.bodies) {
      const Id start = body.empty() ? end : Id{nextLabel++};
      arms.emplace_back(start, std::exchange(body, {skipTo(start)}));
    }
    run.push_back(std::move(choice));
    flush(run, into);
    for (auto &[start, body] : arms) {
      if (body.empty())
        continue;
      into.push_back(resumeAt(start));
      if (!isExit(body.back()))
        body.push_back({Kind::Break, nullptr, end});
      append(std::move(body), into);
    }
    into.push_back(resumeAt(end));
  }

  const BarrierPlan &plan;
  uint32_t nextLabel;
};

} // namespace

Statements lowerExits(Statements statements) {
  Escapes(/*isRun=*/false).lower(statements);
  return statements;
}

Statements putInLockstep(Statements statements, const BarrierPlan &plan, uint32_t firstFreeLabel) {
  Statements all;
  Lockstep(plan, firstFreeLabel).append(std::move(statements), all);
  return all;
}

} // namespace spvfit::wgsl

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Statements.h"
#include "SPIRV/Queries.h"

namespace spvfit::wgsl {
namespace {

using Kind = Statement::Kind;

/// Of the 127 levels that WGSL promises, Dawn counts two for each construct.
constexpr unsigned maxDepth = 60;

bool leaves(const Statements &statements) {
  return !statements.empty() && isExit(statements.back());
}

void dropLastContinue(Statements &statements, Id label) {
  if (statements.empty())
    return;
  if (statements.back().kind == Kind::Continue && statements.back().label == label)
    statements.pop_back();
  else if (statements.back().kind == Kind::If)
    for (Statements &body : statements.back().bodies)
      dropLastContinue(body, label);
}

class TreeBuilder {
public:
  explicit TreeBuilder(const spirv::Function &function)
      : function(function), blocks(spirv::blocksOf(function)) {}

  Result<Statements> run() {
    Statements all;
    walk(function.blocks.at(0).label, {}, all);
    if (isTooDeep)
      return Diagnostic{"its branches and loops nest more than " + std::to_string(maxDepth) +
                        " deep, which is past WGSL's limit; move the inner ones into a function"};
    return all;
  }

private:
  static const Instruction *mergeOf(const spirv::Block &block) {
    const Instruction *last = &block.instructions.back();
    return block.instructions.size() > 1 &&
                   (last[-1].opcode == spv::OpLoopMerge || last[-1].opcode == spv::OpSelectionMerge)
               ? last - 1
               : nullptr;
  }

  /// Appends the edge. Returns the block with which the statements go on, if they do.
  Id takeEdge(Id from, Id to, Id stop, Statements &into) {
    reached.insert(to);
    if (blocks.at(to)->instructions.front().opcode == spv::OpPhi)
      into.push_back({Kind::Copy, nullptr, to, from});
    if (to == stop)
      return {};
    const auto exit = exits.find(to);
    if (exit == exits.end())
      return to;
    into.push_back({exit->second, nullptr, to});
    return {};
  }

  Statements arm(Id from, Id to, Id stop) {
    Statements statements;
    isTooDeep |= ++depth > maxDepth;
    walk(takeEdge(from, to, stop, statements), stop, statements);
    --depth;
    return statements;
  }

  void walk(Id label, Id stop, Statements &into) {
    while (label && !isTooDeep) {
      const Instruction *merge = mergeOf(*blocks.at(label));
      if (merge != nullptr && merge->opcode == spv::OpLoopMerge)
        label = after(visitLoop(label, *merge, into), stop, into);
      else
        label = visitBlock(label, stop, into);
    }
  }

  /// A construct's merge block may also be where an outer one goes on.
  Id after(Id merge, Id stop, Statements &into) {
    if (!reached.contains(merge) || merge == stop)
      return {};
    if (const auto exit = exits.find(merge); exit != exits.end()) {
      into.push_back({exit->second, nullptr, merge});
      return {};
    }
    return merge;
  }

  Id visitLoop(Id header, const Instruction &merge, Statements &into) {
    const Id end = idAt(merge, 0);
    const Id latch = idAt(merge, 1);
    Statement loop{Kind::Loop, nullptr, end, latch, {{}, {}}};
    const std::map<Id, Kind> outer = exits;
    exits[end] = Kind::Break;
    if (latch != header)
      exits[latch] = Kind::Continue;
    isTooDeep |= ++depth > maxDepth;
    Statements &body = loop.bodies[0];
    walk(visitBlock(header, latch, body), latch, body);
    dropLastContinue(body, latch);
    bool continues = false;
    forEachStatement(body, [&](const Statement &inner) {
      continues |= inner.kind == Kind::Continue && inner.label == latch;
    });
    exits.erase(latch);
    if (latch != header && reached.contains(latch)) {
      const Id enclosing = std::exchange(continuedHeader, continues ? header : Id());
      walk(latch, header, loop.bodies[continues ? 1 : 0]);
      continuedHeader = enclosing;
    }
    --depth;
    exits = outer;
    // WGSL refuses a loop with no way out, even where it never runs.
    if (!reached.contains(end))
      body.insert(
          body.begin(),
          {.kind = Kind::If, .bodies = {{{Kind::Break, nullptr, end}}, {}}, .text = "false"});
    into.push_back(std::move(loop));
    return end;
  }

  Id visitBlock(Id label, Id stop, Statements &into) {
    const spirv::Block &block = *blocks.at(label);
    const Instruction *merge = mergeOf(block);
    const Instruction &last = block.instructions.back();
    for (const Instruction &instruction : block.instructions)
      if (&instruction != merge && &instruction != &last && instruction.opcode != spv::OpPhi)
        into.push_back({Kind::Compute, &instruction});
    const Id end =
        merge != nullptr && merge->opcode == spv::OpSelectionMerge ? idAt(*merge, 0) : Id();
    switch (last.opcode) {
    case spv::OpBranch:
      return takeEdge(label, idAt(last, 0), stop, into);
    case spv::OpBranchConditional:
      if (!end)
        return visitBranchOut(label, last, stop, into);
      into.push_back({Kind::If,
                      &last,
                      {},
                      {},
                      {arm(label, idAt(last, 1), end), arm(label, idAt(last, 2), end)}});
      flatten(into);
      return after(end, stop, into);
    case spv::OpSwitch:
      visitSwitch(label, last, end, into);
      return after(end, stop, into);
    case spv::OpReturn:
    case spv::OpReturnValue:
      into.push_back({Kind::Return, &last, function.id()});
      return {};
    default: // OpUnreachable. Whatever comes next is as good.
      return {};
    }
  }

  /// What follows an arm that leaves needs no `else`.
  static void flatten(Statements &into) {
    std::vector<Statements> &arms = into.back().bodies;
    if (leaves(arms[0]) || leaves(arms[1]))
      std::ranges::move(std::exchange(arms[leaves(arms[0]) ? 1 : 0], {}), std::back_inserter(into));
  }

  /// With no merge block of its own, one way ends the construct around it.
  Id visitBranchOut(Id label, const Instruction &branch, Id stop, Statements &into) {
    const std::array ways{idAt(branch, 1), idAt(branch, 2)};
    if (ways[0] == ways[1])
      return takeEdge(label, ways[0], stop, into);
    const size_t out = exits.contains(ways[0]) && ways[0] != stop ? 0 : 1;
    if (!exits.contains(ways[out]) || ways[out] == stop) {
      into.push_back(
          {Kind::If, &branch, {}, {}, {arm(label, ways[0], stop), arm(label, ways[1], stop)}});
      return {};
    }
    Statement choice{Kind::If, &branch, {}, {}, {{}, {}}};
    takeEdge(label, ways[out], stop, choice.bodies[out]);
    if (!continuedHeader || ways[1 - out] != continuedHeader) {
      into.push_back(std::move(choice));
      return takeEdge(label, ways[1 - out], stop, into);
    }
    Statement exit{Kind::If, &branch, {}, {}, {{}, {}}, {}, {}, /*endsLoop=*/true};
    exit.bodies[out] = {choice.bodies[out].back()};
    choice.bodies[out].pop_back();
    takeEdge(label, ways[1 - out], stop, choice.bodies[1 - out]);
    into.insert(into.end(), {choice, exit});
    return {};
  }

  /// A case that falls into another gets a copy of it.
  void visitSwitch(Id label, const Instruction &branch, Id end, Statements &into) {
    std::vector<std::pair<Id, std::string>> cases;
    auto add = [&](Id target, const std::string &key) {
      auto found = std::ranges::find(cases, target, &std::pair<Id, std::string>::first);
      if (found == cases.end())
        cases.emplace_back(target, key);
      else
        found->second += ", " + key;
    };
    for (size_t i = 2; i < branch.operands.size(); i += 2)
      add(idAt(branch, i + 1), std::to_string(wordAt(branch, i)) + "u");
    add(idAt(branch, 1), "default");
    Statement choice{Kind::Switch, &branch, end};
    const bool isNew = exits.emplace(end, Kind::Break).second;
    for (const auto &[target, keys] : cases) {
      choice.heads.push_back(keys == "default" ? keys : "case " + keys);
      choice.bodies.push_back(arm(label, target, end));
    }
    if (isNew)
      exits.erase(end);
    into.push_back(std::move(choice));
  }

  const spirv::Function &function;
  spirv::BlocksByLabel blocks;
  /// The blocks to which a branch is a break or a continue.
  std::map<Id, Kind> exits;
  std::set<Id> reached;
  /// Of the loop whose continuing part is being walked.
  Id continuedHeader;
  unsigned depth = 0;
  bool isTooDeep = false;
};

} // namespace

Result<Statements> toStatements(const spirv::Function &function) {
  return TreeBuilder(function).run();
}

} // namespace spvfit::wgsl

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Writer.h"

#include "Expressions.h"

#include <set>

using namespace llvm;

namespace spvfit::fuzz {

using enum Statement::Kind;

Name Writer::define(Type type, const std::string &text) {
  const Name name = fresh(type);
  line(name.text + " = " + text);
  return name;
}

Name Writer::constant(Type type, uint64_t value) {
  return compute(fuzz::constant(type, value), {});
}

Name Writer::apply(StringRef operation, const Name &a, const Name &b) {
  return compute(fuzz::apply(operation, {fuzz::constant(a.type, 0)}), {a, b});
}

Name Writer::valueOf(const Expression &expression) {
  if (expression.kind == Expression::Kind::Variable)
    return read(expression.number);
  return compute(expression, map_to_vector(expression.operands, [&](const Expression &operand) {
                   return valueOf(operand);
                 }));
}

/// A goto may enter a construct with any variable changed.
std::vector<unsigned> Writer::assignedIn(const Statement &statement) const {
  std::set<unsigned> assigned;
  const ArrayRef whole(statement);
  walk(whole, [&](const Statement &inner) {
    assigned.insert(inner.variables.begin(), inner.variables.end());
    for (unsigned variable = 0; inner.kind == Label && variable < values.size(); ++variable)
      assigned.insert(variable);
  });
  return {assigned.begin(), assigned.end()};
}

Block &Writer::newBlock(const std::vector<unsigned> &carried) {
  Block &block = blocks.emplace_back();
  block.label = "b" + std::to_string(++numNames);
  if (hasPhis())
    block.carried = carried;
  for (unsigned variable : block.carried)
    block.parameters.push_back(fresh(function->variables[variable]));
  return block;
}

Block &Writer::labelBlock(unsigned label) {
  Block *&block = labels[label];
  if (block == nullptr)
    block = &newBlock(assignedIn({Label}));
  return *block;
}

Edge Writer::edgeTo(Block &block) {
  const Names arguments =
      map_to_vector<4>(block.carried, [&](unsigned variable) { return values[variable]; });
  block.incoming.emplace_back(current->label, arguments);
  return {block.label, arguments};
}

void Writer::enter(Block &block) {
  current = &block;
  order.push_back(current);
  for (auto [variable, parameter] : zip(block.carried, block.parameters))
    values[variable] = parameter;
}

void Writer::writeBranches(const Statement &statement, const Name &selector) {
  const std::vector<unsigned> assigned = assignedIn(statement);
  const bool fallsThrough = statement.kind == Switch && statement.isVariant;
  Block &merge = newBlock(assigned);
  const auto arms = map_to_vector(statement.bodies, [&](const Statements &) {
    return &newBlock(fallsThrough ? assigned : std::vector<unsigned>());
  });
  const auto edges = map_to_vector(arms, [&](Block *arm) { return edgeTo(*arm); });
  declareMerge(merge, nullptr);
  if (statement.kind == If)
    branch(selector, edges[0], edges[1]);
  else
    choose(selector, statement.keys, edges);

  const Names before = values;
  for (auto [position, body] : enumerate(statement.bodies)) {
    values = before;
    enter(*arms[position]);
    writeAll(body);
    jump(edgeTo(fallsThrough && position + 1 < arms.size() ? *arms[position + 1] : merge));
  }
  enter(merge);
}

void Writer::writeLoop(const Statement &loop, const Name &limit) {
  const std::vector<unsigned> assigned = assignedIn(loop);
  const unsigned counter = loop.variables[0];
  Block &header = newBlock(assigned);
  Block &body = newBlock();
  Block &next = newBlock(assigned);
  Block &merge = newBlock(assigned);
  auto goesOn = [&] {
    const Name count = read(counter);
    return apply("ult", count, read(loop.variables[1]));
  };
  assign(counter, constant(limit.type, 0));
  assign(loop.variables[1], limit);
  jump(edgeTo(header));

  enter(header);
  const Name enters = loop.isVariant ? Name() : goesOn();
  declareMerge(merge, &next);
  if (loop.isVariant)
    jump(edgeTo(body));
  else
    branch(enters, edgeTo(body), edgeTo(merge));

  enter(body);
  loops.emplace_back(&merge, &next);
  writeAll(loop.bodies[0]);
  loops.pop_back();
  jump(edgeTo(next));

  enter(next);
  const Name one = constant(limit.type, 1);
  assign(counter, apply("add", read(counter), one));
  if (loop.isVariant)
    branch(goesOn(), edgeTo(header), edgeTo(merge));
  else
    jump(edgeTo(header));
  enter(merge);
}

void Writer::returnResults() {
  leave(map_to_vector(function->results, [&](unsigned variable) { return read(variable); }));
}

void Writer::writeJump(const Statement &statement, const Name &condition) {
  Block &rest = newBlock();
  Block *target = nullptr;
  if (statement.kind == Return) {
    target = &newBlock();
    declareMerge(rest, nullptr);
  } else if (statement.kind == Goto) {
    target = &labelBlock(statement.number);
  } else {
    target = statement.kind == Break ? loops.back().first : loops.back().second;
  }
  branch(condition, edgeTo(*target), edgeTo(rest));
  if (statement.kind == Return) {
    enter(*target);
    returnResults();
  }
  enter(rest);
}

void Writer::write(const Statement &statement) {
  const auto operands = map_to_vector(statement.operands,
                                      [&](const Expression &operand) { return valueOf(operand); });
  switch (statement.kind) {
  case Assign:
    assign(statement.variables[0], operands[0]);
    break;
  case Store:
  case Atomic:
  case Call:
    for (auto [variable, result] : zip(statement.variables, perform(statement, operands)))
      assign(variable, result);
    break;
  case If:
  case Switch:
    if (!writeNested(statement, operands[0]))
      writeBranches(statement, operands[0]);
    break;
  case Loop:
    if (!writeNested(statement, operands[0]))
      writeLoop(statement, operands[0]);
    break;
  case Label:
    jump(edgeTo(labelBlock(statement.number)));
    enter(labelBlock(statement.number));
    break;
  default:
    writeJump(statement, operands[0]);
  }
}

void Writer::writeAll(const Statements &statements) {
  for (const Statement &statement : statements)
    write(statement);
}

std::string Writer::writeFunction() {
  order.clear();
  labels.clear();
  values.assign(function->variables.size(), {});
  enter(newBlock());
  const Names parameters = beginFunction();
  for (auto [variable, type] : enumerate(function->variables))
    assign(variable, variable < parameters.size() ? parameters[variable] : constant(type, 0));
  writeAll(function->body);
  returnResults();

  std::string body;
  for (const Block *block : order)
    body += (block == order.front() && program.form == Form::Mlir ? "" : headerOf(*block)) +
            block->text;
  return finishFunction(parameters, body);
}

std::string Writer::write() {
  std::set<size_t> needed{program.functions.size() - 1};
  std::string text;
  for (const Function &next : reverse(program.functions)) {
    function = &next;
    if (!needed.contains(functionNumber()))
      continue;
    walk(next.body, [&](const Statement &statement) {
      if (statement.kind == Call)
        needed.insert(statement.number);
    });
    text.insert(0, writeFunction());
  }
  return finishModule(text);
}

std::string write(const Program &program) {
  constexpr std::array writers{writeLlvm, writeMlir, writeSpirv};
  return writers[static_cast<size_t>(program.form)](program);
}

} // namespace spvfit::fuzz

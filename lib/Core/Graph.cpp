// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Core/Graph.h"

#include "GraphImpl.h"
#include "spvfit/Core/Interpreter.h"

#include <algorithm>

namespace spvfit {
namespace {

bool commutes(Opcode opcode) {
  using enum Opcode;
  return opcode == Add || opcode == Mul || opcode == MulHigh || opcode == Carry || opcode == And ||
         opcode == Or || opcode == Xor || opcode == Equal;
}

bool givesFlag(Opcode opcode, Node a, Node b) {
  using enum Opcode;
  if (opcode == Select)
    return b.isFlag();
  return opcode == Equal || opcode == ULess || opcode == SLess || a.isFlag();
}

bool allConstant(std::span<const Node> nodes) {
  return std::ranges::all_of(nodes, [](Node node) { return node.isConstant(); });
}

} // namespace

Graph::Graph(unsigned wordBits) : width(wordBits) {}
Graph::~Graph() = default;

size_t Graph::KeyHash::operator()(const Key &key) const {
  uint64_t hash = 0;
  for (uint32_t part : key)
    hash = (hash ^ part) * 0x9E3779B97F4A7C15;
  return hash >> 16;
}

Node Graph::append(Opcode opcode, bool isFlag, std::span<const Node> operands, uint32_t immediate,
                   KnownBits known) {
  entries.push_back({opcode, isFlag, static_cast<uint16_t>(operands.size()),
                     static_cast<uint32_t>(operandIds.size()), immediate,
                     withSignBits(known, isFlag ? 1 : width)});
  for (Node operand : operands)
    operandIds.push_back(operand.id());
  return {*this, size() - 1};
}

Node Graph::constant(uint32_t value, bool isFlag) {
  const uint32_t mask = isFlag ? 1 : wordMask();
  value &= mask;
  const Key key{static_cast<uint32_t>(Opcode::Constant), value, mask, 0};
  auto [found, isNew] = shared.try_emplace(key, size());
  if (isNew)
    append(Opcode::Constant, isFlag, {}, value, {~value & mask, value});
  return {*this, found->second};
}

Node Graph::word(uint32_t value) { return constant(value, false); }
Node Graph::flag(bool value) { return constant(value ? 1 : 0, true); }
Node Graph::flagInput() { return append(Opcode::Input, true, {}, 0, {}); }

Node Graph::input(KnownBits known) {
  known.zeros &= wordMask();
  known.ones &= wordMask();
  if ((known.zeros | known.ones) == wordMask())
    return word(known.ones);
  return append(Opcode::Input, false, {}, 0, known);
}

Node Graph::create(Opcode opcode, Node a, Node b, Node c) {
  if (commutes(opcode) && std::pair(a.isConstant(), a.id()) > std::pair(b.isConstant(), b.id()))
    std::swap(a, b);
  const std::array all{a, b, c};
  const std::span operands(all.data(), 1 + (b ? 1 : 0) + (c ? 1 : 0));
  const bool isFlag = givesFlag(opcode, a, b);

  if (allConstant(operands)) {
    // Only an undefined source program has an undefined constant operation.
    const std::array values{a.immediate(), b ? b.immediate() : 0, c ? c.immediate() : 0};
    return constant(evaluate(opcode, width, values).value_or(0), isFlag);
  }

  const Key key{static_cast<uint32_t>(opcode), a.id(), b.id(), c.id()};
  if (auto found = shared.find(key); found != shared.end())
    return {*this, found->second};

  const unsigned bits = isFlag ? 1 : width;
  const KnownBits known = inferKnownBits(opcode, bits, a, b, c);
  if ((known.zeros | known.ones) == lowMask(bits))
    return constant(known.ones, isFlag);
  if (Node simpler = fold(opcode, a, b, c))
    return simpler;
  shared.emplace(key, size());
  return append(opcode, isFlag, operands, 0, known);
}

uint32_t Graph::defineRoutine(const std::string &name, unsigned trips, size_t numParameters,
                              const RoutineBody &body) {
  for (uint32_t index = 0; index < routines.size(); ++index)
    if (routines[index]->name == name)
      return index;
  Routine &routine = *routines.emplace_back(std::make_unique<Routine>(name, trips, width));
  for (size_t i = 0; i < numParameters; ++i)
    routine.parameters.push_back(routine.graph.input());
  routine.results = body(routine.parameters);
  return static_cast<uint32_t>(routines.size() - 1);
}

Nodes Graph::repeat(const std::string &name, unsigned trips, const Nodes &arguments,
                    const RoutineBody &body) {
  const uint32_t index = defineRoutine(name, trips, arguments.size(), body);
  const Routine &routine = *routines[index];

  std::vector<uint32_t> key{index};
  for (Node argument : arguments)
    key.push_back(argument.id());
  Nodes &results = calls[key];
  if (!results.empty())
    return results;

  if (allConstant(arguments)) {
    std::vector<uint32_t> values;
    for (Node argument : arguments)
      values.push_back(argument.immediate());
    for (std::optional<uint32_t> value : evaluate(routine, values))
      results.push_back(word(value.value_or(0)));
    return results;
  }
  const std::array call{append(Opcode::Call, false, arguments, index, {})};
  for (uint32_t position = 0; position < routine.results.size(); ++position)
    results.push_back(append(Opcode::Result, false, call, position, {}));
  return results;
}

} // namespace spvfit

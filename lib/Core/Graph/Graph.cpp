// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Core/Graph.h"

#include "GraphImpl.h"
#include "spvfit/Core/Expansion.h"
#include "spvfit/Core/Interpreter.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace spvfit {
namespace {

constexpr unsigned maxListedUsers = 8;

template <typename Slot, typename Stop>
Slot &probe(std::vector<Slot> &table, uint32_t hash, Stop stopsAt) {
  size_t at = hash & (table.size() - 1);
  while (!stopsAt(table[at]))
    at = (at + 1) & (table.size() - 1);
  return table[at];
}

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

Graph::Graph(unsigned wordBits, GraphTraits traits)
    : hasBitReverse(traits.hasBitReverse), hasFloats(traits.hasFloats && wordBits == 32),
      width(wordBits), hasHalfPacking(traits.hasHalfPacking), floats(traits.floats),
      hasMulHigh(traits.hasMulHigh), hasCarry(traits.hasCarry) {}
Graph::~Graph() = default;

void Graph::growTable() {
  numTaken = std::ranges::count_if(table, [](const Slot &slot) { return slot.id != noNode; });
  for (const Slot &slot : std::exchange(table, std::vector<Slot>(std::bit_ceil(4 * numTaken + 64))))
    if (slot.id != noNode)
      probe(table, slot.hash, [](const Slot &other) { return other.id == noNode; }) = slot;
}

uint32_t &Graph::placeOf(Opcode opcode, bool isFlag, uint32_t immediate,
                         std::span<const Node> operands) {
  auto isSought = [&](uint32_t id) {
    const Entry &entry = entries[id];
    return entry.opcode == opcode && entry.isFlag == isFlag && entry.immediate == immediate &&
           std::ranges::equal(operands,
                              std::span(operandIds).subspan(entry.firstOperand, entry.numOperands),
                              {}, &Node::id);
  };
  if (!operands.empty()) {
    uint32_t *link = &entries[std::ranges::max(operands, {}, &Node::id).id()].firstUser;
    for (unsigned length = 0; length < maxListedUsers; ++length, link = &entries[*link].nextUser)
      if (*link == noNode || isSought(*link))
        return *link;
  }

  if (table.size() <= 2 * numTaken)
    growTable();
  constexpr uint64_t goldenRatio = 0x9E3779B97F4A7C15;
  uint64_t mixed = (uint64_t{immediate} << 8 | static_cast<uint8_t>(opcode)) * goldenRatio;
  for (Node operand : operands)
    mixed = (std::rotl(mixed, 5) ^ operand.id()) * goldenRatio;
  const uint32_t hash = mixed >> 32;
  Slot &slot = probe(table, hash, [&](const Slot &other) {
    return other.id == noNode || (other.hash == hash && isSought(other.id));
  });
  slot.hash = hash;
  numTaken += slot.id == noNode ? 1 : 0;
  return slot.id;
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
  uint32_t &id = placeOf(Opcode::Constant, isFlag, value, {});
  if (id != noNode)
    return {*this, id};
  id = size();
  return append(Opcode::Constant, isFlag, {}, value, {~value & mask, value});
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

  // Devices differ in how they pack, and a recipe may ask this one.
  if (allConstant(operands) && opcode != Opcode::PackHalves) {
    // Only an undefined source program has an undefined constant operation.
    const std::array values{a.immediate(), b ? b.immediate() : 0, c ? c.immediate() : 0};
    return constant(evaluate(opcode, width, values).value_or(0), isFlag);
  }

  if (const uint32_t id = placeOf(opcode, isFlag, 0, operands); id != noNode)
    return {*this, id};

  const unsigned bits = isFlag ? 1 : width;
  const KnownBits known = inferKnownBits(opcode, bits, a, b, c);
  if ((known.zeros | known.ones) == lowMask(bits))
    return constant(known.ones, isFlag);
  if (Node simpler = fold(opcode, a, b, c))
    return simpler;
  if ((opcode == Opcode::MulHigh && !hasMulHigh) ||
      ((opcode == Opcode::Carry || opcode == Opcode::Borrow) && !hasCarry))
    return expand(opcode, std::array{a, b});
  placeOf(opcode, isFlag, 0, operands) = size();
  return append(opcode, isFlag, operands, 0, known);
}

uint32_t Graph::defineRoutine(const std::string &name, unsigned trips, size_t numParameters,
                              const RoutineBody &body) {
  for (uint32_t index = 0; index < routines.size(); ++index)
    if (routines[index]->name == name)
      return index;
  Routine &routine =
      *routines.emplace_back(std::make_unique<Routine>(name, trips, width, traits()));
  for (size_t i = 0; i < numParameters; ++i)
    routine.parameters.push_back(routine.graph.input());
  routine.results = body(routine.parameters);
  return static_cast<uint32_t>(routines.size() - 1);
}

Nodes Graph::repeat(const std::string &name, unsigned trips, const Nodes &arguments,
                    const RoutineBody &body) {
  return appendCall(defineRoutine(name, trips, arguments.size(), body), arguments);
}

Nodes Graph::callIf(Node flag, const std::string &name, Nodes arguments, const RoutineBody &body) {
  arguments.push_back(select(flag, 1, 0));
  const uint32_t index = defineRoutine(name, 1, arguments.size(), [&](const Nodes &parameters) {
    return body(Nodes(parameters.begin(), parameters.end() - 1));
  });
  routines[index]->isGuarded = true;
  if (!flag.isConstant(0))
    return appendCall(index, arguments);
  arguments.resize(routines[index]->results.size());
  return arguments;
}

Nodes Graph::appendCall(uint32_t index, const Nodes &arguments) {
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
    results.push_back(append(Opcode::Result, false, call, position,
                             routine.isGuarded ? KnownBits() : routine.results[position].known()));
  return results;
}

} // namespace spvfit

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Runs a problem's boolean circuit on every input, 512 at a time. On a divider
// this is far quicker than a SAT solver.

#include "Solvers.h"

#include <numeric>

namespace spvfit::proofs {
namespace {

constexpr unsigned laneBits = 9;
/// Of gates times inputs.
constexpr unsigned logWorkLimit = 39;
/// Spare bits rarely reach the circuit, so this is more than can be enumerated.
constexpr unsigned mostBitsWorthBlasting = 84;

/// One signal, for each of 2^laneBits inputs.
using Block = std::array<uint64_t, (1U << laneBits) / 64>;

/// Twice the number of a wire, plus one if it is inverted.
using Signal = uint32_t;
constexpr Signal alwaysFalse = 0;

class Circuit {
public:
  Signal add(const Term &term) {
    if (auto found = signals.find(term.id()); found != signals.end())
      return found->second;
    std::vector<Signal> operands(term.num_args());
    for (unsigned i = 0; i < term.num_args(); ++i)
      operands[i] = add(term.arg(i));
    return signals[term.id()] = connect(term, operands);
  }

  bool isAffordable() const {
    return isBoolean && inputs.size() + std::bit_width(gates.size()) <= logWorkLimit;
  }

  /// An input that sets the output: bit i is the value of input i.
  std::optional<uint64_t> satisfy(Signal output) const {
    std::vector<Block> wires(numWires);
    for (uint64_t first = 0; first >> inputs.size() == 0; first += 1U << laneBits) {
      setInputs(wires, first);
      for (const Gate &gate : gates)
        wires[gate.output] = gate.compute(wires[gate.a / 2], wires[gate.b / 2]);
      for (size_t i = 0; i < Block().size(); ++i)
        if (const uint64_t hits = wires[output / 2][i] ^ inversion(output))
          return first + i * 64 + std::countr_zero(hits);
    }
    return std::nullopt;
  }

  z3::model modelOf(z3::context &context, uint64_t assignment) const {
    z3::model model(context);
    for (size_t i = 0; i < inputs.size(); ++i) {
      z3::func_decl name = inputs[i].first.decl();
      Term value = context.bool_val((assignment >> i & 1) != 0);
      model.add_const_interp(name, value);
    }
    return model;
  }

private:
  static uint64_t inversion(Signal signal) { return -uint64_t{signal & 1}; }

  struct Gate {
    Block compute(const Block &x, const Block &y) const {
      Block result;
      if (isXor)
        for (size_t i = 0; i < result.size(); ++i)
          result[i] = x[i] ^ y[i];
      else
        for (size_t i = 0; i < result.size(); ++i)
          result[i] = (x[i] ^ inversion(a)) & (y[i] ^ inversion(b));
      return result;
    }

    bool isXor;
    Signal a;
    Signal b;
    uint32_t output;
  };

  void setInputs(std::vector<Block> &wires, uint64_t first) const {
    for (size_t input = 0; input < inputs.size(); ++input) {
      Block &wire = wires[inputs[input].second];
      if (input >= laneBits)
        wire.fill(-(first >> input & 1));
      else if (first == 0)
        for (uint64_t lane = 0; lane >> laneBits == 0; ++lane)
          wire[lane / 64] |= (lane >> input & 1) << lane % 64;
    }
  }

  Signal gate(bool isXor, Signal a, Signal b) {
    gates.push_back({isXor, a, b, numWires});
    return 2 * numWires++;
  }
  Signal both(Signal a, Signal b) { return gate(false, a, b); }
  Signal either(Signal a, Signal b) { return both(a ^ 1, b ^ 1) ^ 1; }
  Signal differ(Signal a, Signal b) { return gate(true, a, b) ^ ((a ^ b) & 1); }

  Signal connect(const Term &term, const std::vector<Signal> &operands) {
    auto chain = [&](auto combine) {
      return std::accumulate(operands.begin() + 1, operands.end(), operands.front(),
                             std::bind_front(combine, this));
    };
    isBoolean = isBoolean && term.is_bool();
    if (term.is_false() || term.is_true())
      return alwaysFalse ^ (term.is_true() ? 1 : 0);
    switch (term.decl().decl_kind()) {
    case Z3_OP_NOT:
      return operands[0] ^ 1;
    case Z3_OP_AND:
      return chain(&Circuit::both);
    case Z3_OP_OR:
      return chain(&Circuit::either);
    case Z3_OP_XOR:
      return chain(&Circuit::differ);
    case Z3_OP_EQ:
      return chain(&Circuit::differ) ^ 1;
    case Z3_OP_ITE: {
      const Signal chosen = both(operands[0], operands[1]);
      return either(chosen, both(operands[0] ^ 1, operands[2]));
    }
    default:
      isBoolean = isBoolean && operands.empty();
      inputs.emplace_back(term, numWires);
      return 2 * numWires++;
    }
  }

  std::unordered_map<unsigned, Signal> signals;
  std::vector<std::pair<Term, uint32_t>> inputs;
  std::vector<Gate> gates;
  uint32_t numWires = 1;
  bool isBoolean = true;
};

} // namespace

Outcome solveByEnumeration(Problem &problem) {
  unsigned bits = 0;
  for (const Term &variable : problem.variables)
    bits += widthOf(variable);
  if (bits > mostBitsWorthBlasting)
    return {Answer::Unknown};

  z3::goal goal(problem.context);
  goal.add(problem.violated());
  const z3::goal blasted = bitBlaster(problem.context)(goal)[0];
  const Term formula = blasted.as_expr();
  Circuit circuit;
  const Signal output = circuit.add(formula);
  if (!circuit.isAffordable())
    return {Answer::Unknown};
  const std::optional<uint64_t> found = circuit.satisfy(output);
  if (!found)
    return {Answer::Holds};
  return {Answer::Refuted,
          problem.describe(blasted.convert_model(circuit.modelOf(problem.context, *found)))};
}

} // namespace spvfit::proofs

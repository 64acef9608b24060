// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Masked stores and split atomics under every order of their writers' steps.
// The orders are walked one by one; the memory and the values stay symbolic.

#include "Claim.h"
#include "Trace.h"
#include "spvfit/Core/Atomic.h"

namespace spvfit::proofs {
namespace {

/// Words of memory, and the steps that each invocation has yet to take.
struct State {
  /// Z3 shares equal terms, so equal ids mean equal futures.
  std::vector<unsigned> key() const {
    std::vector<unsigned> ids;
    for (const Term &word : memory)
      ids.push_back(word.id());
    for (const std::vector<Step> &steps : pending) {
      ids.push_back(static_cast<unsigned>(steps.size()));
      for (const Step &step : steps)
        ids.push_back(step.after.id());
    }
    return ids;
  }

  Terms memory;
  std::vector<std::vector<Step>> pending;
};

class Race {
public:
  Race(Problem &problem, unsigned numBits) : problem(problem) {
    for (unsigned i = 0; i < divideCeil(numBits, 32); ++i)
      start.memory.push_back(problem.variable("word " + std::to_string(i), 32));
  }

  Term initialMemory() const { return joined(start.memory); }

  /// The plan does not know the index; only the model does.
  void addInvocation(const Writer &writer, unsigned firstBit, unsigned unitBits,
                     const Integer &value) {
    const Node index = problem.graph.input();
    problem.bind(index, problem.context.bv_val(firstBit / unitBits, 32));
    Trace trace(problem, {32, Sharing::Contended});
    writer(trace, {index, unitBits}, value);
    for (Step &step : trace.steps)
      step.index = step.index.simplify();
    start.pending.push_back(trace.steps);
  }

  void expectAlways(const Term &memory) {
    visit(start, "", memory);
    problem.hide("cell ");
  }

private:
  static State afterStep(State state, size_t invocation) {
    std::vector<Step> &steps = state.pending[invocation];
    Term &word = state.memory.at(steps.front().index.get_numeral_uint());
    for (Step &step : steps)
      step.after = substituted(step.after, steps.front().before, word).simplify();
    word = steps.front().after;
    steps.erase(steps.begin());
    return state;
  }

  void visit(const State &state, const std::string &order, const Term &expected) {
    if (!seen.emplace(state.key(), state).second)
      return;
    if (std::ranges::all_of(state.pending, &std::vector<Step>::empty))
      problem.expect(joined(state.memory), expected, "the memory is wrong after steps by " + order);
    for (size_t i = 0; i < state.pending.size(); ++i)
      if (!state.pending[i].empty())
        visit(afterStep(state, i), order + static_cast<char>('a' + i), expected);
  }

  Problem &problem;
  State start;
  /// The states keep their terms alive, and with them the ids.
  std::map<std::vector<unsigned>, State> seen;
};

std::string nameOfWriter(size_t number) { return {static_cast<char>('a' + number)}; }

/// Wider values take whole bytes.
unsigned unitFor(unsigned width) { return std::min(width, 8U); }

void addStores(Claims &claims, unsigned numWriters, unsigned width) {
  const unsigned unit = unitFor(width);
  for (unsigned first = 0; first < 32; first += unit)
    for (unsigned stride : {divideCeil(width, unit) * unit, 0U})
      claims.push_back({std::to_string(numWriters) + " racing stores", width,
                        (stride == 0 ? "of one value at bit " : "side by side from bit ") +
                            std::to_string(first),
                        bySat(), [=](Problem &p) {
                          stateRacingStores(p, store, numWriters, width, first, stride);
                        }});
}

void addSplitAtomics(Claims &claims, unsigned numWriters, unsigned width) {
  auto add = [&](std::string variant, const Strategy &strategy, auto opOfWriter) {
    std::vector<std::pair<AtomicOp, Writer>> writers;
    writers.reserve(numWriters);
    for (unsigned i = 0; i < numWriters; ++i)
      writers.emplace_back(opOfWriter(i), [op = opOfWriter(i)](Memory &memory, const Address &at,
                                                               const Integer &value) {
        splitAtomicUpdate(memory, at, op, value);
      });
    claims.push_back({std::to_string(numWriters) + " racing split atomics", width,
                      std::move(variant), strategy,
                      [=](Problem &p) { stateRacingUpdates(p, writers, width); }});
  };
  for (unsigned subs = 0; subs <= numWriters; ++subs)
    add("sums with " + std::to_string(subs) + " subtractions", {algebraAttempt, samplingAttempt},
        [&](unsigned i) { return i < subs ? AtomicOp::Sub : AtomicOp::Add; });
  add("and", bySat(), [](unsigned) { return AtomicOp::And; });
  add("or", bySat(), [](unsigned) { return AtomicOp::Or; });
  add("xor", bySat(), [](unsigned) { return AtomicOp::Xor; });
}

} // namespace

void stateRacingStores(Problem &problem, const Writer &writer, unsigned numWriters, unsigned width,
                       unsigned firstBit, unsigned strideBits) {
  Race race(problem, firstBit + (numWriters - 1) * strideBits + width);
  Term expected = race.initialMemory();
  const unsigned size = widthOf(expected);
  Value value = problem.input(nameOfWriter(0), width);
  for (unsigned i = 0; i < numWriters; ++i) {
    if (i != 0 && strideBits != 0)
      value = problem.input(nameOfWriter(i), width);
    const unsigned first = firstBit + i * strideBits;
    race.addInvocation(writer, first, unitFor(width), value.words);
    auto placed = [&](const Term &bits) { return z3::shl(resized(bits, size), first); };
    expected = (expected & ~placed(~constantLike(value.term, 0))) | placed(value.term);
  }
  race.expectAlways(expected);
}

void stateRacingUpdates(Problem &problem, const std::vector<std::pair<AtomicOp, Writer>> &writers,
                        unsigned width) {
  Race race(problem, width);
  Term expected = race.initialMemory();
  for (size_t i = 0; i < writers.size(); ++i) {
    const Value value = problem.input(nameOfWriter(i), width);
    race.addInvocation(writers[i].second, 0, 8, value.words);
    expected = updated(writers[i].first, expected, value.term);
  }
  race.expectAlways(expected);
}

void addInterleavingClaims(Claims &claims) {
  for (unsigned numWriters : {2, 3})
    for (unsigned width : widths)
      addStores(claims, numWriters, width);
  addSplitAtomics(claims, 2, 64);
  addSplitAtomics(claims, 2, 128);
  addSplitAtomics(claims, 3, 64);
}

} // namespace spvfit::proofs

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The graph itself. Its folds and known bits are C++ that runs on constants, so
// no solver can read them. With 4-bit words every case can be run instead.

#include "Claim.h"
#include "spvfit/Core/Interpreter.h"

#include <numeric>

namespace spvfit::proofs {
namespace {

using enum Opcode;

constexpr unsigned numValues = 1U << smallWord;

/// Those from Add to HighestBit work on words of any width.
std::vector<Opcode> opcodesUpTo(Opcode last) {
  std::vector<Opcode> opcodes;
  for (auto code = static_cast<uint8_t>(Add); code <= static_cast<uint8_t>(last); ++code)
    if (static_cast<Opcode>(code) != Select)
      opcodes.push_back(static_cast<Opcode>(code));
  return opcodes;
}

bool isUnary(Opcode opcode) { return opcode >= BitCount; }

bool admits(KnownBits known, uint32_t value, unsigned bits) {
  const uint32_t top = value >> (bits - known.signBits);
  return (value & known.zeros) == 0 && (~value & known.ones) == 0 &&
         (top == 0 || top == lowMask(known.signBits));
}

/// Everything that can be known of a word.
std::vector<KnownBits> allKnowledge() {
  std::vector<KnownBits> all;
  for (uint32_t zeros = 0; zeros < numValues; ++zeros)
    for (uint32_t ones = 0; ones < numValues; ++ones)
      for (unsigned signBits = 1; signBits <= smallWord && (zeros & ones) == 0; ++signBits)
        all.push_back({zeros, ones, signBits});
  return all;
}

/// Builds expressions, and keeps beside each node what the unfolded expression
/// gives for each assignment of the inputs.
class Bench {
public:
  using Values = std::vector<MaybeWord>;
  struct Expression {
    Node node;
    Values values;
  };

  Bench(Problem &problem, std::initializer_list<KnownBits> knowledge) : problem(problem) {
    inputs.resize(knowledge.size());
    for (uint32_t all = 0; all >> smallWord * knowledge.size() == 0; ++all) {
      auto valueOf = [&](size_t i) { return all >> smallWord * i & (numValues - 1); };
      bool isAdmitted = true;
      for (size_t i = 0; i < inputs.size(); ++i)
        isAdmitted = isAdmitted && admits(knowledge.begin()[i], valueOf(i), smallWord);
      for (size_t i = 0; isAdmitted && i < inputs.size(); ++i)
        inputs[i].values.emplace_back(valueOf(i));
    }
    runs.resize(inputs.front().values.size());
    for (size_t i = 0; i < inputs.size(); ++i) {
      inputs[i].node = graph.input(knowledge.begin()[i]);
      for (size_t run = 0; run < runs.size(); ++run)
        runs[run].assign(inputs[i].node, inputs[i].values[run].value_or(0));
    }
  }

  Expression constant(uint32_t value, bool isFlag = false) {
    return {isFlag ? graph.flag(value != 0) : graph.word(value), Values(runs.size(), value)};
  }

  Expression apply(Opcode opcode, const Expression &a, const Expression &b,
                   const Expression &c = {}) {
    Expression result{graph.create(opcode, a.node, isUnary(opcode) ? Node() : b.node, c.node), {}};
    result.values.reserve(runs.size());
    for (size_t run = 0; run < runs.size(); ++run) {
      const MaybeWord x = a.values[run];
      const MaybeWord y = b.values[run];
      const MaybeWord z = c.node ? c.values[run] : 0;
      const MaybeWord value = x && y && z ? evaluate(opcode, smallWord, {*x, *y, *z}) : MaybeWord();
      result.values.push_back(value);
      if (value && (runs[run].valueOf(result.node) != value ||
                    !admits(result.node.known(), *value, result.node.bits())))
        problem.fail("opcode " + std::to_string(static_cast<int>(opcode)) + " on " +
                     std::to_string(x.value_or(0)) + " and " + std::to_string(y.value_or(0)) +
                     " is folded wrongly, or its known bits are wrong");
    }
    ++problem.casesRun;
    return result;
  }

  /// Visits `operand` combined with each constant.
  void extend(const Expression &operand, std::span<const Opcode> opcodes,
              const std::function<void(const Expression &)> &visit) {
    const bool isFlag = operand.node.isFlag();
    for (Opcode opcode : opcodes) {
      if (isFlag && opcode != And && opcode != Or && opcode != Xor)
        continue;
      for (uint32_t value = 0; value >> (isUnary(opcode) ? 0 : operand.node.bits()) == 0; ++value)
        visit(apply(opcode, operand, constant(value, isFlag)));
    }
  }

  std::vector<Expression> inputs;

private:
  Problem &problem;
  Graph graph{smallWord};
  std::vector<Interpreter> runs;
};
using Expression = Bench::Expression;

void ignore(const Expression &) {}

void stateSingleOperations(Problem &problem) {
  const std::vector<Opcode> opcodes = opcodesUpTo(HighestBit);
  const std::vector<KnownBits> knowledge = allKnowledge();
  for (KnownBits left : knowledge)
    for (KnownBits right : knowledge) {
      Bench bench(problem, {left, right});
      const Expression &a = bench.inputs[0];
      const Expression &b = bench.inputs[1];
      for (Opcode opcode : opcodes) {
        bench.apply(opcode, a, b);
        bench.apply(opcode, a, a);
      }
      const Expression flag = bench.apply(SLess, a, b);
      bench.apply(Select, flag, a, b);
      bench.apply(Select, flag, b, a);
    }
}

void statePairs(Problem &problem) {
  const std::vector<Opcode> opcodes = opcodesUpTo(HighestBit);
  for (KnownBits known : allKnowledge()) {
    Bench bench(problem, {known});
    bench.extend(bench.inputs[0], opcodes,
                 [&](const Expression &inner) { bench.extend(inner, opcodes, ignore); });
  }
}

void stateTriples(Problem &problem) {
  constexpr std::array opcodes{Add, And, Or, Xor, Shl, LShr, AShr};
  Bench bench(problem, {KnownBits{}});
  const Expression &x = bench.inputs[0];
  bench.extend(x, opcodes, [&](const Expression &first) {
    bench.extend(first, opcodes,
                 [&](const Expression &second) { bench.extend(second, opcodes, ignore); });
    bench.extend(x, opcodes, [&](const Expression &second) {
      for (Opcode opcode : opcodes)
        bench.apply(opcode, first, second);
    });
  });
}

void stateSelects(Problem &problem) {
  Bench bench(problem, {KnownBits{}});
  const Expression &x = bench.inputs[0];
  std::vector flags{bench.constant(0, true), bench.constant(1, true)};
  for (uint32_t bit = 1; bit < 8; bit *= 2) {
    flags.push_back(
        bench.apply(Equal, bench.apply(And, x, bench.constant(bit)), bench.constant(0)));
    flags.push_back(bench.apply(Xor, flags.back(), flags[1]));
  }
  for (const Expression &flag : flags) {
    for (const Expression &a : flags) {
      for (Opcode opcode : {And, Or, Xor})
        bench.apply(opcode, flag, a);
      for (const Expression &b : flags)
        bench.apply(Select, flag, a, b);
    }
    for (uint32_t pair = 0; pair < numValues * numValues; ++pair)
      bench.extend(bench.apply(Select, flag, bench.constant(pair / numValues),
                               bench.constant(pair % numValues)),
                   opcodesUpTo(HighestBit), ignore);
  }
}

/// Constants are folded by the interpreter, and proofs read the encoder.
void expectAgreement(Problem &problem, Opcode opcode, uint32_t a, uint32_t b) {
  const unsigned bits = problem.graph.wordBits();
  Graph graph(bits);
  const Node x = graph.input();
  const Node y = isUnary(opcode) ? Node() : graph.input();
  Obligations obligations;
  Encoder encoder(problem.context, obligations);
  encoder.define(x, problem.context.bv_val(a, bits));
  if (y)
    encoder.define(y, problem.context.bv_val(b, bits));
  const Term term = encoder.encode(graph.create(opcode, x, y));
  const bool isDefined = std::ranges::all_of(
      obligations, [](const Obligation &each) { return each.holds.simplify().is_true(); });
  const MaybeWord encoded =
      isDefined ? (term.is_bool() ? oneIf(term) : term).simplify().get_numeral_uint() : MaybeWord();
  ++problem.casesRun;
  if (encoded != evaluate(opcode, bits, {a, b, 0}))
    problem.fail("the encoder and the interpreter differ on " + term.to_string());
}

void stateAgreement(Problem &problem) {
  const bool isSmall = problem.graph.wordBits() == smallWord;
  std::vector<uint32_t> values{0,          1,          2,          31,         32,
                               0x1000000,  0x1000001,  0x3FC00000, 0x4EFFFFFF, 0x4F000000,
                               0x7FC00000, 0x7FFFFFFF, 0x80000000, 0xBFC00000, 0xCF000000,
                               0xCF000001, 0xFEFFFFFF, 0xFF000000, 0xFFFFFFFF};
  if (isSmall) {
    values.resize(numValues);
    std::iota(values.begin(), values.end(), 0);
  }
  for (Opcode opcode : opcodesUpTo(isSmall ? HighestBit : FloatToInt))
    for (uint32_t a : values)
      for (uint32_t b : values)
        expectAgreement(problem, opcode, a, b);
}

} // namespace

void addGraphClaims(Claims &claims) {
  auto add = [&](const char *row, void (*state)(Problem &), Verdict verdict = Verdict::SmallWord) {
    claims.push_back({row, 0, "", {{solveByRunning, verdict}}, state});
  };
  add("Graph: each opcode, whatever is known of its operands", stateSingleOperations);
  add("Graph: two opcodes with constants, whatever is known of the input", statePairs);
  add("Graph: three sums, masks or shifts with constants", stateTriples);
  add("Graph: selects of flags, and of constants", stateSelects);
  add("The encoder agrees with the interpreter", stateAgreement);
  add("The same on edge values of 32 bits, with conversions", stateAgreement, Verdict::Tested);
}

} // namespace spvfit::proofs

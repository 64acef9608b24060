// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Folding and known bits must never change what an expression computes.

#include "TestSupport.h"
#include "spvfit/Core/Emitter.h"

#include <gtest/gtest.h>

namespace spvfit::testing {
namespace {

/// Grows a random expression, and keeps each node's unfolded value for many inputs.
class RandomGraph {
public:
  RandomGraph(unsigned wordBits, Sampler &sampler) : graph(wordBits), sampler(sampler) {
    for (int i = 0; i < 2; ++i) {
      Term &input = words.emplace_back(Term{graph.input(), {}});
      for (Interpreter &run : runs) {
        input.values.push_back(sample());
        run.assign(input.node, input.values.back());
      }
    }
  }

  ::testing::AssertionResult grow() {
    using enum Opcode;
    constexpr std::array opcodes{Add,    Sub,    Mul,      MulHigh,   Carry, Borrow, UDiv,
                                 URem,   And,    And,      Or,        Or,    Xor,    Shl,
                                 Shl,    LShr,   LShr,     AShr,      Equal, ULess,  SLess,
                                 Select, Select, BitCount, HighestBit};
    const Opcode opcode = opcodes[sampler.below(opcodes.size())];
    const bool isLogical = opcode == And || opcode == Or || opcode == Xor || opcode == Select;
    const bool onFlags = isLogical && sampler.below(4) == 0;
    std::vector operands{pick(onFlags || opcode == Select)};
    if (opcode != BitCount && opcode != HighestBit)
      operands.push_back(pick(onFlags));
    if (opcode == Select)
      operands.push_back(pick(onFlags));

    Term result;
    for (size_t run = 0; run < runs.size(); ++run) {
      std::array<uint32_t, 3> values{};
      for (size_t i = 0; i < operands.size(); ++i)
        values[i] = operands[i].values[run];
      const MaybeWord value = evaluate(opcode, graph.wordBits(), values);
      if (!value)
        return ::testing::AssertionSuccess();
      result.values.push_back(*value);
    }
    operands.resize(3);
    result.node = graph.create(opcode, operands[0].node, operands[1].node, operands[2].node);
    (result.node.isFlag() ? flags : words).push_back(result);
    return check(result) << " for opcode " << static_cast<int>(opcode);
  }

private:
  struct Term {
    Node node;
    std::vector<uint32_t> values;
  };

  uint32_t sample() { return sampler.integer(graph.wordBits()).getZExtValue(); }

  Term pick(bool isFlag) {
    const std::vector<Term> &terms = isFlag ? flags : words;
    if (!terms.empty() && sampler.below(5) < 3)
      return terms[terms.size() - 1 - sampler.below(std::min<size_t>(terms.size(), 5))];
    const uint32_t word = sampler.below(2) != 0 ? sample() : sampler.below(graph.wordBits());
    const Node node = isFlag ? graph.flag(sampler.below(2) != 0) : graph.word(word);
    return {node, std::vector(runs.size(), node.immediate())};
  }

  ::testing::AssertionResult check(const Term &term) {
    const KnownBits known = term.node.known();
    for (size_t run = 0; run < runs.size(); ++run) {
      const uint32_t value = term.values[run];
      if (runs[run].valueOf(term.node) != value)
        return ::testing::AssertionFailure() << "wrong fold";
      if ((value & known.zeros) != 0 || (~value & known.ones) != 0 ||
          APInt(term.node.bits(), value).getNumSignBits() < known.signBits)
        return ::testing::AssertionFailure() << "wrong known bits";
    }
    return ::testing::AssertionSuccess();
  }

  Graph graph;
  Sampler &sampler;
  std::array<Interpreter, 24> runs;
  std::vector<Term> words;
  std::vector<Term> flags;
};

TEST(Graph, FoldsAndKnownBitsAreSound) {
  Sampler sampler;
  for (unsigned wordBits : {4, 8, 32})
    for (unsigned round = 0; round < 15000; ++round) {
      RandomGraph graph(wordBits, sampler);
      for (unsigned step = 0; step < 16; ++step)
        ASSERT_TRUE(graph.grow()) << " with " << wordBits << "-bit words";
    }
}

TEST(Graph, SharesEqualNodes) {
  Graph graph;
  const Node a = graph.input();
  const Node b = graph.input();
  EXPECT_TRUE((a + b).isSame(b + a));
  EXPECT_FALSE((a - b).isSame(b - a));
}

TEST(Interpreter, AnUnchosenUndefinedArmIsStillUndefined) {
  Graph graph;
  const Node a = graph.input();
  const Node guarded = select(equal(a, 0), 0, 7 / a);
  Interpreter interpreter;
  interpreter.assign(a, 0);
  EXPECT_EQ(interpreter.valueOf(guarded), std::nullopt);
}

struct CountingEmitter : Emitter<unsigned> {
  unsigned count = 0;

protected:
  unsigned emit(Node, std::span<const unsigned>) override { return ++count; }
};

TEST(Emitter, ReusesANodeOnlyWithinItsScope) {
  Graph graph;
  const Node a = graph.input();
  CountingEmitter emitter;
  emitter.bind(a, 100);
  const size_t outer = emitter.mark();
  EXPECT_EQ(emitter.materialize(a * a), 1U);
  EXPECT_EQ(emitter.materialize(a * a + a), 2U);
  emitter.rewind(outer);
  EXPECT_EQ(emitter.materialize(a * a), 3U);
  EXPECT_EQ(emitter.materialize(a), 100U);
}

} // namespace
} // namespace spvfit::testing

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Core/Expansion.h"

#include "TestSupport.h"

#include <gtest/gtest.h>

namespace spvfit::testing {
namespace {

/// On every pair of small words, and on samples of large ones.
TEST(Expansion, MeansTheSameWithPlainerOpcodes) {
  Sampler sampler;
  for (Opcode opcode : {Opcode::Carry, Opcode::Borrow, Opcode::MulHigh, Opcode::HighestBit})
    for (unsigned bits : {4U, 8U, 32U}) {
      Graph graph(bits);
      const std::array inputs{graph.input(), graph.input()};
      ASSERT_TRUE(hasExpansion(opcode));
      const Node expanded = expand(opcode, inputs);
      for (uint32_t id = 0; id < graph.size(); ++id)
        EXPECT_FALSE(hasExpansion(Node(graph, id).opcode()));

      for (uint32_t trial = 0; trial < 1U << std::min(2 * bits, 16U); ++trial) {
        const uint32_t a = bits == 32 ? sampler.integer(32).getZExtValue() : trial >> bits;
        const uint32_t b = bits == 32 ? sampler.integer(32).getZExtValue() : trial & lowMask(bits);
        Interpreter interpreter;
        interpreter.assign(inputs[0], a);
        interpreter.assign(inputs[1], b);
        ASSERT_EQ(interpreter.valueOf(expanded), evaluate(opcode, bits, {a, b, 0}))
            << a << " " << b;
      }
    }
}

TEST(Expansion, AGraphWithoutExtendedArithmeticMeansTheSame) {
  for (Opcode opcode : {Opcode::Carry, Opcode::Borrow, Opcode::MulHigh}) {
    Graph graph(8, {.hasMulHigh = false, .hasCarry = false});
    const std::array inputs{graph.input(), graph.input()};
    const Node result = graph.create(opcode, inputs[0], inputs[1]);
    for (uint32_t id = 0; id < graph.size(); ++id)
      EXPECT_FALSE(Node(graph, id).is(opcode));
    for (uint32_t both = 0; both <= 0xFFFF; ++both) {
      Interpreter interpreter;
      interpreter.assign(inputs[0], both >> 8);
      interpreter.assign(inputs[1], both & 0xFF);
      ASSERT_EQ(interpreter.valueOf(result), evaluate(opcode, 8, {both >> 8, both & 0xFF, 0}));
    }
  }
}

} // namespace
} // namespace spvfit::testing

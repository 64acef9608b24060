// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TestSupport.h"

#include <gtest/gtest.h>

namespace spvfit::testing {
namespace {

/// Four random expressions of one shape, on the bytes of three words.
class PairedLanes : public ::testing::Test {
protected:
  using Four = std::array<Node, 4>;

  template <typename Lane> static Four each(Lane lane) {
    return {lane(0), lane(1), lane(2), lane(3)};
  }

  Four bytes() {
    const Node word = words[sampler.below(3)];
    const unsigned rotation = sampler.below(4);
    const uint32_t mask = sampler.below(4) == 0 ? sampler.below(512) : 255;
    return each([&](unsigned i) { return word >> (i + rotation) % 4 * 8 & mask; });
  }

  Four expression(unsigned depth) {
    if (depth == 0)
      return bytes();
    Four a = expression(depth - 1);
    const Four b = expression(sampler.below(depth));
    if (sampler.below(8) == 0) // One lane is not like the others.
      a[sampler.below(4)] = b[sampler.below(4)];
    const unsigned small = sampler.below(5);
    const Node weight = words[0] >> 29;
    const unsigned kind = sampler.below(8);
    return each([&](unsigned i) {
      const std::array choices{
          a[i] + b[i],   b[i] + a[i],   a[i] + (small * i), (a[i] | 256) - (b[i] & 255),
          a[i] << small, a[i] * weight, a[i] * b[i],        a[i] - b[i]};
      return choices[kind];
    });
  }

  Graph graph;
  Sampler sampler;
  Nodes words{graph.input(), graph.input(), graph.input()};
};

TEST_F(PairedLanes, EachByteIsAsItWouldBeAlone) {
  unsigned paired = 0;
  for (unsigned round = 0; round < 600; ++round) {
    const unsigned shift = sampler.below(10);
    Lanes lanes;
    for (Node sum : expression(1 + sampler.below(3)))
      lanes.emplace_back(8, Nodes{sum >> shift});
    const Node word = concatenate(lanes).lowWord();
    paired +=
        word.is(Opcode::Or) && !word.operand(0).is(Opcode::Or) && !word.operand(1).is(Opcode::Or);

    for (unsigned sample = 0; sample < 4; ++sample) {
      Interpreter interpreter;
      for (Node input : words)
        interpreter.assign(input, sampler.integer(32).getZExtValue());
      for (unsigned i = 0; i < 4; ++i)
        ASSERT_EQ(interpreter.valueOf(word >> 8 * i & 255), interpreter.valueOf(lanes[i].lowWord()))
            << "round " << round;
    }
  }
  EXPECT_GE(paired, 50U);
}

} // namespace
} // namespace spvfit::testing

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Core/Lanes.h"
#include "TestSupport.h"

#include <gtest/gtest.h>

namespace spvfit::testing {
namespace {

class LaneRecipes : public ::testing::Test {
protected:
  /// Adds inputs with random values, which `values` then holds.
  Lanes inputs(unsigned count, unsigned width) {
    Lanes lanes;
    values.clear();
    for (unsigned i = 0; i < count; ++i)
      lanes.push_back(input(values.emplace_back(sampler.uniform(width))));
    return lanes;
  }

  Integer input(const APInt &value) {
    Integer result = Integer::input(graph, value.getBitWidth());
    assign(interpreter, result, value, sampler);
    return result;
  }

  std::string run(const Integer &value) { return show(valueOf(interpreter, value)); }

  Graph graph;
  Interpreter interpreter;
  Sampler sampler;
  std::vector<APInt> values;
};

TEST_F(LaneRecipes, BitcastsKeepEveryBit) {
  constexpr unsigned total = 840;
  const std::array widths{1U, 3U, 4U, 7U, 8U, 12U, 24U, 35U, 40U, 105U, 840U};
  for (unsigned from : widths)
    for (unsigned to : widths) {
      const Lanes result = bitcastLanes(inputs(total / from, from), to);
      APInt whole(total, 0);
      for (unsigned i = 0; i < values.size(); ++i)
        whole.insertBits(values[i], i * from);
      ASSERT_EQ(result.size(), total / to);
      for (unsigned i = 0; i < result.size(); ++i)
        ASSERT_EQ(run(result[i]), show(whole.extractBits(to, i * to))) << from << " to " << to;
    }
}

TEST_F(LaneRecipes, RunTimeIndicesReachEveryLane) {
  for (unsigned count : {1, 2, 3, 7, 12, 33})
    for (unsigned at = 0; at < count; ++at) {
      const Lanes lanes = inputs(count, 40);
      const Integer index = input(APInt(6, at));
      ASSERT_EQ(run(extractLane(lanes, index)), show(values[at]));
      values[at] = sampler.uniform(40);
      const Lanes changed = insertLane(lanes, input(values[at]), index);
      for (unsigned i = 0; i < count; ++i)
        ASSERT_EQ(run(changed[i]), show(values[i]));
    }
}

TEST_F(LaneRecipes, UndefinedShuffleLanesAreZero) {
  const Lanes a = inputs(2, 8);
  const Lanes result = shuffleLanes(a, inputs(2, 8), std::array{3, -1});
  EXPECT_EQ(run(result[0]), show(values[1]));
  EXPECT_EQ(run(result[1]), "0x0");
}

TEST_F(LaneRecipes, ReductionsUseEveryLane) {
  for (unsigned count : {1, 5, 1024}) {
    const Integer sum = reduceLanes({Op::Add}, inputs(count, 65));
    EXPECT_EQ(run(sum), show(std::accumulate(values.begin(), values.end(), APInt(65, 0))));
  }
}

TEST_F(LaneRecipes, SwitchKeysTellCasesApart) {
  for (unsigned width : {3, 32, 72}) {
    const std::array candidates{APInt(width, 0), APInt::getSignMask(width), APInt(width, 1)};
    const Lanes cases{constantOf(graph, candidates[0]), constantOf(graph, candidates[1])};
    for (size_t chosen = 0; chosen < candidates.size(); ++chosen) {
      const SwitchKeys plan = planSwitch(input(candidates[chosen]), cases);
      for (size_t i = 0; i < cases.size(); ++i)
        EXPECT_EQ(interpreter.valueOf(plan.selector) == plan.keys[i], i == chosen);
    }
  }
}

} // namespace
} // namespace spvfit::testing

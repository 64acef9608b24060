// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Core/StoreRuns.h"

#include <gtest/gtest.h>

namespace spvfit {
namespace {

using Runs = std::vector<std::vector<size_t>>;

TEST(StoreRuns, JoinsNeighboursInAnyOrderAndUnit) {
  Graph graph;
  const Node word = graph.input();
  StoreRuns runs;
  ASSERT_TRUE(runs.add({word << 2 | 1, 8}, 8));
  ASSERT_TRUE(runs.add({word, 32}, 8));
  ASSERT_TRUE(runs.add({(word + 1) * 4 + 1, 8}, 8));
  ASSERT_TRUE(runs.add({word * 2 + 1, 16}, 16));
  EXPECT_EQ(runs.take(), (Runs{{1, 0, 3}, {2}}));
  EXPECT_EQ(runs.take(), Runs());
}

TEST(StoreRuns, RefusesWhatMayOverlap) {
  Graph graph;
  const Node index = graph.input();
  StoreRuns runs;
  ASSERT_TRUE(runs.add({index, 8}, 16));
  EXPECT_FALSE(runs.add({index + 1, 8}, 8));
  EXPECT_FALSE(runs.add({index + ~0U, 8}, 16));
  EXPECT_FALSE(runs.add({index | 2, 8}, 8));
  EXPECT_FALSE(runs.add({graph.input(), 8}, 8));
  EXPECT_TRUE(runs.add({index + ~0U, 8}, 8));
  EXPECT_EQ(runs.take(), (Runs{{1, 0}}));
}

} // namespace
} // namespace spvfit

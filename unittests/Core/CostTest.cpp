// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The recipes stay short. A sum with its carry, or a product with its high
// word, is one SPIR-V instruction, and counts once.

#include "spvfit/Core/FloatRecipes.h"
#include "spvfit/Core/Lanes.h"
#include "spvfit/Core/Recipes.h"

#include <gtest/gtest.h>

#include <set>

namespace spvfit {
namespace {

Opcode instructionOf(Opcode opcode) {
  switch (opcode) {
  case Opcode::Carry:
    return Opcode::Add;
  case Opcode::Borrow:
    return Opcode::Sub;
  case Opcode::MulHigh:
    return Opcode::Mul;
  default:
    return opcode;
  }
}

size_t cost(const Integer &value) {
  std::set<uint32_t> seen;
  std::set<std::pair<Opcode, std::vector<uint32_t>>> instructions;
  for (Nodes work = value.dirtyWords(); !work.empty();) {
    const Node node = work.back();
    work.pop_back();
    if (node.numOperands() == 0 || !seen.insert(node.id()).second)
      continue;
    std::vector<uint32_t> operands;
    for (unsigned i = 0; i < node.numOperands(); ++i) {
      work.push_back(node.operand(i));
      operands.push_back(node.operand(i).id());
    }
    instructions.emplace(instructionOf(node.opcode()), operands);
  }
  return instructions.size();
}

class Cost : public ::testing::Test {
protected:
  Graph graph;
  const Integer a = Integer::input(graph, 64);
  const Integer b = Integer::input(graph, 64);
  const Integer word = Integer::input(graph, 32);
};

TEST_F(Cost, SixtyFourBitOperations) {
  EXPECT_LE(cost(a + b), 3U);
  EXPECT_LE(cost(a * b), 5U);
  EXPECT_LE(cost(shiftLeft(a, b.lowWord())), 10U);
  EXPECT_LE(cost(divide(a, b, Signedness::Unsigned).quotient), 85U);
  EXPECT_LE(cost(integerToFloat(a, Signedness::Unsigned, Scalar::f32())), 28U);
}

TEST_F(Cost, ConstantDivisorsMultiply) {
  for (uint64_t divisor : {3ULL, 7ULL, 10ULL, 1000000007ULL, 0x123456789ABCDEFULL})
    EXPECT_LE(cost(divide(a, a.constant(divisor), Signedness::Unsigned).quotient), 35U) << divisor;
  EXPECT_EQ(cost(divide(a, a.constant(1ULL << 40), Signedness::Unsigned).quotient), 1U);
}

TEST_F(Cost, KnownZeroWordsFoldAway) {
  const Integer x = resize(word, 64);
  const Integer y = resize(resize(b, 32), 64);
  EXPECT_EQ(cost(x * y), 1U);
  EXPECT_EQ(cost(divide(x, y, Signedness::Unsigned).quotient), 1U);
  EXPECT_EQ(cost(resize(a + b, 32)), 1U);
}

TEST_F(Cost, RepackingAWordIsFree) {
  const Lanes bytes = bitcastLanes(std::array{word}, 8);
  EXPECT_TRUE(bitcastLanes(bytes, 32).front().lowWord().isSame(word.lowWord()));
}

TEST_F(Cost, DirtyBitsAreCleanedOnlyWhenSeen) {
  const Integer x = resize(a, 8);
  const Integer y = resize(b, 8);
  EXPECT_EQ(cost((x + y) * y), 2U);
  EXPECT_EQ(cost(resize((x + y) * y, 32)), 3U);
}

} // namespace
} // namespace spvfit

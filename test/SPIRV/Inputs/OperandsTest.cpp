// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/SPIRV/Operands.h"

#include <gtest/gtest.h>

#include <vector>

namespace spvfit::spirv {
namespace {

TEST(Operands, ActAsAVectorOnEitherSideOfTheirOwnRoom) {
  for (uint32_t size = 1; size < 10; ++size) {
    auto edited = [&](auto list) {
      for (uint32_t i = 0; i < size; ++i)
        list.push_back(i % 2 == 0 ? Operand(i) : list.front());
      auto copy = list;
      list.erase(list.begin());
      list.insert(list.begin() + size / 2, copy.begin(), copy.end());
      copy = std::move(list);
      copy.insert(copy.begin(), {7U, Id{8}});
      copy.resize(copy.size() + size % 3, 9U);
      return copy;
    };
    EXPECT_TRUE(std::ranges::equal(edited(Operands()), edited(std::vector<Operand>()))) << size;
  }
  EXPECT_THROW(Operands{1U}.at(1), std::out_of_range);
}

} // namespace
} // namespace spvfit::spirv

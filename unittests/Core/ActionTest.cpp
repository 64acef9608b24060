// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Core/Target/Action.h"

#include <gtest/gtest.h>

#include <set>

namespace spvfit {
namespace {

using enum Action::Kind;
using enum Capability;

TEST(Action, FollowsTheTypeAndTheTarget) {
  const Scalar i64 = Scalar::integer(64);
  const Operation product{Op::Mul, {}, i64, i64};
  EXPECT_EQ(decide(Target(), product).kind, Recipe);
  EXPECT_EQ(decide(Target().enable(Int64), product).kind, Keep);

  const Action half = decide(Target(), floatArithmetic(Scalar::f16()));
  EXPECT_EQ(half.kind, Promote);
  EXPECT_EQ(half.format, Scalar::f32());
  EXPECT_EQ(decide(Target().enable(Float16), floatArithmetic(Scalar::f16())).kind, Keep);
  EXPECT_EQ(decide(Target().enable(Float64), floatArithmetic(Scalar::f64())).kind, Keep);
  EXPECT_EQ(decide(Target(), floatArithmetic(Scalar::f64())).kind, Refuse);
}

TEST(Action, SubgroupsNeedMoreThanTheType) {
  const SubgroupOperation sum{Scalar::integer(64), true, GroupOp::Add};
  Target target = Target().enable(Int64);
  EXPECT_EQ(decide(target, sum).kind, Recipe);
  EXPECT_EQ(decide(target.enable(SubgroupExtendedTypes), sum).kind, Keep);
  EXPECT_EQ(decide(Target().enable(SubgroupExtendedTypes), sum).kind, Recipe);
}

TEST(Capabilities, EachHasItsOwnName) {
  std::set<std::string_view> names;
  for (Capability capability : allCapabilities())
    EXPECT_TRUE(names.insert(capabilityName(capability)).second);
}

TEST(Capabilities, OnlyTheirOwnGiveWideAtomics) {
  for (Capability capability : allCapabilities()) {
    const Target target = Target().enable(capability);
    EXPECT_EQ(target.hasAtomic(StorageClass::Buffer, 64),
              capability == Int64Atomics || capability == BufferInt64Atomics);
    EXPECT_EQ(target.hasAtomic(StorageClass::Workgroup, 64),
              capability == Int64Atomics || capability == WorkgroupInt64Atomics);
  }
  EXPECT_TRUE(Target().enable(BufferInt64Atomics).enable(WorkgroupInt64Atomics).has(Int64Atomics));
}

} // namespace
} // namespace spvfit

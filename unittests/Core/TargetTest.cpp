// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Core/Limits.h"
#include "spvfit/Core/Operation.h"
#include "spvfit/Core/TypePlan.h"

#include <gtest/gtest.h>

namespace spvfit {
namespace {

TEST(Target, PlainVulkanIsThirtyTwoBitOnly) {
  const Target target;
  for (unsigned width = 1; width <= 128; ++width)
    EXPECT_EQ(target.hasScalar(Scalar::integer(width)), width == 1 || width == 32);
  EXPECT_FALSE(target.hasScalar(Scalar::f16()));
  EXPECT_FALSE(target.hasVector(8));
}

TEST(Target, StorageIsSeparateFromArithmetic) {
  const Target storage = Target().enable(Capability::StorageBuffer8BitAccess);
  EXPECT_TRUE(storage.hasStorage(StorageClass::Buffer, 8));
  EXPECT_FALSE(storage.hasStorage(StorageClass::Workgroup, 8));
  EXPECT_FALSE(storage.hasScalar(Scalar::integer(8)));
  const Target arithmetic = Target().enable(Capability::Int8);
  EXPECT_FALSE(arithmetic.hasStorage(StorageClass::Buffer, 8));
  EXPECT_TRUE(arithmetic.hasStorage(StorageClass::Workgroup, 8));
}

TEST(Target, LegalityDependsOnTheOperation) {
  const Target target = Target().enable(Capability::Int64);
  EXPECT_TRUE(isNative(target, {Op::Add, {}, Scalar::integer(64)}));
  EXPECT_FALSE(isNative(target, {Op::CountOnes, {}, Scalar::integer(64)}));
  EXPECT_FALSE(isNative(target, {Op::Add, {}, Scalar::integer(1)}));
  EXPECT_FALSE(target.hasAtomic(64));
}

TEST(Target, EmbeddedOpenCLLacksInt64) {
  EXPECT_TRUE(Target::forEnvironment("opencl1.2")->has(Capability::Int64));
  EXPECT_FALSE(Target::forEnvironment("opencl1.2embedded")->has(Capability::Int64));
  EXPECT_FALSE(Target::forEnvironment("vulkan9"));
}

TEST(Target, KeepsWhatItHasInAnotherEnvironment) {
  Target target = Target().enable(Capability::Float16);
  target.maxPushConstantBytes = 256;
  target.limits.workgroupBytes = 32768;
  const Target moved = *target.inEnvironment("opencl2.2");
  EXPECT_EQ(moved.api(), Api::OpenCL);
  EXPECT_TRUE(moved.has(Capability::Float16) && moved.has(Capability::Int64));
  EXPECT_EQ(moved.maxPushConstantBytes, 256U);
  EXPECT_EQ(moved.limits.workgroupBytes, 32768U);
  EXPECT_FALSE(target.inEnvironment("vulkan9"));
}

TEST(TypePlan, CutsVectorsAndElements) {
  const Target vulkan;
  EXPECT_EQ(planType(vulkan, Scalar::f32(), 9).pieces,
            (std::vector<Piece>{{0, 4}, {4, 4}, {8, 1}}));
  EXPECT_EQ(planType(vulkan, Scalar::integer(65), 9).wordsPerLane, 3U);
  EXPECT_EQ(splitLanes(*Target::forEnvironment("opencl2.2"), 27),
            (std::vector<Piece>{{0, 16}, {16, 8}, {24, 3}}));
}

} // namespace
} // namespace spvfit

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the code names and the oldest supported SPIRV-Headers, of January 2023, does not.

#ifndef SPVFIT_LIB_SPIRV_NEWER_H
#define SPVFIT_LIB_SPIRV_NEWER_H

#include <spirv/unified1/spirv.hpp>

namespace spvfit::spirv::newer {

// NOLINTBEGIN(readability-identifier-naming, clang-analyzer-optin.core.EnumCastOutOfRange): the
// specification's names and numbers.
constexpr auto OpTypeUntypedPointerKHR = static_cast<spv::Op>(4417);
constexpr auto OpUntypedVariableKHR = static_cast<spv::Op>(4418);
constexpr auto OpUntypedAccessChainKHR = static_cast<spv::Op>(4419);
constexpr auto OpUntypedInBoundsAccessChainKHR = static_cast<spv::Op>(4420);
constexpr auto OpUntypedPtrAccessChainKHR = static_cast<spv::Op>(4423);
constexpr auto OpUntypedInBoundsPtrAccessChainKHR = static_cast<spv::Op>(4424);
constexpr auto OpUntypedArrayLengthKHR = static_cast<spv::Op>(4425);
constexpr auto OpFmaKHR = static_cast<spv::Op>(4427);
constexpr auto OpExtInstWithForwardRefsKHR = static_cast<spv::Op>(4433);
constexpr auto OpTypeCooperativeMatrixKHR = static_cast<spv::Op>(4456);
constexpr auto OpCooperativeMatrixLoadKHR = static_cast<spv::Op>(4457);
constexpr auto OpCooperativeMatrixStoreKHR = static_cast<spv::Op>(4458);
constexpr auto OpConstantCompositeReplicateEXT = static_cast<spv::Op>(4461);
constexpr auto OpSpecConstantCompositeReplicateEXT = static_cast<spv::Op>(4462);
constexpr auto OpCompositeConstructReplicateEXT = static_cast<spv::Op>(4463);
constexpr auto OpMemberDecorateIdEXT = static_cast<spv::Op>(5127);
constexpr auto OpPoisonKHR = static_cast<spv::Op>(5158);
constexpr auto OpFreezeKHR = static_cast<spv::Op>(5159);
constexpr auto OpTypeVectorIdEXT = static_cast<spv::Op>(5288);
constexpr auto OpArithmeticFenceEXT = static_cast<spv::Op>(6145);

constexpr auto CapabilityFloat8EXT = static_cast<spv::Capability>(4212);
constexpr auto CapabilityUntypedPointersKHR = static_cast<spv::Capability>(4473);
constexpr auto CapabilityBFloat16TypeKHR = static_cast<spv::Capability>(5116);
constexpr auto CapabilityCooperativeVectorNV = static_cast<spv::Capability>(5394);
constexpr auto CapabilityLongVectorEXT = static_cast<spv::Capability>(5425);
constexpr auto CapabilityShader64BitIndexingEXT = static_cast<spv::Capability>(5426);
constexpr auto CapabilityReplicatedCompositesEXT = static_cast<spv::Capability>(6024);
constexpr auto CapabilityFloatControls2 = static_cast<spv::Capability>(6029);

constexpr auto StorageClassHitObjectAttributeEXT = static_cast<spv::StorageClass>(5411);
constexpr uint32_t FPEncodingBFloat16KHR = 0;
constexpr uint32_t FPEncodingFloat8E4M3EXT = 4214;
constexpr uint32_t FPEncodingFloat8E5M2EXT = 4215;
constexpr auto DecorationSaturatedToLargestFloat8NormalConversionEXT =
    static_cast<spv::Decoration>(4216);
constexpr uint32_t FPFastMathModeAllowContractMask = 0x10000;

constexpr auto ExecutionModeFPFastMathDefault = static_cast<spv::ExecutionMode>(6028);
// NOLINTEND(readability-identifier-naming, clang-analyzer-optin.core.EnumCastOutOfRange)

} // namespace spvfit::spirv::newer

#endif // SPVFIT_LIB_SPIRV_NEWER_H

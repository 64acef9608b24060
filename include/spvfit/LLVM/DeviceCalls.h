// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a device can do and LLVM IR cannot say, as calls to declared functions.

#ifndef SPVFIT_LLVM_DEVICECALLS_H
#define SPVFIT_LLVM_DEVICECALLS_H

#include "spvfit/Core/Diagnostic.h"
#include "spvfit/Core/Math.h"

#include <llvm/IR/IRBuilder.h>

namespace spvfit {

/// OpenCL's numbering, and that of LLVM's SPIR-V back end for push constants.
enum AddressSpace : uint8_t {
  PrivateSpace = 0,
  GlobalSpace = 1,
  ConstantSpace = 2,
  LocalSpace = 3,
  GenericSpace = 4,
  PushConstantSpace = 13,
};

enum class DeviceCall : uint8_t {
  GlobalId, ///< This and the next four: i32 (i32 axis), with a constant axis below 3.
  LocalId,
  GroupId,
  GroupCount,
  GroupSize,
  WorkDimensions, ///< i32 ()
  Barrier,        ///< void (i32 fences), with a constant mask of Fence.
  MulHigh,        ///< i32 (i32, i32), unsigned.
  Convert,        ///< To a float: (value, i32 Signedness, i32 Rounding). Never native.
  SubgroupQuery,  ///< i32 (i32 spv::BuiltIn), for the four subgroup ids and sizes.
  /// (value, i32 spv::Op, i32 operand), for a scalar and an OpGroupNonUniform opcode. A
  /// shuffle's operand picks the lane. A reduction's is its constant cluster size, or 0.
  Subgroup,
  PackHalves,   ///< i32 (<2 x float>): GLSL's PackHalf2x16, on Vulkan only.
  UnpackHalves, ///< <2 x float> (i32), likewise.
  /// (a float, the second operand or else the first again, i32 MathFunction). Never native.
  Math,
  SubgroupScan,    ///< (value, i32 spv::Op, i32 spv::GroupOperation), inclusive or exclusive.
  SubgroupBallot,  ///< <4 x i32> (i1)
  SubgroupBarrier, ///< As Barrier.
  Range,           ///< i32 (i32 RangeItem, i32 axis), both constant.

  // Only legalization for Vulkan makes these. An image is the position of the kernel's argument.
  PushConstant, ///< i32 (i32 offset)
  ReadImage,    ///< 4 texels (coordinates, i32 image, i32 isSigned, i32 sampler)
  WriteImage,   ///< void (coordinates, i32 image, i32 isSigned, 4 texels)
  ImageSize,    ///< As many i32 as it has coordinates (i32 image)
  Kept,         ///< Of any legal types: stands for a piece of an HLSL module that must not change.
};

/// A sampler is the position of an argument, this plus the binding of a literal one, or none.
inline constexpr uint32_t firstLiteralSampler = 1U << 16;
inline constexpr uint32_t noSampler = ~0U;

enum Fence : uint8_t { LocalFence = 1, GlobalFence = 2, ImageFence = 4 };
inline constexpr uint32_t allFences = LocalFence | GlobalFence | ImageFence;

llvm::CallInst *createDeviceCall(llvm::IRBuilderBase &builder, DeviceCall kind, llvm::Type *result,
                                 llvm::ArrayRef<llvm::Value *> arguments);

/// Converts an integer or a float to a float with the given rounding, whatever
/// the device's own conversion would do.
llvm::Value *createRoundedConversion(llvm::IRBuilderBase &builder, llvm::Value *value,
                                     Signedness signedness, llvm::Type *to, Rounding rounding);

/// The core's recipe, whatever instruction the device has.
llvm::Value *createMathCall(llvm::IRBuilderBase &builder, MathFunction function,
                            llvm::ArrayRef<llvm::Value *> operands);

/// The instruction that a call of Subgroup, SubgroupScan or SubgroupBallot stands for.
struct GroupInstruction {
  uint32_t opcode;
  /// The spv::GroupOperation, for a reduction or a scan.
  std::optional<uint32_t> extent;
  /// Those after the scope and the extent.
  llvm::SmallVector<llvm::Value *, 2> operands;
};
GroupInstruction groupInstructionOf(const llvm::CallInst &call);

std::optional<DeviceCall> deviceCallOf(const llvm::Value &value);

/// Input may hold device calls too. This refuses any that is not as described above.
Status checkDeviceCalls(const llvm::Module &module);

/// An operand that is known to be a constant.
inline uint32_t immediateOf(const llvm::Instruction &call, unsigned position) {
  return llvm::cast<llvm::ConstantInt>(call.getOperand(position))->getZExtValue();
}

inline bool isKernel(const llvm::Function &function) {
  return function.getCallingConv() == llvm::CallingConv::SPIR_KERNEL && !function.isDeclaration();
}

} // namespace spvfit

#endif // SPVFIT_LLVM_DEVICECALLS_H

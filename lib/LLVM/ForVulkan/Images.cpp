// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// OpenCL C's image functions as device calls, which name their image and sampler by number.

#include "Specialize.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "LLVM/Handles.h"
#include "LLVM/Stages.h"
#include "LLVM/Types.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace spvfit {
namespace {

constexpr const char *unknownHandle =
    "on Vulkan an image or a sampler must be one argument of the kernel, or a constant";

std::optional<uint32_t> flagsOfLiteral(const Value &sampler) {
  const auto *call = dyn_cast<CallInst>(&sampler);
  if (call == nullptr || call->getCalledFunction()->getName() != samplerInitializer ||
      call->arg_size() != 1 || !isa<ConstantInt>(call->getArgOperand(0)))
    return std::nullopt;
  return immediateOf(*call, 0);
}

class ImageCall {
public:
  ImageCall(CallInst &call, unsigned position, KernelInfo &kernel, Reflection &reflection)
      : call(call), builder(&call), position(position), kernel(kernel),
        argument(kernel.arguments[position]), reflection(reflection) {
    argument.isUsed = true;
  }

  Result<Value *> lower(const ImageBuiltin &builtin) {
    if (builtin.kind == ImageBuiltin::Kind::Query)
      return query(builtin.suffix);
    const bool isWrite = builtin.kind == ImageBuiltin::Kind::Write;
    const bool isSampled =
        !isWrite && call.arg_size() > 1 && isSampler(call.getArgOperand(1)->getType());
    if (call.arg_size() != (isWrite || isSampled ? 3 : 2))
      return refuse(call, "spvfit has no mipmaps for Vulkan");
    Value *given = call.getArgOperand(isSampled ? 2 : 1);
    Type *texel = (isWrite ? call.getArgOperand(2) : &call)->getType();
    const bool isWritable = argument.image.access != ImageAccess::Read;
    if (laneCount(given->getType()) < numCoordinates() ||
        given->getType()->getScalarSizeInBits() != 32 || texel->getScalarSizeInBits() != 32 ||
        (laneCount(texel) != 4 && !texel->isFloatTy()) ||
        (isWrite ? !isWritable : argument.image.access == ImageAccess::Write) ||
        (isSampled ? isWritable || argument.image.isBuffer
                   : !given->getType()->isIntOrIntVectorTy()))
      return refuse(call, "it has a builtin's name, but other types and no definition");

    Value *coordinates = firstLanes(given, numCoordinates());
    Value *isSigned = builder.getInt32(builtin.suffix == "i" ? 1 : 0);
    if (isWrite) {
      Value *value = call.getArgOperand(2); // A depth is the first of four channels.
      return createDeviceCall(builder, DeviceCall::WriteImage, builder.getVoidTy(),
                              {coordinates, number(), isSigned,
                               texel->isVectorTy() ? value : builder.CreateVectorSplat(4, value)});
    }
    const Result<uint32_t> sampler = isSampled ? prepareSampling(coordinates) : noSampler;
    if (!sampler)
      return sampler.error();
    return firstLanes(
        createDeviceCall(builder, DeviceCall::ReadImage, withLanes(texel->getScalarType(), 4),
                         {coordinates, number(), isSigned, builder.getInt32(*sampler)}),
        laneCount(texel));
  }

private:
  unsigned numCoordinates() const {
    return argument.image.numAxes + (argument.image.isArray ? 1 : 0);
  }
  Value *number() { return builder.getInt32(position); }

  Value *firstLanes(Value *value, unsigned count) {
    if (laneCount(value->getType()) == count)
      return value;
    return count == 1 ? builder.CreateExtractElement(value, builder.getInt32(0))
                      : builder.CreateShuffleVector(value, createSequentialMask(0, count, 0));
  }

  Value *sizeAlong(unsigned axis) {
    Value *sizes = createDeviceCall(builder, DeviceCall::ImageSize,
                                    withLanes(builder.getInt32Ty(), numCoordinates()), number());
    return numCoordinates() == 1 ? sizes
                                 : builder.CreateExtractElement(sizes, builder.getInt32(axis));
  }

  Value *pushed(uint32_t offset) {
    return createDeviceCall(builder, DeviceCall::PushConstant, builder.getInt32Ty(),
                            builder.getInt32(offset));
  }

  Result<Value *> query(StringRef what) {
    Type *type = call.getType();
    if (what.starts_with("channel_") && argument.formatOffset && type->isIntegerTy(32))
      return pushed(*argument.formatOffset + (what == "channel_order" ? 0 : 4));
    if (what == "dim" && type->isVectorTy() && laneCount(type) >= argument.image.numAxes &&
        type->isIntOrIntVectorTy(32)) {
      Value *sizes = Constant::getNullValue(type);
      for (unsigned axis = 0; axis < argument.image.numAxes; ++axis)
        sizes = builder.CreateInsertElement(sizes, sizeAlong(axis), builder.getInt32(axis));
      return sizes;
    }
    const unsigned axis = StringSwitch<unsigned>(what)
                              .Case("width", 0)
                              .Case("height", 1)
                              .Case("depth", 2)
                              .Case("array_size", argument.image.numAxes)
                              .Default(numCoordinates());
    if (axis >= numCoordinates() || !type->isIntegerTy())
      return refuse(call, "spvfit has no such query for Vulkan");
    return builder.CreateZExtOrTrunc(sizeAlong(axis), type);
  }

  /// For a sampler that the host normalizes although the source's may not be. A nearest texel is
  /// named by its centre, where the division's error cannot matter.
  Value *normalized(Value *coordinates, Value *flags) {
    auto has = [&](uint32_t flag) {
      return builder.CreateIsNotNull(builder.CreateAnd(flags, flag));
    };
    const bool isVector = coordinates->getType()->isVectorTy();
    for (unsigned axis = 0; axis < argument.image.numAxes; ++axis) {
      Value *given = isVector ? builder.CreateExtractElement(coordinates, builder.getInt32(axis))
                              : coordinates;
      Value *centre = builder.CreateFAdd(builder.CreateUnaryIntrinsic(Intrinsic::floor, given),
                                         ConstantFP::get(given->getType(), 0.5));
      Value *texels = builder.CreateSelect(has(FilterLinear), given, centre);
      Value *fraction =
          builder.CreateFDiv(texels, builder.CreateUIToFP(sizeAlong(axis), given->getType()));
      Value *chosen = builder.CreateSelect(has(NormalizedCoordinates), given, fraction);
      coordinates = isVector
                        ? builder.CreateInsertElement(coordinates, chosen, builder.getInt32(axis))
                        : chosen;
    }
    return coordinates;
  }

  /// Makes the coordinates floats that suit the sampler, and gives its number.
  Result<uint32_t> prepareSampling(Value *&coordinates) {
    if (coordinates->getType()->isIntOrIntVectorTy())
      coordinates = builder.CreateSIToFP(
          coordinates, coordinates->getType()->getWithNewType(builder.getFloatTy()));
    const Value &sampler = *call.getArgOperand(1);
    if (std::optional<uint32_t> flags = flagsOfLiteral(sampler)) {
      if (argument.image.needsNormalizedSampler() && (*flags & NormalizedCoordinates) == 0) {
        coordinates = normalized(coordinates, builder.getInt32(*flags));
        *flags |= NormalizedCoordinates;
      }
      std::vector<uint32_t> &literals = reflection.literalSamplers;
      if (!is_contained(literals, *flags))
        literals.push_back(*flags);
      return static_cast<uint32_t>(firstLiteralSampler +
                                   (find(literals, *flags) - literals.begin()));
    }
    const std::optional<unsigned> given = argumentPositionOf(sampler);
    if (!given || *given >= kernel.arguments.size())
      return refuse(call, unknownHandle);
    kernel.arguments[*given].isUsed = true;
    if (const std::optional<uint32_t> offset = kernel.arguments[*given].flagsOffset)
      coordinates = normalized(coordinates, pushed(*offset));
    return *given;
  }

  CallInst &call;
  IRBuilder<> builder;
  unsigned position;
  KernelInfo &kernel;
  ArgumentInfo &argument;
  Reflection &reflection;
};

} // namespace

Status lowerImages(Function &function, Reflection &reflection) {
  Function *owner = kernelOf(function);
  if (owner == nullptr)
    return Success{};
  KernelInfo &kernel =
      *std::ranges::find(reflection.kernels, owner->getName().str(), &KernelInfo::name);
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *call = dyn_cast<CallInst>(&instruction);
    const std::optional<ImageBuiltin> builtin =
        call != nullptr ? imageBuiltinOf(*call) : std::nullopt;
    if (!builtin)
      continue;
    const std::optional<unsigned> position = argumentPositionOf(*call->getArgOperand(0));
    if (!position || *position >= kernel.arguments.size() ||
        kernel.arguments[*position].kind != ArgumentKind::Image)
      return refuse(*call, unknownHandle);
    const Result<Value *> value = ImageCall(*call, *position, kernel, reflection).lower(*builtin);
    if (!value)
      return value.error();
    if (!call->getType()->isVoidTy())
      call->replaceAllUsesWith(*value);
    call->eraseFromParent();
  }
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (instruction.use_empty() && (argumentPositionOf(instruction) || flagsOfLiteral(instruction)))
      instruction.eraseFromParent();
  return Success{};
}

} // namespace spvfit

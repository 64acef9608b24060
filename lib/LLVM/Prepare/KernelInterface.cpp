// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Describes a kernel's arguments. The layout follows from the
// signature alone; docs/kernel-interface.md is the contract.

#include "spvfit/Core/Limits.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "LLVM/Handles.h"
#include "LLVM/Stages.h"
#include "LLVM/Types.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/Constants.h>

using namespace llvm;

namespace spvfit {
namespace {

constexpr unsigned wordBytes = 4;

/// Empty if Clang did not record it.
StringRef recordedFor(const Argument &argument, StringRef kind) {
  const MDNode *entries = argument.getParent()->getMetadata(kind);
  if (entries == nullptr || argument.getArgNo() >= entries->getNumOperands())
    return {};
  const auto *text = dyn_cast_or_null<MDString>(entries->getOperand(argument.getArgNo()));
  return text != nullptr ? text->getString() : StringRef();
}

StringRef sourceTypeOf(const Argument &argument) {
  return recordedFor(argument, "kernel_arg_base_type");
}

/// Of the argument, or of what it points to.
std::optional<Scalar> declaredScalarOf(const Argument &argument) {
  return StringSwitch<std::optional<Scalar>>(sourceTypeOf(argument).take_while(isAlpha))
      .Cases({"char", "uchar"}, Scalar::integer(8))
      .Cases({"short", "ushort"}, Scalar::integer(16))
      .Cases({"int", "uint"}, Scalar::integer(32))
      .Cases({"long", "ulong"}, Scalar::integer(64))
      .Case("half", Scalar::f16())
      .Case("float", Scalar::f32())
      .Case("double", Scalar::f64())
      .Default(std::nullopt);
}

std::string scalarTypeOf(const Argument &argument) {
  if (const std::optional<Scalar> declared = declaredScalarOf(argument))
    return sourceTypeOf(argument).starts_with("u") ? "u" + std::to_string(declared->width)
                                                   : declared->name();
  const Type *type = argument.getType();
  if (!type->isIntOrIntVectorTy() && !type->isFPOrFPVectorTy())
    return {};
  const Scalar scalar = scalarOf(type);
  if (scalar.isFloat() || type->isVectorTy())
    return scalar.name();
  return Scalar::integer(
             argument.getParent()->getDataLayout().getTypeAllocSizeInBits(argument.getType()))
      .name();
}

Status checkArgument(const Argument &argument, const std::string &name) {
  auto refusal = [&](const std::string &reason) {
    return Diagnostic{"cannot compile argument '" + name + "' of kernel '" +
                          argument.getParent()->getName().str() + "': " + reason,
                      locationOf(argument)};
  };
  const StringRef source = sourceTypeOf(argument);
  Type *type = argument.getType();
  if (type->isTargetExtTy())
    return refusal((source.empty() || argument.getType()->getTargetExtName() == "spirv.Pipe"
                        ? type->getTargetExtName()
                        : source)
                       .str() +
                   ": pipes, queues, events and multisampled images are not supported on Vulkan");
  if ((source.starts_with("image") && source.ends_with("_t")) || source == "sampler_t")
    return refusal(source.str() + ": images and samplers must have LLVM's target types, as they do "
                                  "from Clang 17 on; compile the source again");
  Type *valueType = valueTypeOf(argument);
  if (valueType != nullptr &&
      (!valueType->isSized() || valueType->isScalableTy() ||
       argument.getParent()->getDataLayout().getTypeAllocSize(valueType) > maxVariableBytes))
    return refusal(typeName(*valueType) + " is too large to pass by value; pass a buffer");
  return Success{};
}

Result<std::optional<WorkgroupSize>> requiredSizeOf(const Function &kernel) {
  const MDNode *sizes = kernel.getMetadata("reqd_work_group_size");
  if (sizes == nullptr)
    return std::optional<WorkgroupSize>();
  WorkgroupSize size{1, 1, 1};
  for (auto [axis, operand] : zip(size, sizes->operands())) {
    const auto *value = mdconst::dyn_extract_or_null<ConstantInt>(operand);
    if (value == nullptr || value->isZero() || !value->getValue().isIntN(32))
      return Diagnostic{"reqd_work_group_size needs positive 32-bit integers", locationOf(kernel)};
    axis = value->getZExtValue();
  }
  return std::optional(size);
}

void describeAttributes(const Function &kernel, KernelInfo &info) {
  SmallVector<std::string> attributes;
  for (StringRef name :
       {"reqd_work_group_size", "work_group_size_hint", "intel_reqd_sub_group_size"}) {
    const MDNode *node = kernel.getMetadata(name);
    SmallVector<std::string> numbers;
    for (const MDOperand &operand : node != nullptr ? node->operands() : ArrayRef<MDOperand>())
      if (const auto *number = mdconst::dyn_extract_or_null<ConstantInt>(operand)) {
        numbers.push_back(utostr(number->getLimitedValue()));
        if (name.starts_with("intel"))
          info.requiredSubgroupSize = number->getLimitedValue(UINT32_MAX);
      }
    if (!numbers.empty())
      attributes.push_back((name + "(" + join(numbers, ",") + ")").str());
  }
  info.attributes = join(attributes, " ");
}

/// Returns false for an argument that is neither an image nor a sampler.
bool describeHandle(const Argument &argument, ArgumentInfo &described) {
  if (const std::optional<ImageInfo> image = describeImage(argument.getType())) {
    described.kind = ArgumentKind::Image;
    described.image = *image;
    described.scalarType = texelTypeOf(argument);
  } else if (isSampler(argument.getType())) {
    described.kind = ArgumentKind::Sampler;
  }
  return described.hasBinding();
}

/// Vulkan has no query for an image's format, or for a sampler's state.
void reserveHandleWords(const Function &kernel, KernelInfo &info) {
  const bool asksForFormats = any_of(*kernel.getParent(), [](const Function &function) {
    return function.getName().contains("get_image_channel_") && !function.use_empty();
  });
  const bool normalizes = any_of(info.arguments, [](const ArgumentInfo &argument) {
    return argument.kind == ArgumentKind::Image && argument.image.access == ImageAccess::Read &&
           argument.image.needsNormalizedSampler();
  });
  for (ArgumentInfo &argument : info.arguments)
    if (argument.kind == ArgumentKind::Image && asksForFormats)
      argument.formatOffset = std::exchange(info.headerBytes, info.headerBytes + 2 * wordBytes);
    else if (argument.kind == ArgumentKind::Sampler && normalizes)
      argument.flagsOffset = std::exchange(info.headerBytes, info.headerBytes + wordBytes);
}

/// clspv's is that of the declared type. Where that is not known, 1 suits any size in bytes.
uint32_t elementSizeOf(const Argument &argument, const InterfaceOptions &interface) {
  if (!interface.followsClspv)
    return std::max<uint64_t>(argument.getParamAlign().valueOrOne().value(), wordBytes);
  Type *pointee = declaredPointeeOf(argument);
  return pointee != nullptr ? argument.getParent()->getDataLayout().getTypeAllocSize(pointee) : 1;
}

Status layOutValues(const Function &kernel, const Target &target, KernelInfo &info) {
  if (target.traits().hasDescriptors)
    reserveHandleWords(kernel, info);
  if (info.headerBytes > target.maxPushConstantBytes)
    return Diagnostic{"kernel '" + info.name + "' needs " + utostr(info.headerBytes) +
                          " bytes of push constants for its range, images and samplers, which is "
                          "past the limit of " +
                          utostr(target.maxPushConstantBytes),
                      locationOf(kernel)};
  for (auto [argument, described] : zip(kernel.args(), info.arguments))
    if (Type *type = valueTypeOf(argument); type != nullptr && !type->isTargetExtTy()) {
      described.offset =
          alignTo(std::max(info.valueBytes, info.headerBytes), naturalAlignment(argument, type));
      described.size = kernel.getDataLayout().getTypeAllocSize(type);
      described.unpaddedSize = kernel.getDataLayout().getTypeStoreSize(type);
      info.valueBytes = described.offset + described.size;
    }
  info.valueBytes = alignTo(info.valueBytes, wordBytes);
  if (target.traits().hasDescriptors && info.valueBytes > target.maxPushConstantBytes)
    info.valueBinding = count_if(info.arguments, std::mem_fn(&ArgumentInfo::hasBinding));
  return Success{};
}

Result<KernelInfo> describeKernel(const Function &kernel, const Target &target,
                                  const InterfaceOptions &interface, uint32_t rangeBytes) {
  KernelInfo info;
  info.name = kernel.getName();
  if (!kernel.getReturnType()->isVoidTy() || kernel.isVarArg())
    return Diagnostic{"kernel '" + info.name + "' must return void and have a fixed argument list",
                      locationOf(kernel)};
  const Result<std::optional<WorkgroupSize>> required = requiredSizeOf(kernel);
  if (!required)
    return required.error();
  info.requiredWorkgroupSize = *required;
  info.headerBytes = rangeBytes;
  describeAttributes(kernel, info);

  uint32_t binding = 0;
  uint32_t specId = firstLocalArgumentSpecId;
  for (const Argument &argument : kernel.args()) {
    ArgumentInfo &described = info.arguments.emplace_back();
    described.name =
        argument.hasName() ? argument.getName() : recordedFor(argument, "kernel_arg_name");
    if (described.name.empty())
      described.name = std::to_string(argument.getArgNo());
    described.declaration = {recordedFor(argument, "kernel_arg_type").str(),
                             recordedFor(argument, "kernel_arg_type_qual").str(),
                             argument.getType()->isPointerTy() &&
                                 argument.getType()->getPointerAddressSpace() == ConstantSpace};
    if (describeHandle(argument, described)) {
      described.binding = binding++;
      continue;
    }
    if (target.traits().hasHandles && argument.getType()->isTargetExtTy())
      continue;
    if (Status status = checkArgument(argument, described.name);
        !status && target.traits().hasDescriptors)
      return status.error();
    described.scalarType = scalarTypeOf(argument);
    if (valueTypeOf(argument) != nullptr)
      continue;
    if (argument.getType()->getPointerAddressSpace() == LocalSpace) {
      described.kind = ArgumentKind::Local;
      described.specId = specId++;
      described.size = elementSizeOf(argument, interface);
    } else {
      described.kind = ArgumentKind::Buffer;
      described.binding = binding++;
    }
  }
  if (Status status = layOutValues(kernel, target, info); !status)
    return status.error();
  return info;
}

} // namespace

Type *valueTypeOf(const Argument &argument) {
  if (!argument.getType()->isPointerTy())
    return argument.getType();
  return argument.hasByRefAttr() ? argument.getParamByRefType() : argument.getParamByValType();
}

Type *declaredPointeeOf(const Argument &argument) {
  const std::optional<Scalar> scalar = declaredScalarOf(argument);
  if (!scalar)
    return nullptr;
  // As in "float __attribute__((ext_vector_type(4)))*".
  unsigned lanes = 1;
  sourceTypeOf(argument).drop_until(isDigit).take_while(isDigit).getAsInteger(10, lanes);
  return withLanes(typeOf(*scalar, argument.getContext()), std::clamp(lanes, 1U, maxVectorLanes));
}

Align naturalAlignment(const Argument &argument, Type *type) {
  const DataLayout &layout = argument.getParent()->getDataLayout();
  if (!type->isAggregateType())
    return Align(PowerOf2Ceil(layout.getTypeStoreSize(type)));
  // Only the attribute knows the alignment of a struct that Clang packed.
  const MaybeAlign declared =
      argument.getType()->isPointerTy() ? argument.getParamAlign() : std::nullopt;
  return declared.value_or(layout.getABITypeAlign(type));
}

Result<Reflection> adaptKernels(Module &module, const Target &target,
                                function_ref<void(Function &, const KernelInfo &)> adapt,
                                const InterfaceOptions &interface, uint32_t rangeBytes) {
  Reflection reflection;
  for (Function &kernel : make_early_inc_range(module)) {
    if (!isKernel(kernel))
      continue;
    const Result<KernelInfo> info = describeKernel(kernel, target, interface, rangeBytes);
    if (!info)
      return info.error();
    adapt(kernel, *info);
    reflection.kernels.push_back(*info);
  }
  return reflection;
}

} // namespace spvfit

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Describes a kernel's arguments. The layout follows from the
// signature alone; docs/kernel-interface.md is the contract.

#include "spvfit/Core/Limits.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "LLVM/Stages.h"
#include "LLVM/Types.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/Constants.h>

using namespace llvm;

namespace spvfit {
namespace {

constexpr unsigned wordBytes = 4;

/// The argument's type in OpenCL C, if Clang recorded it.
StringRef sourceTypeOf(const Argument &argument) {
  const MDNode *types = argument.getParent()->getMetadata("kernel_arg_base_type");
  if (types == nullptr || argument.getArgNo() >= types->getNumOperands())
    return {};
  const auto *name = dyn_cast_or_null<MDString>(types->getOperand(argument.getArgNo()));
  return name != nullptr ? name->getString() : StringRef();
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
  if (type->isTargetExtTy() || (source.starts_with("image") && source.ends_with("_t")) ||
      source == "sampler_t")
    return refusal(
        (source.empty() ? typeName(*type) : source.str()) +
        ": images, samplers, pipes and queues are not supported on Vulkan; pass a buffer");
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

Result<KernelInfo> describeKernel(const Function &kernel, const Target &target) {
  KernelInfo info;
  info.name = kernel.getName();
  if (!kernel.getReturnType()->isVoidTy() || kernel.isVarArg())
    return Diagnostic{"kernel '" + info.name + "' must return void and have a fixed argument list",
                      locationOf(kernel)};
  const Result<std::optional<WorkgroupSize>> required = requiredSizeOf(kernel);
  if (!required)
    return required.error();
  info.requiredWorkgroupSize = *required;

  uint32_t binding = 0;
  uint32_t specId = firstLocalArgumentSpecId;
  for (const Argument &argument : kernel.args()) {
    ArgumentInfo &described = info.arguments.emplace_back();
    described.name =
        argument.hasName() ? argument.getName().str() : std::to_string(argument.getArgNo());
    if (target.traits().hasHandles && argument.getType()->isTargetExtTy())
      continue;
    if (Status status = checkArgument(argument, described.name);
        !status && target.traits().hasDescriptors)
      return status.error();
    described.scalarType = scalarTypeOf(argument);
    if (Type *type = valueTypeOf(argument)) {
      described.offset = alignTo(info.valueBytes, naturalAlignment(argument, type));
      described.size = kernel.getDataLayout().getTypeAllocSize(type);
      described.unpaddedSize = kernel.getDataLayout().getTypeStoreSize(type);
      info.valueBytes = described.offset + described.size;
    } else if (argument.getType()->getPointerAddressSpace() == LocalSpace) {
      described.kind = ArgumentKind::Local;
      described.specId = specId++;
      described.size = std::max<uint64_t>(argument.getParamAlign().valueOrOne().value(), wordBytes);
    } else {
      described.kind = ArgumentKind::Buffer;
      described.binding = binding++;
    }
  }
  info.valueBytes = alignTo(info.valueBytes, wordBytes);
  if (target.traits().hasDescriptors && info.valueBytes > target.maxPushConstantBytes)
    info.valueBinding = binding;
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
                                function_ref<void(Function &, const KernelInfo &)> adapt) {
  Reflection reflection;
  for (Function &kernel : make_early_inc_range(module)) {
    if (!isKernel(kernel))
      continue;
    const Result<KernelInfo> info = describeKernel(kernel, target);
    if (!info)
      return info.error();
    adapt(kernel, *info);
    reflection.kernels.push_back(*info);
  }
  return reflection;
}

} // namespace spvfit

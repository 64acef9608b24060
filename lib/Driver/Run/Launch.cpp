// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Driver/Launch.h"

#include "ImageFormats.h"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace spvfit {
namespace {

WorkgroupSize threeAxes(const std::vector<uint32_t> &sizes) {
  WorkgroupSize result{1, 1, 1};
  std::copy_n(sizes.begin(), std::min(sizes.size(), result.size()), result.begin());
  return result;
}

std::string format(const WorkgroupSize &size) {
  return std::to_string(size[0]) + "," + std::to_string(size[1]) + "," + std::to_string(size[2]);
}

Status setGrid(Dispatch &dispatch, const KernelInfo &kernel, const Launch &launch) {
  constexpr uint32_t usualWorkgroupSize = 64;
  const WorkgroupSize global = threeAxes(launch.globalSize);
  const WorkgroupSize local =
      launch.localSize.empty() ? kernel.requiredWorkgroupSize.value_or(
                                     WorkgroupSize{std::gcd(global[0], usualWorkgroupSize), 1, 1})
                               : threeAxes(launch.localSize);
  if (kernel.requiredWorkgroupSize && local != *kernel.requiredWorkgroupSize)
    return Diagnostic{"the kernel requires a workgroup size of " +
                      format(*kernel.requiredWorkgroupSize) + ", not " + format(local)};
  for (uint32_t axis = 0; axis < local.size(); ++axis) {
    if (local[axis] == 0 || global[axis] % local[axis] != 0)
      return Diagnostic{"the workgroup size " + format(local) +
                        " does not divide the global size " + format(global)};
    dispatch.workgroups[axis] = global[axis] / local[axis];
  }
  dispatch.workgroupSize = local;
  dispatch.dimensions = static_cast<unsigned>(launch.globalSize.size());
  return Success{};
}

Status bind(Dispatch &dispatch, const KernelInfo &kernel, const ArgumentInfo &argument,
            Bytes bytes) {
  const std::string subject =
      "argument '" + argument.name + "' has " + std::to_string(bytes.size()) + " bytes";
  if (argument.hasBinding()) {
    if (argument.kind == ArgumentKind::Buffer && kernel.maxBufferBytes &&
        bytes.size() > *kernel.maxBufferBytes)
      return Diagnostic{subject + ", but the kernel can address only " +
                        std::to_string(*kernel.maxBufferBytes)};
    // A finished shader may leave gaps between its bindings.
    dispatch.buffers.resize(std::max<size_t>(dispatch.buffers.size(), argument.binding));
    dispatch.buffers.push_back(std::exchange(bytes, {}));
  } else if (argument.kind == ArgumentKind::Value) {
    if (bytes.size() != argument.size && (bytes.empty() || bytes.size() != argument.unpaddedSize))
      return Diagnostic{subject + ", but the kernel takes " + std::to_string(argument.size)};
    bytes.resize(argument.size);
  }

  if (dispatch.api == Api::OpenCL)
    dispatch.arguments.emplace_back(argument.kind, std::move(bytes));
  else if (argument.kind == ArgumentKind::Value)
    std::ranges::copy(bytes, dispatch.pushConstants.begin() + argument.offset);
  else if (argument.kind == ArgumentKind::Local)
    dispatch.specialization[argument.specId] =
        std::max(divideCeil(static_cast<unsigned>(bytes.size()), argument.size), 1U);
  return Success{};
}

void pushWord(Dispatch &dispatch, uint32_t offset, uint32_t word) {
  std::memcpy(&dispatch.pushConstants[offset], &word, sizeof word);
}

/// For an argument that has been bound.
Status describeHandle(Dispatch &dispatch, const ArgumentInfo &argument, const Texels *texels) {
  Bytes &bytes = dispatch.buffers[argument.binding];
  Descriptor &descriptor =
      dispatch.descriptors[argument.binding] = {0, argument.binding, argument.kind, argument.image};
  if (argument.kind == ArgumentKind::Sampler) {
    bytes.resize(sizeof(uint32_t));
    if (argument.flagsOffset) {
      pushWord(dispatch, *argument.flagsOffset, bytes[0]);
      bytes[0] |= NormalizedCoordinates;
    }
    return Success{};
  }
  if (texels == nullptr ||
      bytes.size() != std::accumulate(texels->extent.begin(), texels->extent.end(),
                                      uint64_t{texels->bytesPerTexel()} * texels->numLayers,
                                      std::multiplies()))
    return Diagnostic{"argument '" + argument.name +
                      "' is an image, and needs texels that fill its bytes"};
  descriptor.texels = *texels;
  if (argument.formatOffset) {
    pushWord(dispatch, *argument.formatOffset, texels->channelOrder());
    pushWord(dispatch, *argument.formatOffset + 4, static_cast<uint32_t>(texels->type));
  }
  return Success{};
}

void bindModuleResources(Dispatch &dispatch, const Reflection &reflection) {
  auto append = [&](Descriptor descriptor, Bytes bytes) {
    dispatch.descriptors[dispatch.buffers.size()] = descriptor;
    dispatch.buffers.push_back(std::move(bytes));
  };
  for (uint32_t binding = 0; binding < reflection.literalSamplers.size(); ++binding)
    append({reflection.samplerSet, binding, ArgumentKind::Sampler},
           {static_cast<uint8_t>(reflection.literalSamplers[binding]), 0, 0, 0});
  if (!reflection.tables.empty())
    append({reflection.tableSet, 0}, reflection.tables);
}

} // namespace

Result<const KernelInfo *> findKernel(const Reflection &reflection, std::string_view name) {
  std::string names;
  for (const KernelInfo &kernel : reflection.kernels) {
    if (kernel.name == name || (name.empty() && reflection.kernels.size() == 1))
      return &kernel;
    names += " " + kernel.name;
  }
  return Diagnostic{"choose a kernel with --kernel; the module has:" + names};
}

Result<Dispatch> prepareDispatch(const Compiled &compiled, const KernelInfo &kernel,
                                 const Target &target, const Launch &launch) {
  Dispatch dispatch;
  dispatch.device = launch.device;
  dispatch.setTarget(target);
  dispatch.module.assign(compiled.output.begin(), compiled.output.end());
  dispatch.entryPoint = kernel.name;

  if (Status status = setGrid(dispatch, kernel, launch); !status)
    return status.error();
  if (compiled.reflection.specializesWorkgroupSize)
    for (uint32_t axis = 0; axis < dispatch.workgroupSize.size(); ++axis)
      dispatch.specialization[axis] = dispatch.workgroupSize[axis];
  if (compiled.reflection.specializesWorkDimensions)
    dispatch.specialization[workDimensionsSpecId] = dispatch.dimensions;

  dispatch.pushConstants.resize(std::max(kernel.valueBytes, kernel.headerBytes));
  for (size_t i = 0; i < kernel.arguments.size(); ++i) {
    const ArgumentInfo &argument = kernel.arguments[i];
    Status status = bind(dispatch, kernel, argument, launch.arguments[i]);
    if (status && argument.hasBinding() && argument.kind != ArgumentKind::Buffer)
      status = describeHandle(dispatch, argument,
                              launch.images.contains(i) ? &launch.images.at(i) : nullptr);
    if (!status)
      return status.error();
  }
  if (kernel.valueBinding) {
    dispatch.buffers.resize(*kernel.valueBinding);
    dispatch.buffers.push_back(dispatch.pushConstants);
  }
  dispatch.pushConstants.resize(kernel.pushConstantBytes());
  bindModuleResources(dispatch, compiled.reflection);
  dispatch.subgroupSize = kernel.requiredSubgroupSize.value_or(0);
  if (const Status status = dispatch.api == Api::Vulkan ? nameImageFormats(dispatch) : Success{};
      !status)
    return status.error();
  return dispatch;
}

} // namespace spvfit

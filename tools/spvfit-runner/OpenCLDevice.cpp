// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Devices.h"

#define CL_HPP_TARGET_OPENCL_VERSION 210
#define CL_HPP_MINIMUM_OPENCL_VERSION 210
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

namespace spvfit {
namespace {

/// Those that take SPIR-V.
std::vector<cl::Device> usableDevices() {
  cl_uint count = 0;
  std::vector<cl::Platform> platforms;
  if (clGetPlatformIDs(0, nullptr, &count) == CL_SUCCESS)
    cl::Platform::get(&platforms);
  std::vector<cl::Device> usable;
  for (const cl::Platform &platform : platforms) {
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    for (const cl::Device &device : devices)
      if (size_t size = 0;
          clGetDeviceInfo(device(), CL_DEVICE_IL_VERSION, 0, nullptr, &size) == CL_SUCCESS &&
          size > 1)
        usable.push_back(device);
  }
  return usable;
}

DeviceInfo describe(const cl::Device &device) {
  using enum Capability;
  DeviceInfo info{device.getInfo<CL_DEVICE_NAME>(),
                  0,
                  device.getInfo<CL_DEVICE_TYPE>() == CL_DEVICE_TYPE_CPU,
                  {Int8, Int16}};
  const std::string features =
      device.getInfo<CL_DEVICE_PROFILE>() + " " + device.getInfo<CL_DEVICE_EXTENSIONS>();
  for (auto [feature, capability] : {std::pair{"FULL_PROFILE", Int64},
                                     {"cles_khr_int64", Int64},
                                     {"cl_khr_fp16", Float16},
                                     {"cl_khr_fp64", Float64},
                                     {"cl_khr_int64_extended_atomics", Int64Atomics}})
    if (features.find(feature) != std::string::npos)
      info.capabilities.push_back(capability);
  return info;
}

std::vector<DeviceInfo> describe(const std::vector<cl::Device> &devices) {
  std::vector<DeviceInfo> infos;
  infos.reserve(devices.size());
  for (const cl::Device &device : devices)
    infos.push_back(describe(device));
  return infos;
}

template <typename Size> cl::NDRange rangeOf(const Dispatch &dispatch, Size size) {
  if (dispatch.dimensions == 1)
    return {size(0)};
  return dispatch.dimensions == 2 ? cl::NDRange(size(0), size(1))
                                  : cl::NDRange(size(0), size(1), size(2));
}

/// As OpenCL counts them, with the layers along the axis after the last.
cl::array<size_t, 3> regionOf(const Descriptor &descriptor) {
  const auto [width, height, depth] = descriptor.texels.extent;
  cl::array<size_t, 3> region{width, height, depth};
  if (descriptor.image.isArray)
    region[descriptor.image.numAxes] = descriptor.texels.numLayers;
  return region;
}

cl::Memory createImage(const cl::Context &context, const Descriptor &descriptor, Bytes &contents) {
  const cl::ImageFormat format(descriptor.texels.channelOrder(),
                               static_cast<cl_channel_type>(descriptor.texels.type));
  const auto [x, y, z] = regionOf(descriptor);
  constexpr cl_mem_flags flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
  const ImageInfo &image = descriptor.image;
  if (image.isBuffer)
    return cl::Image1DBuffer(context, CL_MEM_READ_WRITE, format, x,
                             cl::Buffer(context, flags, contents.size(), contents.data()));
  if (image.numAxes == 3)
    return cl::Image3D(context, flags, format, x, y, z, 0, 0, contents.data());
  if (image.numAxes == 2 && image.isArray)
    return cl::Image2DArray(context, flags, format, z, x, y, 0, 0, contents.data());
  if (image.numAxes == 2)
    return cl::Image2D(context, flags, format, x, y, 0, contents.data());
  if (image.isArray)
    return cl::Image1DArray(context, flags, format, y, x, 0, contents.data());
  return cl::Image1D(context, flags, format, x, contents.data());
}

cl::Sampler createSampler(const cl::Context &context, uint32_t flags) {
  return {context, (flags & NormalizedCoordinates) != 0 ? cl_bool{CL_TRUE} : cl_bool{CL_FALSE},
          CL_ADDRESS_NONE + (flags & AddressingMask) / 2,
          (flags & FilterLinear) != 0 ? cl_filter_mode{CL_FILTER_LINEAR}
                                      : cl_filter_mode{CL_FILTER_NEAREST}};
}

std::vector<Bytes> run(const cl::Device &device, const Dispatch &dispatch) {
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  const cl::Program program(context,
                            std::vector<char>(dispatch.module.begin(), dispatch.module.end()));
  program.build();
  cl::Kernel kernel(program, dispatch.entryPoint.c_str());

  std::vector<Bytes> results = dispatch.buffers;
  // These three are by position in the dispatch's buffers.
  std::map<uint32_t, cl::Buffer> buffers;
  std::map<uint32_t, cl::Memory> images;
  std::map<uint32_t, cl::Sampler> samplers;
  for (cl_uint position = 0; position < dispatch.arguments.size(); ++position) {
    const auto &[kind, bytes] = dispatch.arguments[position];
    const uint32_t next = buffers.size() + images.size() + samplers.size();
    if (kind == ArgumentKind::Buffer) {
      const auto shared = dispatch.sharedBuffers.find(next);
      buffers[next] = shared != dispatch.sharedBuffers.end()
                          ? buffers.at(shared->second)
                          : cl::Buffer(context, CL_MEM_COPY_HOST_PTR, results[next].size(),
                                       results[next].data());
      kernel.setArg(position, buffers[next]);
    } else if (kind == ArgumentKind::Image) {
      kernel.setArg(
          position,
          images.emplace(next, createImage(context, dispatch.descriptorAt(next), results[next]))
              .first->second);
    } else if (kind == ArgumentKind::Sampler) {
      kernel.setArg(position, samplers[next] = createSampler(context, results[next].at(0)));
    } else {
      kernel.setArg(position, bytes.size(), kind == ArgumentKind::Local ? nullptr : bytes.data());
    }
  }
  auto offset = [&](size_t axis) { return dispatch.globalOffset[axis]; };
  auto local = [&](size_t axis) { return size_t{dispatch.workgroupSize[axis]}; };
  auto global = [&](size_t axis) { return local(axis) * dispatch.workgroups[axis]; };
  queue.enqueueNDRangeKernel(kernel, rangeOf(dispatch, offset), rangeOf(dispatch, global),
                             rangeOf(dispatch, local));
  for (const auto &[i, buffer] : buffers)
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, results[i].size(), results[i].data());
  for (const auto &[i, image] : images) // Any class of image would do.
    queue.enqueueReadImage(cl::Image2D(image(), /*retainObject=*/true), CL_TRUE,
                           cl::array<size_t, 3>{}, regionOf(dispatch.descriptorAt(i)), 0, 0,
                           results[i].data());
  queue.finish();
  return results;
}

Diagnostic explain(const cl::Error &error) {
  return {std::string("the OpenCL driver failed: ") + error.what() + " gave " +
          std::to_string(error.err())};
}

} // namespace

Result<std::vector<DeviceInfo>> listOpenCLDevices() {
  try {
    return describe(usableDevices());
  } catch (const cl::Error &error) {
    return explain(error);
  }
}

Result<std::vector<Bytes>> runOnOpenCL(const Dispatch &dispatch) {
  // PoCL 7.1 would repeat a load after a loop, even past a store to the same place.
  setenv("POCL_PREGION_VALUE_REMAT", "0", /*overwrite=*/0);
  try {
    const std::vector<cl::Device> devices = usableDevices();
    const Result<size_t> chosen = chooseDevice(describe(devices), dispatch);
    if (!chosen)
      return chosen.error();
    return run(devices[*chosen], dispatch);
  } catch (const cl::BuildError &error) {
    const cl::BuildLogType logs = error.getBuildLog();
    return Diagnostic{"the OpenCL driver refused the module: " +
                      (logs.empty() ? "" : logs.front().second)};
  } catch (const cl::Error &error) {
    return explain(error);
  }
}

} // namespace spvfit

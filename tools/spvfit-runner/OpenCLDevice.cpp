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

std::vector<Bytes> run(const cl::Device &device, const Dispatch &dispatch) {
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  const cl::Program program(context,
                            std::vector<char>(dispatch.module.begin(), dispatch.module.end()));
  program.build();
  cl::Kernel kernel(program, dispatch.entryPoint.c_str());

  std::vector<Bytes> results = dispatch.buffers;
  std::vector<cl::Buffer> buffers;
  for (cl_uint position = 0; position < dispatch.arguments.size(); ++position) {
    const auto &[kind, bytes] = dispatch.arguments[position];
    if (kind == ArgumentKind::Buffer) {
      Bytes &contents = results[buffers.size()];
      const auto shared = dispatch.sharedBuffers.find(buffers.size());
      buffers.push_back(
          shared != dispatch.sharedBuffers.end()
              ? buffers.at(shared->second)
              : cl::Buffer(context, CL_MEM_COPY_HOST_PTR, contents.size(), contents.data()));
      kernel.setArg(position, buffers.back());
    } else {
      kernel.setArg(position, bytes.size(), kind == ArgumentKind::Local ? nullptr : bytes.data());
    }
  }
  auto offset = [&](size_t axis) { return dispatch.globalOffset[axis]; };
  auto local = [&](size_t axis) { return size_t{dispatch.workgroupSize[axis]}; };
  auto global = [&](size_t axis) { return local(axis) * dispatch.workgroups[axis]; };
  queue.enqueueNDRangeKernel(kernel, rangeOf(dispatch, offset), rangeOf(dispatch, global),
                             rangeOf(dispatch, local));
  for (size_t i = 0; i < buffers.size(); ++i)
    queue.enqueueReadBuffer(buffers[i], CL_TRUE, 0, results[i].size(), results[i].data());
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

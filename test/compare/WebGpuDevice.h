// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Dawn or wgpu, in a process that test/WebGPU/Inputs/serve starts.

#ifndef SPVFIT_TEST_COMPARE_WEBGPUDEVICE_H
#define SPVFIT_TEST_COMPARE_WEBGPUDEVICE_H

#include "spvfit/Driver/Launch.h"

#include <cstdio>

namespace spvfit {

class WebGpuDevice {
public:
  /// "dawn", "dawn-f16" and "wgpu-wgsl" take WGSL, and "wgpu" takes SPIR-V.
  explicit WebGpuDevice(std::string given);
  WebGpuDevice(const WebGpuDevice &) = delete;
  WebGpuDevice &operator=(const WebGpuDevice &) = delete;
  ~WebGpuDevice();

  /// wgpu too gets WGSL where spvfit says that it cannot take the SPIR-V.
  Result<Compiled> compile(const Source &source, CompileOptions options,
                           uint32_t workgroupSize) const;
  /// Whether the module is WGSL for that reason.
  bool isFallback(const Compiled &compiled) const;
  /// A forked child may call this too.
  Result<std::vector<Bytes>> run(const Compiled &compiled, const Dispatch &dispatch) const;

  const std::string name;

private:
  pid_t server = 0;
  std::FILE *connection = nullptr;
};

} // namespace spvfit

#endif // SPVFIT_TEST_COMPARE_WEBGPUDEVICE_H

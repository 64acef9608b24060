// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RunKernel.h"

#include "../../tools/spvfit-runner/Devices.h"
#include "Drivers.h"
#include "spvfit/Driver/Launch.h"

#include <cstring>

namespace spvfit {

static Result<std::vector<Bytes>> runHere(const Dispatch &dispatch) {
  keepDriversLoaded();
  return runOnVulkan(dispatch);
}

Result<std::vector<uint64_t>> runKernel(const std::string &source, const Target &target,
                                        const std::string &device, size_t count,
                                        std::span<const std::byte> inputs) {

  CompileOptions options;
  options.target = target;
  const Result<Compiled> compiled = compile({"kernel.cl", source, Language::OpenCLC}, options);
  if (!compiled)
    return compiled.error();
  Launch launch{{Bytes(count * sizeof(uint64_t)), Bytes(inputs.size())},
                {static_cast<uint32_t>(count)},
                {},
                device};
  std::memcpy(launch.arguments[1].data(), inputs.data(), inputs.size());
  const Result<Dispatch> dispatch =
      prepareDispatch(*compiled, compiled->reflection.kernels.front(), target, launch);
  if (!dispatch)
    return dispatch.error();
  // A driver may bring another LLVM, so only a batch that is slow to send is run in this process.
  const bool isLarge = dispatch->api == Api::Vulkan && inputs.size() > 16 << 20;
  const Result<std::vector<Bytes>> buffers = isLarge ? runHere(*dispatch) : runDispatch(*dispatch);
  if (!buffers)
    return buffers.error();
  std::vector<uint64_t> results(count);
  std::memcpy(results.data(), buffers->front().data(), count * sizeof(uint64_t));
  return results;
}

} // namespace spvfit

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "WebGpuRoute.h"

#include "SpirvRoute.h"
#include "spvfit/LLVM/DeviceCalls.h"
#include "LLVM/RequiredSize.h"

using namespace llvm;

namespace spvfit {
namespace {

bool fixesSizes(const CompileOptions &options) {
  return options.target.api() == Api::WebGPU && !options.keepsSizesOpen &&
         options.outputKind != OutputKind::Wgsl;
}

bool isFor(uint32_t id, StringRef assignment) { return assignment.starts_with(utostr(id) + "="); }

} // namespace

Status fixWorkgroupSizes(Module &module, const CompileOptions &options) {
  if (!fixesSizes(options))
    return Success{};
  WorkgroupSize size{64, 1, 1};
  for (StringRef assignment : options.frozenConstants)
    for (auto [axis, length] : enumerate(size))
      if (isFor(axis, assignment) &&
          (assignment.split('=').second.getAsInteger(0, length) || length == 0))
        return Diagnostic{"--spec " + assignment.str() +
                          ": a workgroup's size is a positive number"};
  for (Function &kernel : make_filter_range(module, isKernel))
    if (!kernel.hasMetadata("reqd_work_group_size"))
      requireWorkgroupSize(kernel, size);
  return Success{};
}

Result<std::string> finishForWebGpu(const spirv::Words &words, const std::string &path,
                                    CompileOptions options, Compiled &compiled) {
  std::vector<std::string> &frozen = options.frozenConstants;
  for (uint32_t axis = 0; fixesSizes(options) && axis < firstLocalArgumentSpecId; ++axis)
    std::erase_if(frozen, std::bind_front(isFor, axis));
  for (const KernelInfo &kernel : compiled.reflection.kernels)
    for (const ArgumentInfo &argument : kernel.arguments)
      if (argument.kind == ArgumentKind::Local && fixesSizes(options) &&
          none_of(frozen, std::bind_front(isFor, argument.specId)))
        return Diagnostic{"wgpu cannot specialize the length of '" + argument.name +
                              "' in SPIR-V; give it with --spec " + utostr(argument.specId) +
                              "=ELEMENTS, or use WGSL",
                          {path}};
  const Result<Compiled> conformed =
      compileFromSpirv({path, *formatSpirv(words, {}), Language::Spirv}, options, nullptr);
  if (!conformed)
    return conformed.error();
  compiled.reflection.webGpu = conformed->reflection.webGpu;
  append_range(compiled.warnings, conformed->warnings);
  return conformed->output;
}

} // namespace spvfit

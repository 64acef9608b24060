// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// spvfit-compare runs every kernel of a file on the CPU and, through spvfit, on
// devices with and without native types. All buffers must end up the same.

#include "CpuReference.h"
#include "WebGpuDevice.h"
#include "spvfit/Driver/Files.h"
#include "spvfit/Driver/Launch.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Path.h>

#include <random>

using namespace llvm;

namespace spvfit {
namespace {

constexpr unsigned invocations = 64;

struct Setup {
  StringRef name;
  const char *device;
  const char *environment;
  std::vector<Capability> capabilities;
};

std::vector<Setup> allSetups() {
  using enum Capability;
  return {
      {"plain", "swiftshader", "vulkan1.1", {}},
      {"oldest", "swiftshader", "vulkan1.0", {}},
      {"newest", "swiftshader", "vulkan1.3", {}},
      {"native",
       "llvmpipe",
       "vulkan1.1",
       {Int8, Int16, Int64, StorageBuffer8BitAccess, StorageBuffer16BitAccess}},
      {"arithmetic", "llvmpipe", "vulkan1.2", {Int8, Int16, Int64, Int64Atomics}},
      {"storage", "llvmpipe", "vulkan1.0", {StorageBuffer8BitAccess, StorageBuffer16BitAccess}},
      {"opencl", "", "opencl2.2", {}},
      {"floats", "llvmpipe", "vulkan1.1", {Float16, Float64, StorageBuffer16BitAccess}},
      {"dawn", "", "webgpu", {}},
      {"dawn-f16", "", "webgpu", {Float16}},
      {"wgpu", "", "webgpu", {}},
      {"wgpu-wgsl", "", "webgpu", {}},
  };
}

struct Flags {
  cl::opt<std::string> path{cl::Positional, cl::Required, cl::desc("FILE.cl or FILE.ll")};
  cl::list<std::string> setups{"on", cl::CommaSeparated, cl::desc("By default plain,native")};
  cl::opt<unsigned> bytes{"bytes", cl::init(1U << 16), cl::desc("The size of each buffer")};
  cl::opt<unsigned> level{"O", cl::Prefix};
  cl::opt<unsigned> indexWidth{"index-width"};
  cl::opt<std::string> standard{"cl-std", cl::init("CL1.2")};
  cl::list<std::string> defines{"D", cl::Prefix};
};

/// Runs of equal bytes put carries, signs and zero words at every width.
Bytes noise(size_t size, std::mt19937 &random) {
  constexpr std::array<uint8_t, 6> edges{0, 0, 0xFF, 0xFF, 0x80, 0x7F};
  Bytes bytes;
  while (bytes.size() < size) {
    const bool isEdge = random() % 3 == 0;
    const uint8_t edge = edges[random() % edges.size()];
    for (unsigned run = 1 + random() % 9; run > 0 && bytes.size() < size; --run)
      bytes.push_back(isEdge ? edge : random());
  }
  return bytes;
}

Status compareKernel(CpuReference &reference, const Compiled &compiled, const KernelInfo &kernel,
                     const Target &target, const char *device, size_t bytes,
                     const WebGpuDevice *webGpu) {
  std::mt19937 random(kernel.name.size());
  Launch launch{{}, {invocations}, {invocations / 2}, device};
  for (size_t i = 0; i < kernel.arguments.size(); ++i)
    launch.arguments.push_back(noise(bytes, random));
  std::vector<Bytes> expected = launch.arguments;
  if (Status status = reference.run(kernel.name, invocations, expected); !status)
    return status;
  if (expected == launch.arguments)
    return Diagnostic{"it writes nothing, and so tests nothing"};

  const Result<Dispatch> dispatch = prepareDispatch(compiled, kernel, target, launch);
  if (!dispatch)
    return dispatch.error();
  const Result<std::vector<Bytes>> actual =
      webGpu != nullptr ? webGpu->run(compiled, *dispatch) : runDispatch(*dispatch);
  if (!actual)
    return actual.error();
  for (auto [argument, got, wanted] : zip(kernel.arguments, *actual, expected)) {
    const size_t at = std::ranges::mismatch(got, wanted).in1 - got.begin();
    auto around = [&](ArrayRef<uint8_t> buffer) {
      return toHex(buffer.drop_front(at / 8 * 8).take_front(16));
    };
    if (at != got.size())
      return Diagnostic{"'" + argument.name + "' differs at byte " + std::to_string(at) + ": " +
                        around(got) + ", not " + around(wanted)};
  }
  return Success{};
}

/// Returns the number of kernels that differ.
Result<unsigned> compareOn(const Setup &setup, const Source &source, const Flags &flags,
                           CompileOptions options, CpuReference &reference) {
  options.target = *Target::forEnvironment(setup.environment);
  for (Capability capability : setup.capabilities)
    options.target.enable(capability);
  std::unique_ptr<WebGpuDevice> webGpu;
  if (options.target.api() == Api::WebGPU)
    webGpu = std::make_unique<WebGpuDevice>(setup.name.str());
  const Result<Compiled> compiled =
      webGpu ? webGpu->compile(source, options, invocations / 2) : compile(source, options);
  if (!compiled)
    return compiled.error();
  unsigned failures = 0;
  for (const KernelInfo &kernel : compiled->reflection.kernels) {
    const Status status = compareKernel(reference, *compiled, kernel, options.target, setup.device,
                                        flags.bytes, webGpu.get());
    if (!status) {
      errs() << kernel.name << " on " << setup.name << ": " << status.error().message << '\n';
      ++failures;
    }
  }
  return failures;
}

Result<unsigned> compareAll(const Flags &flags) {
  const Result<std::string> contents = readFile(flags.path);
  if (!contents)
    return contents.error();
  const Source source{flags.path, *contents,
                      sys::path::extension(flags.path) == ".cl" ? Language::OpenCLC
                                                                : Language::LlvmIr};
  CompileOptions options;
  options.defines.assign(flags.defines.begin(), flags.defines.end());
  if (flags.indexWidth != 0)
    options.indexWidth = flags.indexWidth;
  options.openCLStandard = flags.standard;
  if (flags.level.getNumOccurrences() != 0)
    options.optimize = flags.level != 0;
  Result<CpuReference> reference = CpuReference::create(source, options);
  if (!reference)
    return reference.error();

  const std::vector<Setup> setups = allSetups();
  const std::vector<std::string> usual{"plain", "native"};
  unsigned failures = 0;
  for (const std::string &name : flags.setups.empty() ? ArrayRef(usual) : flags.setups) {
    const auto setup = std::ranges::find(setups, StringRef(name), &Setup::name);
    if (setup == setups.end())
      return Diagnostic{"no setup is named " + name};
    const Result<unsigned> count = compareOn(*setup, source, flags, options, *reference);
    if (!count)
      return count.error();
    failures += *count;
  }
  return failures;
}

} // namespace
} // namespace spvfit

int main(int argc, char **argv) {
  spvfit::Flags flags;
  cl::ParseCommandLineOptions(argc, argv);
  const spvfit::Result<unsigned> failures = spvfit::compareAll(flags);
  if (!failures)
    errs() << failures.error().render() << '\n';
  return failures && *failures == 0 ? 0 : 1;
}

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Check.h"

#include "../../tools/spvfit-runner/Devices.h"
#include "../compare/CpuReference.h"
#include "../compare/WebGpuDevice.h"
#include "spvfit/SPIRV/Tools.h"

#include <llvm/Support/FormatVariadic.h>

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace spvfit::fuzz {
namespace {

constexpr rlim_t maxCpuSeconds = 60;

Verdict inChild(function_ref<Verdict()> body) {
  struct Answer {
    Outcome outcome;
    std::array<char, 1000> detail;
  };
  auto *answer = static_cast<Answer *>(
      mmap(nullptr, sizeof(Answer), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  const pid_t child = fork();
  if (child == 0) {
    const rlimit time{maxCpuSeconds, maxCpuSeconds};
    setrlimit(RLIMIT_CPU, &time);
    const Verdict verdict = body();
    answer->outcome = verdict.outcome;
    verdict.detail.copy(answer->detail.data(), answer->detail.size() - 1);
    _exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  const Verdict verdict = status == 0
                              ? Verdict{answer->outcome, answer->detail.data()}
                              : Verdict{Outcome::Crashed, "wait status " + std::to_string(status)};
  munmap(answer, sizeof(Answer));
  return verdict;
}

Bytes bytesOf(const APInt &bits) {
  Bytes bytes(bits.getBitWidth() / 8);
  StoreIntToMemory(bits, bytes.data(), bytes.size());
  return bytes;
}

std::vector<Bytes> argumentsOf(const Program &program) {
  std::vector<Bytes> buffers;
  for (const Region &region : program.regions)
    if (region.isArgument())
      buffers.push_back(bytesOf(region.initial));
  return buffers;
}

std::map<uint32_t, uint32_t> sharedBuffersOf(const Program &program) {
  std::map<uint32_t, uint32_t> shared;
  for (auto [number, region] : enumerate(program.regions))
    if (region.sharesWith)
      shared[number] = *region.sharesWith;
  return shared;
}

Verdict compare(const Program &program, const Result<std::vector<Bytes>> &buffers, bool spoil) {
  const auto expected = evaluate(program);
  if (!expected)
    return {Outcome::Undefined};
  if (!buffers)
    return {Outcome::DriverFailed, buffers.error().message};
  for (auto [number, buffer] : enumerate(*buffers)) {
    const Contents &wanted = (*expected)[program.regions[number].sharesWith.value_or(number)];
    APInt actual = wanted.bits;
    LoadIntFromMemory(actual, buffer.data(), buffer.size());
    if (spoil)
      actual.flipBit(wanted.isDefined.countr_zero());
    const APInt differences = (actual ^ wanted.bits) & wanted.isDefined;
    if (differences.isZero())
      continue;
    const Region &region = program.regions[number];
    const unsigned first = differences.countr_zero() / 32 * 32;
    return {Outcome::Wrong,
            formatv("r{0} has {1:x}, not {2:x}, at byte {3} (invocation {4})", number,
                    actual.extractBitsAsZExtValue(32, first),
                    wanted.bits.extractBitsAsZExtValue(32, first), first / 8,
                    differences.countr_zero() / (region.slice * region.strideBits))};
  }
  return {Outcome::Right};
}

Source sourceOf(const Program &program) {
  constexpr std::array languages{Language::LlvmIr, Language::Mlir, Language::SpirvAssembly};
  return {"program", write(program), languages[static_cast<size_t>(program.form)]};
}

/// A shader has no reflection of its arguments.
Dispatch shaderDispatch(const Program &program, std::span<const char> module) {
  Dispatch dispatch;
  dispatch.device = program.device;
  dispatch.setTarget(program.target);
  dispatch.module.assign(module.begin(), module.end());
  dispatch.entryPoint = "main";
  dispatch.workgroups[0] = invocations / program.workgroupSize;
  dispatch.buffers = argumentsOf(program);
  dispatch.sharedBuffers = sharedBuffersOf(program);
  if (program.regions.back().space == Region::Space::Constant)
    dispatch.pushConstants = bytesOf(program.regions.back().initial);
  return dispatch;
}

/// On Vulkan the driver runs in this child: starting spvfit-runner takes longer than most programs.
Result<std::vector<Bytes>> run(const Dispatch &dispatch) {
  if (dispatch.api == Api::OpenCL)
    return runDispatch(dispatch);
  setenv("VK_LOADER_DRIVERS_SELECT", dispatch.device == "llvmpipe" ? "lvp*" : "*swiftshader*", 1);
  return runOnVulkan(dispatch);
}

/// In a process of its own, since it may bring another LLVM.
Result<std::vector<Bytes>> runOnReferee(Dispatch dispatch, const std::string &manifest) {
  setenv("VK_DRIVER_FILES", manifest.c_str(), 1);
  dispatch.device.clear();
  return runDispatch(dispatch);
}

Verdict compileAndRun(const Program &program, const CheckOptions &check) {
  CompileOptions options;
  options.target = program.target;
  if (program.form != Form::Spirv)
    options.optimize = program.optimize;
  if (program.form == Form::Mlir)
    options.indexWidth = program.indexWidth;
  const Result<Compiled> compiled =
      check.webGpu != nullptr ? check.webGpu->compile(sourceOf(program), options, invocations)
                              : compile(sourceOf(program), options);
  if (!compiled)
    return {Outcome::Refused, compiled.error().render()};
  Result<Dispatch> dispatch =
      program.form == Form::Spirv
          ? shaderDispatch(program, compiled->output)
          : prepareDispatch(*compiled, compiled->reflection.kernels.front(), program.target,
                            {argumentsOf(program), {invocations}, {invocations}, program.device});
  if (!dispatch)
    return {Outcome::Refused, dispatch.error().render()};
  dispatch->sharedBuffers = sharedBuffersOf(program);
  if (check.webGpu != nullptr) {
    const Verdict verdict = compare(program, check.webGpu->run(*compiled, *dispatch), check.spoils);
    return verdict.outcome == Outcome::Right && check.webGpu->isFallback(*compiled)
               ? Verdict{Outcome::RightAsWgsl}
               : verdict;
  }
  return compare(program,
                 check.usesOnlyReferee ? runOnReferee(*dispatch, check.referee) : run(*dispatch),
                 check.spoils);
}

Result<std::vector<Bytes>> runOnCpu(const Program &program) {
  Result<CpuReference> cpu = CpuReference::create(sourceOf(program), {});
  if (!cpu)
    return cpu.error();
  std::vector<Bytes> buffers = argumentsOf(program);
  if (Status status = cpu->run("main", invocations, buffers); !status)
    return status.error();
  return buffers;
}

Result<std::vector<Bytes>> runOnLavapipe(Program program) {
  program.device = "llvmpipe";
  for (Capability capability : allCapabilities())
    if (capability != Capability::StorageInputOutput16 && capability < Capability::BFloat16TypeKHR)
      program.target.enable(capability);
  const Result<spirv::Words> words = spirv::assemble(write(program), program.target);
  if (!words)
    return words.error();
  return run(shaderDispatch(
      program, {reinterpret_cast<const char *>(words->data()), words->size() * sizeof(uint32_t)}));
}

} // namespace

Verdict check(const Program &program, const CheckOptions &options) {
  auto attempt = [](const Program &variant, const CheckOptions &how) {
    return inChild([&] { return compileAndRun(variant, how); });
  };
  Verdict verdict = attempt(program, options);
  if (verdict.outcome != Outcome::Wrong || options.usesOnlyReferee)
    return verdict;
  Program alone = program;
  alone.workgroupSize = 1;
  if (write(program).find("OpLoopMerge") != std::string::npos &&
      attempt(alone, options).outcome == Outcome::Right)
    verdict.outcome = Outcome::RightAlone;
  else if (!options.referee.empty() && program.target.api() == Api::Vulkan &&
           attempt(program, {options.spoils, options.referee, true}).outcome == Outcome::Right)
    verdict.outcome = Outcome::RightOnReferee;
  return verdict;
}

std::optional<Verdict> checkOriginal(const Program &program) {
  if (program.form == Form::Mlir || program.hasExtendedTypes ||
      (program.form == Form::Llvm && !sharedBuffersOf(program).empty()))
    return std::nullopt;
  return inChild([&] {
    return compare(program, program.form == Form::Llvm ? runOnCpu(program) : runOnLavapipe(program),
                   false);
  });
}

} // namespace spvfit::fuzz

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// spvfit-fuzz writes a random program for each seed, runs it through spvfit on a
// random target, and compares its buffers with those of a run on the CPU.

#include "../compare/Drivers.h"
#include "../compare/WebGpuDevice.h"
#include "Check.h"
#include "Reduce.h"
#include "spvfit/Driver/Files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FormatVariadic.h>

#include <map>

using namespace llvm;

namespace spvfit::fuzz {
namespace {

struct Flags {
  cl::opt<Form> form{"form", cl::Required,
                     cl::values(clEnumValN(Form::Llvm, "llvm", "LLVM IR"),
                                clEnumValN(Form::Mlir, "mlir", "MLIR"),
                                clEnumValN(Form::Spirv, "spirv", "A SPIR-V shader"))};
  cl::opt<uint64_t> first{"seed", cl::desc("The first seed")};
  cl::opt<uint64_t> count{"count", cl::init(1), cl::desc("How many seeds")};
  cl::opt<std::string> folder{"keep", cl::init("."), cl::desc("Where failing programs go")};
  cl::opt<bool> reduces{"reduce", cl::init(true), cl::desc("Shrink them first")};
  cl::opt<bool> runsOriginal{"original", cl::desc("Also run each program without spvfit")};
  cl::opt<bool> skipsOpenCL{"no-opencl", cl::desc("Skip the seeds that need an OpenCL device")};
  cl::opt<bool> skipsVulkan{"no-vulkan", cl::desc("Skip all the others")};
  cl::opt<std::string> referee{"referee",
                               cl::desc("The manifest of a driver to repeat wrong runs on")};
  cl::opt<bool> usesOnlyReferee{"only-referee", cl::desc("Run the Vulkan seeds there at once")};
  cl::opt<bool> spoils{"spoil", cl::desc("Flip a bit of each result, which must fail")};
  cl::opt<std::string> webGpuName{"webgpu",
                                  cl::desc("Run all seeds on dawn, dawn-f16, wgpu or wgpu-wgsl")};

  /// Starts the server afresh after a failure, which may have ended it.
  Verdict check(const Program &program) const {
    if (!webGpu && !webGpuName.empty())
      webGpu = std::make_unique<WebGpuDevice>(webGpuName);
    const Verdict verdict = fuzz::check(program, {spoils, referee, usesOnlyReferee, webGpu.get()});
    if (verdict.outcome == Outcome::DriverFailed || verdict.outcome == Outcome::Crashed)
      webGpu.reset();
    return verdict;
  }

  mutable std::unique_ptr<WebGpuDevice> webGpu;
};

StringRef nameOf(Outcome outcome) {
  constexpr std::array names{
      "right",    "right as WGSL", "right only out of lockstep", "right only on the referee",
      "wrong",    "refused",       "the driver failed",          "crashed",
      "undefined"};
  return names[static_cast<size_t>(outcome)];
}

std::string deviceOf(const Program &program, const Flags &flags) {
  if (flags.usesOnlyReferee)
    return "the referee";
  return program.device.empty() ? "opencl" : program.device;
}

/// The flags with which spvfit compiles it in the same way.
std::string flagsOf(const Program &program) {
  std::vector<std::string_view> capabilities;
  for (Capability capability : allCapabilities())
    if (program.target.has(capability))
      capabilities.push_back(capabilityName(capability));
  std::string flags = formatv("--target-env {0}", program.target.environment().name);
  if (!capabilities.empty())
    flags += formatv(" --capabilities {0:$[,]}", iterator_range(capabilities));
  if (program.form == Form::Mlir)
    flags += formatv(" --index-width {0}", program.indexWidth);
  return flags + (program.optimize ? " -O2" : "");
}

void report(uint64_t seed, Program program, Verdict verdict, const Flags &flags) {
  if (flags.reduces && verdict.outcome != Outcome::Undefined) {
    program = reduce(program, [&](const Program &smaller) {
      return flags.check(smaller).outcome == verdict.outcome;
    });
    verdict = flags.check(program);
  }
  constexpr std::array suffixes{"ll", "mlir", "spvasm"};
  const std::string path = formatv("{0}/{1}.{2}", flags.folder.getValue(), seed,
                                   suffixes[static_cast<size_t>(program.form)]);
  outs() << formatv("seed {0} on {1}: {2}: {3}\n  spvfit {4} {5}\n", seed, deviceOf(program, flags),
                    nameOf(verdict.outcome), verdict.detail, path, flagsOf(program));
  if (const Status written = writeFiles(std::array{OutputFile{path, write(program)}}); !written)
    outs() << written.error().render() << '\n';
}

int run(const Flags &flags) {
  std::map<std::string, unsigned> tally;
  bool hasFailed = false;
  keepDriversLoaded(); // For every child to come.
  for (uint64_t seed = flags.first; seed < flags.first + flags.count; ++seed) {
    Program program = generate(flags.form, seed, flags.webGpuName);
    if (program.device.empty() ? flags.skipsOpenCL || flags.usesOnlyReferee : flags.skipsVulkan)
      continue;

    const Verdict verdict = flags.check(program);
    ++tally[formatv("on {0}: {1}", deviceOf(program, flags), nameOf(verdict.outcome))];
    hasFailed |= verdict.outcome > Outcome::RightOnReferee;
    if (verdict.outcome > Outcome::RightAlone)
      report(seed, program, verdict, flags);
    // The original's compilers have faults of their own, so this is only counted.
    if (const std::optional<Verdict> original =
            flags.runsOriginal ? checkOriginal(program) : std::nullopt) {
      ++tally[formatv("without spvfit: {0}", nameOf(original->outcome))];
      if (original->outcome != Outcome::Right)
        outs() << formatv("seed {0} without spvfit: {1}: {2}\n", seed, nameOf(original->outcome),
                          original->detail);
    }
    outs().flush();
  }
  for (const auto &[what, count] : tally)
    outs() << count << ' ' << what << '\n';
  return hasFailed || tally.empty() ? 1 : 0;
}

} // namespace
} // namespace spvfit::fuzz

int main(int argc, char **argv) {
  spvfit::fuzz::Flags flags;
  cl::ParseCommandLineOptions(argc, argv);
  return spvfit::fuzz::run(flags);
}

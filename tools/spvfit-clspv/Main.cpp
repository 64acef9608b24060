// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// spvfit in place of clspv, under clvk. docs/guides/clvk.md shows its use.

#include "Flags.h"
#include "spvfit/Driver/Files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/CrashRecoveryContext.h>

#include <cstring>
#include <iostream>

using namespace spvfit;

namespace {

constexpr const char *usage = R"(usage: spvfit-clspv INPUT... [clspv's flags] -o OUTPUT

Compiles and links OpenCL C, or LLVM IR with -x ir, as clvk asks clspv to. It also takes:
  --capabilities=A,B   What the device has and no flag of clspv's says, such as Int64
  --floats=device      The device's own math functions, and quick emulated halves
)";

Result<std::string> addReflection(const Compiled &compiled, const ClspvFlags &flags) {
  for (const KernelInfo &kernel : compiled.reflection.kernels)
    for (const ArgumentInfo &argument : kernel.arguments)
      if (argument.image.isBuffer && flags.refusesImageBuffers)
        return Diagnostic{"spvfit-clspv cannot honour '-hack-image1d-buffer-bgra' for argument '" +
                          argument.name + "' of kernel '" + kernel.name + "'"};
  spirv::Words words(compiled.output.size() / sizeof(uint32_t));
  std::memcpy(words.data(), compiled.output.data(), compiled.output.size());
  const Result<spirv::Words> described =
      spirv::describeForClvk(words, compiled.reflection, flags.floatModes);
  if (!described)
    return described.error();
  return std::string(reinterpret_cast<const char *>(described->data()),
                     described->size() * sizeof(uint32_t));
}

Status run(const ClspvFlags &flags) {
  std::vector<Source> sources;
  for (const std::string &path : flags.inputs) {
    const Result<std::string> contents = readFile(path);
    if (!contents)
      return contents.error();
    sources.push_back({path, *contents, flags.language});
  }
  // Bitcode has not been optimized yet.
  CompileOptions options = flags.options;
  options.optimize =
      options.optimize.value_or(!llvm::is_contained(options.buildFlags, "-cl-opt-disable"));
  const Result<Compiled> compiled =
      flags.writesBitcode ? linkToBitcode(sources, options) : compileTogether(sources, options);
  if (!compiled)
    return compiled.error();
  for (const Diagnostic &warning : compiled->warnings)
    std::cerr << warning.render() << '\n';
  const Result<std::string> output =
      flags.writesBitcode ? compiled->output : addReflection(*compiled, flags);
  return output ? writeFiles(std::array{OutputFile{flags.output, *output}}) : output.error();
}

} // namespace

int main(int argc, char **argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() == 1 &&
      llvm::is_contained<std::string_view>({"-h", "-help", "--help"}, arguments[0])) {
    std::cout << usage;
    return 0;
  }
  llvm::CrashRecoveryContext::Enable(); // For Clang.
  const Result<ClspvFlags> flags = parseClspvFlags(arguments);
  const Status status = flags ? run(*flags) : flags.error();
  if (status)
    return 0;
  std::cerr << status.error().render() << '\n';
  return flags ? 1 : 2;
}

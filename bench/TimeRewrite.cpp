// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Prints the CPU seconds of one call that rewrites a module with libspvfit, or that does to it
// what `spirv-opt -O` does. Short calls are repeated, and the median is printed.

#include <spirv-tools/optimizer.hpp>
#include <spvfit.hpp>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>

namespace {

using Words = std::vector<uint32_t>;

/// Under a limit on CPU time, Linux moves the process's clock only at each tick.
double threadSeconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

bool rewrite(const Words &words, SpvfitValidation validation) {
  spvfit::api::Options options;
  options.setValidation(validation);
  const spvfit::api::Result result = options.rewrite(words);
  if (!result)
    for (std::string_view diagnostic : result.diagnostics())
      std::cerr << diagnostic << '\n';
  return static_cast<bool>(result);
}

bool optimize(const Words &words) {
  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_1);
  optimizer.SetMessageConsumer(
      [](auto, auto, const auto &, const char *message) { std::cerr << message << '\n'; });
  Words optimized;
  return optimizer.RegisterPerformancePasses().Run(words.data(), words.size(), &optimized);
}

} // namespace

int main(int argc, char **argv) {
  const std::string_view mode = argc == 3 ? argv[1] : "";
  const std::map<std::string_view, SpvfitValidation> rewrites{
      {"rewrite", SPVFIT_VALIDATE_INPUT_AND_OUTPUT},
      {"validate-input", SPVFIT_VALIDATE_INPUT},
      {"validate-nothing", SPVFIT_VALIDATE_NOTHING}};
  if (!rewrites.contains(mode) && mode != "optimize") {
    std::cerr << "usage: spvfit-bench-rewrite rewrite|validate-input|validate-nothing|optimize "
                 "MODULE.spv\n";
    return 2;
  }
  std::ifstream file(argv[2], std::ios::binary);
  Words words(file ? std::filesystem::file_size(argv[2]) / sizeof(uint32_t) : 0);
  if (!file.read(reinterpret_cast<char *>(words.data()), std::ssize(words) * 4)) {
    std::cerr << "cannot read " << argv[2] << '\n';
    return 1;
  }

  std::vector<double> times;
  const double deadline = threadSeconds() + 0.02;
  do {
    const double start = threadSeconds();
    if (!(mode == "optimize" ? optimize(words) : rewrite(words, rewrites.at(mode))))
      return 1;
    times.push_back(threadSeconds() - start);
  } while (threadSeconds() < deadline);
  std::ranges::sort(times);
  std::cout << times[(times.size() - 1) / 2] << '\n';
}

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

namespace {

using Words = std::vector<uint32_t>;

bool rewrite(const Words &words) {
  const spvfit::api::Result result = spvfit::api::Options().rewrite(words);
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
  if (mode != "rewrite" && mode != "optimize") {
    std::cerr << "usage: spvfit-bench-rewrite rewrite|optimize MODULE.spv\n";
    return 2;
  }
  std::ifstream file(argv[2], std::ios::binary);
  Words words(file ? std::filesystem::file_size(argv[2]) / sizeof(uint32_t) : 0);
  if (!file.read(reinterpret_cast<char *>(words.data()), std::ssize(words) * 4)) {
    std::cerr << "cannot read " << argv[2] << '\n';
    return 1;
  }

  std::vector<std::clock_t> times;
  const std::clock_t deadline = std::clock() + CLOCKS_PER_SEC / 50;
  do {
    const std::clock_t start = std::clock();
    if (!(mode == "rewrite" ? rewrite(words) : optimize(words)))
      return 1;
    times.push_back(std::clock() - start);
  } while (std::clock() < deadline);
  std::ranges::sort(times);
  std::cout << static_cast<double>(times[(times.size() - 1) / 2]) / CLOCKS_PER_SEC << '\n';
}

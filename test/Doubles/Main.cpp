// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// spvfit-doubles: runs each f64 operation in software on a device, and compares it with the CPU.

#include "../compare/RunKernel.h"
#include "Doubles.h"

#include <CLI/CLI.hpp>

#include <iostream>

using namespace spvfit;
using namespace spvfit::doubles;

namespace {

struct Options {
  size_t count = 100'000;
  std::string device;
  std::string environment = "vulkan1.1";
  std::string only;
};

constexpr size_t batchSize = 2'000'000;

bool agrees(const Case &tested, const std::vector<Operands> &inputs, const Options &options) {
  const Result<Target> target = Target::forEnvironment(options.environment);
  const Result<std::vector<uint64_t>> results =
      target ? runKernel(kernelFor(tested), *target, options.device, inputs.size(),
                         std::as_bytes(std::span(inputs)))
             : target.error();
  if (!results) {
    std::cout << tested.source << ": " << results.error().render() << '\n';
    return false;
  }
  const std::vector<uint64_t> expected = expectedResults(tested, inputs);
  for (size_t i = 0; i < inputs.size(); ++i) {
    const uint64_t actual = (*results)[i];
    if (actual == expected[i])
      continue;
    const auto [a, b, c, n] = inputs[i];
    std::cout << tested.source << " gives " << std::hex << actual << ", not " << expected[i]
              << std::dec << std::hexfloat << ", for a = " << a << ", b = " << b << ", c = " << c
              << ", n = " << n << '\n';
    return false;
  }
  return true;
}

} // namespace

int main(int argc, char **argv) {
  CLI::App app("Compares software f64 on a device with the CPU's.", "spvfit-doubles");
  Options options;
  app.add_option("--count", options.count, "Inputs for each operation")->check(CLI::PositiveNumber);
  app.add_option("--device", options.device, "Part of the device's name");
  app.add_option("--target-env", options.environment, "As for spvfit");
  app.add_option("--only", options.only, "Only the operations whose source has this text");
  CLI11_PARSE(app, argc, argv);

  std::vector<Case> cases = allCases();
  std::erase_if(
      cases, [&](const Case &each) { return each.source.find(options.only) == std::string::npos; });
  const size_t numCases = cases.size();
  for (size_t done = 0; done < options.count; done += batchSize) {
    const std::vector<Operands> inputs =
        makeOperands(std::min(batchSize, options.count - done), done);
    std::erase_if(cases, [&](const Case &each) { return !agrees(each, inputs, options); });
  }
  std::cout << cases.size() << " of " << numCases << " operations agree on " << options.count
            << " inputs\n";
  return !cases.empty() && cases.size() == numCases ? 0 : 1;
}

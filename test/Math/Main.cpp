// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// spvfit-ulps: measures the error of each math function against MPFR.

#include "../../unittests/Core/SloppyDevice.h"
#include "../compare/RunKernel.h"
#include "Ulps.h"
#include "spvfit/Core/Operation.h"

#include <CLI/CLI.hpp>

#include <cstring>
#include <iomanip>
#include <iostream>
#include <map>

using namespace spvfit;
using namespace spvfit::ulps;

namespace {

/// In place of a device: the core's interpreter, with every error that Vulkan allows.
constexpr const char *model = "model";

struct Options {
  size_t count = 1 << 16;
  std::vector<std::string> devices{"swiftshader"};
  std::vector<std::string> types{"half", "float", "double"};
  std::vector<std::string> only;
  std::string environment = "vulkan1.1";
};

using Bits = std::vector<uint64_t>;

std::string kernelFor(const Function &function, const std::string &type, Scalar format) {
  const std::string bits = std::array{"ushort", "uint", "ulong"}.at(format.width / 32);
  return "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#define T " + type + "\n#define BITS " +
         bits + R"(
kernel void measure(global ulong *out, global const ulong4 *in) {
  const ulong4 given = in[get_global_id(0)];
  union { BITS bits; T value; } x = {given.x}, y = {given.y}, z = {given.z};
  T a = x.value, b = y.value, c = z.value, other;
  int n = given.w, k;
  x.value = ()" +
         function.source + R"();
  out[get_global_id(0)] = x.bits;
})";
}

/// `device` is a name, and then any capabilities, as in llvmpipe+Float16.
Result<Bits> runOnDevice(const std::string &kernel, const Bits &inputs, const std::string &device,
                         const Options &options) {
  Result<Target> target = Target::forEnvironment(options.environment);
  if (!target)
    return target.error();
  const std::vector<std::string> parts = CLI::detail::split(device, '+');
  for (size_t i = 1; i < parts.size(); ++i)
    if (const Status status = target->enable(parts[i]); !status)
      return status.error();
  return runKernel(kernel, *target, parts.front(), inputs.size() / 4,
                   std::as_bytes(std::span(inputs)));
}

/// Gives nothing for a function that is not one operation of the core.
Result<Bits> runOnModel(const Function &function, Scalar format, const Bits &inputs) {
  const std::optional<MathFunction> named = mathFunctionNamed(function.name);
  if (!named && function.name != "sqrt")
    return Bits();
  const Operation operation =
      named ? mathOperation(*named, format) : Operation{Op::FloatSqrt, {}, format, format};
  Graph graph;
  std::vector<std::pair<Integer, size_t>> columns{{Integer::input(graph, format.width), 0}};
  if (operation.op == Op::MathOfTwo)
    columns.emplace_back(Integer::input(graph, format.width), 1);
  if (operation.op == Op::MathWithInteger)
    columns.emplace_back(Integer::input(graph, 32), 3);
  Lanes operands;
  for (const auto &[operand, column] : columns)
    operands.push_back(operand);
  const Nodes words = lower(operation, operands).front().extendedWords();

  const Evaluator device = testing::sloppyDevice(1);
  Bits results(inputs.size() / 4);
  for (size_t i = 0; i < results.size(); ++i) {
    Interpreter interpreter(device);
    for (const auto &[operand, column] : columns)
      for (unsigned word = 0; word < operand.numWords(); ++word)
        interpreter.assign(operand.dirtyWords()[word], inputs[4 * i + column] >> 32 * word);
    for (size_t word = 0; word < words.size(); ++word) {
      const MaybeWord value = interpreter.valueOf(words[word]);
      if (!value)
        return Diagnostic{"an instruction is undefined for input " + std::to_string(i)};
      results[i] |= uint64_t{*value} << 32 * word;
    }
  }
  return results;
}

/// OpenCL lets a device take f32's subnormals for zero, in operands and in results.
double errorWithFlushing(double actual, const Function &function, const Operands &in,
                         double bound) {
  constexpr Scalar f32 = Scalar::f32();
  constexpr double smallest = std::numeric_limits<float>::min();
  double least = INFINITY;
  for (unsigned flushed = 0; flushed < 8; ++flushed) {
    auto operand = [&](double x, unsigned bit) {
      return (flushed & bit) != 0 && std::abs(x) < smallest ? x * 0 : x;
    };
    const Operands used{operand(in.a, 1), operand(in.b, 2), in.c, in.n};
    if (flushed % 4 != 0 && used.a == in.a && used.b == in.b)
      continue;
    Precise expected;
    function.reference(expected, used, f32);
    const double magnitude = std::abs(mpfr_get_d(expected, MPFR_RNDN));
    if (actual == 0 && magnitude != 0 && magnitude < smallest + bound * 0x1p-149)
      return 0;
    least = std::min(least, errorOf(operand(actual, 4), expected, function, used, f32));
  }
  return least;
}

struct Worst {
  double error = 0;
  Operands operands{};
  double actual = 0;
};

/// Prints one line. Returns whether every device is within the bound.
bool measure(const Function &function, const std::string &type, Scalar format,
             const std::vector<Operands> &operands, const Options &options) {
  Bits inputs;
  for (const auto &[a, b, c, n] : operands)
    inputs.insert(inputs.end(), {bitsOf(a, format), bitsOf(b, format), bitsOf(c, format),
                                 static_cast<uint32_t>(n)});
  std::map<std::string, Bits> results;
  for (const std::string &device : options.devices) {
    Result<Bits> bits =
        device == model ? runOnModel(function, format, inputs)
                        : runOnDevice(kernelFor(function, type, format), inputs, device, options);
    if (!bits) {
      std::cout << "FAILED: " << function.name << ' ' << type << " on " << device << ": "
                << bits.error().render() << '\n';
      return false;
    }
    if (!bits->empty())
      results[device] = std::move(*bits);
  }

  const double bound = format == Scalar::f32() ? function.boundForFloat : function.bound;
  std::map<std::string, Worst> worst;
  Precise expected;
  for (size_t i = 0; i < operands.size() && !results.empty(); ++i) {
    function.reference(expected, operands[i], format);
    for (const auto &[device, bits] : results) {
      const double actual = valueOf(bits[i], format);
      double error = errorOf(actual, expected, function, operands[i], format);
      if (error > std::min(bound, 0.5) && format == Scalar::f32())
        error = errorWithFlushing(actual, function, operands[i], bound);
      if (error >= worst[device].error)
        worst[device] = {error, operands[i], actual};
    }
  }

  std::cout << std::left << std::setw(16) << function.name << std::setw(7) << type << std::fixed
            << std::setprecision(2);
  for (const auto &[device, found] : worst)
    std::cout << "  " << device << ' ' << found.error;
  std::cout << '\n' << std::hexfloat;
  std::erase_if(worst, [&](const auto &each) { return each.second.error <= bound; });
  for (const auto &[device, found] : worst)
    std::cout << "FAILED: " << function.name << ' ' << type << " on " << device << " gives "
              << found.actual << " for a = " << found.operands.a << ", b = " << found.operands.b
              << ", c = " << found.operands.c << ", n = " << found.operands.n << '\n';
  std::cout.flush();
  return worst.empty();
}

} // namespace

int main(int argc, char **argv) {
  const std::map<std::string, Scalar> formats{
      {"half", Scalar::f16()}, {"float", Scalar::f32()}, {"double", Scalar::f64()}};
  CLI::App app("Prints the largest error of each math function, in ULPs.", "spvfit-ulps");
  Options options;
  app.add_option("--count", options.count, "Inputs for each function, besides the special values");
  app.add_option("--on", options.devices, "Devices, such as swiftshader,llvmpipe+Float16,model")
      ->delimiter(',');
  app.add_option("--types", options.types, "By default all")
      ->delimiter(',')
      ->check(CLI::IsMember(formats));
  app.add_option("--only", options.only, "Only these functions")->delimiter(',');
  app.add_option("--target-env", options.environment, "As for spvfit");
  CLI11_PARSE(app, argc, argv);

  unsigned numRight = 0;
  unsigned total = 0;
  for (const std::string &type : options.types) {
    const std::vector<Operands> operands = makeOperands(formats.at(type), options.count);
    for (const Function &function : allFunctions())
      if (options.only.empty() || std::ranges::count(options.only, function.name) != 0) {
        numRight += measure(function, type, formats.at(type), operands, options) ? 1 : 0;
        ++total;
      }
  }
  std::cout << numRight << " of " << total << " results are within their bounds\n";
  return total != 0 && numRight == total ? 0 : 1;
}

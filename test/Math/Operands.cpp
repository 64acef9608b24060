// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Inputs over the whole range, crowded where math functions go wrong.

#include "Ulps.h"

#include <bit>
#include <cmath>
#include <numbers>
#include <random>

namespace spvfit::ulps {
namespace {

class Sampler {
public:
  explicit Sampler(Scalar format) : format(format) {}

  double rounded(double value) const { return valueOf(bitsOf(value, format), format); }
  double between(double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  }
  uint64_t below(uint64_t limit) { return random() % limit; }

  /// Some way off, from a few ULPs to a few percent.
  double near(double value) {
    const uint64_t reach = uint64_t{4} << below(format.fractionBits() - 4);
    return valueOf(
        bitsOf(value, format) + (below(2) == 0 ? below(5) - 2 : below(2 * reach) - reach), format);
  }

  double number() {
    const double sign = below(3) == 0 ? -1 : 1;
    const double range = format.bias() + format.fractionBits();
    switch (below(8)) {
    case 0:
    case 1:
      return valueOf(random(), format);
    case 2:
      return rounded(sign * std::exp2(between(-12, 12)));
    case 3:
      return rounded(sign * between(0, 2));
    case 4: // Up to where exponentials overflow and underflow.
      return rounded(sign * between(0, range));
    case 5:
      return near(sign * std::round(std::exp2(between(0, 8))) / 2);
    case 6:
      return near(sign * std::round(std::exp2(between(0, 14))) * std::numbers::pi / 2);
    default:
      return near(sign * (below(2) == 0 ? 1 : std::numbers::sqrt2));
    }
  }

  /// For a power: one that leaves the result in range.
  double exponentFor(double a) {
    return between(-1.1, 1.1) * format.bias() / std::log2(std::abs(a));
  }

  Operands around(double a) {
    const std::array seconds{number(),       number(),
                             exponentFor(a), std::round(exponentFor(a)),
                             near(a),        a / (std::round(between(1, 600)) / 2)};
    const double b = rounded(seconds[below(seconds.size())]);
    const std::array integers{between(-9, 9), between(-3000, 3000), exponentFor(a),
                              between(-0x1p31, 0x1p31)};
    const double n = integers[below(integers.size())];
    return {a, b, below(2) == 0 ? number() : near(-a * b),
            std::abs(n) < 0x1p31 ? static_cast<int32_t>(n) : 0};
  }

private:
  Scalar format;
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure must repeat.
  std::mt19937_64 random{1};
};

std::vector<double> specialValues(Scalar format) {
  const uint64_t infinity = bitsOf(INFINITY, format);
  const uint64_t one = bitsOf(1, format);
  const uint64_t smallestNormal = uint64_t{1} << format.fractionBits();
  const double wholeFrom = std::exp2(format.fractionBits());
  std::vector<double> values;
  for (uint64_t bits : {uint64_t{0}, uint64_t{1}, smallestNormal - 1, smallestNormal, one - 1, one,
                        one + 1, infinity - 1, infinity})
    values.push_back(valueOf(bits, format));
  // The last two are the f32 and the f64 that are nearest to a multiple of pi / 2.
  for (double value :
       {0.25, 0.5, 1.5, 2.0, 2.5, 3.0, 4.0, 10.0, 2048.0, wholeFrom - 0.5, wholeFrom + 1,
        2 * wholeFrom, double{NAN}, 16367173 * 0x1p72, 6381956970095103 * 0x1p797})
    values.push_back(valueOf(bitsOf(value, format), format));
  for (size_t i = 0, count = values.size(); i < count; ++i)
    values.push_back(-values[i]);
  return values;
}

} // namespace

uint64_t bitsOf(double value, Scalar format) {
  if (format == Scalar::f64())
    return std::bit_cast<uint64_t>(value);
  return format == Scalar::f32() ? std::bit_cast<uint32_t>(static_cast<float>(value))
                                 : std::bit_cast<uint16_t>(static_cast<_Float16>(value));
}

double valueOf(uint64_t bits, Scalar format) {
  auto value = std::bit_cast<double>(bits);
  if (format == Scalar::f32())
    value = std::bit_cast<float>(static_cast<uint32_t>(bits));
  else if (format == Scalar::f16())
    value = std::bit_cast<_Float16>(static_cast<uint16_t>(bits));
  return std::isnan(value) ? std::copysign(NAN, value) : value; // OpenCL has no signalling ones.
}

std::vector<Operands> makeOperands(Scalar format, size_t count) {
  Sampler sampler(format);
  std::vector<Operands> all;
  const std::vector<double> specials = specialValues(format);
  constexpr std::array integers{0, 1, -1, 2, -2, 3, -3, INT32_MAX, INT32_MIN};
  for (double a : specials)
    for (double b : specials)
      all.push_back(
          {a, b, specials[sampler.below(specials.size())], integers[all.size() % integers.size()]});
  const bool isExhaustive = format == Scalar::f16() && count >= 1 << 16;
  for (size_t i = 0; i < count; ++i)
    all.push_back(sampler.around(isExhaustive ? valueOf(i, format) : sampler.number()));
  return all;
}

} // namespace spvfit::ulps

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Conversions of floats, and the operations on their fields, through `lower`.

#include "Claim.h"
#include "Definitions.h"

namespace spvfit::proofs {
namespace {

constexpr std::array formats{Scalar::f16(), Scalar::bf16(), Scalar::f32(), Scalar::f64()};

Claim claimFor(std::string row, unsigned width, std::string variant, const Operation &operation,
               unsigned secondWidth = 0) {
  return {std::move(row), width, std::move(variant), bySat(), [=](Problem &problem) {
            std::vector operands{problem.input("a", operation.operand.width, operation.signedness)};
            if (secondWidth != 0)
              operands.push_back(problem.input("b", secondWidth));
            expectRecipe(problem, operation, operands);
          }};
}

void addIntegerConversions(Claims &claims, Scalar format, unsigned width) {
  const Scalar integer = Scalar::integer(width);
  for (Signedness sign : bothSigns) {
    for (const auto &[rounding, name] : roundings)
      claims.push_back(claimFor("IntToFloat, " + format.name(), width, nameOf(sign) + ", " + name,
                                {Op::IntToFloat, sign, integer, format, rounding}));
    claims.push_back(claimFor("FloatToInt, " + format.name(), width, nameOf(sign),
                              {Op::FloatToInt, sign, format, integer}));
    claims.push_back(claimFor("FloatToIntSaturating, " + format.name(), width, nameOf(sign),
                              {Op::FloatToIntSaturating, sign, format, integer}));
  }
}

void stateClasses(Problem &problem, Scalar format) {
  const Value a = problem.input("a", format.width);
  for (unsigned classes = 0; classes < 1U << 10; ++classes)
    expectRecipe(problem, {Op::FloatClass, {}, format, {}, {}, classes}, {a});
}

/// For the magnitudes whose highest one is at `position`. The last position
/// takes all normal numbers too, and the first takes zero.
void stateScale(Problem &problem, Scalar format, unsigned position) {
  const Value a = problem.input("a", format.width);
  const Term top = z3::lshr(bitsOf(a.term, 0, format.width - 1), position);
  if (position > 0)
    problem.assume(top != 0);
  if (position < format.fractionBits())
    problem.assume(z3::ule(top, 1));
  expectRecipe(problem, {Op::ScaleExponent, {}, format}, {a, problem.input("b", 32)});
}

/// The column is the width of the exponent.
void addExponents(Claims &claims, Scalar format) {
  const std::string scale = "ScaleExponent, " + format.name();
  for (unsigned width : {16, 32, 64}) {
    claims.push_back(claimFor("SplitExponent, " + format.name(), width, "",
                              {Op::SplitExponent, {}, format, Scalar::integer(width)}));
    if (format != Scalar::f64())
      claims.push_back(claimFor(scale, width, "", {Op::ScaleExponent, {}, format}, width));
  }
  // In one piece, f64 is beyond the solver.
  for (unsigned bit = 0; format == Scalar::f64() && bit <= format.fractionBits(); ++bit)
    claims.push_back({scale, 32, "highest one at " + std::to_string(bit), bySat(),
                      [=](Problem &problem) { stateScale(problem, format, bit); }});
}

void addFloatOperations(Claims &claims, Scalar format) {
  const std::string name = format.name();
  for (Scalar to : formats)
    for (const auto &[rounding, how] : roundings)
      claims.push_back(claimFor("ConvertFloat, between any two formats", 0,
                                name + " to " + to.name() + ", " + how,
                                {Op::ConvertFloat, {}, format, to, rounding}));
  claims.push_back(claimFor("FloatNegate", 0, name, {Op::FloatNegate, {}, format}));
  claims.push_back(claimFor("FloatAbs", 0, name, {Op::FloatAbs, {}, format}));
  claims.push_back(claimFor("CopySign", 0, name, {Op::CopySign, {}, format}, format.width));
  claims.push_back({"FloatClass, for every set of classes", 0, name, bySat(),
                    [=](Problem &problem) { stateClasses(problem, format); }});
}

} // namespace

void addFloatClaims(Claims &claims) {
  for (Scalar format : formats) {
    for (unsigned width : widths)
      addIntegerConversions(claims, format, width);
    addExponents(claims, format);
    addFloatOperations(claims, format);
  }
  for (const auto &[from, to] :
       {std::pair(Scalar::f16(), Scalar::f32()), std::pair(Scalar::f32(), Scalar::f16())}) {
    claims.push_back(claimFor("ConvertFloat, on a device that flushes f16 subnormals", 0,
                              from.name(), {Op::ConvertFloat, {}, from, to}));
    claims.back().traits.hasHalfPacking = true;
  }
}

} // namespace spvfit::proofs

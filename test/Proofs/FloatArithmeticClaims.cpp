// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Arithmetic on emulated floats, through `lower`. The column is the width of the format.

#include "Claim.h"
#include "Definitions.h"
#include "spvfit/Core/FloatRecipes.h"

namespace spvfit::proofs {
namespace {

constexpr Scalar f64 = Scalar::f64();

struct Row {
  const char *name;
  Op op;
  unsigned arity;
};

std::vector<Value> inputs(Problem &problem, unsigned count, Scalar format) {
  std::vector<Value> operands;
  operands.reserve(count);
  for (unsigned i = 0; i < count; ++i)
    operands.push_back(problem.input(std::string(1, "abc"[i]), format.width));
  return operands;
}

void add(Claims &claims, const Row &row, Scalar format, const Strategy &strategy,
         size_t numRoundings = 1) {
  for (const auto &[rounding, how] : std::span(roundings).first(numRoundings))
    claims.push_back(
        {row.name, format.width, format.name() + ", " + how, strategy, [=](Problem &problem) {
           expectRecipe(problem, {row.op, {}, format, format, rounding},
                        inputs(problem, row.arity, format));
         }});
}

void stateComparisons(Problem &problem) {
  const std::vector<Value> operands = inputs(problem, 2, f64);
  for (uint8_t relations = 0; relations < 16; ++relations)
    expectRecipe(problem, {.op = Op::FloatCompare, .operand = f64, .relations = relations},
                 operands);
}

/// What computes on f64, whatever the format.
std::vector<Integer> inSoftware(const Operation &operation, std::span<const Integer> in) {
  const Scalar format = operation.operand;
  if (operation.op == Op::FloatFma)
    return {fusedMultiplyAdd(in[0], in[1], in[2], format, operation.rounding)};
  auto *recipe = operation.op == Op::FloatAdd ? addFloats : multiplyFloats;
  return {(operation.op == Op::FloatDiv ? divideFloats : recipe)(in[0], in[1], format,
                                                                 operation.rounding)};
}

/// No solver finishes on f64 itself. These formats have its infinities and subnormals in a byte.
void addScaledDown(Claims &claims, const Row &row) {
  const Scalar format = row.arity == 3 ? Scalar{6, 3} : Scalar{8, 4};
  for (const auto &[rounding, how] : std::span(roundings).first(4))
    claims.push_back({std::string(row.name) + ", by the recipe for f64",
                      8,
                      how,
                      {enumerationAttempt, satAttempt},
                      [=](Problem &problem) {
                        expectRecipe(problem, {row.op, {}, format, format, rounding},
                                     inputs(problem, row.arity, format), inSoftware);
                      }});
}

} // namespace

void addFloatArithmeticClaims(Claims &claims) {
  const Strategy sampling{samplingAttempt};
  for (const Row &row : {Row{"FloatAdd", Op::FloatAdd, 2}, Row{"FloatSub", Op::FloatSub, 2},
                         Row{"FloatMul", Op::FloatMul, 2}, Row{"FloatDiv", Op::FloatDiv, 2},
                         Row{"FloatFma", Op::FloatFma, 3}, Row{"FloatSqrt", Op::FloatSqrt, 1}}) {
    add(claims, row, Scalar::f8E5M2(), {enumerationAttempt, samplingAttempt});
    for (Scalar format : {Scalar::f16(), Scalar::bf16()})
      add(claims, row, format, row.arity == 1 ? Strategy{enumerationAttempt} : sampling);
    add(claims, row, f64, sampling, 4);
    if (row.op != Op::FloatSub && row.op != Op::FloatSqrt)
      addScaledDown(claims, row);
  }
  add(claims, {"RoundToWhole", Op::RoundToWhole, 1}, f64, bySat(), roundings.size());
  for (Op op : {Op::FloatMin, Op::FloatMax, Op::FloatMinNumber, Op::FloatMaxNumber})
    add(claims, {"FloatMin, FloatMax and their Number forms", op, 2}, f64, bySat());
  claims.push_back({"FloatCompare", f64.width, "", bySat(), stateComparisons});
}

} // namespace spvfit::proofs

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Arithmetic on emulated floats, through `lower`. The column is the width of the format.

#include "Claim.h"
#include "Definitions.h"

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

} // namespace

void addFloatArithmeticClaims(Claims &claims) {
  const Strategy sampling{samplingAttempt};
  for (const Row &row : {Row{"FloatAdd", Op::FloatAdd, 2}, Row{"FloatSub", Op::FloatSub, 2},
                         Row{"FloatMul", Op::FloatMul, 2}, Row{"FloatDiv", Op::FloatDiv, 2},
                         Row{"FloatFma", Op::FloatFma, 3}, Row{"FloatSqrt", Op::FloatSqrt, 1}}) {
    const bool isSum = row.op == Op::FloatAdd || row.op == Op::FloatSub;
    for (Scalar format : {Scalar::f8E5M2(), Scalar::f16(), Scalar::bf16()})
      add(claims, row, format, bySat());
    add(claims, row, f64, isSum ? bySat() : sampling, 4);
  }
  add(claims, {"RoundToWhole", Op::RoundToWhole, 1}, f64, bySat(), roundings.size());
  for (Op op : {Op::FloatMin, Op::FloatMax, Op::FloatMinNumber, Op::FloatMaxNumber})
    add(claims, {"FloatMin, FloatMax and their Number forms", op, 2}, f64, bySat());
  claims.push_back({"FloatCompare", f64.width, "", bySat(), stateComparisons});
}

} // namespace spvfit::proofs

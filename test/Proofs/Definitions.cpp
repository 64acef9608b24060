// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Definitions.h"

namespace spvfit::proofs {
namespace {

/// A result that is computed in enough bits not to overflow.
struct Exact {
  Term wrapped() const { return resized(value, width); }
  Term overflows() const { return value != resized(wrapped(), widthOf(value), sign); }

  Term saturated(bool mayBeNegative) const {
    const Term ones = ~value.ctx().bv_val(0, width);
    const Term largest = sign == Signedness::Signed ? z3::lshr(ones, 1) : ones;
    const Term limit = mayBeNegative ? z3::ite(value < 0, ~largest, largest) : largest;
    return z3::ite(overflows(), limit, wrapped());
  }

  Term value;
  unsigned width;
  Signedness sign;
};

Term divided(Problem &problem, Op op, bool isSigned, const Term &a, const Term &b) {
  problem.assume(b != 0);
  if (isSigned)
    problem.assume(a != z3::shl(constantLike(a, 1), widthOf(a) - 1) || b != -1);
  Term quotient = isSigned ? a / b : z3::udiv(a, b);
  Term remainder = isSigned ? z3::srem(a, b) : z3::urem(a, b);
  Term modulus = isSigned ? z3::smod(a, b) : remainder;
  if (op == Op::Div || op == Op::Rem)
    return op == Op::Div ? quotient : remainder;
  if (op == Op::FloorMod)
    return modulus;
  const Term floor = quotient - oneIf(modulus != remainder, widthOf(a));
  return op == Op::FloorDiv ? floor : floor + oneIf(modulus != 0, widthOf(a));
}

Term funnelShifted(Op op, const Term &high, const Term &low, const Term &amount) {
  const unsigned width = widthOf(high);
  const Term both = z3::concat(high, low);
  const Term turn = resized(z3::urem(amount, constantLike(amount, width)), 2 * width);
  return op == Op::FunnelShiftLeft ? bitsOf(z3::shl(both, turn), width, width)
                                   : bitsOf(z3::lshr(both, turn), 0, width);
}

Term leadingZerosIn(const Term &a) { return constantLike(a, widthOf(a) - 1) - highestOneIn(a); }

/// Empty for an operation on floats.
Terms resultsOf(Problem &problem, const Operation &operation, const Terms &operands) {
  const Signedness sign = operation.signedness;
  const bool isSigned = sign == Signedness::Signed;
  const Term &a = operands.front();
  const Term &b = operands[operands.size() > 1 ? 1 : 0];
  const Term &c = operands.back();
  const unsigned width = widthOf(a);
  auto wide = [&](const Term &term) { return resized(term, 2 * width, sign); };
  auto roomy = [&](const Term &term) { return resized(term, width + 2, sign); };
  auto exact = [&](const Term &value) { return Exact{value, width, sign}; };
  auto checked = [&](const Term &value) {
    return Terms{exact(value).wrapped(), oneIf(exact(value).overflows())};
  };

  // clang-format off
  switch (operation.op) {
  case Op::Add: return {a + b};
  case Op::Sub: return {a - b};
  case Op::Mul: return {a * b};
  case Op::MulHigh: return {bitsOf(wide(a) * wide(b), width, width)};
  case Op::MulExtended: return {a * b, bitsOf(wide(a) * wide(b), width, width)};
  case Op::Div: case Op::Rem: case Op::FloorDiv: case Op::FloorMod: case Op::CeilDiv:
    return {divided(problem, operation.op, isSigned, a, b)};
  case Op::And: return {a & b};
  case Op::Or: return {a | b};
  case Op::Xor: return {a ^ b};
  case Op::ShiftLeft: return {z3::shl(a, b)};
  case Op::ShiftRight: return {isSigned ? z3::ashr(a, b) : z3::lshr(a, b)};
  case Op::FunnelShiftLeft: case Op::FunnelShiftRight:
    return {funnelShifted(operation.op, a, b, c)};
  case Op::Equal: return {oneIf(a == b)};
  case Op::NotEqual: return {oneIf(a != b)};
  case Op::Less: return {oneIf(isLess(a, b, sign))};
  case Op::LessEqual: return {oneIf(isSigned ? a <= b : z3::ule(a, b))};
  case Op::Greater: return {oneIf(isSigned ? a > b : z3::ugt(a, b))};
  case Op::GreaterEqual: return {oneIf(isSigned ? a >= b : z3::uge(a, b))};
  case Op::CompareThreeWay:
    return {oneIf(isLess(b, a, sign), operation.result.width) -
            oneIf(isLess(a, b, sign), operation.result.width)};
  case Op::Select: return {z3::ite(a == 1, b, c)};
  case Op::Min: return {z3::ite(isLess(a, b, sign), a, b)};
  case Op::Max: return {z3::ite(isLess(b, a, sign), a, b)};
  case Op::Abs: return {z3::ite(a < 0, -a, a)};
  case Op::CountOnes: return {onesIn(a)};
  case Op::CountLeadingZeros: return {leadingZerosIn(a)};
  case Op::CountTrailingZeros: return {leadingZerosIn(reversed(a, 1))};
  case Op::ReverseBits: return {reversed(a, 1)};
  case Op::ReverseBytes: return {reversed(a, 8)};
  case Op::AddSaturating: return {exact(roomy(a) + roomy(b)).saturated(true)};
  case Op::SubSaturating: return {exact(roomy(a) - roomy(b)).saturated(true)};
  case Op::ShiftLeftSaturating:
    return {exact(z3::shl(wide(a), resized(b, 2 * width))).saturated(isSigned)};
  case Op::AddChecked: return checked(roomy(a) + roomy(b));
  case Op::SubChecked: return checked(roomy(a) - roomy(b));
  case Op::MulChecked: return checked(wide(a) * wide(b));
  case Op::Resize: return {resized(a, operation.result.width, sign)};
  case Op::IntToFloat: case Op::FloatToInt: case Op::FloatToIntSaturating: case Op::ConvertFloat:
  case Op::FloatNegate: case Op::FloatAbs: case Op::CopySign: case Op::FloatClass:
  case Op::SplitExponent: case Op::ScaleExponent: case Op::FloatRem: case Op::FloatArithmetic:
  case Op::FloatAdd: case Op::FloatSub: case Op::FloatMul: case Op::FloatDiv: case Op::FloatFma:
  case Op::MathOfOne: case Op::MathOfTwo: case Op::MathWithInteger:
  case Op::FloatSqrt: case Op::FloatCompare: case Op::FloatMinNumber: case Op::FloatMaxNumber:
  case Op::FloatMin: case Op::FloatMax: case Op::RoundToWhole:
  // These only name recipes that RecipeClaims.cpp states directly, or compose the ones above.
  case Op::Negate: case Op::Not: case Op::Sign: case Op::Clamp: case Op::Power:
  case Op::InsertField: case Op::ExtractField: case Op::FindLowestOne: case Op::FindHighestBit:
    break;
  }
  // clang-format on
  return {};
}

} // namespace

void expectOperation(Problem &problem, const Operation &operation, const Terms &operands,
                     const Terms &results) {
  const Terms expected = resultsOf(problem, operation, operands);
  if (expected.empty()) {
    expectFloatOperation(problem, operation, operands, results);
    return;
  }
  // An oversized amount excuses the result, but not an oversized shift in the graph.
  const Op op = operation.op;
  const bool isShift = op == Op::ShiftLeft || op == Op::ShiftRight || op == Op::ShiftLeftSaturating;
  const Term isSpecified =
      isShift ? z3::ult(operands[1], widthOf(operands[0])) : problem.context.bool_val(true);
  for (size_t i = 0; i < expected.size(); ++i)
    problem.expectIf(isSpecified, results.at(i), expected[i]);
}

void expectRecipe(Problem &problem, const Operation &operation, const std::vector<Value> &operands,
                  const Recipe &recipe) {
  std::vector<Integer> words;
  Terms terms;
  for (const Value &operand : operands) {
    words.push_back(operand.words);
    terms.push_back(operand.term);
  }
  Terms results;
  for (const Integer &result : recipe(operation, words))
    results.push_back(problem.encode(result));
  expectOperation(problem, operation, terms, results);
}

} // namespace spvfit::proofs

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Every integer operation, through `lower`.

#include "Claim.h"
#include "Definitions.h"

namespace spvfit::proofs {
namespace {

enum class Signs : uint8_t { Ignored, Both, SignedOnly };
enum class Kind : uint8_t { Plain, Sum, Product, Quotient };

struct Row {
  const char *name;
  Op op;
  unsigned numOperands;
  Signs signs = Signs::Ignored;
  Kind kind = Kind::Plain;
};

#define SPVFIT_ROW(op, ...)                                                                        \
  Row { #op, Op::op, __VA_ARGS__ }
constexpr std::array rows{
    SPVFIT_ROW(Add, 2),
    SPVFIT_ROW(Sub, 2),
    SPVFIT_ROW(Mul, 2, Signs::Ignored, Kind::Product),
    SPVFIT_ROW(MulHigh, 2, Signs::Both, Kind::Product),
    SPVFIT_ROW(MulExtended, 2, Signs::Both, Kind::Product),
    SPVFIT_ROW(Div, 2, Signs::Both, Kind::Quotient),
    SPVFIT_ROW(Rem, 2, Signs::Both, Kind::Quotient),
    SPVFIT_ROW(FloorDiv, 2, Signs::SignedOnly, Kind::Quotient),
    SPVFIT_ROW(FloorMod, 2, Signs::SignedOnly, Kind::Quotient),
    SPVFIT_ROW(CeilDiv, 2, Signs::Both, Kind::Quotient),
    SPVFIT_ROW(And, 2),
    SPVFIT_ROW(Or, 2),
    SPVFIT_ROW(Xor, 2),
    SPVFIT_ROW(ShiftLeft, 2),
    SPVFIT_ROW(ShiftRight, 2, Signs::Both),
    SPVFIT_ROW(FunnelShiftLeft, 3),
    SPVFIT_ROW(FunnelShiftRight, 3),
    SPVFIT_ROW(Equal, 2),
    SPVFIT_ROW(NotEqual, 2),
    SPVFIT_ROW(Less, 2, Signs::Both),
    SPVFIT_ROW(LessEqual, 2, Signs::Both),
    SPVFIT_ROW(Greater, 2, Signs::Both),
    SPVFIT_ROW(GreaterEqual, 2, Signs::Both),
    SPVFIT_ROW(CompareThreeWay, 2, Signs::Both),
    SPVFIT_ROW(Select, 3),
    SPVFIT_ROW(Min, 2, Signs::Both),
    SPVFIT_ROW(Max, 2, Signs::Both),
    SPVFIT_ROW(Abs, 1),
    SPVFIT_ROW(CountOnes, 1, Signs::Ignored, Kind::Sum),
    SPVFIT_ROW(CountLeadingZeros, 1),
    SPVFIT_ROW(CountTrailingZeros, 1),
    SPVFIT_ROW(ReverseBits, 1),
    SPVFIT_ROW(ReverseBytes, 1),
    SPVFIT_ROW(AddSaturating, 2, Signs::Both),
    SPVFIT_ROW(SubSaturating, 2, Signs::Both),
    SPVFIT_ROW(ShiftLeftSaturating, 2, Signs::Both),
    SPVFIT_ROW(AddChecked, 2, Signs::Both),
    SPVFIT_ROW(SubChecked, 2, Signs::Both),
    SPVFIT_ROW(MulChecked, 2, Signs::Both, Kind::Product),
    SPVFIT_ROW(Resize, 1, Signs::Both),
};
#undef SPVFIT_ROW
static_assert(rows.size() == static_cast<size_t>(Op::IntToFloat), "an operation has no row");

Strategy strategyFor(Kind kind, unsigned width) {
  if (kind == Kind::Plain || (kind == Kind::Sum && width <= 32))
    return bySat();
  if (width <= 8)
    return {enumerationAttempt, algebraAttempt, samplingAttempt};
  return kind == Kind::Quotient && width > 32 ? bySmallWord() : byAlgebra();
}

bool isFunnelShift(Op op) { return op == Op::FunnelShiftLeft || op == Op::FunnelShiftRight; }

/// A funnel shift starts with a remainder, which has a claim of its own. This
/// puts the remainder's definition in the place of its nodes.
void replaceRemainder(Problem &problem, const Value &amount) {
  const unsigned width = amount.words.width();
  const Value divisor = problem.constant(width, width);
  const Integer remainder =
      lower({Op::Rem, {}, Scalar::integer(width)}, std::array{amount.words, divisor.words}).front();
  problem.bind(remainder.lowWord(),
               resized(z3::urem(amount.term, divisor.term), problem.graph.wordBits()));
}

void stateRow(Problem &problem, const Row &row, Signedness sign, unsigned width) {
  std::vector<Value> operands;
  operands.reserve(row.numOperands);
  for (unsigned i = 0; i < row.numOperands; ++i)
    operands.push_back(problem.input({static_cast<char>('a' + i)},
                                     row.op == Op::Select && i == 0 ? 1 : width, sign));
  if (isFunnelShift(row.op) && !std::has_single_bit(width))
    replaceRemainder(problem, operands.back());

  Operation operation{row.op, sign, Scalar::integer(width), Scalar::integer(width)};
  if (row.op != Op::Resize && row.op != Op::CompareThreeWay) {
    expectRecipe(problem, operation, operands);
    return;
  }
  for (unsigned resultWidth : widths) {
    operation.result.width = std::max(resultWidth, row.op == Op::Resize ? 1U : 2U);
    expectRecipe(problem, operation, operands);
  }
}

/// Once the quotient is right, the remainder is what it leaves. Algebra finds
/// that easier than a second division.
void stateConstantDivisor(Problem &problem, Signedness sign, unsigned width, uint64_t divisor) {
  const Value a = problem.input("a", width, sign);
  const Value b = problem.constant(width, divisor);
  auto shipped = [&](Op op) {
    const Operation operation{op, sign, Scalar::integer(width)};
    return problem.encode(lower(operation, std::array{a.words, b.words}).front());
  };
  const Term quotient = shipped(Op::Div);
  expectOperation(problem, {Op::Div, sign}, {a.term, b.term}, {quotient});
  problem.expect(shipped(Op::Rem), a.term - quotient * b.term);
}

void addRow(Claims &claims, const Row &row, unsigned width) {
  for (Signedness sign : bothSigns) {
    if (row.signs == (sign == Signedness::Signed ? Signs::Ignored : Signs::SignedOnly))
      continue;
    claims.push_back({row.name, width, row.signs == Signs::Ignored ? "" : nameOf(sign),
                      strategyFor(row.kind, width),
                      [=](Problem &p) { stateRow(p, row, sign, p.scaled(width)); }});
  }
  if (row.op == Op::ReverseBits)
    claims.push_back({row.name, width, "by shifts", bySat(), [=](Problem &p) {
                        p.graph.hasBitReverse = false;
                        stateRow(p, row, {}, width);
                      }});
  if (isFunnelShift(row.op) && !std::has_single_bit(width))
    claims.push_back({row.name, width, "the amount", byAlgebra(), [=](Problem &p) {
                        stateConstantDivisor(p, {}, p.scaled(width), p.scaled(width));
                      }});
}

// Recipes take other paths, and the graph folds, when it knows of an operand.

void stateConstantShifts(Problem &problem, Signedness sign, unsigned width) {
  const Value a = problem.input("a", width);
  for (unsigned amount = 0; amount < width; ++amount)
    for (Op op : {Op::ShiftLeft, Op::ShiftRight})
      expectRecipe(problem, {op, sign, Scalar::integer(width)},
                   {a, problem.constant(width, amount)});
}

/// One operand is the extension of at most `narrowWidth` bits.
void stateNarrowDivision(Problem &problem, Signedness sign, unsigned width, unsigned narrowWidth,
                         size_t narrowOperand) {
  std::vector<Value> operands;
  for (const char *name : {"a", "b"}) {
    const Value value =
        problem.input(name, operands.size() == narrowOperand ? narrowWidth : width, sign);
    operands.push_back({resize(value.words, width, sign), resized(value.term, width, sign)});
  }
  for (Op op : {Op::Div, Op::Rem})
    expectRecipe(problem, {op, sign, Scalar::integer(width)}, operands);
}

void addNarrowDivision(Claims &claims, const char *row, unsigned column, unsigned width,
                       unsigned narrowWidth, size_t narrowOperand) {
  for (Signedness sign : bothSigns)
    claims.push_back({row, column, nameOf(sign), bySmallWord(), [=](Problem &p) {
                        stateNarrowDivision(p, sign, p.scaled(width), p.scaled(narrowWidth),
                                            narrowOperand);
                      }});
}

void addConstantDivisors(Claims &claims, unsigned width) {
  for (Signedness sign : bothSigns) {
    for (uint64_t divisor : {3ULL, 7ULL, 10ULL, 16ULL, 1'000'000'007ULL, 10'000'000'000ULL})
      if (static_cast<unsigned>(std::bit_width(divisor)) < width)
        claims.push_back(
            {"Div, Rem by constants", width, nameOf(sign) + " by " + std::to_string(divisor),
             byAlgebra(), [=](Problem &p) {
               // Small words keep the divisor's low bits, and the kind of path.
               const unsigned bits = p.scaled(width);
               const uint64_t kept = bits == width ? divisor : divisor % lowMask(bits - 1) + 1;
               stateConstantDivisor(p, sign, bits, kept);
             }});
  }
}

} // namespace

void addIntegerClaims(Claims &claims) {
  for (const Row &row : rows)
    for (unsigned width : widths)
      if (row.op != Op::ReverseBytes || width % 16 == 0)
        addRow(claims, row, width);

  for (unsigned width : widths) {
    for (Signedness sign : bothSigns)
      claims.push_back({"Shifts by every constant", width, nameOf(sign), bySat(),
                        [=](Problem &p) { stateConstantShifts(p, sign, width); }});
    addConstantDivisors(claims, width);
    if (width > 32) {
      addNarrowDivision(claims, "Div, Rem of one word", width, width, 32, 0);
      addNarrowDivision(claims, "Div, Rem by one word", width, width, 32, 1);
    }
    if (width > 64)
      addNarrowDivision(claims, "Div, Rem by two words", width, width, 64, 1);
  }
  addNarrowDivision(claims, "The division loop: 160 bits by one word", 0, 160, 32, 1);
  addNarrowDivision(claims, "The division loop: 129 bits by 48", 0, 129, 48, 1);
}

} // namespace spvfit::proofs

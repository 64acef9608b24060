// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Every integer recipe, interpreted, against APInt.

#include "TestSupport.h"
#include "spvfit/Core/Operation.h"
#include "spvfit/Core/Recipes.h"

#include <gtest/gtest.h>

namespace spvfit::testing {
namespace {

using Values = std::vector<APInt>;
constexpr unsigned compareWidth = 40;

APInt flag(bool value) { return {1, value ? 1U : 0U}; }

std::optional<Values> divisionReference(Op op, bool isSigned, const APInt &a, const APInt &b) {
  using llvm::APIntOps::RoundingSDiv;
  if (b.isZero() || (isSigned && a.isMinSignedValue() && b.isAllOnes()))
    return std::nullopt;
  switch (op) {
  case Op::Div:
    return Values{isSigned ? a.sdiv(b) : a.udiv(b)};
  case Op::Rem:
    return Values{isSigned ? a.srem(b) : a.urem(b)};
  case Op::CeilDiv:
    return Values{isSigned ? RoundingSDiv(a, b, APInt::Rounding::UP)
                           : llvm::APIntOps::RoundingUDiv(a, b, APInt::Rounding::UP)};
  default:
    if (!isSigned)
      return std::nullopt;
    const APInt floor = RoundingSDiv(a, b, APInt::Rounding::DOWN);
    return Values{op == Op::FloorDiv ? floor : a - floor * b};
  }
}

Values overflowReference(Op op, bool isSigned, const APInt &a, const APInt &b) {
  auto checked = [&](auto signedForm, auto unsignedForm) {
    bool overflow = false;
    const APInt wrapped = (a.*(isSigned ? signedForm : unsignedForm))(b, overflow);
    return Values{wrapped, flag(overflow)};
  };
  switch (op) {
  case Op::AddSaturating:
    return {isSigned ? a.sadd_sat(b) : a.uadd_sat(b)};
  case Op::SubSaturating:
    return {isSigned ? a.ssub_sat(b) : a.usub_sat(b)};
  case Op::AddChecked:
    return checked(&APInt::sadd_ov, &APInt::uadd_ov);
  case Op::SubChecked:
    return checked(&APInt::ssub_ov, &APInt::usub_ov);
  case Op::MulChecked:
    return checked(&APInt::smul_ov, &APInt::umul_ov);
  default:
    return {isSigned ? a.sshl_sat(b) : a.ushl_sat(b)};
  }
}

/// Empty where the operation is undefined.
std::optional<Values> reference(Op op, bool isSigned, const APInt &a, const APInt &b,
                                const APInt &c) {
  const unsigned width = a.getBitWidth();
  const bool isLess = isSigned ? a.slt(b) : a.ult(b);
  const unsigned turn = c.urem(width);
  auto high = [&] { return isSigned ? llvm::APIntOps::mulhs(a, b) : llvm::APIntOps::mulhu(a, b); };
  if (b.uge(width) &&
      (op == Op::ShiftLeft || op == Op::ShiftRight || op == Op::ShiftLeftSaturating))
    return std::nullopt;

  // clang-format off
  switch (op) {
  case Op::Add: return Values{a + b};
  case Op::Sub: return Values{a - b};
  case Op::Mul: return Values{a * b};
  case Op::MulHigh: return Values{high()};
  case Op::MulExtended: return Values{a * b, high()};
  case Op::And: return Values{a & b};
  case Op::Or: return Values{a | b};
  case Op::Xor: return Values{a ^ b};
  case Op::ShiftLeft: return Values{a.shl(b)};
  case Op::ShiftRight: return Values{isSigned ? a.ashr(b) : a.lshr(b)};
  case Op::FunnelShiftLeft: return Values{a.concat(b).shl(turn).extractBits(width, width)};
  case Op::FunnelShiftRight: return Values{a.concat(b).extractBits(width, turn)};
  case Op::Equal: return Values{flag(a == b)};
  case Op::NotEqual: return Values{flag(a != b)};
  case Op::Less: return Values{flag(isLess)};
  case Op::LessEqual: return Values{flag(isLess || a == b)};
  case Op::Greater: return Values{flag(!isLess && a != b)};
  case Op::GreaterEqual: return Values{flag(!isLess)};
  case Op::CompareThreeWay: return Values{APInt(compareWidth, a != b) - 2 * APInt(compareWidth, isLess)};
  case Op::Select: return Values{a[0] ? b : c};
  case Op::Min: return Values{isLess ? a : b};
  case Op::Max: return Values{isLess ? b : a};
  case Op::Abs: return Values{a.abs()};
  case Op::CountOnes: return Values{APInt(width, a.popcount())};
  case Op::CountLeadingZeros: return Values{APInt(width, a.countl_zero())};
  case Op::CountTrailingZeros: return Values{APInt(width, a.countr_zero())};
  case Op::ReverseBits: return Values{a.reverseBits()};
  case Op::ReverseBytes: return Values{a.byteSwap()};
  case Op::Resize: return Values{isSigned ? a.sextOrTrunc(compareWidth) : a.zextOrTrunc(compareWidth)};
  default: return op >= Op::AddSaturating ? overflowReference(op, isSigned, a, b) : divisionReference(op, isSigned, a, b);
  }
  // clang-format on
}

std::vector<Operation> integerOperations(unsigned width) {
  std::vector<Operation> operations;
  for (auto op = static_cast<unsigned>(Op::Add); op <= static_cast<unsigned>(Op::Resize); ++op)
    for (Signedness signedness : {Signedness::Unsigned, Signedness::Signed})
      if (static_cast<Op>(op) != Op::ReverseBytes || width % 16 == 0)
        operations.push_back({static_cast<Op>(op), signedness, Scalar::integer(width),
                              Scalar::integer(compareWidth)});
  return operations;
}

/// What the graph is told about an operand, so that folding gets tested too.
struct Operand {
  static Operand free(Graph &graph, unsigned width) { return extended(graph, width, width, {}); }
  static Operand extended(Graph &graph, unsigned from, unsigned width, Signedness signedness) {
    const Integer input = Integer::input(graph, from);
    return {input, resize(input, width, signedness), signedness, {}};
  }
  static Operand constant(Graph &graph, const APInt &value) {
    return {{}, constantOf(graph, value), {}, value};
  }

  /// Assigns the nearest value that the operand can have, and returns it.
  APInt take(Interpreter &interpreter, const APInt &wanted, Sampler &sampler) const {
    if (fixed)
      return *fixed;
    const APInt narrow = wanted.trunc(input.width());
    assign(interpreter, input, narrow, sampler);
    return signedness == Signedness::Signed ? narrow.sext(value.width())
                                            : narrow.zext(value.width());
  }

  Integer input;
  Integer value;
  Signedness signedness;
  std::optional<APInt> fixed;
};

class Harness {
public:
  Harness(const Operation &operation, std::array<Operand, 3> operands)
      : operation(operation), operands(std::move(operands)),
        results(lower(operation, std::array{this->operands[0].value, this->operands[1].value,
                                            this->operands[2].value})) {}

  ::testing::AssertionResult agrees(const std::array<APInt, 3> &wanted, Sampler &sampler) const {
    Interpreter interpreter;
    Values in;
    for (size_t i = 0; i < operands.size(); ++i)
      in.push_back(operands[i].take(interpreter, wanted[i], sampler));
    const bool isSigned = operation.signedness == Signedness::Signed;
    const Values expected =
        reference(operation.op, isSigned, in[0], in[1], in[2]).value_or(Values());
    for (size_t i = 0; i < expected.size(); ++i)
      if (const auto actual = valueOf(interpreter, results[i]); actual != expected[i])
        return ::testing::AssertionFailure()
               << "op " << static_cast<int>(operation.op) << (isSigned ? " signed" : "") << " on "
               << operation.operand.name() << " " << show(in[0]) << ", " << show(in[1]) << ", "
               << show(in[2]) << " gave " << show(actual) << ", not " << show(expected[i]);
    return ::testing::AssertionSuccess();
  }

  ::testing::AssertionResult agreesOnSamples(unsigned count, Sampler &sampler) const {
    const unsigned width = operation.operand.width;
    for (unsigned i = 0; i < count; ++i) {
      std::array in{sampler.integer(width), sampler.integer(width), sampler.integer(width)};
      if (i % 4 == 1)
        in[1] = APInt(width, sampler.below(width));
      if (i % 8 == 2) // A multiple of the divisor, or just beside one.
        in[0] = in[1] * in[2].lshr(in[1].getActiveBits()) + sampler.below(3) - 1;
      if (auto result = agrees(in, sampler); !result)
        return result;
    }
    return ::testing::AssertionSuccess();
  }

private:
  Operation operation;
  std::array<Operand, 3> operands;
  std::vector<Integer> results;
};

Harness freeHarness(Graph &graph, const Operation &operation) {
  auto operand = [&] { return Operand::free(graph, operation.operand.width); };
  return {operation, {operand(), operand(), operand()}};
}

class IntegerRecipes : public ::testing::TestWithParam<unsigned> {
protected:
  const unsigned width = GetParam();
  Sampler sampler;
};

TEST_P(IntegerRecipes, MatchOnUnknownOperands) {
  for (const Operation &operation : integerOperations(width)) {
    Graph graph;
    ASSERT_TRUE(freeHarness(graph, operation).agreesOnSamples(width > 160 ? 40 : 600, sampler));
  }
}

TEST_P(IntegerRecipes, MatchOnConstantAndExtendedOperands) {
  for (const Operation &operation : integerOperations(width))
    for (unsigned round = 0; round < (width > 160 ? 3U : 24U); ++round) {
      Graph graph;
      auto operand = [&] {
        if (sampler.below(3) == 0)
          return Operand::constant(graph, sampler.below(2) != 0
                                              ? sampler.integer(width)
                                              : APInt(width, sampler.below(width)));
        return Operand::extended(graph, 1 + sampler.below(width), width,
                                 static_cast<Signedness>(sampler.below(2)));
      };
      ASSERT_TRUE(
          Harness(operation, {operand(), operand(), operand()}).agreesOnSamples(16, sampler));
    }
}

INSTANTIATE_TEST_SUITE_P(Widths, IntegerRecipes,
                         ::testing::Values(1, 2, 3, 4, 7, 8, 15, 16, 17, 24, 31, 32, 33, 40, 48, 63,
                                           64, 65, 95, 96, 127, 128, 129, 160, 255, 256, 513, 1000,
                                           1024));

TEST(SmallWords, EveryPairOfBytesMatches) {
  Sampler sampler;
  for (const Operation &operation : integerOperations(8)) {
    Graph graph(4);
    graph.hasBitReverse = false;
    const Harness harness = freeHarness(graph, operation);
    for (unsigned pair = 0; pair < 1U << 16; ++pair)
      ASSERT_TRUE(
          harness.agrees({APInt(8, pair >> 8), APInt(8, pair & 255), sampler.uniform(8)}, sampler));
  }
}

TEST(SmallWords, EveryByteDividesByEveryConstant) {
  Sampler sampler;
  for (unsigned divisor = 1; divisor < 256; ++divisor)
    for (Op op : {Op::Div, Op::Rem}) {
      Graph graph(4);
      const Operand constant = Operand::constant(graph, APInt(8, divisor));
      const Harness harness({op, {}, Scalar::integer(8)},
                            {Operand::free(graph, 8), constant, constant});
      for (unsigned dividend = 0; dividend < 256; ++dividend)
        ASSERT_TRUE(harness.agrees({APInt(8, dividend), APInt(), APInt()}, sampler));
    }
}

// With short words the corrections of long division are common, not rare.
TEST(SmallWords, LongDivisionMatches) {
  Sampler sampler;
  for (unsigned width : {16, 24, 32, 40, 64})
    for (Op op : {Op::Div, Op::Rem}) {
      Graph graph(8);
      ASSERT_TRUE(
          freeHarness(graph, {op, {}, Scalar::integer(width)}).agreesOnSamples(8000, sampler));
    }
}

// Small words reach the rare corrections of the step that divides three words by two.
TEST(WideDivision, EveryDividendOfThreeSmallWordsByEveryDivisorOfTwo) {
  Graph graph(4);
  const Integer a = Integer::input(graph, 12);
  const Integer b = Integer::input(graph, 8);
  const Division division = divide(a, resize(b, 12), Signedness::Unsigned);
  Sampler sampler;
  for (unsigned divisor = 1; divisor < 256; ++divisor)
    for (unsigned dividend = 0; dividend < 4096; ++dividend) {
      Interpreter interpreter;
      assign(interpreter, a, APInt(12, dividend), sampler);
      assign(interpreter, b, APInt(8, divisor), sampler);
      ASSERT_EQ(valueOf(interpreter, division.quotient), APInt(12, dividend / divisor));
      ASSERT_EQ(valueOf(interpreter, division.remainder), APInt(12, dividend % divisor));
    }
}

TEST(WideDivision, ConstantsOfHalfAWordMatch) {
  Sampler sampler;
  for (uint32_t value = 3; value < 66000; value += value < 300 || value > 65400 ? 1 : 251)
    for (Op op : {Op::Div, Op::Rem}) {
      Graph graph;
      const Operand divisor = Operand::constant(graph, APInt(64, value));
      ASSERT_TRUE(
          Harness({op, {}, Scalar::integer(64)}, {Operand::free(graph, 64), divisor, divisor})
              .agreesOnSamples(48, sampler))
          << value;
    }
}

TEST(WideDivision, ManyConstantDivisorsMatch) {
  Sampler sampler;
  for (unsigned round = 0; round < 1500; ++round) {
    Graph graph;
    const unsigned width = round % 3 == 0 ? 128 : 64;
    const Operand divisor = Operand::constant(graph, sampler.integer(width));
    const Operation operation{round % 2 == 0 ? Op::Div : Op::Rem, {}, Scalar::integer(width)};
    ASSERT_TRUE(Harness(operation, {Operand::free(graph, width), divisor, divisor})
                    .agreesOnSamples(48, sampler));
  }
}

} // namespace
} // namespace spvfit::testing

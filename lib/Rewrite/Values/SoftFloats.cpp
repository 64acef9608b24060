// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Rewrite/Values/SoftFloats.h"

#include "Rewrite/Values/FloatModes.h"
#include "spvfit/Core/Recipes.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <bit>
#include <limits>

namespace spvfit::rewriter {
namespace {

constexpr Scalar f64 = Scalar::f64();

/// One number, with the rounding of the operations on it.
struct Double {
  Double apply(Op op, std::initializer_list<Double> others = {}) const {
    Lanes operands{bits};
    for (const Double &other : others)
      operands.push_back(other.bits);
    return {lower({op, {}, f64, f64, rounding}, operands).at(0), rounding};
  }
  Double whole(Rounding direction) const {
    return {Double{bits, direction}.apply(Op::RoundToWhole).bits, rounding};
  }
  Double number(double value) const {
    return {bits.constant(std::bit_cast<uint64_t>(value)), rounding};
  }
  Node is(unsigned relations, const Double &other) const {
    const Operation comparison{
        .op = Op::FloatCompare, .operand = f64, .relations = static_cast<uint8_t>(relations)};
    return lower(comparison, std::array{bits, other.bits}).at(0).bit(0);
  }
  Node isNegative() const { return is(IsLess, number(0)); }

  Double operator+(const Double &other) const { return apply(Op::FloatAdd, {other}); }
  Double operator-(const Double &other) const { return apply(Op::FloatSub, {other}); }
  Double operator*(const Double &other) const { return apply(Op::FloatMul, {other}); }
  Double operator/(const Double &other) const { return apply(Op::FloatDiv, {other}); }
  Double operator-() const { return apply(Op::FloatNegate); }

  Integer bits;
  Rounding rounding;
};

Double choose(Node flag, const Double &a, const Double &b) {
  return {select(flag, a.bits, b.bits), a.rounding};
}

/// The lanes of a scalar, a vector, or a matrix by columns.
using Doubles = std::vector<Double>;

struct Matrix {
  const Double &at(size_t row, size_t column) const { return lanes.at(column * rows + row); }
  size_t columns() const { return lanes.size() / rows; }
  /// Without one row and one column.
  Matrix without(size_t row, size_t column) const {
    Matrix rest{{}, rows - 1};
    for (size_t i = 0; i < lanes.size(); ++i)
      if (i % rows != row && i / rows != column)
        rest.lanes.push_back(lanes[i]);
    return rest;
  }

  Doubles lanes;
  size_t rows;
};
using Arguments = std::vector<Matrix>;

template <typename Lane> Doubles generate(size_t count, Lane lane) {
  Doubles lanes;
  for (size_t i = 0; i < count; ++i)
    lanes.push_back(lane(i));
  return lanes;
}

template <typename Term> Double sum(size_t count, Term term) {
  Double total = term(0);
  for (size_t i = 1; i < count; ++i)
    total = total + term(i);
  return total;
}

/// A scalar serves every lane.
template <auto Formula> Doubles lanewise(const Arguments &in) {
  return generate(in.at(0).lanes.size(), [&](size_t i) {
    auto lane = [&](size_t position) {
      const Doubles &lanes = in.at(position).lanes;
      return lanes.at(lanes.size() == 1 ? 0 : i);
    };
    if constexpr (std::is_invocable_v<decltype(Formula), Double>)
      return Formula(lane(0));
    else if constexpr (std::is_invocable_v<decltype(Formula), Double, Double>)
      return Formula(lane(0), lane(1));
    else
      return Formula(lane(0), lane(1), lane(2));
  });
}

Double asResult(Node flag) { return {Integer::fromFlag(flag), {}}; }

template <unsigned Relations> Double compare(const Double &x, const Double &y) {
  return asResult(x.is(Relations, y));
}
template <Rounding Direction> Double whole(const Double &x) { return x.whole(Direction); }
template <Op Operation> Double binary(const Double &x, const Double &y) {
  return x.apply(Operation, {y});
}

Double isNan(const Double &x) { return asResult(x.is(IsUnordered, x)); }
Double isInfinite(const Double &x) {
  return asResult(
      x.apply(Op::FloatAbs).is(IsEqual, x.number(std::numeric_limits<double>::infinity())));
}

/// It has the divisor's sign.
Double floorModulo(const Double &x, const Double &y) {
  const Double rest = x.apply(Op::FloatRem, {y});
  return choose(rest.is(IsLess | IsGreater, x.number(0)) & isNegative(rest.bits ^ y.bits), rest + y,
                rest.apply(Op::CopySign, {y}));
}

Double sign(const Double &x) {
  return choose(x.is(IsLess | IsGreater, x.number(0)), x.number(1).apply(Op::CopySign, {x}), x);
}
Double fraction(const Double &x) { return x - x.whole(Rounding::Down); }
Double inverseRoot(const Double &x) { return x.number(1) / x.apply(Op::FloatSqrt); }
Double step(const Double &edge, const Double &x) {
  return choose(x.is(IsLess, edge), x.number(0), x.number(1));
}
Double clamp(const Double &x, const Double &low, const Double &high) {
  return x.apply(Op::FloatMaxNumber, {low}).apply(Op::FloatMinNumber, {high});
}
Double mix(const Double &x, const Double &y, const Double &a) {
  return x * (a.number(1) - a) + y * a;
}
Double smoothStep(const Double &low, const Double &high, const Double &x) {
  const Double t = clamp((x - low) / (high - low), x.number(0), x.number(1));
  return t * t * (t.number(3) - t.number(2) * t);
}
Double signedFraction(const Double &x) {
  const Double rest =
      choose(isInfinite(x).bits.bit(0), x.number(0), x - x.whole(Rounding::TowardZero));
  return rest.apply(Op::CopySign, {x});
}

Doubles splitWhole(const Arguments &in) {
  Doubles lanes = lanewise<signedFraction>(in);
  std::ranges::copy(lanewise<whole<Rounding::TowardZero>>(in), std::back_inserter(lanes));
  return lanes;
}

Double dot(const Matrix &a, const Matrix &b) {
  return sum(a.lanes.size(), [&](size_t i) { return a.lanes.at(i) * b.lanes.at(i); });
}
Double length(const Doubles &x) { return dot({x, 1}, {x, 1}).apply(Op::FloatSqrt); }

Doubles product(const Matrix &a, const Matrix &b) {
  return generate(a.rows * b.columns(), [&](size_t i) {
    return sum(b.rows, [&](size_t k) { return a.at(i % a.rows, k) * b.at(k, i / a.rows); });
  });
}

Doubles transposed(const Arguments &in) {
  const Matrix &m = in.at(0);
  return generate(m.lanes.size(), [&](size_t i) { return m.at(i / m.columns(), i % m.columns()); });
}

Double determinant(const Matrix &m);

Double cofactor(const Matrix &m, size_t row, size_t column) {
  const Double rest = determinant(m.without(row, column));
  return (row + column) % 2 == 0 ? rest : -rest;
}

Double determinant(const Matrix &m) {
  if (m.rows == 1)
    return m.lanes.at(0);
  return sum(m.rows, [&](size_t row) { return m.at(row, 0) * cofactor(m, row, 0); });
}

Doubles inverse(const Arguments &in) {
  const Matrix &m = in.at(0);
  const Double divisor = determinant(m);
  return generate(m.lanes.size(),
                  [&](size_t i) { return cofactor(m, i / m.rows, i % m.rows) / divisor; });
}

Doubles cross(const Arguments &in) {
  const Doubles &a = in.at(0).lanes;
  const Doubles &b = in.at(1).lanes;
  return generate(3, [&](size_t i) {
    return a.at((i + 1) % 3) * b.at((i + 2) % 3) - b.at((i + 1) % 3) * a.at((i + 2) % 3);
  });
}

Doubles normalized(const Arguments &in) {
  return lanewise<binary<Op::FloatDiv>>({in.at(0), {{length(in.at(0).lanes)}, 1}});
}

Doubles faceForward(const Arguments &in) {
  const Node keeps = dot(in.at(2), in.at(1)).isNegative();
  const Doubles &normal = in.at(0).lanes;
  return generate(normal.size(), [&](size_t i) { return choose(keeps, normal[i], -normal[i]); });
}

Doubles reflect(const Arguments &in) {
  const Double cosine = dot(in.at(1), in.at(0));
  return generate(in[0].lanes.size(), [&](size_t i) {
    return in[0].lanes[i] - cosine.number(2) * cosine * in[1].lanes.at(i);
  });
}

Doubles refract(const Arguments &in) {
  const Double &ratio = in.at(2).lanes.at(0);
  const Double cosine = dot(in[1], in[0]);
  const Double one = ratio.number(1);
  const Double k = one - ratio * ratio * (one - cosine * cosine);
  const Double scale = ratio * cosine + k.apply(Op::FloatSqrt);
  return generate(in[0].lanes.size(), [&](size_t i) {
    return choose(k.isNegative(), k.number(0), ratio * in[0].lanes[i] - scale * in[1].lanes.at(i));
  });
}

struct Row {
  uint32_t opcode;
  Doubles (*formula)(const Arguments &);
};

constexpr auto coreRows = std::to_array<Row>({
    {spv::OpFOrdEqual, lanewise<compare<IsEqual>>},
    {spv::OpFOrdNotEqual, lanewise<compare<IsLess | IsGreater>>},
    {spv::OpFOrdLessThan, lanewise<compare<IsLess>>},
    {spv::OpFOrdGreaterThan, lanewise<compare<IsGreater>>},
    {spv::OpFOrdLessThanEqual, lanewise<compare<IsLess | IsEqual>>},
    {spv::OpFOrdGreaterThanEqual, lanewise<compare<IsGreater | IsEqual>>},
    {spv::OpFUnordEqual, lanewise<compare<IsUnordered | IsEqual>>},
    {spv::OpFUnordNotEqual, lanewise<compare<IsUnordered | IsLess | IsGreater>>},
    {spv::OpFUnordLessThan, lanewise<compare<IsUnordered | IsLess>>},
    {spv::OpFUnordGreaterThan, lanewise<compare<IsUnordered | IsGreater>>},
    {spv::OpFUnordLessThanEqual, lanewise<compare<IsUnordered | IsLess | IsEqual>>},
    {spv::OpFUnordGreaterThanEqual, lanewise<compare<IsUnordered | IsGreater | IsEqual>>},
    {spv::OpIsNan, lanewise<isNan>},
    {spv::OpIsInf, lanewise<isInfinite>},
    {spv::OpFRem, lanewise<binary<Op::FloatRem>>},
    {spv::OpFMod, lanewise<floorModulo>},
    {spv::OpVectorTimesScalar, lanewise<binary<Op::FloatMul>>},
    {spv::OpMatrixTimesScalar, lanewise<binary<Op::FloatMul>>},
    {spv::OpMatrixTimesVector, [](const Arguments &in) { return product(in.at(0), in.at(1)); }},
    {spv::OpMatrixTimesMatrix, [](const Arguments &in) { return product(in.at(0), in.at(1)); }},
    {spv::OpVectorTimesMatrix,
     [](const Arguments &in) { return product({in.at(0).lanes, 1}, in.at(1)); }},
    {spv::OpOuterProduct,
     [](const Arguments &in) { return product(in.at(0), {in.at(1).lanes, 1}); }},
    {spv::OpDot, [](const Arguments &in) { return Doubles{dot(in.at(0), in.at(1))}; }},
    {spv::OpTranspose, transposed},
});

constexpr auto glslRows = std::to_array<Row>({
    {GLSLstd450Round, lanewise<whole<Rounding::NearestEven>>},
    {GLSLstd450RoundEven, lanewise<whole<Rounding::NearestEven>>},
    {GLSLstd450Trunc, lanewise<whole<Rounding::TowardZero>>},
    {GLSLstd450Floor, lanewise<whole<Rounding::Down>>},
    {GLSLstd450Ceil, lanewise<whole<Rounding::Up>>},
    {GLSLstd450FSign, lanewise<sign>},
    {GLSLstd450Fract, lanewise<fraction>},
    {GLSLstd450InverseSqrt, lanewise<inverseRoot>},
    {GLSLstd450FMin, lanewise<binary<Op::FloatMinNumber>>},
    {GLSLstd450NMin, lanewise<binary<Op::FloatMinNumber>>},
    {GLSLstd450FMax, lanewise<binary<Op::FloatMaxNumber>>},
    {GLSLstd450NMax, lanewise<binary<Op::FloatMaxNumber>>},
    {GLSLstd450FClamp, lanewise<clamp>},
    {GLSLstd450NClamp, lanewise<clamp>},
    {GLSLstd450FMix, lanewise<mix>},
    {GLSLstd450Step, lanewise<step>},
    {GLSLstd450SmoothStep, lanewise<smoothStep>},
    {GLSLstd450ModfStruct, splitWhole},
    {GLSLstd450Determinant, [](const Arguments &in) { return Doubles{determinant(in.at(0))}; }},
    {GLSLstd450MatrixInverse, inverse},
    {GLSLstd450Length, [](const Arguments &in) { return Doubles{length(in.at(0).lanes)}; }},
    {GLSLstd450Distance,
     [](const Arguments &in) { return Doubles{length(lanewise<binary<Op::FloatSub>>(in))}; }},
    {GLSLstd450Cross, cross},
    {GLSLstd450Normalize, normalized},
    {GLSLstd450FaceForward, faceForward},
    {GLSLstd450Reflect, reflect},
    {GLSLstd450Refract, refract},
});

const Row *findRow(const Input &input, const Instruction &instruction) {
  const bool isGlsl = input.isGlsl(instruction, 0, GLSLstd450Count);
  const std::span rows = isGlsl ? std::span<const Row>(glslRows) : coreRows;
  const auto row = std::ranges::find(
      rows, isGlsl ? wordAt(instruction, 1) : uint32_t{instruction.opcode}, &Row::opcode);
  return row != rows.end() ? &*row : nullptr;
}

} // namespace

bool hasSoftFormula(const Input &input, const Instruction &instruction) {
  return findRow(input, instruction) != nullptr;
}

uint64_t SoftFloats::estimateSize(const Shape &shape) {
  constexpr uint64_t ofComparison = 30;
  return ofComparison * shape.numLanes() * std::max(shape.columns, 1U);
}

Status SoftFloats::visit(const Instruction &instruction, const std::string &otherwise) {
  const Row *row = findRow(input, instruction);
  if (row == nullptr)
    return refuse(instruction, otherwise);
  if (const Status status = checkSoftFloatModes(input); !status)
    return refuse(instruction, status.error().message);

  constexpr unsigned largestMatrix = 4;
  Arguments arguments;
  for (Id operand : valueOperands(instruction)) {
    const Type &type = input.typeOf(operand);
    if (!type.scalar.isFloat() || (type.columns != 0 && type.lanes > largestMatrix))
      return refuse(instruction, otherwise);
    Matrix &argument = arguments.emplace_back(Matrix{{}, std::max(type.lanes, 1U)});
    // The ratio of Refract may be of another float type.
    for (const Integer &lane : Lanes(values.lanesOf(operand)))
      argument.lanes.push_back({lower({Op::ConvertFloat, {}, type.scalar, f64}, {&lane, 1}).at(0),
                                defaultRoundingOf(input, f64)});
  }
  Lanes lanes;
  for (const Double &lane : row->formula(arguments))
    lanes.push_back(lane.bits);
  values.define(instruction.result, lanes);
  return Success{};
}

} // namespace spvfit::rewriter

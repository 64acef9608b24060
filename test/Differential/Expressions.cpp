// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Expressions.h"

using namespace llvm;

namespace spvfit::fuzz {

using enum Expression::Kind;

/// Larger values only make the drivers' compilers slow.
constexpr unsigned maxValueBits = 320;

Expression variable(const Function &function, unsigned number) {
  return {.kind = Variable, .type = function.variables[number], .number = number};
}

Expression constant(Type type, const APInt &value) {
  return {.kind = Constant, .type = type, .constant = Value(type.lanes, value)};
}

Expression constant(Type type, uint64_t value) {
  return constant(type, APInt(type.width(), value, /*isSigned=*/false, /*implicitTrunc=*/true));
}

Expression apply(StringRef name, std::vector<Expression> operands) {
  const Operation &operation = operationNamed(name);
  const Type type = operands[0].type;
  return {Lanewise, operation.givesFlag() ? type.withWidth(1) : type, std::move(operands),
          &operation};
}

Expression convert(Expression value, Scalar to, bool isSigned) {
  if (value.type.scalar == to)
    return value;
  const Type type{to, value.type.lanes};
  return {.kind = Convert, .type = type, .operands = {std::move(value)}, .isSigned = isSigned};
}

static Expression reinterpret(Expression value, Type type) {
  return value.type == type ? value : Expression{Bitcast, type, {std::move(value)}};
}

ExpressionMaker::ExpressionMaker(const Program &program, Dice &dice)
    : program(program), dice(dice) {
  for (unsigned i = dice.between(2, 3); i > 0; --i)
    widths.push_back(anyWidth());
  lengths = {1, 1, dice.percent(75) ? anyLanes() : 1, dice.percent(30) ? anyLanes() : 1};
  if (dice.percent(45))
    formats = {Scalar::f32(), anyFormat()};
}

Scalar ExpressionMaker::anyFormat() {
  std::vector choices{Scalar::f16(), Scalar::f16(), Scalar::f64(), Scalar::f64()};
  if (program.form != Form::Spirv)
    choices.push_back(Scalar::bf16());
  for (const auto &[name, format] : allFloatFormats())
    if (program.form == Form::Mlir && format.width <= 8 && format.kind != FloatKind::ExponentOnly)
      choices.push_back(format);
  return dice.pick(choices);
}

unsigned ExpressionMaker::anyWidth() {
  if ((program.form == Form::Spirv && !program.hasExtendedTypes) || dice.percent(45))
    return dice.pick({8, 16, 32, 64, 64});
  if (dice.percent(25))
    return dice.between(2, 140);
  return dice.pick({2, 3, 4, 4, 7, 12, 17, 24, 31, 33, 40, 48, 63, 65, 96, 128, 160});
}

unsigned ExpressionMaker::anyLanes() {
  if ((program.form == Form::Spirv && !program.hasExtendedTypes) || dice.percent(55))
    return dice.between(2, 4);
  return dice.pick({5, 6, 7, 8, 8, 9, 12, 16});
}

Type ExpressionMaker::integerType(unsigned lanes, unsigned leastWidth) {
  const unsigned width = dice.percent(90) ? dice.pick(widths) : anyWidth();
  return Type::integer(width >= leastWidth && width * lanes <= maxValueBits ? width : 8, lanes);
}

Type ExpressionMaker::anyType() {
  const unsigned lanes = dice.pick(lengths);
  if (!formats.empty() && dice.percent(25))
    return {dice.pick(formats), lanes};
  return dice.percent(6) ? Type::integer(1, lanes) : integerType(lanes);
}

/// A device that has f16 rounds it as it likes.
bool ExpressionMaker::canComputeIn(Scalar format) const {
  return format != Scalar::f16() || !program.target.has(Capability::Float16);
}

const Operation *ExpressionMaker::anyOperation(Type operands, bool givesFlag) {
  std::vector<const Operation *> fitting;
  const bool isSpirv = program.form == Form::Spirv;
  for (const Operation &operation : allOperations()) {
    const bool isLogical = is_contained<StringRef>({"and", "or", "xor"}, operation.name);
    // Vulkan leaves its own signed remainders undefined for negative operands.
    const bool isDevicesRemainder = isSpirv && program.target.hasScalar(operands.scalar) &&
                                    (operation.name == "srem" || operation.name == "smod");
    if (operation.spelling(program.form).empty() || operation.givesFlag() != givesFlag ||
        operation.takesFloats() != operands.isFloat() || isDevicesRemainder ||
        (operation.shape == Shape::EmulatedFloat && program.target.hasScalar(operands.scalar)) ||
        (operation.shape == Shape::Bytes && operands.width() % 16 != 0) ||
        (operands.width() == 1 && !isLogical &&
         (isSpirv || operation.shape == Shape::SignedDivide)))
      continue;
    const bool isCommon =
        isLogical || is_contained<StringRef>({"add", "sub", "mul", "lshr", "shl"}, operation.name);
    fitting.insert(fitting.end(), isCommon ? 3 : 1, &operation);
  }
  return dice.pick(fitting);
}

Expression ExpressionMaker::anyConstant(Type type) {
  Expression result = constant(type.withWidth(type.width()), dice.constant(type.width()));
  if (dice.percent(50))
    for (APInt &lane : result.constant)
      lane = dice.constant(type.width());
  return reinterpret(result, type);
}

Expression ExpressionMaker::shuffle(Expression first, Expression second, unsigned lanes) {
  const unsigned choices = 2 * first.type.lanes;
  Expression result{Shuffle, {first.type.scalar, lanes}, {std::move(first), std::move(second)}};
  const bool isRun = dice.percent(40);
  for (unsigned lane = 0, start = dice.below(choices); lane < lanes; ++lane)
    result.picks.push_back(isRun ? (start + lane) % choices : dice.below(choices));
  return result;
}

Expression ExpressionMaker::adapt(Expression value, Type type) {
  const Type from = value.type;
  if (type.lanes == 1 && from.lanes != 1)
    value = {Extract, from.element(), {value, constant(Type::integer(32), dice.below(from.lanes))}};
  else if (from.lanes != 1 && from.lanes != type.lanes)
    value = shuffle(value, value, type.lanes);
  if (from.scalar != type.scalar) {
    value = reinterpret(value, value.type.withWidth(from.width()));
    value = convert(value, Scalar::integer(type.width()), dice.percent(50));
    value = reinterpret(value, {type.scalar, value.type.lanes});
  }
  return value.type == type ? value : Expression{Splat, type, {value}};
}

Expression ExpressionMaker::leaf(Type type) {
  if (dice.percent(12))
    return anyConstant(type);
  unsigned chosen = dice.below(function->variables.size());
  for (unsigned tries = 6; tries > 0 && function->variables[chosen] != type; --tries)
    chosen = dice.below(function->variables.size());
  return adapt(variable(*function, chosen), type);
}

Expression ExpressionMaker::below(unsigned bound, Type type, unsigned depth) {
  if (bound == 1 || dice.percent(35))
    return constant(type, dice.below(bound));
  if (dice.percent(60))
    return apply("and", {make(type, depth), constant(type, std::bit_floor(bound) - 1)});
  return dice.percent(50) ? apply("urem", {make(type, depth), constant(type, bound)})
                          : apply("umin", {make(type, depth), constant(type, bound - 1)});
}

Expression ExpressionMaker::index(unsigned bound, unsigned depth) {
  return below(bound, dice.percent(50) ? Type::integer(32) : integerType(1, 8), depth);
}

Expression ExpressionMaker::load(Type type, unsigned depth) {
  const unsigned number = dice.below(program.regions.size());
  const Region &region = program.regions[number];
  if (!function->usesMemory || region.space == Region::Space::Counters)
    return leaf(type);
  const unsigned field = dice.below(region.fields.size());
  return adapt({.kind = Load,
                .type = region.fields[field].type,
                .operands = {index(region.count, depth)},
                .number = number,
                .field = field},
               type);
}

Expression ExpressionMaker::divisor(const Operation &operation, Type type, unsigned depth) {
  const bool isSigned = operation.shape == Shape::SignedDivide;
  if (const APInt number = dice.constant(type.width());
      dice.percent(45) && !number.isZero() && !(isSigned && number.isAllOnes()))
    return constant(type, number);
  // Shifted, so that quotients of every length occur.
  Expression value = make(type, depth);
  if (dice.percent(50))
    value = apply(isSigned ? "ashr" : "lshr", {value, below(type.width(), type, 0)});
  if (!isSigned)
    return apply(dice.percent(50) ? "or" : "umax", {value, constant(type, 1)});
  // Its two low bits are 01 or 10, so it is neither 0 nor -1.
  return apply("or", {apply("and", {value, constant(type, ~APInt(type.width(), 3))}),
                      constant(type, dice.between(1, 2))});
}

/// A float whose exponent field is `lowestExponent` plus less than `exponents`.
Expression ExpressionMaker::finite(Type type, unsigned lowestExponent, unsigned exponents,
                                   bool hasSign, unsigned depth) {
  const Type bits = type.withWidth(type.width());
  const unsigned fraction = type.scalar.fractionBits();
  const uint64_t kept = ((uint64_t{std::bit_floor(exponents)} << fraction) - 1) |
                        (uint64_t{hasSign} << (type.width() - 1));
  const Expression masked =
      apply("and", {reinterpret(make(type, depth), bits), constant(bits, kept)});
  return reinterpret(apply("add", {masked, constant(bits, uint64_t{lowestExponent} << fraction)}),
                     type);
}

/// Devices may flush what is subnormal in f32, and Vulkan may fold `x * 0` or `0 - x`
/// to a zero of either sign.
Expression ExpressionMaker::floatOperand(Type type, bool mayBeZero, unsigned depth) {
  const unsigned bias = type.scalar.bias();
  const bool isTiny = type.width() <= 8;
  const bool keepsSubnormals = type.scalar.exponentBits != Scalar::f32().exponentBits;
  // The smallest formats stay near 1, as some overflow to a NaN, whose bits are open.
  const unsigned lowest = keepsSubnormals ? dice.pick({0U, bias - 7, bias}) : bias - 7;
  const Expression value =
      isTiny ? finite(type, std::max(bias, 3U) - 3, std::min(bias + 1, 4U), true, depth)
             : finite(type, lowest, 16, true, depth);
  const Type bits = type.withWidth(type.width());
  return mayBeZero || !keepsSubnormals
             ? value
             : reinterpret(apply("or", {reinterpret(value, bits), constant(bits, 1)}), type);
}

Expression ExpressionMaker::lanewise(Type type, unsigned depth) {
  const bool compares = type.width() == 1 && dice.percent(80);
  Type operands = type;
  if (compares)
    operands = !formats.empty() && dice.percent(15) ? Type{formats.back(), type.lanes}
                                                    : integerType(type.lanes);
  if (operands.isFloat() && !canComputeIn(operands.scalar))
    return leaf(type);
  const Operation &operation = *anyOperation(operands, compares);
  std::vector<Expression> values;
  for (unsigned position = 0; position < operation.arity; ++position) {
    const bool divides = operation.shape == Shape::Divide || operation.shape == Shape::SignedDivide;
    if (operands.isFloat())
      values.push_back(floatOperand(operands, /*mayBeZero=*/compares, depth));
    else if (position == 1 && divides)
      values.push_back(divisor(operation, operands, depth));
    else if (position == 1 && operation.shape == Shape::Shift)
      values.push_back(below(operands.width(), operands, depth));
    else
      values.push_back(make(operands, dice.between(0, depth)));
  }
  return apply(operation.name, values);
}

Expression ExpressionMaker::fromFloat(Type type, unsigned depth) {
  if (formats.empty() || type.width() < 3)
    return leaf(type);
  const Scalar format = dice.pick(formats);
  const bool isSigned = dice.percent(50);
  const unsigned exponents = std::min(type.width() - 1, format.bias() + 1);
  return convert(finite({format, type.lanes}, format.bias() - 1, exponents, isSigned, depth),
                 type.scalar, isSigned);
}

Expression ExpressionMaker::toFloat(Type type, unsigned depth) {
  if (!canComputeIn(formats.back()))
    return leaf(type);
  const Type single{Scalar::f32(), type.lanes};
  if (type.width() <= 8 && dice.percent(70))
    return convert(finite(single, 115, 16, true, depth), type.scalar);
  if (type.width() > 8 && type != single && dice.percent(50))
    return convert(finite(single, dice.pick({100, 115}), 32, true, depth), type.scalar);
  if (type == single && dice.percent(40))
    return convert(floatOperand({formats.back(), type.lanes}, /*mayBeZero=*/true, depth),
                   type.scalar);

  const Type source = integerType(type.lanes, 2);
  const unsigned width = source.width();
  Expression value = make(source, depth);
  const bool isDevices =
      program.target.hasScalar(source.scalar) && !program.target.traits().hasOpenCLBuiltins;
  if (type.width() <= 8)
    value = apply("and", {value, constant(source, 0x7F)});
  else if (width > 40 && width <= 120 && !isDevices) // Too large for a word, whatever its sign.
    value = apply("or", {apply("and", {value, constant(source, ~APInt::getOneBitSet(width, 35))}),
                         constant(source, APInt::getOneBitSet(width, 34))});
  else if (width > 24 && type.width() <= 32)
    value = apply("and", {value, constant(source, 0xFFFFFF >> dice.below(16))});
  return convert(value, type.scalar, dice.percent(50));
}

Expression ExpressionMaker::bitcast(Type type, unsigned depth) {
  const unsigned bits = type.width() * type.lanes;
  std::vector<Type> sources;
  for (unsigned lanes = 1; lanes <= 16; ++lanes) {
    const unsigned width = bits / lanes;
    const bool isStandard = lanes <= 4 && is_contained({8U, 16U, 32U, 64U}, width);
    // SPIR-V wants the one number of lanes to divide the other, and has no bits for a boolean.
    const bool suitsSpirv = (lanes % type.lanes == 0 || type.lanes % lanes == 0) && width > 1 &&
                            type.width() > 1 && (isStandard || program.hasExtendedTypes);
    if (bits % lanes == 0 && (program.form != Form::Spirv || suitsSpirv))
      sources.push_back(Type::integer(width, lanes));
  }
  return sources.empty() ? leaf(type) : reinterpret(make(dice.pick(sources), depth), type);
}

Expression ExpressionMaker::moveLanes(Type type, unsigned depth) {
  const Type other{type.scalar, std::max(dice.pick(lengths), 2U)};
  if (other.width() * other.lanes > maxValueBits)
    return leaf(type);
  if (type.lanes != 1 && dice.percent(50))
    return shuffle(make(other, depth), make(other, depth), type.lanes);
  if (type.lanes != 1)
    return {Insert, type, {make(type, depth), index(type.lanes, 0), make(type.element(), depth)}};
  if (program.form == Form::Spirv || type.isFloat() || dice.percent(50))
    return {Extract, type, {make(other, depth), index(other.lanes, 0)}};
  return {Reduce,
          type,
          {make(other, depth)},
          &operationNamed(
              dice.pick({"add", "mul", "and", "or", "xor", "umin", "umax", "smin", "smax"}))};
}

Expression ExpressionMaker::make(Type type, unsigned depth) {
  if (depth-- == 0)
    return leaf(type);
  const unsigned roll = dice.below(100);
  if (roll < 55)
    return lanewise(type, depth);
  if (roll < 63)
    return load(type, depth);
  if (roll < 71)
    return {Select,
            type,
            {make(Type::integer(1, dice.percent(70) ? type.lanes : 1), depth), make(type, depth),
             make(type, depth)}};
  if (roll < 76)
    return bitcast(type, depth);
  if (roll < 85)
    return moveLanes(type, depth);
  if (type.isFloat())
    return toFloat(type, depth);
  if (roll < 90)
    return fromFloat(type, depth);
  return adapt(make(dice.percent(75) ? integerType(type.lanes) : anyType(), depth), type);
}

} // namespace spvfit::fuzz

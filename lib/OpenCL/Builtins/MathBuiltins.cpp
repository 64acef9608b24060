// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The math, common and geometric functions, with their native_, half_ and fast_
// forms. The formulas here have the precision of the device's operations. A function that the core
// has uses its formula only where the source allows that.

#include "BuiltinCall.h"
#include "spvfit/LLVM/Formulas.h"
#include "LLVM/Decode.h"
#include "LLVM/Types.h"

#include <cmath>
#include <numbers>

using namespace llvm;

namespace spvfit {
namespace {

using std::numbers::pi;

/// A formula of several steps on half works in float, and rounds once.
Real argument(BuiltinCall &c, unsigned position) {
  Value *value = c[position];
  Type *type = value->getType();
  return {c, type->getScalarType()->isHalfTy()
                 ? c.CreateFPExt(value, type->getWithNewType(c.getFloatTy()))
                 : value};
}

template <typename... Reals> constexpr unsigned arityOf(Real (*)(Reals...)) {
  return sizeof...(Reals);
}

template <auto Formula> Value *evaluate(BuiltinCall &c) {
  return [&]<unsigned... Position>(std::integer_sequence<unsigned, Position...>) {
    return c.CreateFPTrunc(std::apply(Formula, std::tuple{argument(c, Position)...}).value,
                           c.resultType());
  }(std::make_integer_sequence<unsigned, arityOf(Formula)>());
}

/// Unless a signature is given, all the types are one.
template <auto Formula>
constexpr BuiltinRow formula(StringRef name,
                             StringRef signature = {"FFFF", arityOf(+Formula) + 1}) {
  return {name, signature, evaluate<+Formula>};
}

template <Intrinsic::ID Id> Value *callIntrinsic(BuiltinCall &c) {
  SmallVector<Value *> arguments;
  for (unsigned position = 0; position < c.call.arg_size(); ++position)
    arguments.push_back(c[position]);
  return c.CreateIntrinsic(c.resultType(), Id, arguments);
}

/// For the intrinsics with two results. Lane by lane, because LLVM 22's
/// InstCombine breaks the vector form after a shuffle.
std::array<Value *, 2> twoResults(BuiltinCall &c, Intrinsic::ID id) {
  Value *x = c.raw(0);
  Type *type = x->getType();
  Type *second = id == Intrinsic::frexp ? type->getWithNewType(c.getInt32Ty()) : type;
  Type *pair = StructType::get(type->getScalarType(), second->getScalarType());
  std::array<Value *, 2> results{PoisonValue::get(type), PoisonValue::get(second)};
  const bool isVector = type->isVectorTy();
  for (unsigned lane = 0; lane < laneCount(type); ++lane) {
    Value *both = c.CreateIntrinsic(pair, id, isVector ? c.CreateExtractElement(x, lane) : x);
    for (auto [position, result] : enumerate(results)) {
      Value *scalar = c.CreateExtractValue(both, position);
      result = isVector ? c.CreateInsertElement(result, scalar, lane) : scalar;
    }
  }
  return results;
}

template <Intrinsic::ID Id> Value *storeSecond(BuiltinCall &c) {
  const auto [first, second] = twoResults(c, Id);
  c.storeResult(second, 1);
  return first;
}

template <MathFunction Returned, MathFunction Stored> Value *storeInteger(BuiltinCall &c) {
  const SmallVector<Value *> operands(drop_end(c.call.args()));
  Type *integers = c.resultType()->getWithNewType(c.getInt32Ty());
  c.storeResult(c.CreateFPToSI(createMathCall(c, Stored, operands), integers), operands.size());
  return createMathCall(c, Returned, operands);
}

Value *exponentOf(BuiltinCall &c) {
  Value *ofFraction = twoResults(c, Intrinsic::frexp)[1];
  return c.CreateSub(ofFraction, ConstantInt::get(ofFraction->getType(), 1));
}

Value *integerLogb(BuiltinCall &c) {
  const Real x{c, c[0]};
  auto limit = [&](const APInt &value) { return ConstantInt::get(c.resultType(), value); };
  Value *finite =
      c.CreateSelect(x.is(fcZero).value, limit(APInt::getSignedMinValue(32)), exponentOf(c));
  return c.CreateSelect(x.is(fcFinite).value, finite, limit(APInt::getSignedMaxValue(32)));
}

Value *logb(BuiltinCall &c) {
  const Real x{c, c[0]};
  const Real exponent = x.with(c.CreateSIToFP(exponentOf(c), c.resultType()));
  return choose(x.is(fcZero), -std::numeric_limits<double>::infinity(),
                choose(x.is(fcFinite), exponent, x.abs()))
      .value;
}

/// Neighbouring floats of one sign have neighbouring bits.
Value *nextAfter(BuiltinCall &c) {
  const Real x{c, c[0]};
  const Real y{c, c[1]};
  Value *from = c.bitsOf(x.value);
  Value *to = c.bitsOf(y.value);
  Value *one = ConstantInt::get(from->getType(), 1);
  Value *grows = c.CreateAnd(c.CreateIsNotNeg(c.CreateXor(from, to)), c.CreateICmpULT(from, to));
  auto asFloat = [&](Value *bits) { return x.with(c.CreateBitCast(bits, c.resultType())); };
  const Real step = asFloat(c.CreateAdd(from, c.CreateSelect(grows, one, c.CreateNeg(one))));
  const Condition arrived = Condition{c, c.CreateICmpEQ(from, to)} | (x.is(fcZero) & y.is(fcZero));
  const Real moved = choose(x.is(fcZero), asFloat(one).withSignOf(y), step);
  return choose(x.is(fcNan), x, choose(arrived | y.is(fcNan), y, moved)).value;
}

Real squareRoot(const Real &x) { return x.apply(Intrinsic::sqrt); }

/// Near zero, exp(x) - 1 and log(1 + x) would cancel, so these use a series there.
Real expMinusOne(Real x) {
  const Real series = x * (1 + x * 0.5 * (1 + x * (1.0 / 3) * (1 + x * 0.25 * (1 + x * 0.2))));
  return choose(x.abs() < 0.125, series, x.apply(Intrinsic::exp) - 1);
}

Real logOfOnePlus(Real x) {
  const Real s = x / (2 + x);
  const Real square = s * s;
  const Real series = 2 * s * (1 + square * (1.0 / 3 + square * (0.2 + square * (1.0 / 7))));
  return choose(x.is(fcZero), x, choose(x.abs() < 0.25, series, (1 + x).apply(Intrinsic::log)));
}

/// log(2x), which acosh and asinh approach before x * x overflows.
Real forLargeArguments(const Real &x, const Real &otherwise) {
  return choose(x > 4096, x.apply(Intrinsic::log) + std::numbers::ln2, otherwise);
}

Real inverseCosh(Real x) {
  return forLargeArguments(x, logOfOnePlus(x - 1 + squareRoot((x - 1) * (x + 1))));
}

Real inverseSinh(Real x) {
  const Real a = x.abs();
  return forLargeArguments(a, logOfOnePlus(a + a * a / (1 + squareRoot(a * a + 1)))).withSignOf(x);
}

Real inverseTanh(Real x) { return (0.5 * logOfOnePlus(2 * x.abs() / (1 - x.abs()))).withSignOf(x); }

Real hypotenuse(Real x, Real y) {
  const Real large = x.abs().apply(Intrinsic::maximum, y.abs());
  const Real ratio = x.abs().apply(Intrinsic::minimum, y.abs()) / large;
  const Real finite = choose(large == 0, large, large * squareRoot(1 + ratio * ratio));
  return choose(x.is(fcInf), x.abs(), choose(y.is(fcInf), y.abs(), finite));
}

/// Whole turns are taken off first, which is exact.
template <Intrinsic::ID Id> Real ofHalfTurns(Real x) {
  return ((x - 2 * (x * 0.5).apply(Intrinsic::roundeven)) * pi).apply(Id);
}

template <Intrinsic::ID Id> Real inHalfTurns(Real x) { return x.apply(Id) * (1 / pi); }

template <bool Larger> Real byMagnitude(Real x, Real y) {
  const Real tie = x.apply(Larger ? Intrinsic::maxnum : Intrinsic::minnum, y);
  return choose(x.abs() > y.abs(), Larger ? x : y, choose(x.abs() < y.abs(), Larger ? y : x, tie));
}

Real clamp(Real x, Real low, Real high) {
  return x.apply(Intrinsic::maxnum, low).apply(Intrinsic::minnum, high);
}

Real smoothStep(Real low, Real high, Real x) {
  const Real t = clamp((x - low) / (high - low), x.number(0), x.number(1));
  return t * t * (3 - 2 * t);
}

Real sign(Real x) {
  return choose(x.is(fcNan), 0, choose(x.is(fcZero), x, x.number(1).withSignOf(x)));
}

Real dot(Real a, Real b) {
  const Real products = a * b;
  const Type *type = products.value->getType();
  if (!type->isVectorTy())
    return products;
  return a.with(a.builder.CreateFAddReduce(ConstantFP::getNegativeZero(type->getScalarType()),
                                           products.value));
}

/// The scalar in each lane of x's type.
Real spread(const Real &scalar, const Real &x) {
  const auto *vector = dyn_cast<FixedVectorType>(x.value->getType());
  return vector == nullptr
             ? scalar
             : x.with(x.builder.CreateVectorSplat(vector->getNumElements(), scalar.value));
}

Real largestMagnitude(const Real &x) {
  const Real magnitudes = x.abs();
  return x.value->getType()->isVectorTy() ? x.with(x.builder.CreateFPMaxReduce(magnitudes.value))
                                          : magnitudes;
}

/// A power of two that brings `largest` into the middle third of the exponents, where a square
/// neither overflows nor underflows. With a `direction` of -1 it is the inverse.
Real scaleFor(const Real &largest, int direction = 1) {
  const int third = APFloat::semanticsMaxExponent(largest.value->getType()->getFltSemantics()) / 3;
  auto power = [&](int thirds) { return std::ldexp(1.0, thirds * third); };
  const Real ifNotLarge = choose(largest < power(-1), power(2 * direction), largest.number(1));
  return choose(largest > power(1), power(-2 * direction), ifNotLarge);
}

Real fastLength(Real x) { return squareRoot(dot(x, x)); }

Real length(Real x) {
  const Real largest = largestMagnitude(x);
  if (!x.value->getType()->isVectorTy())
    return largest;
  const Real scaled = fastLength(x * spread(scaleFor(largest), x));
  return scaled * scaleFor(largest, -1);
}

Real fastNormalize(Real x) {
  const Real norm = spread(fastLength(x), x);
  return choose(norm == 0, x, x / norm);
}

/// If there are infinite lanes, they alone give the direction.
Real normalize(Real x) {
  const Real largest = largestMagnitude(x);
  const Real finite = x * spread(choose(largest.is(fcInf), 0, scaleFor(largest)), x);
  const Real unit = x.number(1).withSignOf(x);
  return fastNormalize(choose(x.is(fcInf), unit, finite));
}

Real cross(Real a, Real b) {
  const unsigned lanes = laneCount(a.value->getType());
  auto rotated = [&](const Real &v, int by) {
    // A fourth lane comes from the zeros.
    const std::array picks{by, (by + 1) % 3, (by + 2) % 3, 4};
    return v.with(v.builder.CreateShuffleVector(v.value, v.number(0).value,
                                                ArrayRef(picks).take_front(lanes)));
  };
  return rotated(a, 1) * rotated(b, 2) - rotated(a, 2) * rotated(b, 1);
}

Value *fraction(BuiltinCall &c) {
  const Real x{c, c[0]};
  const Real floor = x.apply(Intrinsic::floor);
  c.storeResult(floor.value, 1);
  APFloat belowOne = APFloat::getOne(c.resultType()->getScalarType()->getFltSemantics());
  belowOne.next(/*nextDown=*/true);
  const Real capped =
      (x - floor).apply(Intrinsic::minnum, x.with(ConstantFP::get(c.resultType(), belowOne)));
  return choose(x.is(fcNan | fcZero), x, choose(x.is(fcInf), x.number(0).withSignOf(x), capped))
      .value;
}

template <Real (*Formula)(const Real &, Value *)> Value *withInteger(BuiltinCall &c) {
  return c.CreateFPTrunc(Formula(argument(c, 0), c[1]).value, c.resultType());
}

constexpr auto rows = std::to_array<BuiltinRow>({
    {"acos", "FF", callIntrinsic<Intrinsic::acos>},
    {"asin", "FF", callIntrinsic<Intrinsic::asin>},
    {"atan", "FF", callIntrinsic<Intrinsic::atan>},
    {"atan2", "FFF", callIntrinsic<Intrinsic::atan2>},
    {"ceil", "FF", callIntrinsic<Intrinsic::ceil>},
    {"copysign", "FFF", callIntrinsic<Intrinsic::copysign>},
    {"cos", "FF", callIntrinsic<Intrinsic::cos>},
    {"cosh", "FF", callIntrinsic<Intrinsic::cosh>},
    {"exp", "FF", callIntrinsic<Intrinsic::exp>},
    {"exp2", "FF", callIntrinsic<Intrinsic::exp2>},
    {"exp10", "FF", callIntrinsic<Intrinsic::exp10>},
    {"fabs", "FF", callIntrinsic<Intrinsic::fabs>},
    {"floor", "FF", callIntrinsic<Intrinsic::floor>},
    {"fma", "FFFF", callIntrinsic<Intrinsic::fma>},
    {"fmax", "FFs", callIntrinsic<Intrinsic::maxnum>},
    {"fmin", "FFs", callIntrinsic<Intrinsic::minnum>},
    {"ldexp", "FFm", callIntrinsic<Intrinsic::ldexp>},
    {"log", "FF", callIntrinsic<Intrinsic::log>},
    {"log2", "FF", callIntrinsic<Intrinsic::log2>},
    {"log10", "FF", callIntrinsic<Intrinsic::log10>},
    {"mad", "FFFF", callIntrinsic<Intrinsic::fmuladd>},
    {"max", "FFs", callIntrinsic<Intrinsic::maxnum>},
    {"min", "FFs", callIntrinsic<Intrinsic::minnum>},
    {"pow", "FFF", callIntrinsic<Intrinsic::pow>},
    {"powr", "FFF", callIntrinsic<Intrinsic::pow>},
    {"rint", "FF", callIntrinsic<Intrinsic::roundeven>},
    {"round", "FF", callIntrinsic<Intrinsic::round>},
    {"sin", "FF", callIntrinsic<Intrinsic::sin>},
    {"sinh", "FF", callIntrinsic<Intrinsic::sinh>},
    {"sqrt", "FF", callIntrinsic<Intrinsic::sqrt>},
    {"tan", "FF", callIntrinsic<Intrinsic::tan>},
    {"tanh", "FF", callIntrinsic<Intrinsic::tanh>},
    {"trunc", "FF", callIntrinsic<Intrinsic::trunc>},
    {"frexp", "FFp", storeSecond<Intrinsic::frexp>},
    {"modf", "FFp", storeSecond<Intrinsic::modf>},
    {"sincos", "FFp", storeSecond<Intrinsic::sincos>},
    {"lgamma_r", "FFp", storeInteger<MathFunction::Lgamma, MathFunction::GammaSign>},
    {"remquo", "FFFp", storeInteger<MathFunction::Remainder, MathFunction::Quotient>},
    {"fract", "FFp", fraction},
    {"pown", "FFn", withInteger<integerPower>},
    {"rootn", "FFn", withInteger<integerRoot>},
    {"ilogb", "nF", integerLogb},
    {"logb", "FF", logb},
    {"nextafter", "FFF", nextAfter},
    {"nan", "Fb", [](BuiltinCall &c) -> Value * { return ConstantFP::getQNaN(c.resultType()); }},
    formula<expMinusOne>("expm1"),
    formula<logOfOnePlus>("log1p"),
    formula<inverseCosh>("acosh"),
    formula<inverseSinh>("asinh"),
    formula<inverseTanh>("atanh"),
    formula<hypotenuse>("hypot"),
    formula<ofHalfTurns<Intrinsic::cos>>("cospi"),
    formula<ofHalfTurns<Intrinsic::sin>>("sinpi"),
    formula<ofHalfTurns<Intrinsic::tan>>("tanpi"),
    formula<inHalfTurns<Intrinsic::acos>>("acospi"),
    formula<inHalfTurns<Intrinsic::asin>>("asinpi"),
    formula<inHalfTurns<Intrinsic::atan>>("atanpi"),
    formula<[](Real y, Real x) { return y.apply(Intrinsic::atan2, x) * (1 / pi); }>("atan2pi"),
    formula<[](Real x) { return x.abs().apply(Intrinsic::pow, x.number(1.0 / 3)).withSignOf(x); }>(
        "cbrt"),
    formula<byMagnitude<true>>("maxmag"),
    formula<byMagnitude<false>>("minmag"),
    formula<[](Real x, Real y) { return x.with(x.builder.CreateFRem(x.value, y.value)); }>("fmod"),
    formula<[](Real x) { return x.with(createDeviceInverseRoot(x.builder, x.value)); }>("rsqrt"),
    formula<[](Real x, Real y) { return choose(y >= x, 0, x - y); }>("fdim"),
    formula<[](Real x) { return x * (180 / pi); }>("degrees"),
    formula<[](Real x) { return x * (pi / 180); }>("radians"),
    formula<[](Real x, Real y, Real a) { return x + (y - x) * a; }>("mix", "FFFs"),
    formula<[](Real edge, Real x) { return choose(x < edge, 0, x.number(1)); }>("step", "FsF"),
    formula<[](Real a, Real b) { return length(a - b); }>("distance", "eFF"),
    formula<clamp>("clamp", "FFss"),
    formula<smoothStep>("smoothstep", "FssF"),
    formula<sign>("sign"),
    formula<dot>("dot", "eFF"),
    formula<cross>("cross", "XXX"),
    formula<length>("length", "eF"),
    formula<normalize>("normalize"),
    formula<[](Real a, Real b) { return fastLength(a - b); }>("fast_distance", "eFF"),
    formula<fastLength>("fast_length", "eF"),
    formula<fastNormalize>("fast_normalize"),
});

/// These exist only with the prefix native_ or half_.
constexpr auto prefixedRows = std::to_array<BuiltinRow>({
    formula<[](Real x, Real y) { return x / y; }>("divide"),
    formula<[](Real x) { return 1 / x; }>("recip"),
});

/// These exist with such a prefix too.
constexpr auto prefixable = std::to_array<StringRef>(
    {"cos", "exp", "exp2", "exp10", "log", "log2", "log10", "powr", "rsqrt", "sin", "sqrt", "tan"});

/// These are LLVM intrinsics, which the optimizer understands, and legalization decides on.
constexpr auto withIntrinsic =
    std::to_array<StringRef>({"acos", "asin", "atan", "atan2", "cos", "cosh", "exp", "exp10",
                              "exp2", "log", "log10", "log2", "pow", "sin", "sinh", "tan", "tanh"});

/// The formulas of these compare or subtract, and must be exact for subnormals too.
constexpr auto exactOnSubnormals = std::to_array<StringRef>(
    {"fdim", "fract", "ilogb", "logb", "maxmag", "minmag", "modf", "nextafter"});

/// A function that does the formula's f64 in software. It returns the result, and then what the
/// builtin stores, if anything: a function that took the pointer might have to be inlined.
Function *defineWithExactDoubles(BuiltinCall &call, ArrayRef<Value *> operands,
                                 const std::string &name) {
  const bool stores = operands.size() < call.call.arg_size();
  Type *result = call.resultType();
  auto *type = FunctionType::get(stores ? StructType::get(result, result) : result,
                                 map_to_vector(operands, std::mem_fn(&Value::getType)), false);
  Function *function =
      Function::Create(type, GlobalValue::InternalLinkage, name, call.call.getModule());
  function->addFnAttr(Attribute::NoInline);
  function->addFnAttr(exactDoublesAttribute);

  IRBuilder<> builder(BasicBlock::Create(call.getContext(), "entry", function));
  SmallVector<Value *> arguments(make_pointer_range(function->args()));
  if (stores)
    arguments.push_back(builder.CreateAlloca(result));
  CallInst *inner = builder.CreateCall(
      FunctionType::get(result, map_to_vector(arguments, std::mem_fn(&Value::getType)), false),
      call.call.getCalledOperand(), arguments);
  BuiltinCall lowered(*inner, call.name, call.parameters, call.target);
  Value *value = lowerByTable(lowered, rows, call.name);
  inner->eraseFromParent();
  if (stores) {
    const std::array<Value *, 2> both{value, builder.CreateLoad(result, arguments.back())};
    builder.CreateAggregateRet(both.data(), both.size());
  } else {
    builder.CreateRet(value);
  }
  return function;
}

Value *lowerWithExactDoubles(BuiltinCall &call) {
  const BuiltinRow &row = *std::ranges::find(rows, call.name, &BuiltinRow::name);
  if (!call.has(row.signature))
    return nullptr;
  const bool stores = row.signature.ends_with("p");
  const SmallVector<Value *> operands(drop_end(call.call.args(), stores ? 1 : 0));
  const std::string name = "spvfit.exact." + mangleFloatBuiltin(call.name, *call.raw(0)->getType());
  Function *function = call.call.getModule()->getFunction(name);
  Value *value = call.CreateCall(
      function != nullptr ? function : defineWithExactDoubles(call, operands, name), operands);
  if (!stores)
    return value;
  call.storeResult(call.CreateExtractValue(value, 1), operands.size());
  return call.CreateExtractValue(value, 0);
}

Value *lowerFunction(BuiltinCall &call, StringRef name) {
  const bool isApproximate =
      call.getFastMathFlags().approxFunc() || call.target.floats == Floats::Device;
  if (!isApproximate && call.target.has(Capability::Float64) &&
      is_contained(exactOnSubnormals, name) && !call.call.arg_empty() &&
      call.raw(0)->getType()->getScalarType()->isDoubleTy())
    return lowerWithExactDoubles(call);
  const std::optional<MathFunction> function = mathFunctionNamed(name);
  if (!function || is_contained(withIntrinsic, name))
    return lowerByTable(call, rows, name);
  constexpr std::array signatures{"FF", "FFF", "FFn"};
  if (!call.has(signatures[static_cast<size_t>(operandsOf(*function))]))
    return nullptr;
  if (isApproximate && !call.resultType()->getScalarType()->isDoubleTy())
    if (Value *estimate = lowerByTable(call, rows, name))
      return estimate;
  return createMathCall(call, *function, SmallVector<Value *>(call.call.args()));
}

} // namespace

Value *lowerMathBuiltin(BuiltinCall &call) {
  if (!call.resultType()->isFPOrFPVectorTy() && call.name != "ilogb")
    return nullptr;
  const bool lacksType = any_of(call.call.getFunctionType()->subtypes(), [&](const Type *type) {
    return type->isFPOrFPVectorTy() && !hasLegalElements(call.target, type);
  });
  // The back end does not spread ldexp's one exponent over a vector.
  const bool passesThrough =
      call.target.traits().hasOpenCLBuiltins && call.name != "ldexp" && !lacksType;
  if (passesThrough)
    return nullptr;
  StringRef name = call.name;
  const bool isPrefixed = name.consume_front("native_") || name.consume_front("half_");
  FastMathFlags flags;
  flags.setApproxFunc(isPrefixed || name.starts_with("fast_") ||
                      (isa<FPMathOperator>(call.call) && call.call.hasApproxFunc()));
  call.setFastMathFlags(flags);
  return isPrefixed && !is_contained(prefixable, name) ? lowerByTable(call, prefixedRows, name)
                                                       : lowerFunction(call, name);
}

} // namespace spvfit

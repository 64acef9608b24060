// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Between the bits of a small float and its f32. The longer steps for f16 are routines, which
// keeps modules small; drivers inline them.

#include "SmallFloats.h"

#include "F32.h"
#include "FloatConversion.h"

namespace spvfit {
namespace {

constexpr Scalar f16 = Scalar::f16();
constexpr unsigned bf16Shift = 16;

bool usesDevice(const Graph &graph, Scalar format) {
  return graph.traits().floats == Floats::Device && graph.hasFloats && staysInF32(format);
}

bool packsHalves(const Graph &graph, Scalar format) {
  return format == f16 && graph.traits().hasHalfPacking;
}

Node callOnWord(const std::string &name, Node word, const std::function<Node(Node)> &body) {
  return word.graph()
      .call(name, {word}, [&](const Nodes &parameters) { return Nodes{body(parameters[0])}; })
      .front();
}

Integer withWide(Integer bits, Node wide, Scalar format, bool isRounded) {
  bits.wide = {wide, static_cast<uint8_t>(format.exponentBits), isRounded};
  return bits;
}

/// The word that an f16 was cut from, and whether it is the high half of that.
std::pair<Node, bool> sourceOfHalf(const Integer &half) {
  Node word = half.dirtyWords().front();
  if (word.is(Opcode::And) && word.operand(1).isConstant(0xFFFF))
    word = word.operand(0);
  if (word.is(Opcode::LShr) && word.operand(1).isConstant(16))
    return {word.operand(0), true};
  return {word, false};
}

Node unpackHalf(Node word, bool isHigh) {
  return word.graph().create(Opcode::UnpackHalf, word, word.constant(isHigh ? 1 : 0));
}

/// The device may flush subnormals. Put in the fraction of 0.5, the magnitude counts units of
/// 2^-24: that is a subnormal's value, and no more than any other number's.
Node widenLowHalf(Node word) {
  const Node offset = (word & 0x7FFF) | powerOfTwo(word, -1);
  const Node subnormal = roundedAdd(offset, floatConstant(word, -0.5F));
  const Node unpacked = unpackHalf(offset, false);
  // Signed, since rounding down makes the difference -0.
  return select(lessSigned(unpacked, subnormal), subnormal, unpacked) | (word << 16 & signBit);
}

/// Keeps every bit of a NaN.
Node widenBits(const Integer &bits, Scalar format) {
  auto widen = [&](Node word) {
    return convertBits({format.width, {word}}, format, f32).lowWord();
  };
  const Node word = bits.dirtyWords().front();
  return format == f16 ? callOnWord("widen.f16", word, widen) : widen(word);
}

/// The inverse, for an f32 that an f16 can hold. The exponent's middle bits repeat its top one,
/// inverted, or are all ones, so they are dropped.
Node packHalf(Node wide) {
  const Node magnitude = wide & ~signBit;
  // A subnormal plus 2^-14 has its bits in the fraction, under an exponent that ends in one.
  const Node subnormal = roundedAdd(magnitude, powerOfTwo(magnitude, -14)) - unitOfExponent;
  const Node low = select(below(magnitude, powerOfTwo(magnitude, -14)), subnormal, wide);
  return (wide >> 16 & 0xC000) | (low >> 13 & 0x3FFF);
}

Integer fromRounded(Node wide, Scalar format) {
  const Node bits = format == f16 ? callOnWord("pack.f16", wide, packHalf) : wide >> bf16Shift;
  return withWide({format.width, {bits}}, wide, format, /*isRounded=*/true);
}

/// Each step is exact, so the device's rounding mode does not matter. No float instruction decides
/// a sign, an infinity or a NaN, which a driver may assume absent.
Node roundToHalf(Node wide, Origin origin) {
  constexpr unsigned lost = f32.fractionBits() - f16.fractionBits();
  const Node magnitude = wide & ~signBit;
  Node rounded;
  if (origin == Origin::Sum) {
    rounded = (magnitude + lowMask(lost - 1) + (magnitude >> lost & 1)) & ~lowMask(lost);
  } else {
    // The last place is moved to 1, and back.
    const Node leading = maximumWord(magnitude, powerOfTwo(wide, -14)) & infinityBits;
    const Node lastPlace = leading - f16.fractionBits() * unitOfExponent;
    const Node inverse = (2 * f32.bias() + f16.fractionBits()) * unitOfExponent - leading;
    rounded = roundedMul(wide.graph().create(Opcode::RoundEven, roundedMul(magnitude, inverse)),
                         lastPlace);
  }
  const Node notFinite = origin == Origin::Anything
                             ? select(below(infinityBits, magnitude),
                                      (magnitude & ~lowMask(lost)) | nanBits, infinityBits)
                             : maximumWord(magnitude, infinityBits);
  constexpr auto firstToOverflow = std::bit_cast<uint32_t>(65520.0F);
  return select(below(magnitude, firstToOverflow), rounded, notFinite) | (wide & signBit);
}

/// SwiftShader takes no care of overflow: 2^16 becomes infinity, 1.5 * 2^16 a NaN, and more spills
/// into the other half. The test for that is on constants, so other compilers remove all this.
Node limitForPacking(Node wide) {
  const Node asInfinity = powerOfTwo(wide, 16);
  const Node asNan = asInfinity + unitOfExponent / 2;
  const Node isCareless =
      below(0x7C00, wide.graph().create(Opcode::PackHalves, asNan, wide.constant(0)));
  const Node magnitude = wide & ~signBit;
  return select(isCareless & below(asInfinity, magnitude),
                select(below(infinityBits, magnitude), asNan, asInfinity) | (wide & signBit), wide);
}

/// Its bits are made only if something needs them, and then as cheaply as the device allows.
Integer unrounded(Node wide, Scalar format) {
  Graph &graph = wide.graph();
  const Integer bits =
      packsHalves(graph, format) && !wide.isConstant()
          ? Integer(format.width,
                    {graph.create(Opcode::PackHalves,
                                  callOnWord("limit.f16", wide, limitForPacking), graph.word(0))})
          : narrowExactly(wide, format, Origin::Anything);
  return withWide(bits, wide, format, /*isRounded=*/false);
}

} // namespace

Node toCarrier(const Integer &value, Scalar format) {
  if (hasWide(value, format) || usesDevice(value.graph(), format))
    return hasWide(value, format) ? value.wide.bits : widenAsAllowed(value, format);
  return widenBits(value, format);
}

Integer fromCarrier(Node carrier, Scalar format) {
  if (!carrier.graph().hasFloats)
    return convertBits(Integer(carrier), f32, format);
  return usesDevice(carrier.graph(), format) ? unrounded(carrier, format)
                                             : fromRounded(carrier, format);
}

Integer selectNumber(Node flag, const Integer &a, const Integer &b, Scalar type) {
  Integer bits = select(flag, a, b);
  if (!hasWide(a, type) && !hasWide(b, type))
    return bits;
  return fromCarrier(select(flag, toCarrier(a, type), toCarrier(b, type)), type);
}

Node widenExactly(const Integer &value, Scalar format) {
  if (hasWide(value, format))
    return value.wide.isRounded
               ? value.wide.bits
               : narrowExactly(value.wide.bits, format, Origin::Anything).wide.bits;
  if (!packsHalves(value.graph(), format))
    return widenBits(value, format);
  return callOnWord("unpack.f16", value.dirtyWords().front(), widenLowHalf);
}

Integer narrowExactly(Node wide, Scalar format, Origin origin) {
  if (!wide.graph().hasFloats || format != f16) {
    const Integer bits = convertBits(Integer(wide), f32, format);
    return wide.graph().hasFloats && staysInF32(format)
               ? withWide(bits, widenBits(bits, format), format, /*isRounded=*/true)
               : bits;
  }
  constexpr std::array names{"narrow.f16", "round.f16", "round.sum.f16"};
  return fromRounded(callOnWord(names[static_cast<size_t>(origin)], wide,
                                [&](Node parameter) { return roundToHalf(parameter, origin); }),
                     format);
}

Node widenAsAllowed(const Integer &value, Scalar format) {
  Graph &graph = value.graph();
  if (usesDevice(graph, format) && hasWide(value, format))
    return value.wide.bits;
  if (!usesDevice(graph, format) || !packsHalves(graph, format) || value.isConstant())
    return widenExactly(value, format);
  const auto [word, isHigh] = sourceOfHalf(value);
  return unpackHalf(word, isHigh);
}

Integer narrowAsAllowed(Node wide, Scalar format, bool mayKeepPrecision) {
  Graph &graph = wide.graph();
  if (usesDevice(graph, format) && mayKeepPrecision)
    return unrounded(wide, format);
  if (!usesDevice(graph, format) || !packsHalves(graph, format))
    return narrowExactly(wide, format, Origin::Anything);
  const Integer bits = unrounded(wide, format);
  return withWide(bits, unpackHalf(bits.lowWord(), false), format, /*isRounded=*/true);
}

Node asExactF32(const Integer &value, Signedness signedness, Scalar format) {
  Graph &graph = value.graph();
  const bool isSigned = signedness == Signedness::Signed;
  if (!graph.hasFloats)
    return {};
  Integer small = value;
  if (value.significantBits(signedness) > f32.fractionBits() + (isSigned ? 2 : 1)) {
    if (format.exponentBits > f16.exponentBits)
      return {};
    // All that lies beyond this overflows alike.
    const Integer limit = value.constant(1U << 17);
    small = minimum(value, limit, signedness);
    if (isSigned)
      small = maximum(small, -limit, signedness);
  }
  return graph.create(Opcode::IntToFloat, small.extendedWords(signedness).front());
}

} // namespace spvfit

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Driver/HostArray.h"

#include "spvfit/Driver/Files.h"
#include "LLVM/FloatSemantics.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Error.h>

#include <charconv>

namespace spvfit {
namespace {

using llvm::APFloat;
using llvm::APInt;
using llvm::StringRef;

/// Vulkan gives a buffer's range in 32 bits.
constexpr uint64_t maxBytes = UINT32_MAX;

void append(Bytes &bytes, const APInt &value) {
  for (unsigned bit = 0; bit < value.getBitWidth(); bit += 8)
    bytes.push_back(static_cast<uint8_t>(value.extractBitsAsZExtValue(8, bit)));
}

Result<APInt> parseFloat(StringRef text, Scalar format) {
  APFloat value(semanticsOf(format));
  llvm::Expected<APFloat::opStatus> status =
      value.convertFromString(text, llvm::RoundingMode::NearestTiesToEven);
  if (llvm::errorToBool(status.takeError()))
    return Diagnostic{"'" + text.str() + "' is not a number"};
  if ((*status & APFloat::opOverflow) != 0)
    return Diagnostic{text.str() + " does not fit in " + format.name()};
  return value.bitcastToAPInt();
}

/// Takes the signed and the unsigned range alike: LLVM's integers have no sign.
Result<APInt> parseInteger(StringRef text, unsigned width) {
  StringRef digits = text;
  const bool isNegative = digits.consume_front("-");
  const unsigned radix = digits.consume_front_insensitive("0x") ? 16 : 10;
  APInt value;
  if (digits.getAsInteger(radix, value))
    return Diagnostic{"'" + text.str() + "' is not an integer"};
  value = value.zext(std::max(value.getBitWidth(), width) + 1);
  if (isNegative)
    value.negate();
  if ((isNegative ? value.getSignificantBits() : value.getActiveBits()) > width)
    return Diagnostic{text.str() + " does not fit in " + std::to_string(width) + " bits"};
  return value.trunc(width);
}

Result<HostArray> parseLiterals(StringRef text, ElementType type) {
  HostArray array{type, {}};
  for (StringRef literal : llvm::split(text, ',')) {
    const Result<APInt> value = type.scalar.isFloat()
                                    ? parseFloat(literal.trim(), type.scalar)
                                    : parseInteger(literal.trim(), type.scalar.width);
    if (!value)
      return value.error();
    append(array.bytes, *value);
  }
  return array;
}

Result<HostArray> generate(StringRef countText, bool isIota, ElementType type) {
  uint64_t count = 0;
  if (countText.getAsInteger(10, count) || count > maxBytes / type.bytes())
    return Diagnostic{"'" + countText.str() + "' is not a count of elements that fits in 4 GiB"};
  if (!isIota)
    return HostArray{type, Bytes(count * type.bytes())};
  HostArray array{type, {}};
  for (uint64_t i = 0; i < count; ++i)
    append(array.bytes, type.scalar.isFloat()
                            ? APFloat(semanticsOf(type.scalar), i).bitcastToAPInt()
                            : APInt(64, i).zextOrTrunc(type.scalar.width));
  return array;
}

Result<HostArray> readArray(const std::string &path, std::optional<ElementType> type) {
  const Result<std::string> contents = readFile(path);
  if (!contents)
    return contents.error();
  if (isNpyPath(path)) {
    Result<HostArray> array = parseNpy(*contents);
    return array ? array : Diagnostic{array.error().message, {path}};
  }
  HostArray array{type.value_or(ElementType()), {contents->begin(), contents->end()}};
  if (array.bytes.size() % array.type.bytes() != 0)
    return Diagnostic{std::to_string(array.bytes.size()) + " bytes are no whole number of " +
                          std::to_string(array.type.bytes()) + "-byte elements",
                      {path}};
  return array;
}

std::string formatElement(const APInt &bits, ElementType type) {
  if (!type.scalar.isFloat())
    return llvm::toString(bits, 10, type.isSigned);
  const APFloat value(semanticsOf(type.scalar), bits);
  std::array<char, 32> text{};
  char *const last = text.data() + text.size();
  const std::to_chars_result end = type.scalar.width == 64
                                       ? std::to_chars(text.data(), last, value.convertToDouble())
                                       : std::to_chars(text.data(), last, value.convertToFloat());
  return {text.data(), end.ptr};
}

/// The count may be a shape, such as 8x8x4.
Result<HostArray> generateShaped(llvm::StringRef text, bool counts, ElementType type) {
  std::vector<uint64_t> shape;
  uint64_t total = 1;
  for (llvm::StringRef axis : llvm::split(text, 'x')) {
    if (!text.contains('x') || text.starts_with("0x") ||
        axis.getAsInteger(10, shape.emplace_back()))
      return generate(text, counts, type);
    total = llvm::SaturatingMultiply(total, shape.back());
  }
  Result<HostArray> array = generate(std::to_string(total), counts, type);
  if (array)
    array->shape = shape;
  return array;
}

} // namespace

std::optional<ElementType> ElementType::parse(std::string_view name) {
  for (const NamedFormat &format : allFloatFormats())
    if (name == format.name && format.scalar.width >= 8)
      return format.scalar.kind == FloatKind::ExponentOnly ? ElementType{Scalar::integer(8), false}
                                                           : ElementType{format.scalar};
  StringRef digits = name;
  const bool isSigned = digits.consume_front("i");
  unsigned width = 0;
  if ((!isSigned && !digits.consume_front("u")) || digits.getAsInteger(10, width) || width == 0 ||
      width % 8 != 0 || width > maxIntegerWidth)
    return std::nullopt;
  return ElementType{Scalar::integer(width), isSigned};
}

Result<HostArray> parseHostArray(std::string_view text, std::optional<ElementType> declaredType) {
  StringRef rest = text;
  const auto [prefix, suffix] = rest.split(':');
  const std::optional<ElementType> givenType = ElementType::parse(prefix);
  if (givenType)
    rest = suffix;
  const std::optional<ElementType> type = givenType ? givenType : declaredType;

  if (rest.consume_front("@") || isNpyPath(rest)) {
    Result<HostArray> array = readArray(rest.str(), type);
    if (!array || !array->shape || !type || array->type.scalar == type->scalar)
      return array;
    if (!givenType)
      return Diagnostic{"the file holds " + array->type.scalar.name() + " and the kernel takes " +
                            type->scalar.name() + "; convert it, or write " +
                            array->type.scalar.name() + ":FILE to pass its bytes as they are",
                        {rest.str()}};
    return Diagnostic{"the file holds " + array->type.scalar.name() + ", not " + prefix.str(),
                      {rest.str()}};
  }
  if (!type)
    return Diagnostic{"the source does not give the element type; name one, as in u32:" +
                      rest.str()};
  if (rest.consume_front("zeros:"))
    return generateShaped(rest, false, *type);
  if (rest.consume_front("iota:"))
    return generateShaped(rest, true, *type);
  return parseLiterals(rest, *type);
}

std::string formatElements(const HostArray &array) {
  const unsigned size = array.type.bytes();
  std::string text;
  for (size_t at = 0; at + size <= array.bytes.size(); at += size) {
    APInt bits(array.type.scalar.width, 0);
    for (unsigned byte = 0; byte < size; ++byte)
      bits.insertBits(array.bytes[at + byte], byte * 8, 8);
    text.append(at == 0 ? "" : " ").append(formatElement(bits, array.type));
  }
  return text;
}

} // namespace spvfit

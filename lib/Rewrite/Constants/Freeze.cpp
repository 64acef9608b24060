// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Freeze.h"

#include "spvfit/Core/FloatRecipes.h"
#include "spvfit/Core/Limits.h"
#include "spvfit/Core/Recipes.h"

#include <bit>
#include <cerrno>
#include <charconv>
#include <clocale>
#include <cmath>
#include <cstdlib>
#include <set>

namespace spvfit::rewriter {
namespace {

/// A whole text in the syntax of std::from_chars, which libc++ 19 lacks for floats.
template <typename Float> std::optional<Float> parseDecimal(std::string_view given) {
  if (given.empty() || given.front() == '+' ||
      given.find_first_not_of("0123456789.+-eEaAfFiInNtTyY") != std::string_view::npos)
    return std::nullopt;
  std::string text(given);
  if (const size_t point = text.find('.'); point != std::string::npos)
    text.replace(point, 1, std::localeconv()->decimal_point);
  char *end = nullptr;
  errno = 0;
  Float number = 0;
  if constexpr (std::is_same_v<Float, float>)
    number = std::strtof(text.c_str(), &end);
  else
    number = std::strtod(text.c_str(), &end);
  const bool isOutOfRange = errno == ERANGE && (number == 0 || std::isinf(number));
  return *end == '\0' && !isOutOfRange ? std::optional(number) : std::nullopt;
}

/// Those of a decimal number, without zeros at either end.
std::string significantDigits(std::string_view text) {
  std::string digits;
  for (char letter : text.substr(0, text.find_first_of("eE")))
    if (letter >= (digits.empty() ? '1' : '0') && letter <= '9')
      digits.push_back(letter);
  return digits.erase(digits.find_last_not_of('0') + 1);
}

/// The bits of a double that is a tie in f16 only if the text is one. The digits misjudge the
/// direction next to a power of ten, which is never a tie.
uint64_t roundedToOdd(double nearest, std::string_view text) {
  const auto bits = std::bit_cast<uint64_t>(nearest);
  constexpr int mostDigits = 767;
  std::array<char, mostDigits + 16> buffer{};
  std::to_chars(buffer.data(), &buffer.back(), nearest, std::chars_format::scientific, mostDigits);
  const int order = significantDigits(text).compare(significantDigits(buffer.data()));
  if (order == 0 || bits % 2 != 0)
    return bits;
  return order > 0 ? bits + 1 : bits - 1;
}

std::optional<Integer> parseFloat(Graph &graph, std::string_view text, Scalar format) {
  if (format == Scalar::f32()) { // Through a double it would round twice.
    const std::optional<float> single = parseDecimal<float>(text);
    return single ? std::optional(Integer::constant(graph, 32, std::bit_cast<uint32_t>(*single)))
                  : std::nullopt;
  }
  const std::optional<double> number = parseDecimal<double>(text);
  if (!number)
    return std::nullopt;
  Integer bits = Integer::constant(graph, 64, std::bit_cast<uint64_t>(*number));
  if (format == Scalar::f64())
    return bits;
  if (!std::isfinite(*number))
    return convertFloat(bits, Scalar::f64(), format);
  const Integer half =
      convertFloat(bits.constant(roundedToOdd(*number, text)), Scalar::f64(), format);
  constexpr unsigned infinities = 1U << 2 | 1U << 9;
  return isInFloatClass(half, format, infinities).isConstant(0) ? std::optional(half)
                                                                : std::nullopt;
}

/// Decimal or 0x hexadecimal, in the signed or the unsigned range.
std::optional<Integer> parseInteger(Graph &graph, std::string_view text, unsigned width) {
  const bool isMinus = text.starts_with('-');
  text.remove_prefix(isMinus ? 1 : 0);
  const int base = text.starts_with("0x") || text.starts_with("0X") ? 16 : 10;
  text.remove_prefix(base == 16 ? 2 : 0);
  Integer value = Integer::constant(graph, width + 8, 0);
  for (const char &letter : text) {
    unsigned digit = 0;
    if (std::from_chars(&letter, &letter + 1, digit, base).ec != std::errc())
      return std::nullopt;
    value = value * value.constant(base) + value.constant(digit);
    if (less(isMinus ? value.mask(width - 1, 1) : value.mask(0, width), value).isConstant(1))
      return std::nullopt;
  }
  return text.empty() ? std::nullopt : std::optional(resize(isMinus ? -value : value, width));
}

std::optional<Integer> read(Graph &graph, const ConstantValue &given, const Type &type) {
  if (const auto *text = std::get_if<std::string>(&given)) {
    if (type.isBool && (*text == "true" || *text == "false"))
      return Integer::constant(graph, 1, *text == "true" ? 1 : 0);
    return type.scalar.isFloat() ? parseFloat(graph, *text, type.scalar)
                                 : parseInteger(graph, *text, type.scalar.width);
  }
  // A boolean is given as a VkBool32.
  const auto &bytes = std::get<std::vector<uint8_t>>(given);
  if (bytes.size() != (type.isBool ? 4 : type.scalar.bytesInMemory()))
    return std::nullopt;
  Lanes parts;
  for (uint8_t byte : bytes)
    parts.push_back(Integer::constant(graph, 8, byte));
  const Integer whole = concatenate(parts);
  return type.isBool ? Integer::fromFlag(~isZero(whole)) : resize(whole, type.scalar.width);
}

/// False if it is not a scalar specialization constant.
bool freezeDefault(Instruction &constant) {
  if (constant.opcode == spv::OpSpecConstant)
    constant.opcode = spv::OpConstant;
  else if (constant.opcode == spv::OpSpecConstantTrue)
    constant.opcode = spv::OpConstantTrue;
  else if (constant.opcode == spv::OpSpecConstantFalse)
    constant.opcode = spv::OpConstantFalse;
  else
    return false;
  return true;
}

} // namespace

Status freezeConstants(spirv::Module &module, const RewriteOptions &options) {
  const std::map<uint32_t, ConstantValue> &frozen = options.frozenConstants;
  if (frozen.empty() && !options.freezesDefaults)
    return Success{};
  const Input input(module);
  Graph graph;
  std::set<uint32_t> found;
  std::set<Id> plain;
  for (Instruction &global : module.globals) {
    const std::optional<uint32_t> specId = input.decoration(global.result, spv::DecorationSpecId);
    if (!specId || !frozen.contains(*specId)) {
      if (options.freezesDefaults && freezeDefault(global))
        plain.insert(global.result);
      continue;
    }
    const Type &type = input.type(global.type);
    const bool isReadable = type.isNumber() && checkLimits(type.scalar, 1);
    const std::optional<Integer> value =
        isReadable ? read(graph, frozen.at(*specId), type) : std::nullopt;
    if (!value)
      return Diagnostic{"the value given for specialization constant " + std::to_string(*specId) +
                        " does not fit its type, " + input.describe(type)};
    makeConstant(global, type, *value);
    found.insert(*specId);
    plain.insert(global.result);
  }
  for (const auto &[specId, value] : frozen)
    if (!found.contains(specId) && std::holds_alternative<std::string>(value))
      return Diagnostic{"the module has no specialization constant " + std::to_string(specId)};
  std::erase_if(module.annotations, [&](const Instruction &annotation) {
    return plain.contains(idAt(annotation, 0)) && wordAt(annotation, 1) == spv::DecorationSpecId;
  });
  foldConstants(module.globals, input);
  return Success{};
}

} // namespace spvfit::rewriter

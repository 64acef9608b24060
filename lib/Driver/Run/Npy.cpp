// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// NumPy's .npy format: a magic string, a version, a header length, a Python
// dictionary, then the elements.

#include "spvfit/Driver/HostArray.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/Regex.h>

namespace spvfit {
namespace {

using llvm::StringRef;

constexpr StringRef magic = "\x93NUMPY";
/// NumPy's own limit.
constexpr size_t maxDimensions = 64;

/// The first group of `pattern` in the value of `key`.
std::optional<StringRef> findField(StringRef header, const char *key, const char *pattern) {
  llvm::SmallVector<StringRef> groups;
  if (!llvm::Regex((llvm::Twine("['\"]") + key + "['\"] *: *" + pattern).str())
           .match(header, &groups))
    return std::nullopt;
  return groups[1];
}

std::optional<ElementType> parseDescription(StringRef kindAndSize) {
  unsigned bytes = 0;
  if (kindAndSize.substr(1).getAsInteger(10, bytes) || bytes > 8 || !llvm::isPowerOf2_32(bytes))
    return std::nullopt;
  const char kind = kindAndSize.front() == 'b' ? 'u' : kindAndSize.front();
  return ElementType::parse(kind + std::to_string(bytes * 8));
}

/// The inside of a Python tuple. Python 2 wrote its long integers with an L.
std::optional<std::vector<uint64_t>> parseShape(StringRef extents) {
  std::vector<uint64_t> shape;
  while (!extents.trim().empty()) {
    auto [extent, rest] = extents.split(',');
    if (extent.trim().rtrim('L').getAsInteger(10, shape.emplace_back()) ||
        shape.size() > maxDimensions)
      return std::nullopt;
    extents = rest;
  }
  return shape;
}

} // namespace

bool isNpyPath(std::string_view path) { return StringRef(path).ends_with_insensitive(".npy"); }

Result<HostArray> parseNpy(std::string_view contents) {
  StringRef rest = contents;
  const Diagnostic damaged{"the .npy header is damaged or cut short"};
  if (rest.empty())
    return Diagnostic{"the file is empty"};
  if (rest.starts_with("PK"))
    return Diagnostic{"this is a zip archive, such as numpy.savez() writes; use numpy.save()"};
  if (!rest.consume_front(magic.take_front(rest.size())))
    return Diagnostic{"this is not a .npy file; to pass raw bytes, give it another suffix and "
                      "write TYPE:@FILE"};
  if (rest.size() < 6)
    return damaged;
  if (rest[0] < 1 || rest[0] > 3)
    return Diagnostic{"the .npy version is " + std::to_string(static_cast<uint8_t>(rest[0])) +
                      ", and only 1, 2 and 3 are known"};
  const bool isVersionOne = rest[0] == 1;
  const size_t length = isVersionOne ? llvm::support::endian::read16le(rest.data() + 2)
                                     : llvm::support::endian::read32le(rest.data() + 2);
  rest = rest.substr(isVersionOne ? 4 : 6);
  const StringRef header = rest.take_front(length);
  const StringRef data = rest.substr(length);

  const auto order = findField(header, "fortran_order", "(True|False)");
  const auto extents = findField(header, "shape", "\\(([0-9L, ]*)\\)");
  const auto shape = extents ? parseShape(*extents) : std::nullopt;
  if (header.size() < length || !order || !shape)
    return damaged;
  const auto description = findField(header, "descr", "['\"]([<>|=][a-zA-Z][0-9]+)['\"]");
  const auto type = description ? parseDescription(description->substr(1)) : std::nullopt;
  if (!description || !type)
    return Diagnostic{"the array's elements are not integers, booleans or floats of up to 64 bits"};

  uint64_t size = type->bytes();
  for (uint64_t extent : *shape)
    size = llvm::SaturatingMultiply(size, extent);
  if (size != data.size())
    return Diagnostic{"the header promises " + std::to_string(size) + " bytes of data, but " +
                      std::to_string(data.size()) + " follow it"};
  if (*order == "True" && shape->size() > 1)
    return Diagnostic{"the array is in Fortran order; save numpy.ascontiguousarray() of it"};

  HostArray array{*type, {data.begin(), data.end()}, shape};
  if (description->front() == '>')
    for (auto element = array.bytes.begin(); element != array.bytes.end(); element += type->bytes())
      std::reverse(element, element + type->bytes());
  return array;
}

Result<std::string> formatNpy(const HostArray &array) {
  const ElementType type = array.type;
  if (type.scalar == Scalar::bf16() || (type.scalar.isFloat() && type.bytes() == 1) ||
      type.bytes() > 8 || !llvm::isPowerOf2_32(type.bytes()))
    return Diagnostic{"NumPy has no " + type.scalar.name() + "; save to a raw file instead"};
  const char integerKind = type.isSigned ? 'i' : 'u';
  std::string header = std::string("{'descr': '<") + (type.scalar.isFloat() ? 'f' : integerKind) +
                       std::to_string(type.bytes()) + "', 'fortran_order': False, 'shape': (";
  for (uint64_t extent : array.shape.value_or(std::vector{array.bytes.size() / type.bytes()}))
    header += std::to_string(extent) + ",";
  header += ")}";

  constexpr size_t preambleBytes = 10;
  constexpr size_t dataAlignment = 64;
  header.resize(llvm::alignTo(preambleBytes + header.size() + 1, dataAlignment) - preambleBytes,
                ' ');
  header.back() = '\n';
  const std::string versionAndLength{1, 0, static_cast<char>(header.size()),
                                     static_cast<char>(header.size() >> 8)};
  return magic.str() + versionAndLength + header + llvm::toStringRef(array.bytes).str();
}

} // namespace spvfit

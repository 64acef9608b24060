// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Driver/HostImage.h"

#include "spvfit/Core/Spelling.h"

#include <llvm/ADT/StringExtras.h>

namespace spvfit {

static std::optional<ChannelType> channelTypeOf(ElementType element, std::string_view usedAs) {
  using enum ChannelType;
  const bool isForIntegers = usedAs == "i32" || usedAs == "u32";
  if (element.scalar == Scalar::f16() || element.scalar == Scalar::f32())
    return isForIntegers ? std::nullopt : std::optional(element.bytes() == 2 ? Half : Float);
  if (element.scalar.isFloat() || element.bytes() > 4 || element.bytes() == 3 ||
      (isForIntegers && element.isSigned != (usedAs == "i32")))
    return std::nullopt;
  const unsigned size = element.bytes() / 2;
  if (usedAs != "f32")
    return (element.isSigned ? std::array{Signed8, Signed16, Signed32}
                             : std::array{Unsigned8, Unsigned16, Unsigned32})[size];
  if (element.bytes() == 4)
    return std::nullopt;
  return (element.isSigned ? std::array{Snorm8, Snorm16} : std::array{Unorm8, Unorm16})[size];
}

Result<Texels> texelsOf(const HostArray &array, const ArgumentInfo &image) {
  const std::optional<ChannelType> type = channelTypeOf(array.type, image.scalarType);
  if (!type)
    return Diagnostic{
        "its elements do not suit an image" +
        (image.scalarType.empty() ? "" : " that the kernel uses as " + image.scalarType)};
  std::vector<uint64_t> shape =
      array.shape.value_or(std::vector<uint64_t>{array.bytes.size() / array.type.bytes()});
  const size_t numAxes = image.image.numAxes + (image.image.isArray ? 1 : 0);
  if (shape.size() == numAxes)
    shape.push_back(1);
  if (shape.size() != numAxes + 1 || !llvm::is_contained({1U, 2U, 4U}, shape.back()) ||
      llvm::any_of(shape, [](uint64_t length) { return length == 0 || length > UINT32_MAX; }))
    return Diagnostic{"the image needs an array of " + std::to_string(numAxes) +
                      (numAxes == 1 ? " axis" : " axes") +
                      ", none empty, and may have one more for 1, 2 or 4 channels"};
  Texels texels{*type, static_cast<uint32_t>(shape.back())};
  for (size_t axis = 0; axis < image.image.numAxes; ++axis)
    texels.extent[axis] = shape[numAxes - 1 - axis];
  if (image.image.isArray)
    texels.numLayers = shape.front();
  return texels;
}

Result<HostArray> parseSampler(std::string_view text) {
  constexpr auto names =
      std::to_array<std::string_view>({"none", "clamp_to_edge", "clamp", "repeat",
                                       "mirrored_repeat", "nearest", "linear", "normalized"});
  uint8_t addressing = 0;
  uint8_t filter = FilterNearest;
  uint8_t coordinates = 0;
  for (llvm::StringRef word : llvm::split(text, ',')) {
    const size_t position = std::ranges::find(names, std::string_view(word)) - names.begin();
    if (position == names.size())
      return unknownName("sampler setting", word, names);
    if (word == "normalized")
      coordinates = NormalizedCoordinates;
    else if (word == "nearest" || word == "linear")
      filter = word == "linear" ? FilterLinear : FilterNearest;
    else
      addressing = 2 * position;
  }
  if (addressing >= AddressRepeat && coordinates == 0)
    return Diagnostic{"a sampler that repeats must be normalized"};
  return HostArray{{Scalar::integer(32)},
                   {static_cast<uint8_t>(addressing | filter | coordinates), 0, 0, 0}};
}

} // namespace spvfit

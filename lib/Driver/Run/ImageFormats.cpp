// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ImageFormats.h"

#include "spvfit/SPIRV/Builder.h"
#include "spvfit/SPIRV/Parse.h"

#include <algorithm>
#include <cstring>

namespace spvfit {
namespace {

using spirv::Id;
using spirv::Instruction;

spv::ImageFormat formatOf(const Texels &texels) {
  using namespace spv;
  auto pick = [&](ImageFormat one, ImageFormat two, ImageFormat four) {
    return std::array{one, two, four}[texels.numChannels / 2];
  };
  switch (texels.type) {
  case ChannelType::Snorm8:
    return pick(ImageFormatR8Snorm, ImageFormatRg8Snorm, ImageFormatRgba8Snorm);
  case ChannelType::Snorm16:
    return pick(ImageFormatR16Snorm, ImageFormatRg16Snorm, ImageFormatRgba16Snorm);
  case ChannelType::Unorm8:
    return pick(ImageFormatR8, ImageFormatRg8, ImageFormatRgba8);
  case ChannelType::Unorm16:
    return pick(ImageFormatR16, ImageFormatRg16, ImageFormatRgba16);
  case ChannelType::Signed8:
    return pick(ImageFormatR8i, ImageFormatRg8i, ImageFormatRgba8i);
  case ChannelType::Signed16:
    return pick(ImageFormatR16i, ImageFormatRg16i, ImageFormatRgba16i);
  case ChannelType::Signed32:
    return pick(ImageFormatR32i, ImageFormatRg32i, ImageFormatRgba32i);
  case ChannelType::Unsigned8:
    return pick(ImageFormatR8ui, ImageFormatRg8ui, ImageFormatRgba8ui);
  case ChannelType::Unsigned16:
    return pick(ImageFormatR16ui, ImageFormatRg16ui, ImageFormatRgba16ui);
  case ChannelType::Unsigned32:
    return pick(ImageFormatR32ui, ImageFormatRg32ui, ImageFormatRgba32ui);
  case ChannelType::Half:
    return pick(ImageFormatR16f, ImageFormatRg16f, ImageFormatRgba16f);
  case ChannelType::Float:
    return pick(ImageFormatR32f, ImageFormatRg32f, ImageFormatRgba32f);
  }
  return ImageFormatUnknown;
}

bool needsFormat(const ImageInfo &image) {
  return image.access == ImageAccess::ReadWrite ||
         (image.isBuffer && image.access == ImageAccess::Write);
}

/// Gives the variable the image type that suits the descriptor. Its loads follow.
void retype(spirv::Builder &builder, Id variable, const Descriptor &descriptor) {
  spirv::Instructions &globals = builder.module.globals;
  auto find = [&](Id id) { return std::ranges::find(globals, id, &Instruction::result); };
  Instruction declaration = *find(variable);
  Instruction image = *find(find(declaration.type)->operands[1].id());
  constexpr size_t sampledOperand = 5;
  if (image.opcode != spv::OpTypeImage)
    return;
  const bool namesFormat =
      needsFormat(descriptor.image) && image.operands[sampledOperand].word == 2;
  // A kernel that only asks for an image's size or format declares it as one of floats.
  const bool onlyAsks =
      descriptor.texels.areIntegers() && find(image.operands[0].id())->opcode == spv::OpTypeFloat;
  if (!namesFormat && !onlyAsks)
    return;
  if (namesFormat)
    image.operands.back() = formatOf(descriptor.texels);
  if (onlyAsks)
    image.operands[0] = descriptor.texels.type < ChannelType::Unsigned8 ? builder.signedType(32)
                                                                        : builder.integerType(32);
  const Id type = builder.declare(spv::OpTypeImage, {}, image.operands);
  declaration.type = builder.pointerType(spv::StorageClassUniformConstant, type);
  globals.erase(find(variable));
  globals.push_back(declaration);
  builder.module.forEachInstruction([&](Instruction &load) {
    if (load.opcode == spv::OpLoad && load.operands[0].id() == variable)
      load.type = type;
  });
}

} // namespace

Status nameImageFormats(Dispatch &dispatch) {
  if (std::ranges::none_of(dispatch.descriptors, [](const auto &each) {
        return needsFormat(each.second.image) || each.second.texels.areIntegers();
      }))
    return Success{};
  spirv::Words words(dispatch.module.size() / sizeof(uint32_t));
  std::memcpy(words.data(), dispatch.module.data(), words.size() * sizeof(uint32_t));
  Result<spirv::Parsed> parsed = spirv::parse(words);
  if (!parsed)
    return parsed.error();
  spirv::Module &module = parsed->module;
  if (module.entryPoints.size() != 1) // Another kernel's images would be bound at the same places.
    return Success{};

  spirv::Builder builder(module);
  for (const Instruction &type : module.globals)
    if (type.opcode == spv::OpTypeInt || type.opcode == spv::OpTypeImage)
      builder.adopt(type);
  for (const Instruction &decoration : module.annotations) {
    if (decoration.opcode != spv::OpDecorate ||
        decoration.operands[1].word != spv::DecorationBinding)
      continue;
    // The arguments come first, in the order of their bindings.
    const Descriptor descriptor = dispatch.descriptorAt(decoration.operands[2].word);
    retype(builder, decoration.operands[0].id(), descriptor);
  }
  std::erase_if(module.capabilities, [](const Instruction &capability) {
    return capability.operands[0].word == spv::CapabilityStorageImageReadWithoutFormat;
  });
  builder.requireCapability(spv::CapabilityStorageImageExtendedFormats);
  words = module.serialize();
  dispatch.module.resize(words.size() * sizeof(uint32_t));
  std::memcpy(dispatch.module.data(), words.data(), dispatch.module.size());
  return Success{};
}

} // namespace spvfit

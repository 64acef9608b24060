// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Reads, writes and queries of images, and literal samplers.

#include "Library.h"
#include "spvfit/LLVM/Diagnostics.h"
#include "LLVM/Types.h"

using namespace llvm;

namespace spvfit {
namespace {

bool isHandle(const Value *value, StringRef suffix) {
  return isKnownHandle(value->getType()) && value->getType()->getTargetExtName().ends_with(suffix);
}

struct Image {
  explicit Image(const Value *value) : type(*cast<TargetExtType>(value->getType())) {}

  unsigned dimension() const { return type.getIntParameter(0); }
  bool isArray() const { return type.getIntParameter(2) != 0; }
  bool isMultisampled() const { return type.getIntParameter(3) != 0; }
  unsigned numAxes() const { return dimension() == spv::DimBuffer ? 1 : dimension() + 1; }

  const TargetExtType &type;
};

/// Clang gives the flags as OpenCL C defines them.
Result<bool> writeSampler(const LibraryCall &c) {
  const auto *known = dyn_cast<ConstantInt>(c[0]);
  if (known == nullptr)
    return refuse(c.call, "a sampler in the source must be a constant");
  const auto flags = static_cast<uint32_t>(known->getZExtValue());
  constexpr uint32_t linearFilter = 0x20;
  const uint32_t addressing = flags >> 1 & 7;
  c.builder.requireCapability(spv::CapabilityLiteralSampler);
  return c.finish(
      spv::OpCopyObject,
      {c.builder.declare(spv::OpConstantSampler, c.typeOf(c.call.getType()),
                         {addressing, flags & 1, (flags & linearFilter) != 0 ? 1U : 0U})});
}

/// A level of detail, two gradients or a sample may follow the coordinates.
void appendImageOperands(const LibraryCall &c, iterator_range<Use *> extra,
                         spirv::Operands &operands) {
  if (extra.empty())
    return;
  spv::ImageOperandsMask mask =
      size(extra) == 1 ? spv::ImageOperandsLodMask : spv::ImageOperandsGradMask;
  if (Image(c[0]).isMultisampled())
    mask = spv::ImageOperandsSampleMask;
  else
    c.builder.requireCapability(spv::CapabilityImageMipmap);
  operands.emplace_back(mask);
  for (Value *value : extra)
    operands.emplace_back(c.writer.idOf(value));
}

bool writeRead(const LibraryCall &c) {
  if (!isHandle(c[1], "Sampler")) {
    spirv::Operands operands{c.id(0), c.id(1)};
    appendImageOperands(c, drop_begin(c.call.args(), 2), operands);
    return c.finish(spv::OpImageRead, operands);
  }
  if (c.call.arg_size() < 3)
    return false;
  const Id sampledType =
      c.builder.declare(spv::OpTypeSampledImage, {}, {c.typeOf(c[0]->getType())});
  spirv::Operands operands{c.writer.emit(spv::OpSampledImage, sampledType, {c.id(0), c.id(1)}),
                           c.id(2)};
  appendImageOperands(c, drop_begin(c.call.args(), 3), operands);
  if (operands.size() == 2)
    operands.insert(operands.end(),
                    {spv::ImageOperandsLodMask,
                     c.writer.idOf(ConstantFP::get(Type::getFloatTy(c.call.getContext()), 0))});
  if (c.call.getType()->isVectorTy())
    return c.finish(spv::OpImageSampleExplicitLod, operands);
  // A depth is the first of four components.
  const Id texel = c.writer.emit(spv::OpImageSampleExplicitLod,
                                 c.typeOf(withLanes(c.call.getType(), 4)), operands);
  return c.finish(spv::OpCompositeExtract, {texel, 0U});
}

bool writeSize(const LibraryCall &c, StringRef what) {
  const Image image(c[0]);
  const unsigned count = image.numAxes() + (image.isArray() ? 1 : 0);
  Type *element = c.call.getType()->getScalarType();
  const Id type = c.typeOf(withLanes(element, count));
  const Id sizes =
      image.dimension() == spv::DimBuffer || image.isMultisampled()
          ? c.writer.emit(spv::OpImageQuerySize, type, {c.id(0)})
          : c.writer.emit(spv::OpImageQuerySizeLod, type, {c.id(0), c.builder.word(0)});
  if (what == "dim") { // Three axes come with a zero.
    spirv::Operands operands{sizes, c.builder.declare(spv::OpConstantNull, type, {})};
    for (uint32_t lane = 0; lane < laneCount(c.call.getType()); ++lane)
      operands.emplace_back(lane);
    return c.finish(spv::OpVectorShuffle, operands);
  }
  const uint32_t axis = StringSwitch<uint32_t>(what)
                            .Case("width", 0)
                            .Case("height", 1)
                            .Case("depth", 2)
                            .Case("array_size", count - 1)
                            .Default(count);
  if (axis >= count)
    return false;
  return count == 1 ? c.finish(spv::OpCopyObject, {sizes})
                    : c.finish(spv::OpCompositeExtract, {sizes, axis});
}

bool writeQuery(const LibraryCall &c, StringRef what) {
  // SPIR-V numbers the formats and the orders from 0, and OpenCL from these.
  auto fromFirst = [&](spv::Op opcode, uint32_t first) {
    return c.finish(spv::OpIAdd, {c.writer.emit(opcode, c.builder.wordType(), {c.id(0)}),
                                  c.builder.word(first)});
  };
  if (what == "channel_data_type")
    return fromFirst(spv::OpImageQueryFormat, 0x10D0);
  if (what == "channel_order")
    return fromFirst(spv::OpImageQueryOrder, 0x10B0);
  if (what == "num_samples" || what == "num_mip_levels")
    return c.finish(what == "num_samples" ? spv::OpImageQuerySamples : spv::OpImageQueryLevels,
                    {c.id(0)});
  return writeSize(c, what);
}

} // namespace

Result<bool> writeImageCall(const LibraryCall &c) {
  StringRef name = c.name;
  const bool makesSampler = name == "__translate_sampler_initializer";
  const bool isQuery = name.consume_front("get_image_");
  if (c.call.arg_empty() || (!makesSampler && !isQuery && !name.starts_with("read_image") &&
                             !name.starts_with("write_image")))
    return false;
  if (!isHandle(makesSampler ? &c.call : c[0], makesSampler ? "Sampler" : "Image"))
    return refuse(c.call, "images and samplers must have LLVM's target types, as they do from "
                          "Clang 17 on; compile the source again");
  if (makesSampler)
    return writeSampler(c);
  if (isQuery)
    return writeQuery(c, name);
  if (name.starts_with("read"))
    return c.call.arg_size() >= 2 && writeRead(c);
  if (c.call.arg_size() < 3)
    return false;
  spirv::Operands operands{c.id(0), c.id(1), c.id(c.call.arg_size() - 1)};
  appendImageOperands(c, drop_end(drop_begin(c.call.args(), 2)), operands);
  return c.finish(spv::OpImageWrite, operands);
}

} // namespace spvfit

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/SPIRV/Reflection.h"

#include <nlohmann/json.hpp>

namespace spvfit {
namespace {

using Json = nlohmann::ordered_json;

Json describeSampler(uint32_t flags) {
  constexpr std::array addressing{"none", "clampToEdge", "clamp", "repeat", "mirroredRepeat"};
  return {{"normalized", (flags & NormalizedCoordinates) != 0},
          {"addressing",
           addressing[std::min<size_t>((flags & AddressingMask) / 2, addressing.size() - 1)]},
          {"filter", (flags & FilterLinear) != 0 ? "linear" : "nearest"}};
}

Json describe(const ImageInfo &image) {
  constexpr std::array access{"read", "write", "readWrite"};
  const std::string form =
      std::string(image.isBuffer ? "Buffer" : "") + (image.isArray ? "Array" : "");
  return {{"imageType", std::to_string(image.numAxes) + "d" + form},
          {"access", access[static_cast<size_t>(image.access)]}};
}

Json describe(const ArgumentInfo &argument, uint32_t set) {
  Json json{{"name", argument.name}};
  switch (argument.kind) {
  case ArgumentKind::Buffer:
    json.update({{"kind", "buffer"}, {"set", set}, {"binding", argument.binding}});
    break;
  case ArgumentKind::Value:
    json.update({{"kind", "value"}, {"offset", argument.offset}, {"size", argument.size}});
    break;
  case ArgumentKind::Local:
    json.update({{"kind", "local"}, {"specId", argument.specId}, {"elementSize", argument.size}});
    break;
  case ArgumentKind::Image:
    json.update({{"kind", "image"}, {"set", set}, {"binding", argument.binding}});
    json.update(describe(argument.image));
    break;
  case ArgumentKind::Sampler:
    json.update({{"kind", "sampler"}, {"set", set}, {"binding", argument.binding}});
    break;
  }
  if (argument.formatOffset)
    json["formatOffset"] = *argument.formatOffset;
  if (argument.flagsOffset)
    json["flagsOffset"] = *argument.flagsOffset;
  if (!argument.scalarType.empty())
    json["scalarType"] = argument.scalarType;
  return json;
}

Json describe(const KernelInfo &kernel, uint32_t set) {
  Json json{{"name", kernel.name}, {"arguments", Json::array()}};
  for (const ArgumentInfo &argument : kernel.arguments)
    json["arguments"].push_back(describe(argument, set));
  if (kernel.valueBinding)
    json["values"] = {{"storage", "buffer"},
                      {"set", set},
                      {"binding", *kernel.valueBinding},
                      {"size", kernel.valueBytes}};
  else if (kernel.valueBytes != 0)
    json["values"] = {{"storage", "pushConstant"}, {"size", kernel.valueBytes}};
  if (kernel.requiredWorkgroupSize)
    json["requiredWorkgroupSize"] = *kernel.requiredWorkgroupSize;
  if (kernel.headerBytes != 0)
    json["pushConstantBytes"] = kernel.pushConstantBytes();
  if (kernel.requiredSubgroupSize)
    json["requiredSubgroupSize"] = *kernel.requiredSubgroupSize;
  if (kernel.maxBufferBytes)
    json["maxBufferBytes"] = *kernel.maxBufferBytes;
  return json;
}

Json describe(const WebGpuInterface &interface) {
  constexpr std::array types{"uniform", "storage", "read-only-storage"};
  Json json{{"entryPoints", Json::array()}};
  for (const WebGpuEntryPoint &entry : interface.entryPoints) {
    Json described{{"name", entry.name}};
    if (!entry.wgslName.empty())
      described["wgslName"] = entry.wgslName;
    described["buffers"] = Json::array();
    for (const BufferBinding &buffer : entry.buffers)
      described["buffers"].push_back({{"group", buffer.group},
                                      {"binding", buffer.binding},
                                      {"type", types[static_cast<size_t>(buffer.type)]}});
    json["entryPoints"].push_back(described);
  }
  if (interface.pushConstantBinding)
    json["pushConstants"] = {{"group", 0}, {"binding", *interface.pushConstantBinding}};
  return json;
}

} // namespace

std::string Reflection::tablesInHex() const {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (uint8_t byte : tables)
    text += {digits[byte >> 4], digits[byte & 15]};
  return text;
}

std::string Reflection::toJson() const {
  Json json{{"formatVersion", reflectionFormatVersion}};
  if (specializesWorkgroupSize)
    json["workgroupSizeSpecIds"] = {0, 1, 2};
  if (specializesWorkDimensions)
    json["workDimensionsSpecId"] = workDimensionsSpecId;
  json["kernels"] = Json::array();
  for (const KernelInfo &kernel : kernels)
    json["kernels"].push_back(describe(kernel, argumentSet));
  for (size_t binding = 0; binding < literalSamplers.size(); ++binding) {
    json["samplers"].push_back({{"set", samplerSet}, {"binding", binding}});
    json["samplers"].back().update(describeSampler(literalSamplers[binding]));
  }
  if (!tables.empty())
    json["tables"] = {{"set", tableSet}, {"binding", 0}, {"hex", tablesInHex()}};
  for (const SplitConstant &constant : splitConstants)
    json["splitConstants"].push_back({{"specId", constant.specId},
                                      {"name", constant.name},
                                      {"scalarType", constant.scalarType},
                                      {"wordSpecIds", constant.wordSpecIds}});
  if (webGpu)
    json["webgpu"] = describe(*webGpu);
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace spvfit

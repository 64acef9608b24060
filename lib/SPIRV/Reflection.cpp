// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/SPIRV/Reflection.h"

#include <nlohmann/json.hpp>

namespace spvfit {
namespace {

using Json = nlohmann::ordered_json;

Json describe(const ArgumentInfo &argument) {
  Json json{{"name", argument.name}};
  switch (argument.kind) {
  case ArgumentKind::Buffer:
    json.update({{"kind", "buffer"}, {"set", 0}, {"binding", argument.binding}});
    break;
  case ArgumentKind::Value:
    json.update({{"kind", "value"}, {"offset", argument.offset}, {"size", argument.size}});
    break;
  case ArgumentKind::Local:
    json.update({{"kind", "local"}, {"specId", argument.specId}, {"elementSize", argument.size}});
    break;
  }
  if (!argument.scalarType.empty())
    json["scalarType"] = argument.scalarType;
  return json;
}

Json describe(const KernelInfo &kernel) {
  Json json{{"name", kernel.name}, {"arguments", Json::array()}};
  for (const ArgumentInfo &argument : kernel.arguments)
    json["arguments"].push_back(describe(argument));
  if (kernel.valueBinding)
    json["values"] = {{"storage", "buffer"},
                      {"set", 0},
                      {"binding", *kernel.valueBinding},
                      {"size", kernel.valueBytes}};
  else if (kernel.valueBytes != 0)
    json["values"] = {{"storage", "pushConstant"}, {"size", kernel.valueBytes}};
  if (kernel.requiredWorkgroupSize)
    json["requiredWorkgroupSize"] = *kernel.requiredWorkgroupSize;
  if (kernel.maxBufferBytes)
    json["maxBufferBytes"] = *kernel.maxBufferBytes;
  return json;
}

} // namespace

std::string Reflection::toJson() const {
  Json json{{"formatVersion", reflectionFormatVersion}};
  if (specializesWorkgroupSize)
    json["workgroupSizeSpecIds"] = {0, 1, 2};
  if (specializesWorkDimensions)
    json["workDimensionsSpecId"] = workDimensionsSpecId;
  json["kernels"] = Json::array();
  for (const KernelInfo &kernel : kernels)
    json["kernels"].push_back(describe(kernel));
  for (const SplitConstant &constant : splitConstants)
    json["splitConstants"].push_back({{"specId", constant.specId},
                                      {"name", constant.name},
                                      {"scalarType", constant.scalarType},
                                      {"wordSpecIds", constant.wordSpecIds}});
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace spvfit

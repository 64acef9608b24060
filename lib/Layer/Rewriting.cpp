// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Rewriting.h"

#include "CApi/Options.h"
#include "SPIRV/Validator.h"
#include "spvfit.hpp"
#include "spvfit/SPIRV/Builder.h"

#include <sstream>

namespace spvfit::layer {
namespace {

std::string_view asText(Code code) {
  return {reinterpret_cast<const char *>(code.data()), code.size_bytes()};
}

constexpr const char *buildIdentity =
#include "BuildIdentity.inc"
    ;

/// A request to the library, and the cache key that describes it.
struct Request {
  explicit Request(const Target &target) : key(spvfitVersion()) {
    options.get()->options.target = target;
    options.freezeDefaults();
    if (!spirv::hasValidator())
      options.get()->options.validation = Validation::None;
    key.append(" ").append(buildIdentity).append(" ").append(target.environment().name);
    for (Capability capability : allCapabilities())
      if (target.has(capability))
        key.append(" ").append(capabilityName(capability));
    key.append(" " + std::to_string(target.limits.workgroupBytes) +
               (target.hasDeviceScope ? "" : " no-device-scope") +
               (target.floats == Floats::Device ? " device-floats" : ""));
  }

  void specialize(const VkSpecializationInfo &info) {
    for (const VkSpecializationMapEntry &entry : std::span(info.pMapEntries, info.mapEntryCount)) {
      const std::string_view value(static_cast<const char *>(info.pData) + entry.offset,
                                   entry.size);
      options.freezeConstant(entry.constantID, std::as_bytes(std::span(value)));
      key.append(" " + std::to_string(entry.constantID) + ":" + std::to_string(entry.size) + "=")
          .append(value);
    }
  }

  api::Options options;
  std::string key;
};

std::optional<CachedShader> rewriteCached(Device &device, Code code, const char *entryPoint,
                                          const VkSpecializationInfo *constants) {
  Request request(device.target);
  if (constants != nullptr)
    request.specialize(*constants);
  request.key.append("\n").append(asText(code));
  if (std::optional<CachedShader> cached = device.cache.find(request.key))
    return cached;

  const api::Result result = request.options.rewrite(code);
  CachedShader shader{{result.words().begin(), result.words().end()}, {}};
  for (std::string_view diagnostic : result.diagnostics())
    shader.warnings.append(shader.warnings.empty() ? "" : "\n").append(diagnostic);
  if (!result) {
    log(Severity::Error,
        std::string("cannot make a pipeline from shader '") + entryPoint + "': " + shader.warnings);
    return std::nullopt;
  }
  device.cache.add(request.key, shader);
  return shader;
}

} // namespace

spirv::Words placeholderFor(Code code) {
  spirv::Module module;
  spirv::Builder builder(module);
  builder.requireCapability(spv::CapabilityShader);
  module.memoryModel = {
      {spv::OpMemoryModel, {}, {}, {spv::AddressingModelLogical, spv::MemoryModelGLSL450}}};
  const spirv::Id main = module.newId();
  module.entryPoints = {{spv::OpEntryPoint, {}, {}, {spv::ExecutionModelGLCompute, main}}};
  spirv::appendString(module.entryPoints[0].operands,
                      "spvfit." + std::to_string(stableHash(asText(code))));
  module.executionModes = {
      {spv::OpExecutionMode, {}, {}, {main, spv::ExecutionModeLocalSize, 1U, 1U, 1U}}};
  const spirv::Id nothing = builder.declare(spv::OpTypeVoid, {}, {});
  const spirv::Id signature = builder.declare(spv::OpTypeFunction, {}, {nothing});
  module.functions = {{{{spv::OpFunction, nothing, main, {0U, signature}}},
                       {{module.newId(), {{spv::OpReturn, {}, {}, {}}}}}}};
  return module.serialize();
}

bool needsRewriting(const Device &device, Code code) {
  return Request(device.target).options.needsRewriting(code);
}

std::optional<spirv::Words> rewriteShader(Device &device, Code code, const char *entryPoint,
                                          const VkSpecializationInfo *constants) {
  std::optional<CachedShader> shader = rewriteCached(device, code, entryPoint, constants);
  if (!shader)
    return std::nullopt;
  std::istringstream warnings(shader->warnings);
  for (std::string line; std::getline(warnings, line);)
    if (device.warnings.add(line, nullptr))
      log(Severity::Warning, line);
  return std::move(shader->words);
}

} // namespace spvfit::layer

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Bindings, the workgroup's size, and the limits on both.

#include "Editor.h"
#include "Rewrite/Memory/Roots.h"
#include "Rewrite/Values/Decode.h"
#include "SPIRV/Queries.h"

namespace spvfit::rewriter::webgpu {
namespace {

/// WebGPU's defaults that a Target does not have.
constexpr uint32_t maxBindGroups = 4;
constexpr uint32_t maxBindingsPerGroup = 1000;
constexpr uint32_t maxUniformBuffers = 12;
constexpr uint32_t maxOverrideId = 65535;

Status checkLimit(const std::string &entry, uint64_t needed, const std::string &what,
                  uint32_t limit, const char *advice) {
  if (needed <= limit)
    return Success{};
  return Diagnostic{"'" + entry + "' needs " + std::to_string(needed) + " " + what +
                    ", and WebGPU's default limit is " + std::to_string(limit) + "; " + advice};
}

std::set<Id> findWritten(const Editor &editor) {
  std::set<Id> written = findAtomicVariables(editor.input, editor.origins);
  for (const spirv::Function &function : editor.input.module.functions)
    forEachInBody(function, [&](const Instruction &instruction) {
      const spv::Op opcode = instruction.opcode;
      for (size_t i = 0; i < instruction.operands.size(); ++i)
        if (instruction.operands[i].isId && (opcode == spv::OpStore || opcode == spv::OpExtInst ||
                                             (opcode == spv::OpCopyMemory && i == 0)))
          std::ranges::copy(editor.origins.of(idAt(instruction, i)),
                            std::inserter(written, written.end()));
    });
  return written;
}

std::optional<uint32_t> bindPushConstants(Editor &editor) {
  uint32_t binding = 0;
  std::vector<Id> blocks;
  for (Instruction &global : editor.module.globals) {
    if (global.opcode != spv::OpVariable && global.opcode != spv::OpTypePointer)
      continue;
    if (const auto place = bindingOf(editor.input, global.result); place && place->first == 0)
      binding = std::max(binding, place->second + 1);
    if (wordAt(global, 0) != spv::StorageClassPushConstant)
      continue;
    global.operands[0] = spv::StorageClassStorageBuffer;
    if (global.opcode == spv::OpVariable)
      blocks.push_back(global.result);
  }
  for (Id variable : blocks) {
    editor.noteMisfit("WebGPU has no push constants");
    editor.builder.decorate(variable, spv::DecorationDescriptorSet, {0U});
    editor.builder.decorate(variable, spv::DecorationBinding, {binding});
    if (editor.module.minorVersion < 3)
      editor.builder.requireExtension("SPV_KHR_storage_buffer_storage_class");
  }
  return blocks.empty() ? std::nullopt : std::optional(binding);
}

/// WebGPU knows only whether a buffer is written, and wgpu reads that from NonWritable.
void declareAccess(Editor &editor, const std::set<Id> &written) {
  constexpr std::array kinds{spv::DecorationNonWritable, spv::DecorationNonReadable,
                             spv::DecorationAliased,     spv::DecorationRestrict,
                             spv::DecorationCoherent,    spv::DecorationVolatile};
  std::erase_if(editor.module.annotations, [&](const Instruction &annotation) {
    return std::ranges::count(
               kinds, wordAt(annotation, annotation.opcode == spv::OpMemberDecorate ? 2 : 1)) != 0;
  });
  for (const Instruction &global : editor.input.module.globals)
    if (global.opcode == spv::OpVariable && isBuffer(editor.input, global.result) &&
        !isUniformBuffer(editor.input, global.result) && !written.contains(global.result))
      editor.builder.decorate(global.result, spv::DecorationNonWritable);
}

Status checkBuffers(const WebGpuEntryPoint &entry, const Target &target) {
  const size_t uniforms =
      std::ranges::count(entry.buffers, BufferBinding::Type::Uniform, &BufferBinding::type);
  std::vector<Status> checks{
      checkLimit(entry.name, entry.buffers.size() - uniforms, "storage buffers",
                 target.limits.storageBuffers,
                 "join some, and count the one for by-value arguments"),
      checkLimit(entry.name, uniforms, "uniform buffers", maxUniformBuffers, "join some")};
  for (const BufferBinding &buffer : entry.buffers) {
    checks.push_back(checkLimit(entry.name, uint64_t{buffer.group} + 1, "bind groups",
                                maxBindGroups, "use lower sets"));
    checks.push_back(checkLimit(entry.name, uint64_t{buffer.binding} + 1, "bindings in a group",
                                maxBindingsPerGroup, "use lower bindings"));
  }
  const auto failed = std::ranges::find_if(checks, [](const Status &status) { return !status; });
  return failed != checks.end() ? *failed : Success{};
}

/// wgpu reads only LocalSize, so that gets each size that is known, or else its default.
Status fitWorkgroupSize(Editor &editor, const Instruction &entry, const std::string &name) {
  const Input &input = editor.input;
  Instructions &modes = editor.module.executionModes;
  auto mode = std::ranges::find(modes, idAt(entry, 1), [](auto &one) { return idAt(one, 0); });
  if (mode == modes.end())
    mode = modes.insert(mode, {spv::OpExecutionMode, {}, {}, {}});
  const std::span given = spirv::workgroupAxes(input, idAt(entry, 1));
  const Operands axes(given.begin(), given.end());

  Operands sizes{idAt(entry, 1), spv::ExecutionModeLocalSize};
  uint64_t invocations = 1;
  bool isKnown = true;
  for (size_t axis = 0; axis < 3; ++axis) {
    uint32_t size = axes.at(axis).word;
    if (axes[axis].isId) {
      const Instruction &constant = input.definition(axes[axis].id());
      isKnown &= constant.opcode == spv::OpConstant;
      size = constant.opcode == spv::OpSpecConstantOp ? 1 : wordAt(constant, 0);
    }
    if (Status status =
            checkLimit(name, size, std::string("invocations along ") + "XYZ"[axis],
                       editor.target.limits.workgroupSize[axis], "use smaller workgroups");
        !status)
      return status;
    invocations *= size;
    sizes.push_back(size);
  }
  if (isKnown || mode->opcode == spv::OpExecutionMode)
    *mode = {spv::OpExecutionMode, {}, {}, sizes};
  if (isKnown)
    std::erase_if(editor.module.annotations, [](const Instruction &annotation) {
      return annotation.opcode == spv::OpDecorate &&
             wordAt(annotation, 1) == spv::DecorationBuiltIn &&
             wordAt(annotation, 2) == spv::BuiltInWorkgroupSize;
    });
  return checkLimit(name, invocations, "invocations in a workgroup",
                    editor.target.limits.workgroupInvocations, "use smaller workgroups");
}

/// They are all arrays of words by now. The longest stays.
void mergeAliases(const Editor &editor, std::map<Id, Id> &merged, std::set<Id> &written) {
  for (const auto &[variable, all] : findAliases(editor.input, editor.origins)) {
    const Id kept = std::ranges::max(
        all, {}, [&](Id one) { return endOf(editor.input, editor.input.pointeeOf(one)); });
    if (kept != variable)
      merged[variable] = kept;
    if (written.contains(variable))
      written.insert(kept);
  }
}

Status checkOverrideIds(const Input &input) {
  for (const Instruction &global : input.module.globals)
    if (const uint32_t id = input.decoration(global.result, spv::DecorationSpecId).value_or(0);
        id > maxOverrideId)
      return Diagnostic{
          "the specialization constant " + std::to_string(id) +
          " is past WebGPU's highest id of 65535; renumber it, or freeze it with --spec"};
  return Success{};
}

} // namespace

Result<WebGpuInterface> fitInterface(Editor &editor, std::map<Id, Id> &merged) {
  const Input &input = editor.input;
  WebGpuInterface interface{{}, bindPushConstants(editor)};
  std::set<Id> written = findWritten(editor);
  mergeAliases(editor, merged, written);
  declareAccess(editor, written);

  const std::map<Id, std::set<size_t>> users = findUsers(input, editor.origins);
  for (const Instruction &entry : input.module.entryPoints) {
    std::map<std::pair<uint32_t, uint32_t>, BufferBinding::Type> types;
    for (const auto &[used, entries] : users) {
      const Id variable = survivorOf(merged, used);
      using enum BufferBinding::Type;
      const auto storage = written.contains(variable) ? Storage : ReadOnlyStorage;
      if (isBuffer(input, variable) && entries.contains(interface.entryPoints.size()))
        types[bindingOf(input, variable)
                  .value_or(std::pair(0, interface.pushConstantBinding.value_or(0)))] =
            isUniformBuffer(input, variable) ? Uniform : storage;
    }
    WebGpuEntryPoint &described = interface.entryPoints.emplace_back();
    described.name = spirv::entryPointName(entry);
    for (const auto &[place, type] : types)
      described.buffers.push_back({place.first, place.second, type});
    if (Status status = checkBuffers(described, editor.target); !status)
      return status.error();
    if (Status status = fitWorkgroupSize(editor, entry, described.name); !status)
      return status.error();
  }
  if (Status status = checkOverrideIds(input); !status)
    return status.error();
  return interface;
}

} // namespace spvfit::rewriter::webgpu

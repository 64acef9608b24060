// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Driver/ShaderInterface.h"

#include "SpirvRoute.h"
#include "spvfit/SPIRV/Parse.h"

#include <algorithm>
#include <map>
#include <stdexcept>

namespace spvfit {
namespace {

using spirv::Id;
using spirv::Instruction;

constexpr uint32_t noMember = ~0U;
/// The runner makes a descriptor for every binding up to the highest.
constexpr uint32_t highestBinding = 1023;

/// The declarations of a module that has been compiled, and so is sound.
class Declarations {
public:
  explicit Declarations(spirv::Module parsed) : module(std::move(parsed)) {
    for (const Instruction &global : module.globals)
      definitions[global.result] = &global;
  }

  const Instruction &operator[](spirv::Operand id) const { return *definitions.at(id.id()); }

  /// The decoration's first literal, or 0 if it has none.
  std::optional<uint32_t> decoration(Id target, spv::Decoration kind,
                                     uint32_t member = noMember) const {
    for (const auto &operands :
         find(module.annotations, spv::OpDecorate, spv::OpMemberDecorate, target, member))
      if (operands.front().word == kind)
        return operands.size() > 1 ? operands[1].word : 0;
    return std::nullopt;
  }

  std::string name(Id target, uint32_t member = noMember) const {
    const auto names = find(module.debug, spv::OpName, spv::OpMemberName, target, member);
    return names.empty() ? "" : spirv::readString(names.front());
  }

  /// Such as "u64", if every number in the type is one.
  std::string scalarType(const Instruction &type) const {
    if (type.opcode == spv::OpTypeInt || type.opcode == spv::OpTypeFloat) {
      const char *integer = type.operands.back().word != 0 ? "i" : "u";
      return (type.opcode == spv::OpTypeInt ? integer : "f") +
             std::to_string(type.operands.at(0).word);
    }
    std::set<std::string> found;
    for (spirv::Operand operand : type.operands)
      if (operand.isId && !(*this)[operand].type && type.opcode != spv::OpTypePointer)
        found.insert(scalarType((*this)[operand]));
    return found.size() == 1 ? *found.begin() : "";
  }

  spirv::Module module;

private:
  /// The remaining operands of the instructions that are about an id, or about its member.
  static std::vector<std::span<const spirv::Operand>> find(const spirv::Instructions &section,
                                                           spv::Op onId, spv::Op onMember,
                                                           Id target, uint32_t member) {
    const bool isMember = member != noMember;
    std::vector<std::span<const spirv::Operand>> found;
    for (const Instruction &instruction : section)
      if (instruction.opcode == (isMember ? onMember : onId) &&
          instruction.operands.at(0).id() == target &&
          (!isMember || instruction.operands.at(1).word == member))
        found.push_back(std::span(instruction.operands).subspan(isMember ? 2 : 1));
    return found;
  }

  std::map<Id, const Instruction *> definitions;
};

/// Of a scalar, a vector, or an array of fixed length.
std::optional<uint32_t> sizeOf(const Declarations &in, const Instruction &type) {
  switch (type.opcode) {
  case spv::OpTypeInt:
  case spv::OpTypeFloat:
    return type.operands.at(0).word / 8;
  case spv::OpTypeVector:
    return in[type.operands.at(0)].operands.at(0).word / 8 * type.operands.at(1).word;
  case spv::OpTypeArray:
    if (const Instruction &length = in[type.operands.at(1)]; length.opcode == spv::OpConstant)
      return in.decoration(type.result, spv::DecorationArrayStride).value_or(0) *
             length.operands.at(0).word;
    return std::nullopt;
  default:
    return std::nullopt;
  }
}

Status addPushConstants(const Declarations &in, const Instruction &block, KernelInfo &kernel) {
  for (uint32_t member = 0; member < block.operands.size(); ++member) {
    const Instruction &type = in[block.operands[member]];
    const std::string name = in.name(block.result, member);
    const std::optional<uint32_t> size = sizeOf(in, type);
    const uint32_t offset = in.decoration(block.result, spv::DecorationOffset, member).value_or(0);
    if (!size || uint64_t{offset} + *size > UINT16_MAX)
      return Diagnostic{"the push constant '" + name +
                        "' is not a number, a vector or a small array of fixed length"};
    kernel.arguments.push_back({name.empty() ? "push" + std::to_string(member) : name,
                                ArgumentKind::Value, in.scalarType(type), 0, offset, *size});
    kernel.valueBytes = std::max(kernel.valueBytes, divideCeil(offset + *size, 4) * 4);
  }
  return Success{};
}

/// A block without an instance name is known by its only member, or by its type.
std::string nameOfBuffer(const Declarations &in, Id variable, const Instruction &block,
                         uint32_t binding) {
  for (const std::string &name :
       {in.name(variable), block.operands.size() == 1 ? in.name(block.result, 0) : "",
        in.name(block.result)})
    if (!name.empty())
      return name;
  return "binding" + std::to_string(binding);
}

Result<KernelInfo> readArguments(const Declarations &in, std::set<uint32_t> &uniformBindings) {
  std::map<uint32_t, ArgumentInfo> buffers;
  std::vector<const Instruction *> pushBlocks;
  for (const Instruction &variable : in.module.globals) {
    if (variable.opcode != spv::OpVariable)
      continue;
    const uint32_t storage = variable.operands.at(0).word;
    const Instruction &block = in[in[variable.type].operands.at(1)];
    if (storage == spv::StorageClassPushConstant)
      pushBlocks.push_back(&block);
    const std::optional<uint32_t> binding = in.decoration(variable.result, spv::DecorationBinding);
    if (!binding)
      continue;
    const std::string name = nameOfBuffer(in, variable.result, block, *binding);
    if (block.opcode != spv::OpTypeStruct || *binding > highestBinding ||
        in.decoration(variable.result, spv::DecorationDescriptorSet) != 0U)
      return Diagnostic{"'" + name + "' is not a single buffer in set 0, at a binding up to " +
                        std::to_string(highestBinding)};
    buffers.try_emplace(*binding,
                        ArgumentInfo{name, ArgumentKind::Buffer, in.scalarType(block), *binding});
    if (storage == spv::StorageClassUniform && in.decoration(block.result, spv::DecorationBlock))
      uniformBindings.insert(*binding);
  }

  KernelInfo kernel;
  for (const auto &[binding, buffer] : buffers)
    kernel.arguments.push_back(buffer);
  if (pushBlocks.size() > 1)
    return Diagnostic{"it has several blocks of push constants"};
  for (const Instruction *block : pushBlocks)
    if (Status status = addPushConstants(in, *block, kernel); !status)
      return status.error();
  return kernel;
}

/// A specialization constant counts at its default value.
Result<WorkgroupSize> readWorkgroupSize(const Declarations &in, Id function) {
  std::span<const spirv::Operand> axes;
  for (const Instruction &mode : in.module.executionModes)
    if (const uint32_t kind = mode.operands.at(1).word;
        mode.operands[0].id() == function &&
        (kind == spv::ExecutionModeLocalSize || kind == spv::ExecutionModeLocalSizeId))
      axes = std::span(mode.operands).subspan(2);
  for (const Instruction &global : in.module.globals)
    if (in.decoration(global.result, spv::DecorationBuiltIn) == uint32_t{spv::BuiltInWorkgroupSize})
      axes = global.operands;

  WorkgroupSize size{1, 1, 1};
  for (size_t axis = 0; axis < std::min(axes.size(), size.size()); ++axis) {
    if (axes[axis].isId && in[axes[axis]].opcode == spv::OpSpecConstantOp)
      return Diagnostic{"its workgroup size is computed from specialization constants"};
    size[axis] = axes[axis].isId ? in[axes[axis]].operands.at(0).word : axes[axis].word;
  }
  return size;
}

Result<spirv::Parsed> parseSource(const Source &source, const Target &target) {
  const Result<spirv::Words> words = wordsOf(source, target);
  return words ? spirv::parse(*words) : words.error();
}

Result<ShaderInterface> read(const Source &source, const Compiled &compiled, const Target &target) {
  Result<spirv::Parsed> before = parseSource(source, target);
  Result<spirv::Parsed> after = parseSource({"", compiled.output, Language::Spirv}, target);
  if (!before || !after)
    return (before ? after : before).error();
  ShaderInterface interface;
  Result<KernelInfo> kernel =
      readArguments(Declarations(std::move(before->module)), interface.uniformBindings);
  if (!kernel)
    return kernel.error();

  const Declarations output(std::move(after->module));
  for (const Instruction &entryPoint : output.module.entryPoints) {
    if (entryPoint.operands.at(0).word != spv::ExecutionModelGLCompute)
      continue;
    const Result<WorkgroupSize> size = readWorkgroupSize(output, entryPoint.operands.at(1).id());
    if (!size)
      return size.error();
    kernel->name = spirv::readString(std::span(entryPoint.operands).subspan(2));
    kernel->requiredWorkgroupSize = *size;
    interface.kernels.push_back(*kernel);
  }
  if (interface.kernels.empty())
    return Diagnostic{"it is not a compute shader"};
  return interface;
}

} // namespace

Result<ShaderInterface> readShaderInterface(const Source &source, const Compiled &compiled,
                                            const Target &target) {
  std::string reason = "an operand is missing or undefined";
  try {
    Result<ShaderInterface> interface = read(source, compiled, target);
    if (interface)
      return interface;
    reason = interface.error().message;
  } catch (const std::out_of_range &) { // NOLINT(bugprone-empty-catch): the reason is set.
  }
  return Diagnostic{"cannot run the shader: " + reason, {source.path}};
}

} // namespace spvfit

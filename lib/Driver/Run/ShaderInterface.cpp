// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Driver/ShaderInterface.h"

#include "Driver/Compile/SpirvRoute.h"
#include "SPIRV/FloatFormats.h"
#include "SPIRV/Queries.h"
#include "spvfit/SPIRV/Index.h"
#include "spvfit/SPIRV/Parse.h"

#include <algorithm>
#include <map>
#include <stdexcept>

namespace spvfit {
namespace {

using spirv::Id;
using spirv::Index;
using spirv::Instruction;

/// The runner makes a descriptor for every binding up to the highest.
constexpr uint32_t highestBinding = 1023;

/// Such as "u64", if every number in the type is one.
std::string scalarType(const Index &in, const Instruction &type) {
  if (type.opcode == spv::OpTypeFloat)
    return spirv::formatOf(type).name();
  if (type.opcode == spv::OpTypeInt)
    return (type.operands.at(1).word != 0 ? 'i' : 'u') + std::to_string(type.operands[0].word);
  std::set<std::string> found;
  for (spirv::Operand operand : type.operands)
    if (operand.isId && !in.definition(operand.id()).type && type.opcode != spv::OpTypePointer)
      found.insert(scalarType(in, in.definition(operand.id())));
  return found.size() == 1 ? *found.begin() : "";
}

/// Of a scalar, a vector, or an array of fixed length.
std::optional<uint32_t> sizeOf(const Index &in, const Instruction &type) {
  switch (type.opcode) {
  case spv::OpTypeInt:
  case spv::OpTypeFloat:
    return type.operands.at(0).word / 8;
  case spv::OpTypeVector:
    return in.definition(type.operands.at(0).id()).operands.at(0).word / 8 *
           type.operands.at(1).word;
  case spv::OpTypeArray:
    if (const Instruction &length = in.definition(type.operands.at(1).id());
        length.opcode == spv::OpConstant)
      return in.decoration(type.result, spv::DecorationArrayStride).value_or(0) *
             length.operands.at(0).word;
    return std::nullopt;
  default:
    return std::nullopt;
  }
}

Status addPushConstants(const Index &in, const Instruction &block, KernelInfo &kernel) {
  for (uint32_t member = 0; member < block.operands.size(); ++member) {
    const Instruction &type = in.definition(block.operands[member].id());
    const std::string name = in.nameOf(block.result, member);
    const std::optional<uint32_t> size = sizeOf(in, type);
    const uint32_t offset = in.decoration(block.result, spv::DecorationOffset, member).value_or(0);
    if (!size || uint64_t{offset} + *size > UINT16_MAX)
      return Diagnostic{"the push constant '" + name +
                        "' is not a number, a vector or a small array of fixed length"};
    kernel.arguments.push_back({name.empty() ? "push" + std::to_string(member) : name,
                                ArgumentKind::Value, scalarType(in, type), 0, offset, *size});
    kernel.valueBytes = std::max(kernel.valueBytes, divideCeil(offset + *size, 4) * 4);
  }
  return Success{};
}

/// A block without an instance name is known by its only member, or by its type.
std::string nameOfBuffer(const Index &in, Id variable, const Instruction &block, uint32_t binding) {
  for (const std::string &name :
       {in.nameOf(variable), block.operands.size() == 1 ? in.nameOf(block.result, 0) : "",
        in.nameOf(block.result)})
    if (!name.empty())
      return name;
  return "binding" + std::to_string(binding);
}

Result<KernelInfo> readArguments(const Index &in, std::set<uint32_t> &uniformBindings) {
  std::map<uint32_t, ArgumentInfo> buffers;
  std::vector<const Instruction *> pushBlocks;
  for (const Instruction &variable : in.module.globals) {
    if (variable.opcode != spv::OpVariable)
      continue;
    const uint32_t storage = variable.operands.at(0).word;
    const Instruction &block = in.definition(in.definition(variable.type).operands.at(1).id());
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
                        ArgumentInfo{name, ArgumentKind::Buffer, scalarType(in, block), *binding});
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
Result<WorkgroupSize> readWorkgroupSize(const Index &in, Id function) {
  const std::span axes = spirv::workgroupAxes(in, function);
  WorkgroupSize size{1, 1, 1};
  for (size_t axis = 0; axis < std::min(axes.size(), size.size()); ++axis) {
    if (axes[axis].isId && in.definition(axes[axis].id()).opcode == spv::OpSpecConstantOp)
      return Diagnostic{"its workgroup size is computed from specialization constants"};
    size[axis] =
        axes[axis].isId ? in.definition(axes[axis].id()).operands.at(0).word : axes[axis].word;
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
      readArguments(Index(std::move(before->module)), interface.uniformBindings);
  if (!kernel)
    return kernel.error();

  if (compiled.reflection.webGpu)
    kernel->valueBinding = compiled.reflection.webGpu->pushConstantBinding;

  const Index output(std::move(after->module));
  for (const Instruction &entryPoint : output.module.entryPoints) {
    if (entryPoint.operands.at(0).word != spv::ExecutionModelGLCompute)
      continue;
    const Result<WorkgroupSize> size = readWorkgroupSize(output, entryPoint.operands.at(1).id());
    if (!size)
      return size.error();
    kernel->name = spirv::entryPointName(entryPoint);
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

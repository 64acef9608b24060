// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/SPIRV/Clspv.h"

#include "SPIRV/Queries.h"
#include "spvfit/SPIRV/Builder.h"
#include "spvfit/SPIRV/Parse.h"

#include <algorithm>
#include <map>
#include <set>

namespace spvfit::spirv {
namespace {

/// Debian's header lacks the last two.
enum Record : uint8_t {
  Kernel = 1,
  ArgumentDetails = 2,
  StorageBuffer = 3,
  ValueInBuffer = 5,
  ValueInPushConstants = 7,
  SampledImage = 8,
  StorageImage = 9,
  Sampler = 10,
  LocalArgument = 11,
  WorkgroupSizeIds = 12,
  WorkDimensionsId = 14,
  FirstRangeItem = 15,
  ConstantData = 21,
  LiteralSampler = 23,
  RequiredWorkgroupSize = 24,
  ChannelOrder = 30,
  ChannelType = 31,
  StorageTexelBuffer = 34,
  UniformTexelBuffer = 35,
  SamplerFlags = 41,
  WorkgroupVariableSize = 42,
};

/// As clGetKernelArgInfo numbers them.
enum Qualifier : uint16_t {
  Global = 0x119B,
  Local = 0x119C,
  Constant = 0x119D,
  Private = 0x119E,
  ReadOnly = 0x11A0,
  NoAccess = 0x11A3
};

uint32_t addressQualifierOf(const ArgumentInfo &argument) {
  if (argument.kind == ArgumentKind::Buffer || argument.kind == ArgumentKind::Image)
    return argument.declaration.isInConstantSpace ? Constant : Global;
  return argument.kind == ArgumentKind::Local ? Local : Private;
}

uint32_t typeQualifiersOf(const Declaration &declaration) {
  uint32_t bits = 0;
  for (auto [word, bit] :
       {std::pair("const", 1), std::pair("restrict", 2), std::pair("volatile", 4)})
    bits |= declaration.qualifiers.find(word) != std::string::npos ? bit : 0;
  return bits;
}

Record recordFor(const ArgumentInfo &argument, const KernelInfo &kernel) {
  const bool isSampled = argument.image.access == ImageAccess::Read;
  switch (argument.kind) {
  case ArgumentKind::Buffer:
    return StorageBuffer;
  case ArgumentKind::Value:
    return kernel.valueBinding ? ValueInBuffer : ValueInPushConstants;
  case ArgumentKind::Local:
    return LocalArgument;
  case ArgumentKind::Sampler:
    return Sampler;
  case ArgumentKind::Image:
    break;
  }
  if (argument.image.isBuffer)
    return isSampled ? UniformTexelBuffer : StorageTexelBuffer;
  return isSampled ? SampledImage : StorageImage;
}

class Describer {
public:
  Describer(Module &module, const Reflection &reflection)
      : module(module), builder(module), reflection(reflection), set(module.newId()) {
    for (const Instruction &global : module.globals) {
      globals[global.result] = global;
      if (global.opcode == spv::OpTypeInt || global.opcode == spv::OpTypeVoid)
        builder.adopt(global);
    }
    for (const Function &function : module.functions)
      functions[function.id()] = &function;
  }

  void describe() {
    for (const Instruction &entry : module.entryPoints)
      describe(*std::ranges::find(reflection.kernels, entryPointName(entry), &KernelInfo::name),
               entry.operands[1].id());
    if (reflection.specializesWorkgroupSize)
      record(WorkgroupSizeIds, numbers({0, 1, 2}));
    if (reflection.specializesWorkDimensions)
      record(WorkDimensionsId, numbers({workDimensionsSpecId}));
    for (auto [item, offset] : reflection.rangeOffsets)
      record(FirstRangeItem + static_cast<uint32_t>(item), numbers({offset, rangeItemBytes}));
    for (uint32_t binding = 0; binding < reflection.literalSamplers.size(); ++binding)
      record(LiteralSampler,
             numbers({reflection.samplerSet, binding, reflection.literalSamplers[binding]}));
    if (!reflection.tables.empty())
      record(ConstantData,
             {builder.word(reflection.tableSet), builder.word(0), text(reflection.tablesInHex())});
    for (auto [variable, bytes] : largestWorkgroupMemory())
      record(WorkgroupVariableSize, {variable, builder.word(bytes)});

    // An older validator refuses a version that it does not know, so this is the least that will
    // do.
    Operands name;
    appendString(name,
                 "NonSemantic.ClspvReflection." + std::to_string(5 + newest - (SamplerFlags - 1)));
    module.imports.push_back({spv::OpExtInstImport, {}, set, name});
    if (module.minorVersion < 6)
      builder.requireExtension("SPV_KHR_non_semantic_info");
  }

  void addMode(FloatMode mode) {
    if (std::ranges::none_of(module.globals, [&](const Instruction &type) {
          return type.opcode == spv::OpTypeFloat && type.operands[0].word == mode.width;
        }))
      return;
    // The capabilities are in the order of their modes.
    builder.requireCapability(static_cast<spv::Capability>(
        spv::CapabilityDenormPreserve + (mode.mode - spv::ExecutionModeDenormPreserve)));
    if (module.minorVersion < 4)
      builder.requireExtension("SPV_KHR_float_controls");
    for (const Instruction &entry : module.entryPoints)
      module.executionModes.push_back(
          {spv::OpExecutionMode, {}, {}, {entry.operands[1], mode.mode, mode.width}});
  }

private:
  Id record(uint32_t instruction, Operands operands) {
    newest = std::max(newest, instruction);
    operands.insert(operands.begin(), {set, instruction});
    const Id type = builder.declare(spv::OpTypeVoid, {}, {});
    return module.trailer.emplace_back(Instruction{spv::OpExtInst, type, module.newId(), operands})
        .result;
  }

  Operands numbers(std::initializer_list<uint32_t> values, Id first = {}) {
    Operands operands;
    if (first)
      operands.emplace_back(first);
    for (uint32_t value : values)
      operands.emplace_back(builder.word(value));
    return operands;
  }

  Id text(const std::string &contents) {
    Id &id = strings[contents];
    if (!id) {
      Operands operands;
      appendString(operands, contents);
      id = module.newId();
      module.debug.insert(module.debug.begin(), {spv::OpString, {}, id, operands});
    }
    return id;
  }

  void describe(const KernelInfo &kernel, Id function) {
    const Id id =
        record(Kernel, {function, text(kernel.name), builder.word(kernel.arguments.size()),
                        /*flags=*/builder.word(0), text(kernel.attributes)});
    if (const std::optional<WorkgroupSize> size = kernel.requiredWorkgroupSize)
      record(RequiredWorkgroupSize, numbers({(*size)[0], (*size)[1], (*size)[2]}, id));
    // A host may pass null only for an argument that has no record.
    for (uint32_t position = 0; position < kernel.arguments.size(); ++position)
      if (kernel.arguments[position].isUsed ||
          kernel.arguments[position].kind != ArgumentKind::Buffer)
        describe(kernel, id, position);
  }

  void describe(const KernelInfo &kernel, Id id, uint32_t position) {
    const ArgumentInfo &argument = kernel.arguments[position];
    Operands operands = numbers({position}, id);
    auto add = [&](std::initializer_list<uint32_t> values) {
      for (uint32_t value : values)
        operands.emplace_back(builder.word(value));
    };
    if (argument.kind == ArgumentKind::Local)
      add({argument.specId, argument.size});
    else if (argument.kind != ArgumentKind::Value || kernel.valueBinding)
      add({reflection.argumentSet,
           argument.hasBinding() ? argument.binding : kernel.valueBinding.value_or(0)});
    if (argument.kind == ArgumentKind::Value)
      add({argument.offset, argument.size});
    const uint32_t access = argument.kind == ArgumentKind::Image
                                ? ReadOnly + static_cast<uint32_t>(argument.image.access)
                                : uint32_t{NoAccess};
    operands.emplace_back(
        record(ArgumentDetails, {text(argument.name), text(argument.declaration.typeName),
                                 builder.word(addressQualifierOf(argument)), builder.word(access),
                                 builder.word(typeQualifiersOf(argument.declaration))}));
    record(recordFor(argument, kernel), operands);

    if (argument.formatOffset) {
      record(ChannelOrder, numbers({position, *argument.formatOffset, 4}, id));
      record(ChannelType, numbers({position, *argument.formatOffset + 4, 4}, id));
    }
    if (argument.flagsOffset)
      record(SamplerFlags, numbers({position, *argument.flagsOffset, 4}, id));
  }

  /// Each variable is an array of integers. That of a local argument has no fixed length.
  std::optional<uint32_t> workgroupBytesOf(const Instruction &variable) const {
    if (variable.opcode != spv::OpVariable ||
        variable.operands[0].word != spv::StorageClassWorkgroup)
      return std::nullopt;
    const Instruction &array = globals.at(globals.at(variable.type).operands[1].id());
    const Instruction &length = globals.at(array.operands[1].id());
    if (length.opcode != spv::OpConstant)
      return std::nullopt;
    return length.operands[0].word * (globals.at(array.operands[0].id()).operands[0].word / 8);
  }

  /// Adds the ids that the function uses, itself or through its calls.
  void collectOperands(const Function &function, std::set<Id> &reached) const {
    for (const Block &block : function.blocks)
      for (const Instruction &instruction : block.instructions)
        for (Operand operand : instruction.operands)
          if (operand.isId && reached.insert(operand.id()).second &&
              functions.contains(operand.id()))
            collectOperands(*functions.at(operand.id()), reached);
  }

  /// The bytes of each workgroup variable that the kernel reaches.
  std::map<Id, uint32_t> workgroupMemoryOf(Id kernel) const {
    std::set<Id> reached;
    collectOperands(*functions.at(kernel), reached);
    std::map<Id, uint32_t> memory;
    for (const Id id : reached)
      if (const auto global = globals.find(id); global != globals.end())
        if (const std::optional<uint32_t> bytes = workgroupBytesOf(global->second))
          memory[id] = *bytes;
    return memory;
  }

  /// clvk charges each kernel with every variable that the module describes, and libraries refuse
  /// a kernel that seems not to fit. Those of the kernel that needs most bound all the others.
  std::map<Id, uint32_t> largestWorkgroupMemory() const {
    std::map<Id, uint32_t> largest;
    uint64_t mostBytes = 0;
    for (const Instruction &entry : module.entryPoints) {
      std::map<Id, uint32_t> memory = workgroupMemoryOf(entry.operands[1].id());
      uint64_t total = 0;
      for (auto [variable, bytes] : memory)
        total += bytes;
      if (total > mostBytes) {
        mostBytes = total;
        largest = std::move(memory);
      }
    }
    return largest;
  }

  Module &module;
  Builder builder;
  const Reflection &reflection;
  Id set;
  std::map<Id, Instruction> globals;
  std::map<Id, const Function *> functions;
  std::map<std::string, Id> strings;
  /// Version 5 has the instructions before SamplerFlags, and each later version one more.
  uint32_t newest = SamplerFlags - 1;
};

} // namespace

Result<Words> describeForClvk(const Words &words, const Reflection &reflection,
                              std::span<const FloatMode> modes) {
  Result<Parsed> parsed = parse(words);
  if (!parsed)
    return parsed.error();
  Describer describer(parsed->module, reflection);
  describer.describe();
  for (FloatMode mode : std::set(modes.begin(), modes.end()))
    describer.addMode(mode);
  return parsed->module.serialize();
}

} // namespace spvfit::spirv

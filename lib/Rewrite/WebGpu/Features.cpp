// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What WebGPU lacks, and spvfit cannot supply.

#include "Editor.h"
#include "Rewrite/Values/Decode.h"
#include "SPIRV/Queries.h"

namespace spvfit::rewriter::webgpu {
namespace {

struct Lack {
  spv::Op first;
  spv::Op last;
  const char *reason;
};

constexpr const char *noSubgroups = "core WebGPU has no subgroups; use workgroup memory";
constexpr const char *noImages = "spvfit has no images for WebGPU; pass the texels in a buffer";
constexpr const char *noPointers = "WebGPU cannot choose or compute a pointer; use indices";

constexpr auto lacks = std::to_array<Lack>({
    {spv::OpSampledImage, spv::OpImageQuerySamples, noImages},
    {spv::OpImageTexelPointer, spv::OpImageTexelPointer, noImages},
    {spv::OpGroupNonUniformElect, spv::OpGroupNonUniformQuadSwap, noSubgroups},
    {spv::OpSubgroupBallotKHR, spv::OpSubgroupReadInvocationKHR, noSubgroups},
    {spv::OpPtrAccessChain, spv::OpPtrAccessChain, noPointers},
    {spv::OpPtrEqual, spv::OpPtrDiff, noPointers},
    {spv::OpAtomicFMinEXT, spv::OpAtomicFMaxEXT, "WebGPU has atomics only on integers"},
    {spv::OpAtomicFAddEXT, spv::OpAtomicFAddEXT, "WebGPU has atomics only on integers"},
});

/// Null if WebGPU has it.
const char *whatIsLacking(const Input &input, const Type &type) {
  switch (type.opcode) {
  case spv::OpTypePointer:
    if (type.storage == spv::StorageClassPhysicalStorageBuffer)
      return "WebGPU has no buffer addresses; bind the buffer";
    return type.isUntyped ? "WebGPU has no untyped pointers"
                          : whatIsLacking(input, input.type(type.element));
  case spv::OpTypeArray:
  case spv::OpTypeRuntimeArray:
    if (input.decoration(type.element, spv::DecorationBlock) ||
        input.decoration(type.element, spv::DecorationBufferBlock))
      return "WebGPU has no arrays of buffers; give each its own binding";
    return whatIsLacking(input, input.type(type.element));
  case spv::OpTypeImage:
  case spv::OpTypeSampler:
  case spv::OpTypeSampledImage:
    return noImages;
  default:
    return type.isNumber() || type.is(spv::OpTypeStruct) || type.is(spv::OpTypeVoid)
               ? nullptr
               : "WebGPU has no such type";
  }
}

const char *whatVariableLacks(const Input &input, Id variable) {
  const Type &type = input.typeOf(variable);
  const Type &contents = input.pointeeOf(variable);
  if (const std::optional<uint32_t> builtin = input.decoration(variable, spv::DecorationBuiltIn))
    return *builtin >= spv::BuiltInNumWorkgroups && *builtin <= spv::BuiltInLocalInvocationIndex
               ? nullptr
               : "core WebGPU has no such builtin, and none for subgroups";
  if (type.storage == spv::StorageClassWorkgroup &&
      input.decoration(contents.id, spv::DecorationBlock))
    return "WebGPU has no workgroup variables that overlap; declare one array";
  // Only the length of a whole workgroup array can be an override.
  const bool isInWorkgroup = type.storage == spv::StorageClassWorkgroup && contents.isArray();
  if (!isBuffer(input, variable) &&
      !input.hasFixedSize(isInWorkgroup ? input.type(contents.element) : contents))
    return "WebGPU cannot specialize this array's length; freeze the constant with --spec";
  return whatIsLacking(input, type);
}

const char *whatIsLacking(const Input &input, const Instruction &instruction) {
  const spv::Op opcode = instruction.opcode;
  for (const Lack &lack : lacks)
    if (opcode >= lack.first && opcode <= lack.last)
      return lack.reason;
  if (opcode == spv::OpControlBarrier &&
      input.constant(idAt(instruction, 0)) != spv::ScopeWorkgroup)
    return noSubgroups;
  if (opcode == spv::OpVariable)
    return whatVariableLacks(input, instruction.result);
  for (Operand operand : instruction.operands)
    if (operand.isId && input.isValue(operand.id()) &&
        input.definition(operand.id()).opcode == spv::OpVariable)
      if (const char *reason = whatVariableLacks(input, operand.id()))
        return reason;
  if (!instruction.type)
    return nullptr;
  const Type &type = input.type(instruction.type);
  if (const char *reason = whatIsLacking(input, type))
    return reason;
  if (type.is(spv::OpTypePointer) && !isAccessChain(opcode) && opcode != spv::OpCopyObject)
    return noPointers;
  const bool isOfExtension = opcode > spv::OpCopyLogical && opcode != spv::OpExpectKHR;
  return isOfExtension ? "WebGPU has no such instruction" : nullptr;
}

/// Whether a branch within the switch that ends `start` goes to the end of a loop around it.
bool leavesLoop(const spirv::Function &function, const spirv::Block &start) {
  const spirv::BlocksByLabel blocks = spirv::blocksOf(function);
  std::map<Id, const Instruction *> loops;
  for (const spirv::Block &block : function.blocks)
    if (block.instructions.size() > 1 && block.instructions.end()[-2].opcode == spv::OpLoopMerge)
      loops[block.label] = &block.instructions.end()[-2];
  // An inner loop can only be left by its own merge block, so the walk steps over it.
  std::set<Id> outerMerges;
  std::set<Id> seen{idAt(start.instructions.end()[-2], 0)};
  for (const auto &[header, merge] : loops) {
    outerMerges.insert(idAt(*merge, 0));
    seen.insert(idAt(*merge, 1));
  }
  for (std::vector work{&start}; !work.empty();) {
    const spirv::Block &block = *work.back();
    work.pop_back();
    if (const auto loop = loops.find(block.label); loop != loops.end()) {
      if (seen.insert(idAt(*loop->second, 0)).second)
        work.push_back(blocks.at(idAt(*loop->second, 0)));
      continue;
    }
    for (Operand operand : block.instructions.back().operands) {
      if (operand.isId && outerMerges.contains(operand.id()) && !seen.contains(operand.id()))
        return true;
      if (operand.isId && blocks.contains(operand.id()) && seen.insert(operand.id()).second)
        work.push_back(blocks.at(operand.id()));
    }
  }
  return false;
}

Status checkEntryPoints(const spirv::Module &module) {
  for (const Instruction &entry : module.entryPoints) {
    const std::string name = "'" + spirv::entryPointName(entry) + "'";
    if (wordAt(entry, 0) != spv::ExecutionModelGLCompute)
      return Diagnostic{name + " is not a compute shader, and spvfit writes no other for WebGPU"};
    for (const Instruction &mode : module.executionModes)
      if (const uint32_t kind = wordAt(mode, 1); idAt(mode, 0) == idAt(entry, 1) &&
                                                 kind != spv::ExecutionModeLocalSize &&
                                                 kind != spv::ExecutionModeLocalSizeId)
        return Diagnostic{name + " has execution mode " + std::to_string(kind) +
                          ", and WebGPU has none but the workgroup's size; remove it"};
  }
  return Success{};
}

} // namespace

Status checkFeatures(Editor &editor) {
  const Input &input = editor.input;
  if (Status status = checkEntryPoints(input.module); !status)
    return status;
  for (const spirv::Function &function : input.module.functions)
    for (const spirv::Block &block : function.blocks)
      for (const Instruction &instruction : block.instructions) {
        input.followLines(instruction, editor.location);
        if (const char *reason = whatIsLacking(input, instruction))
          return editor.refuse(instruction, reason);
        if (instruction.opcode == spv::OpSwitch && editor.isForWgpu && leavesLoop(function, block))
          return editor.refuse(instruction, "wgpu 27 reads a break out of a loop from within a "
                                            "switch as one out of the switch; use --emit wgsl");
      }
  editor.location = {};
  const Instruction &model = input.module.memoryModel.at(0);
  if (wordAt(model, 0) != spv::AddressingModelLogical)
    return Diagnostic{"WebGPU has no buffer addresses; bind the buffer"};
  if (wordAt(model, 1) == spv::MemoryModelVulkan)
    return Diagnostic{"WebGPU has no scoped memory accesses; compile the shader without Vulkan's "
                      "memory model"};
  return Success{};
}

std::vector<const char *> whatWgpuRejects(spirv::Module &module) {
  std::set<Id> halves; // Types and values.
  bool exchanges = false;
  bool castsHalves = false;
  module.forEachInstruction([&](const Instruction &one) {
    if ((one.opcode == spv::OpTypeFloat && wordAt(one, 0) == 16) || halves.contains(one.type) ||
        (one.opcode == spv::OpTypeVector && halves.contains(idAt(one, 0))))
      halves.insert(one.result);
    exchanges |= one.opcode == spv::OpAtomicCompareExchange;
    castsHalves |=
        one.opcode == spv::OpBitcast && halves.contains(one.type) != halves.contains(idAt(one, 0));
  });
  std::vector<const char *> messages;
  if (exchanges)
    messages.push_back(
        "the module has a compare-exchange, which wgpu 27 takes only as WGSL; use --emit wgsl");
  if (castsHalves)
    messages.push_back("the module casts between f16 and words, which wgpu 27 cannot load; "
                       "leave out Float16, and spvfit emulates it");
  return messages;
}

} // namespace spvfit::rewriter::webgpu

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "WorkgroupMemory.h"

#include "PackedLayout.h"
#include "Rewrite/Capabilities.h"
#include "Rewrite/Constants/Freeze.h"
#include "Rewrite/Values/Decode.h"
#include "Rewrite/WebGpu/Layout.h"
#include "Roots.h"
#include "SPIRV/Queries.h"

namespace spvfit::rewriter {
namespace {

/// What every Vulkan device has.
constexpr uint64_t guaranteedBytes = 16384;
/// The most padding that can come before a variable, whatever order a driver puts them in.
constexpr uint64_t largestAlignment = 16;

struct Extent {
  uint64_t size = 0;
  uint64_t alignment = 1;
};

uint64_t alignedTo(uint64_t size, uint64_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

/// Under the rules of a storage buffer. Given a target, a number that it lacks takes whole words.
Extent extentOf(const Input &input, const Type &type, const Target *target = nullptr) {
  if (type.isNumber()) {
    const bool isInWords = type.isBool || (target != nullptr && !target->holdsScalar(type.scalar));
    const uint64_t scalar =
        isInWords ? divideCeil(type.scalar.width, 32) * 4 : type.scalar.bytesInMemory();
    const unsigned lanes = std::max(type.lanes, 1U);
    const bool isVector = lanes <= 4 && (!isInWords || scalar == 4);
    const uint64_t alignment =
        std::min(std::bit_ceil(scalar), largestAlignment) * (isVector ? std::bit_ceil(lanes) : 1);
    const uint64_t column = scalar * lanes;
    return {type.columns == 0 ? column : alignedTo(column, alignment) * type.columns, alignment};
  }
  Extent whole;
  if (type.isArray()) {
    whole = extentOf(input, input.type(type.element), target);
    whole.size = alignedTo(whole.size, whole.alignment) * input.numChildren(type).value_or(0);
  }
  for (Id member : type.members) {
    const Extent part = extentOf(input, input.type(member), target);
    whole = {alignedTo(whole.size, part.alignment) + part.size,
             std::max(whole.alignment, part.alignment)};
  }
  return {std::min<uint64_t>(alignedTo(whole.size, whole.alignment), UINT32_MAX), whole.alignment};
}

bool isInWorkgroup(const Instruction &global) {
  return isVariable(global.opcode) && wordAt(global, 0) == spv::StorageClassWorkgroup;
}

bool hasOwnLayout(const Input &input, Id variable) {
  return input.decoration(input.pointeeOf(variable).id, spv::DecorationBlock).has_value();
}

/// Calls `visit` for each operand in a function that may point into a workgroup variable.
template <typename Visit> void forEachUse(const Input &input, const Origins &origins, Visit visit) {
  for (const spirv::Function &function : input.module.functions)
    forEachInBody(function, [&](const Instruction &instruction) {
      for (size_t i = 0; i < instruction.operands.size(); ++i)
        if (instruction.operands[i].isId)
          for (Id variable : origins.of(idAt(instruction, i)))
            if (isInWorkgroup(input.definition(variable)))
              visit(function, instruction, i, variable);
    });
}

std::map<size_t, std::set<Id>> variablesByEntryPoint(const Input &input, const Origins &origins) {
  std::map<size_t, std::set<Id>> variables;
  forEachUse(input, origins,
             [&](const spirv::Function &function, const Instruction &, size_t, Id variable) {
               for (size_t entry : origins.entryPointsOf(function.id()))
                 variables[entry].insert(variable);
             });
  return variables;
}

/// Whether the instruction can still be written once its operand points into an array of words.
bool worksOnWords(const Input &input, const Target &target, const Instruction &instruction,
                  size_t position) {
  const spv::Op opcode = instruction.opcode;
  if (isAtomic(opcode))
    return input.accessedBy(instruction).scalar == Scalar::integer(32) ||
           lackedBy(input, target, instruction);
  if (opcode == spv::OpLoad || opcode == spv::OpCopyMemory ||
      (opcode == spv::OpStore && position == 0))
    return input.hasFixedSize(input.pointeeOf(idAt(instruction, position)));
  return isAccessChain(opcode) || opcode == spv::OpCopyObject || opcode == spv::OpPhi ||
         opcode == spv::OpSelect || opcode == spv::OpFunctionCall || opcode == spv::OpReturnValue ||
         isExtended(opcode) || positionOfStride(opcode);
}

/// Whether the instruction can only be written if its variable becomes an array of words.
bool needsWords(const Input &input, const Target &target, const Instruction &instruction) {
  if (!positionOfStride(instruction.opcode))
    return isAtomic(instruction.opcode) && lackedBy(input, target, instruction);
  const Type &unit = input.pointeeOf(idAt(instruction, 0));
  return unit.isNumber() && !target.holdsScalar(unit.scalar);
}

struct Packable {
  /// They would grow.
  std::set<Id> optional;
  std::set<Id> required;
};

Packable findPackable(const Input &input, const Target &target, const Origins &origins) {
  Packable packable;
  if (std::ranges::none_of(input.module.globals, isInWorkgroup))
    return packable;
  std::set<Id> excluded;
  for (const auto &[variable, reason] : variablesThatNeedWords(input, target, origins))
    if (isInWorkgroup(input.definition(variable)))
      packable.required.insert(variable);
  forEachUse(
      input, origins,
      [&](const spirv::Function &, const Instruction &instruction, size_t position, Id variable) {
        if (!worksOnWords(input, target, instruction, position))
          excluded.insert(variable);
        else if (needsWords(input, target, instruction))
          packable.required.insert(variable);
      });
  auto grows = [&](const Type &number) {
    return !number.isBool && number.scalar.width < 32 && !target.holdsScalar(number.scalar);
  };
  for (const Instruction &global : input.module.globals) {
    const Id id = global.result;
    if (!isInWorkgroup(global))
      continue;
    if (excluded.contains(id) || hasOwnLayout(input, id) || origins.sharesPointer(id) ||
        !input.isMadeOfNumbers(input.pointeeOf(id)))
      packable.required.erase(id);
    else if (input.contains(input.pointeeOf(id), grows))
      packable.optional.insert(id);
  }
  return packable;
}

} // namespace

std::set<Id> chooseWhatToPack(const Input &input, const Target &target, const Origins &origins) {
  auto [packable, packed] = findPackable(input, target, origins);
  if (packable.empty())
    return packed;
  const uint64_t limit =
      target.limits.workgroupBytes != 0 ? target.limits.workgroupBytes : guaranteedBytes;
  Graph graph;
  const PackedLayout layout(input, graph);
  for (const auto &[entry, variables] : variablesByEntryPoint(input, origins)) {
    uint64_t total = 0;
    // A program may specialize any length to fill the limit.
    bool isOpenEnded = false;
    std::multimap<uint64_t, Id, std::greater<>> bySaving;
    for (Id variable : variables) {
      const Type &type = input.pointeeOf(variable);
      const uint64_t widened = alignedTo(extentOf(input, type, &target).size, largestAlignment);
      total += widened;
      isOpenEnded |= !input.hasFixedSize(type);
      if (packable.contains(variable))
        bySaving.emplace(widened - std::min(widened, alignedTo(layout.sizeOf(type).immediate(),
                                                               largestAlignment)),
                         variable);
    }
    for (const auto &[saving, variable] : bySaving) {
      if (total > limit ||
          (isOpenEnded && (saving != 0 || !input.hasFixedSize(input.pointeeOf(variable)))))
        packed.insert(variable);
      total -= saving;
    }
  }
  return packed;
}

std::map<std::string, uint64_t>
measureWorkgroupMemory(spirv::Module module, const std::map<uint32_t, uint32_t> &specialization,
                       uint32_t granule) {
  RewriteOptions options{.target = {}, .freezesDefaults = true};
  for (const auto &[id, value] : specialization) {
    const auto bytes = std::bit_cast<std::array<uint8_t, sizeof value>>(value);
    options.frozenConstants[id] = std::vector(bytes.begin(), bytes.end());
  }
  std::map<std::string, uint64_t> sizes;
  if (std::ranges::none_of(module.globals, isInWorkgroup) || !freezeConstants(module, options))
    return sizes;
  const Input input(std::move(module));
  for (const auto &[entry, variables] : variablesByEntryPoint(input, Origins(input))) {
    uint64_t plain = 0;
    uint64_t blocks = 0; // These all start at one place.
    for (Id variable : variables) {
      if (hasOwnLayout(input, variable))
        blocks = std::max(blocks, endOf(input, input.pointeeOf(variable)));
      else
        plain += alignedTo(extentOf(input, input.pointeeOf(variable)).size, granule);
    }
    sizes[spirv::entryPointName(input.module.entryPoints[entry])] = plain + blocks;
  }
  return sizes;
}

Status checkWorkgroupMemory(const spirv::Module &module, const Target &target) {
  const uint32_t limit = target.limits.workgroupBytes;
  if (limit == 0 || std::ranges::none_of(module.globals, isInWorkgroup))
    return Success{};
  for (const auto &[name, bytes] :
       measureWorkgroupMemory(module, {}, target.api() == Api::WebGPU ? webGpuGranule : 1))
    if (bytes > limit)
      return Diagnostic{"'" + name + "' needs " + std::to_string(bytes) +
                        " bytes of workgroup memory, and the device has " + std::to_string(limit) +
                        "; make its arrays shorter"};
  return Success{};
}

} // namespace spvfit::rewriter

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Rewriter.h"

#include "Capabilities.h"
#include "Constants/Globals.h"
#include "Limits.h"
#include "Memory/Accesses.h"
#include "Memory/Pointers.h"
#include "Memory/StageInterface.h"
#include "Steps.h"
#include "Values/Computations.h"
#include "Values/FloatModes.h"
#include "Values/Subgroups.h"

#include <spirv/unified1/GLSL.std.450.h>

namespace spvfit::rewriter {
namespace {

/// These do not look inside their operands, or take two words for 64 bits.
bool onlyPassesValues(spv::Op opcode) {
  constexpr std::array opcodes{spv::OpPhi,          spv::OpUndef,
                               spv::OpVariable,     spv::OpCopyObject,
                               spv::OpCopyLogical,  spv::OpCopyMemory,
                               spv::OpFunctionCall, spv::OpReturnValue,
                               spv::OpReadClockKHR, spv::OpConvertUToAccelerationStructureKHR,
                               newer::OpPoisonKHR,  newer::OpFreezeKHR};
  return std::ranges::count(opcodes, opcode) != 0;
}

/// Memory that one stage hands to another, whole. Both see the same replacement for its type.
bool isPayload(const Type &type) {
  constexpr std::array classes{
      spv::StorageClassRayPayloadKHR,           spv::StorageClassIncomingRayPayloadKHR,
      spv::StorageClassCallableDataKHR,         spv::StorageClassIncomingCallableDataKHR,
      spv::StorageClassHitAttributeKHR,         spv::StorageClassHitObjectAttributeNV,
      newer::StorageClassHitObjectAttributeEXT, spv::StorageClassTaskPayloadWorkgroupEXT};
  return std::ranges::count(classes, type.storage) != 0;
}

} // namespace

Rewriter::Rewriter(Scope &scope)
    : Context(scope), waiting(scope, [this](const Instruction &source) { chargeTo(source); }),
      atomics(scope) {}

bool Rewriter::fits() const {
  // With Int8 or Int16 declared, the validator does not ask for the storage capability.
  return lackedBy(input, target).empty() && !roots.anyLacksStorage() && roots.misshapen.empty() &&
         !lacksAnyInstruction(input, target);
}

Result<Rewritten> Rewriter::run() {
  if (declares(input.module, newer::CapabilityShader64BitIndexingEXT))
    return Diagnostic{"rewritten code counts the bytes of a buffer in 32 bits, so a module with "
                      "Shader64BitIndexingEXT needs a target that has all of its types"};
  if (Status status = visitGlobals(); !status)
    return status.error();
  if (Status status = fitFloatModes(input, target, builder, job.result.warnings); !status)
    return status.error();
  if (Status status = Growth(scope).check(); !status)
    return status.error();
  for (const spirv::Function &function : input.module.functions)
    if (Status status = visitFunction(function); !status)
      return status.error();
  for (const Instruction &instruction : input.module.trailer)
    if (!input.isDescriptive(instruction) && isAffected(instruction))
      return refuse(instruction, "it stands outside all functions, and cannot be rewritten");
  for (auto &[name, helper] : job.helpers)
    output.module.functions.push_back(std::move(helper));

  output.finish();
  if (survey)
    survey->count(output.module);
  fitCapabilities(builder, target);
  job.result.words = output.module.serialize();
  job.result.isLegalized = true;
  return std::move(job.result);
}

Status Rewriter::visitGlobals() {
  // A specialization constant cannot compute with floats.
  Scope constants(job, {.hasFloats = false});
  Globals globals(constants);
  for (const Instruction &global : input.module.globals) {
    if (Status status = globals.visit(global); !status)
      return status;
    if (output.isMalformed)
      return refuse(global, "its types do not agree");
  }
  values.inherit(constants.values);
  return Success{};
}

Status Rewriter::visitFunction(const spirv::Function &function) {
  spirv::Function &rewritten = output.module.functions.emplace_back();
  output.function = function.id();
  output.list = &rewritten.header;
  if (Status status = visitSignature(function.header); !status)
    return status;
  for (const spirv::Block &block : function.blocks) {
    output.list = &rewritten.blocks.emplace_back(spirv::Block{block.label, {}}).instructions;
    values.startBlock();
    numCharged = 0;
    for (const Instruction &instruction : block.instructions) {
      waiting.current = &instruction;
      if (Status status = visit(instruction); !status)
        return status;
      chargeTo(instruction);
    }
  }
  if (output.hasAddedDeviceScope && !target.hasDeviceScope)
    return Diagnostic{
        "a store to part of a word needs atomics of Device scope, which Vulkan's memory model "
        "allows only with the vulkanMemoryModelDeviceScope feature",
        job.location};
  return Success{};
}

void Rewriter::chargeTo(const Instruction &source) {
  if (survey)
    survey->charge(source, std::span(*output.list).subspan(numCharged));
  numCharged = output.list->size();
}

Status Rewriter::visitSignature(const Instructions &header) {
  Operands signature;
  bool passesFlatPointer = false;
  for (const Instruction &instruction : header) {
    if (instruction.opcode != spv::OpFunction && instruction.opcode != spv::OpFunctionParameter) {
      output.append(instruction);
      continue;
    }
    if (Status status = retype(instruction); !status)
      return status;
    signature.emplace_back(output.list->back().type);
    passesFlatPointer |= roots.flatRootOf(instruction.result) != nullptr;
  }
  if (passesFlatPointer)
    std::ranges::find(*output.list, spv::OpFunction, &Instruction::opcode)->operands.at(1) =
        builder.declare(spv::OpTypeFunction, {}, signature);
  return Success{};
}

Status Rewriter::visit(const Instruction &instruction) {
  input.followLines(instruction, job.location);
  waiting.prepareFor(instruction);
  if (!isAffected(instruction)) {
    output.append(instruction);
    return Success{};
  }
  const Instructions steps = Steps(scope).of(instruction);
  for (const Instruction &step : steps)
    if (Status status = visit(step); !status)
      return status;
  Status status = steps.empty() ? dispatch(instruction) : Success{};
  if (status && output.isMalformed)
    return refuse(instruction, "its types do not agree");
  return status;
}

Status Rewriter::dispatch(const Instruction &instruction) {
  const spv::Op opcode = instruction.opcode;
  bool isStranded = false;
  forEachTypedUse(input, instruction, [&](Id pointer, const Type &pointee) {
    isStranded |= roots.isStranded(pointer, pointee);
  });
  if (isStranded)
    return refuse(instruction, "its buffer must change its layout, and the pointer does not come "
                               "from a variable; bind the buffer to one, or use its address");
  if (onlyPassesValues(opcode))
    return retype(instruction);
  if (opcode == spv::OpLoad || opcode == spv::OpStore)
    return Accesses(scope, waiting).visit(instruction);
  if (isAccessChain(opcode))
    return Pointers(scope).visitAccessChain(instruction);
  if (const std::optional<size_t> stride = positionOfStride(opcode))
    return Accesses(scope, waiting).visitMatrix(instruction, *stride);
  if (opcode == spv::OpArrayLength || opcode == newer::OpUntypedArrayLengthKHR)
    return Pointers(scope).visitArrayLength(instruction);
  if (isAtomic(opcode))
    return atomics.visit(instruction);
  if (const std::optional<SubgroupInstruction> subgroup = decodeSubgroup(input, instruction))
    return Subgroups(scope).visit(instruction, *subgroup);
  if (input.isGlsl(instruction, GLSLstd450InterpolateAtCentroid, GLSLstd450InterpolateAtOffset))
    return StageInterface(scope).visitInterpolation(instruction);
  return onlyHandsOnPayloads(instruction) ? retype(instruction)
                                          : Computations(scope).visit(instruction);
}

bool Rewriter::onlyHandsOnPayloads(const Instruction &instruction) const {
  const std::vector<Id> operands = valueOperands(instruction);
  return !instruction.type && std::ranges::any_of(operands, [&](Id operand) {
    return isPayload(input.typeOf(operand));
  }) && std::ranges::all_of(operands, [&](Id operand) {
    return isPayload(input.typeOf(operand)) || !types.changes(input.typeOf(operand));
  });
}

} // namespace spvfit::rewriter

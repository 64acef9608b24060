// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Limits.h"

#include "Rewrite/Values/SoftFloats.h"
#include "spvfit/Core/Limits.h"

namespace spvfit::rewriter {

Status checkTypeExtents(const spirv::Module &module) {
  IdMap<TypeExtent> extents;
  for (const Instruction &global : module.globals) {
    if (global.opcode == spv::OpTypeInt)
      if (Status status = checkLimits(Scalar::integer(wordAt(global, 0)), 1); !status)
        return status;
    if (global.opcode != spv::OpTypeStruct && global.opcode != spv::OpTypeArray &&
        global.opcode != spv::OpTypeRuntimeArray && global.opcode != spv::OpTypePointer)
      continue;
    TypeExtent extent;
    // A device address is not followed.
    if (global.opcode != spv::OpTypePointer ||
        wordAt(global, 0) != spv::StorageClassPhysicalStorageBuffer)
      for (Operand operand : global.operands)
        if (operand.isId)
          extent.addPart(extents[operand.id()]);
    if (Status status = extent.check(); !status)
      return status;
    extents[global.result] = extent;
  }
  return Success{};
}

uint64_t Growth::estimateSize(OutputEstimate &estimate, const Instruction &instruction) {
  const spv::Op opcode = instruction.opcode;
  if (!isAffected(instruction))
    return 1;
  if (const std::optional<Operation> operation = decodeOperation(input, instruction))
    return estimate.ofOperation(*operation, std::max(resultTypes(instruction).front()->lanes, 1U));

  const bool isAccess =
      opcode == spv::OpLoad || opcode == spv::OpStore || opcode == spv::OpCopyMemory;
  // Only in flattened memory is an aggregate taken apart.
  if (isAccess && (places.isFlat(idAt(instruction, 0)) ||
                   (opcode == spv::OpCopyMemory && places.isFlat(idAt(instruction, 1)))))
    return estimate.ofMove(Scalar::integer(8), input.countScalars(input.accessedBy(instruction)));
  if (hasSoftFormula(input, instruction))
    for (const Shape &shape : shapesOf(instruction))
      if (shape.scalar == Scalar::f64() && !shape.isNative)
        return SoftFloats::estimateSize(shape);
  uint64_t size = 1;
  for (const Shape &shape : instruction.type ? shapesOf(instruction) : std::vector<Shape>())
    if (shape.scalar.width != 0)
      size =
          std::max(size, shape.scalar.isFloat() && opcode >= spv::OpFAdd && opcode <= spv::OpDot
                             ? estimate.ofOperation(floatArithmetic(shape.scalar), shape.numLanes())
                             : estimate.ofMove(shape.scalar, shape.numLanes()));
  return size;
}

Status Growth::check() {
  OutputEstimate estimate(target);
  uint64_t total = 0;
  for (const spirv::Function &function : input.module.functions)
    for (const spirv::Block &block : function.blocks)
      for (const Instruction &instruction : block.instructions) {
        input.followLines(instruction, job.location);
        total += estimateSize(estimate, instruction);
        if (const Status status = OutputEstimate::check(total); !status)
          return refuse(instruction, status.error().message);
      }
  job.location = {};
  return Success{};
}

} // namespace spvfit::rewriter

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Steps.h"

#include "Memory/CellMemory.h"
#include "Memory/StageInterface.h"

#include <spirv/unified1/GLSL.std.450.h>

namespace spvfit::rewriter {

Instructions Steps::ofCopy(const Instruction &copy) {
  const Id to = idAt(copy, 0);
  const Id from = idAt(copy, 1);
  const Type &copied = input.accessedBy(copy, 1);
  auto changes = [&](Id pointer) {
    return places.isFlat(pointer, copied) || isRetypedInterface(input, types, pointer);
  };
  if (!changes(to) && !changes(from))
    return {};
  std::span rest = std::span(copy.operands).subspan(2);
  const AccessOperands writing = AccessOperands::take(rest);
  const AccessOperands reading = rest.empty() ? writing : AccessOperands::take(rest);
  const Id type = copied.id;
  const Id value = temporary(type);
  Instruction read{spv::OpLoad, type, value, reading.encode(false, reading.alignment)};
  read.operands.insert(read.operands.begin(), from);
  Instruction write{spv::OpStore, {}, {}, writing.encode(true, writing.alignment)};
  write.operands.insert(write.operands.begin(), {to, value});
  return {read, write};
}

/// Modf and Frexp, as the form that returns a struct, and a store of its second member.
Instructions Steps::ofSecondResult(const Instruction &instruction) {
  const Id pointer = idAt(instruction, 3);
  const Id secondType = input.typeOf(pointer).element;
  const Id pairType = builder.declare(
      spv::OpTypeStruct, {}, {output.resolve(instruction.type), output.resolve(secondType)});
  const Id pair = temporary(input.addStruct(output.module.newId(), {instruction.type, secondType}));
  output.replace(input.typeOf(pair).id, pairType);
  const Id second = temporary(secondType);
  const uint32_t structForm =
      wordAt(instruction, 1) == GLSLstd450Modf ? GLSLstd450ModfStruct : GLSLstd450FrexpStruct;
  return {{spv::OpExtInst,
           input.typeOf(pair).id,
           pair,
           {idAt(instruction, 0), structForm, idAt(instruction, 2)}},
          {spv::OpCompositeExtract, instruction.type, instruction.result, {pair, 0U}},
          {spv::OpCompositeExtract, secondType, second, {pair, 1U}},
          {spv::OpStore, {}, {}, {pointer, second}}};
}

Instructions Steps::of(const Instruction &instruction) {
  if (instruction.opcode == spv::OpCopyMemory)
    return ofCopy(instruction);
  if (input.isGlsl(instruction, GLSLstd450Modf, GLSLstd450Modf) ||
      input.isGlsl(instruction, GLSLstd450Frexp, GLSLstd450Frexp))
    return ofSecondResult(instruction);
  return {};
}

} // namespace spvfit::rewriter

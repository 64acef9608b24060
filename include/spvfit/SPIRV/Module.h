// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A SPIR-V module in memory, section by section.

#ifndef SPVFIT_SPIRV_MODULE_H
#define SPVFIT_SPIRV_MODULE_H

#include "spvfit/SPIRV/Operands.h"

#include <spirv/unified1/spirv.hpp>

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spvfit::spirv {

using Words = std::vector<uint32_t>;

void appendString(Operands &operands, std::string_view text);
/// The string at the start of the operands.
std::string readString(std::span<const Operand> operands);

struct Instruction {
  spv::Op opcode;
  Id type;
  Id result;
  Operands operands;
};
using Instructions = std::vector<Instruction>;

struct Block {
  Id label;
  Instructions instructions;
};

struct Function {
  Id id() const;

  /// OpFunction and its OpFunctionParameters.
  Instructions header;
  std::vector<Block> blocks;
};

struct Module {
  Id newId() { return {bound++}; }
  Words serialize() const;
  /// Visits every instruction except labels and the ends of functions.
  void forEachInstruction(const std::function<void(Instruction &)> &visit);

  /// The module is SPIR-V 1.minorVersion.
  unsigned minorVersion = 0;
  uint32_t generator = 0;
  uint32_t bound = 1;

  Instructions capabilities;
  Instructions extensions;
  Instructions imports;
  Instructions memoryModel;
  Instructions entryPoints;
  Instructions executionModes;
  Instructions debug;
  Instructions annotations;
  /// Types, constants and variables outside functions.
  Instructions globals;
  std::vector<Function> functions;
  /// Non-semantic instructions after the last function.
  Instructions trailer;
};

} // namespace spvfit::spirv

#endif // SPVFIT_SPIRV_MODULE_H

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/SPIRV/Parse.h"

#include "SPIRV/Decoder.h"
#include "SPIRV/Newer.h"
#include "spvfit/SPIRV/Tools.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace spvfit::spirv {
namespace {

constexpr size_t headerWords = 5;
/// SPIR-V's universal limit.
constexpr uint32_t largestBound = 0x3FFFFF;

/// Respells integers of any width and vectors of any length as if every module could have them.
Status removeTypeExtensions(Parsed &parsed) {
  Module &module = parsed.module;
  bool hasLongVectors = false;
  parsed.hasExtendedTypes =
      0 != std::erase_if(module.capabilities, [&](const Instruction &declared) {
        const uint32_t capability = declared.operands[0].word;
        hasLongVectors |= capability == newer::CapabilityLongVectorEXT;
        return capability == newer::CapabilityLongVectorEXT ||
               capability == spv::CapabilityVector16 ||
               capability == spv::CapabilityArbitraryPrecisionIntegersINTEL;
      });
  std::erase_if(module.extensions, [&](const Instruction &extension) {
    const std::string name = readString(extension.operands);
    return parsed.hasExtendedTypes &&
           (name == "SPV_EXT_long_vector" || name.ends_with("_arbitrary_precision_integers"));
  });
  // NVIDIA's cooperative vectors have the same opcode, and stay.
  if (!hasLongVectors)
    return Success{};
  std::map<Id, uint32_t> constants;
  for (Instruction &global : module.globals) {
    if (global.opcode == spv::OpConstant)
      constants[global.result] = global.operands[0].word;
    if (global.opcode != newer::OpTypeVectorIdEXT)
      continue;
    const auto length = constants.find(global.operands[1].id());
    if (length == constants.end())
      return Diagnostic{"spvfit needs the length of an OpTypeVectorIdEXT to be an OpConstant"};
    global = {spv::OpTypeVector, {}, global.result, {global.operands[0], length->second}};
  }
  return Success{};
}

Instructions &sectionOf(Module &module, spv::Op opcode) {
  switch (opcode) {
  case spv::OpCapability:
    return module.capabilities;
  case spv::OpExtension:
    return module.extensions;
  case spv::OpExtInstImport:
    return module.imports;
  case spv::OpMemoryModel:
    return module.memoryModel;
  case spv::OpEntryPoint:
    return module.entryPoints;
  case spv::OpExecutionMode:
  case spv::OpExecutionModeId:
    return module.executionModes;
  case spv::OpString:
  case spv::OpSource:
  case spv::OpSourceContinued:
  case spv::OpSourceExtension:
  case spv::OpName:
  case spv::OpMemberName:
  case spv::OpModuleProcessed:
    return module.debug;
  default:
    if (grammar::findInstruction(opcode)->isAnnotation)
      return module.annotations;
    return module.functions.empty() ? module.globals : module.trailer;
  }
}

class Reader {
public:
  explicit Reader(Module &module) : module(module) {}

  /// False if the instruction is out of place.
  bool add(Instruction instruction) {
    const spv::Op opcode = instruction.opcode;
    if (opcode == spv::OpFunction) {
      // What lies between two functions goes with the second.
      module.functions.push_back({std::exchange(module.trailer, {}), {}});
      module.functions.back().header.push_back(std::move(instruction));
      return !std::exchange(isInFunction, true);
    }
    if (!isInFunction) {
      sectionOf(module, opcode).push_back(std::move(instruction));
      return opcode != spv::OpLabel && opcode != spv::OpFunctionEnd;
    }
    Function &function = module.functions.back();
    if (opcode == spv::OpFunctionEnd)
      isInFunction = false;
    else if (opcode == spv::OpLabel)
      function.blocks.push_back({instruction.result, {}});
    else if (function.blocks.empty())
      function.header.push_back(std::move(instruction));
    else
      function.blocks.back().instructions.push_back(std::move(instruction));
    return true;
  }

  bool isInFunction = false;

private:
  Module &module;
};

void applyGroup(const Instruction &use, const Instructions &all, Instructions &expanded) {
  const bool isOnMembers = use.opcode == spv::OpGroupMemberDecorate;
  for (const Instruction &decoration : all) {
    if (decoration.opcode != spv::OpDecorate || decoration.operands[0] != use.operands[0])
      continue;
    for (size_t i = 1; i < use.operands.size(); i += isOnMembers ? 2 : 1) {
      Instruction &copy = expanded.emplace_back(decoration);
      copy.operands[0] = use.operands[i];
      if (isOnMembers) {
        copy.opcode = spv::OpMemberDecorate;
        copy.operands.insert(copy.operands.begin() + 1, use.operands.at(i + 1));
      }
    }
  }
}

void expandDecorationGroups(Module &module) {
  std::set<Id> groups;
  Instructions expanded;
  for (const Instruction &annotation : module.annotations) {
    if (annotation.opcode == spv::OpDecorationGroup)
      groups.insert(annotation.result);
    else if (annotation.opcode == spv::OpGroupDecorate ||
             annotation.opcode == spv::OpGroupMemberDecorate)
      applyGroup(annotation, module.annotations, expanded);
    else
      expanded.push_back(annotation);
  }
  module.annotations = std::move(expanded);
  for (Instructions *section : {&module.annotations, &module.debug})
    std::erase_if(*section, [&](const Instruction &instruction) {
      return instruction.operands[0].isId && groups.contains(instruction.operands[0].id());
    });
}

} // namespace

Result<Parsed> parse(const Words &words) {
  if (words.empty() || words[0] != spv::MagicNumber)
    return Diagnostic{"this is not SPIR-V: the magic number is missing"};
  if (words.size() < headerWords)
    return invalidModule("it ends in the middle of its header");
  if (words[3] == 0)
    return invalidModule("its id bound is 0");
  if (words[3] > largestBound)
    return invalidModule("the id bound is past SPIR-V's limit of " + std::to_string(largestBound));
  Parsed parsed;
  Module &module = parsed.module;
  module.minorVersion = words[1] >> 8 & 0xFF;
  module.generator = words[2];
  module.bound = words[3];
  const uint32_t majorVersion = words[1] >> 16;
  if (majorVersion == 0 || majorVersion > 0xFF || (words[1] & 0xFF) != 0)
    return invalidModule("its header has no version");
  if (majorVersion > 1 || module.minorVersion > grammar::newestMinorVersion())
    return newerThanGrammar("SPIR-V " + std::to_string(majorVersion) + "." +
                            std::to_string(module.minorVersion));

  Decoder decoder(module.bound);
  Reader reader(module);
  for (size_t at = headerWords, count = 0; at < words.size(); at += count) {
    auto located = [&](Diagnostic error) {
      error.message += " (at word " + std::to_string(at) + ")";
      return error;
    };
    count = words[at] >> spv::WordCountShift;
    if (count == 0 || count > words.size() - at)
      return located(invalidModule("it ends in the middle of an instruction"));
    Result<Instruction> instruction = decoder.decode(std::span(words).subspan(at, count));
    if (!instruction)
      return located(instruction.error());
    if (const spv::Op opcode = instruction->opcode; !reader.add(std::move(*instruction)))
      return located(invalidModule(opcodeName(opcode) + " is out of place"));
  }
  if (reader.isInFunction)
    return invalidModule("it ends in the middle of a function");

  expandDecorationGroups(module);
  if (const Status status = removeTypeExtensions(parsed); !status)
    return status.error();
  return parsed;
}

} // namespace spvfit::spirv

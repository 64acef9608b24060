// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/SPIRV/Parse.h"

#include <spirv-tools/libspirv.hpp>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace spvfit::spirv {
namespace {

constexpr size_t headerWords = 5;
/// SPIR-V's universal limit.
constexpr uint32_t largestBound = 0x3FFFFF;
// From SPV_EXT_long_vector, which is newer than some supported headers.
constexpr uint32_t capabilityLongVector = 5425;
constexpr uint32_t opTypeVectorId = 5288;

bool extendsTypes(uint32_t capability) {
  return capability == capabilityLongVector || capability == spv::CapabilityVector16 ||
         capability == spv::CapabilityArbitraryPrecisionIntegersINTEL;
}

/// Respells extended types so that any SPIRV-Tools can decode the module.
Result<Words> withoutTypeExtensions(const Words &words, bool &hasExtendedTypes) {
  Words plain(words.begin(), words.begin() + headerWords);
  std::map<uint32_t, uint32_t> constants;
  for (std::span rest = std::span(words).subspan(headerWords); !rest.empty();) {
    const uint32_t count = rest[0] >> spv::WordCountShift;
    const uint32_t opcode = rest[0] & spv::OpCodeMask;
    if (count == 0 || count > rest.size())
      return Diagnostic{"the module ends in the middle of an instruction"};
    if (opcode == spv::OpConstant && count >= 4)
      constants[rest[2]] = rest[3];
    if (opcode == spv::OpCapability && count == 2 && extendsTypes(rest[1])) {
      hasExtendedTypes = true;
    } else if (opcode == opTypeVectorId && count == 4) {
      if (!constants.contains(rest[3]))
        return Diagnostic{"the length of an OpTypeVectorIdEXT must be an OpConstant"};
      plain.insert(plain.end(), {count << spv::WordCountShift | spv::OpTypeVector, rest[1], rest[2],
                                 constants[rest[3]]});
    } else {
      plain.insert(plain.end(), rest.begin(), rest.begin() + count);
    }
    rest = rest.subspan(count);
  }
  return plain;
}

Instruction decode(const spv_parsed_instruction_t &parsed) {
  Instruction instruction{
      static_cast<spv::Op>(parsed.opcode), {parsed.type_id}, {parsed.result_id}, {}};
  const size_t skipped = (parsed.type_id != 0 ? 1 : 0) + (parsed.result_id != 0 ? 1 : 0);
  instruction.operands.reserve(parsed.num_words - 1 - skipped);
  for (const spv_parsed_operand_t &operand :
       std::span(parsed.operands, parsed.num_operands).subspan(skipped)) {
    const bool isId = operand.type == SPV_OPERAND_TYPE_ID ||
                      operand.type == SPV_OPERAND_TYPE_TYPE_ID ||
                      operand.type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID ||
                      operand.type == SPV_OPERAND_TYPE_SCOPE_ID;
    for (uint32_t word : std::span(parsed.words + operand.offset, operand.num_words))
      instruction.operands.push_back(isId ? Operand(Id{word}) : Operand(word));
  }
  return instruction;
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
  case spv::OpDecorate:
  case spv::OpDecorateId:
  case spv::OpDecorateString:
  case spv::OpMemberDecorate:
  case spv::OpMemberDecorateString:
  case spv::OpDecorationGroup:
  case spv::OpGroupDecorate:
  case spv::OpGroupMemberDecorate:
    return module.annotations;
  default:
    return module.functions.empty() ? module.globals : module.trailer;
  }
}

class Reader {
public:
  explicit Reader(Module &module) : module(module) {}

  /// False if the instruction is out of place or names an id past the bound.
  bool add(Instruction instruction) {
    const auto isPastBound = [&](Operand operand) {
      return operand.isId && operand.word >= module.bound;
    };
    if (isPastBound(instruction.type) || isPastBound(instruction.result) ||
        std::ranges::any_of(instruction.operands, isPastBound))
      return false;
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
    return Diagnostic{"the module ends in the middle of its header"};
  if (words[3] > largestBound)
    return Diagnostic{"the id bound is past SPIR-V's limit of " + std::to_string(largestBound)};
  Parsed parsed;
  const Result<Words> plain = withoutTypeExtensions(words, parsed.hasExtendedTypes);
  if (!plain)
    return plain.error();
  Module &module = parsed.module;
  module.minorVersion = words[1] >> 8 & 0xFF;
  module.generator = words[2];
  module.bound = words[3];

  Reader reader(module);
  const auto onInstruction = [](void *self, const spv_parsed_instruction_t *instruction) {
    return static_cast<Reader *>(self)->add(decode(*instruction)) ? SPV_SUCCESS
                                                                  : SPV_ERROR_INVALID_LAYOUT;
  };
  const spvtools::Context context(SPV_ENV_UNIVERSAL_1_6);
  spv_diagnostic complaint = nullptr;
  const spv_result_t result = spvBinaryParse(context.CContext(), &reader, plain->data(),
                                             plain->size(), nullptr, onInstruction, &complaint);
  const Diagnostic error{complaint != nullptr
                             ? complaint->error
                             : "an instruction is out of place or uses an id past the bound"};
  spvDiagnosticDestroy(complaint);
  if (result != SPV_SUCCESS)
    return error;
  if (reader.isInFunction)
    return Diagnostic{"the module ends in the middle of a function"};

  expandDecorationGroups(module);
  std::erase_if(module.extensions, [&](const Instruction &extension) {
    const std::string name = readString(extension.operands);
    return parsed.hasExtendedTypes &&
           (name == "SPV_EXT_long_vector" || name.ends_with("_arbitrary_precision_integers"));
  });
  return parsed;
}

} // namespace spvfit::spirv

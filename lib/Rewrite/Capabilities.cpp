// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Capabilities.h"

#include "Memory/Origins.h"
#include "SPIRV/Capabilities.h"
#include "SPIRV/FloatFormats.h"
#include "SPIRV/Grammar.h"
#include "Values/Decode.h"

namespace spvfit::rewriter {
namespace {

/// A capability of SPIR-V that cannot stay without one of the table's, though the grammar does not
/// say so.
struct Dependent {
  spv::Capability declared;
  Capability needs;
  /// What it implies, and the module may still use without it.
  std::optional<spv::Capability> implies = {};
};

constexpr auto dependents = std::to_array<Dependent>({
    {spv::CapabilityInt64ImageEXT, Capability::Int64},

    {spv::CapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR, Capability::Int8,
     spv::CapabilityWorkgroupMemoryExplicitLayoutKHR},
    {spv::CapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR, Capability::Int16,
     spv::CapabilityWorkgroupMemoryExplicitLayoutKHR},
});

/// Likewise. AMD's are older ways to ask for a type.
constexpr auto dependentExtensions = std::to_array<std::pair<std::string_view, Capability>>({
    {"SPV_EXT_shader_image_int64", Capability::Int64},
    {"SPV_AMD_gpu_shader_int16", Capability::Int16},
    {"SPV_AMD_gpu_shader_half_float", Capability::Float16},
});

/// A capability that is only there for some instructions, all of which rewriting may remove.
struct Feature {
  spv::Capability declared;
  std::string_view extension;
  spv::Op firstOpcode;
  spv::Op lastOpcode;
};

constexpr auto features = std::to_array<Feature>({
    {spv::CapabilityExpectAssumeKHR, "SPV_KHR_expect_assume", spv::OpAssumeTrueKHR,
     spv::OpExpectKHR},
    {newer::CapabilityReplicatedCompositesEXT, "SPV_EXT_replicated_composites",
     newer::OpConstantCompositeReplicateEXT, newer::OpCompositeConstructReplicateEXT},
    {newer::CapabilityUntypedPointersKHR, "SPV_KHR_untyped_pointers",
     newer::OpTypeUntypedPointerKHR, newer::OpTypeUntypedPointerKHR},
});

auto isDeclarationOf(spv::Capability capability) {
  return [=](const Instruction &instruction) { return wordAt(instruction, 0) == capability; };
}

auto names(std::string_view extension) {
  return [=](const Instruction &instruction) {
    return spirv::readString(instruction.operands) == extension;
  };
}

bool hasType(const spirv::Module &module, Scalar scalar) {
  return std::ranges::any_of(module.globals, [&](const Instruction &global) {
    return scalar.isFloat() ? global.opcode == spv::OpTypeFloat && spirv::formatOf(global) == scalar
                            : global.opcode == spv::OpTypeInt && wordAt(global, 0) == scalar.width;
  });
}

bool isDeclared(const spirv::Module &module, Capability capability) {
  return declares(module, spirv::declarationOf(capability));
}

/// Any one of the features behind a declaration allows it.
bool mayDeclare(const Target &target, Capability capability) {
  return std::ranges::any_of(allCapabilities(), [&](Capability other) {
    return spirv::declarationOf(other) == spirv::declarationOf(capability) && target.has(other);
  });
}

/// Several features may stand behind one declaration, and the first is its own.
bool isOwnDeclaration(Capability capability) {
  return capability == *std::ranges::find(allCapabilities(), spirv::declarationOf(capability),
                                          spirv::declarationOf);
}

/// One that the target lacks and the declaration brings with it, as DotProductInput4x8Bit does
/// Int8.
std::optional<Capability> impliedAndLacking(const Instruction &declaration, const Target &target) {
  if (std::ranges::count(allCapabilities(), wordAt(declaration, 0), spirv::declarationOf) != 0)
    return std::nullopt;
  for (uint32_t implied : spirv::grammar::impliedBy(wordAt(declaration, 0)))
    for (Capability capability : allCapabilities())
      if (spirv::declarationOf(capability) == implied && !mayDeclare(target, capability))
        return capability;
  return std::nullopt;
}

void dropUnusedFeatures(spirv::Module &module) {
  for (const Feature &feature : features) {
    if (!declares(module, feature.declared))
      continue;
    bool isUsed = false;
    module.forEachInstruction([&](const Instruction &instruction) {
      isUsed |=
          instruction.opcode >= feature.firstOpcode && instruction.opcode <= feature.lastOpcode;
    });
    if (isUsed)
      continue;
    std::erase_if(module.capabilities, isDeclarationOf(feature.declared));
    std::erase_if(module.extensions, names(feature.extension));
  }
}

/// The modes of a type go with it, and a device need not have what they asked for.
void dropUnusedFloatControls(spirv::Module &module) {
  constexpr uint32_t numModes = 5;
  bool isAnyUsed = false;
  for (uint32_t i = 0; i < numModes; ++i) {
    const bool isUsed = std::ranges::any_of(module.executionModes, [&](const Instruction &mode) {
      return wordAt(mode, 1) == spv::ExecutionModeDenormPreserve + i;
    });
    if (!isUsed)
      std::erase_if(module.capabilities, isDeclarationOf(static_cast<spv::Capability>(
                                             spv::CapabilityDenormPreserve + i)));
    isAnyUsed |= isUsed;
  }
  if (!isAnyUsed)
    std::erase_if(module.extensions, names("SPV_KHR_float_controls"));
}

void fitExtensions(spirv::Builder &builder, const Target &target) {
  spirv::Module &module = builder.module;
  for (const auto &[extension, needs] : dependentExtensions)
    if (!target.has(needs))
      std::erase_if(module.extensions, names(extension));
  std::set<std::string_view> used;
  for (Capability capability : allCapabilities())
    if (isDeclared(module, capability)) {
      builder.requireCapability(capability);
      used.insert(factsOf(capability).spirvExtension.name);
    }
  for (Capability capability : allCapabilities())
    if (const std::string_view extension = factsOf(capability).spirvExtension.name;
        !used.contains(extension))
      std::erase_if(module.extensions, names(extension));
}

} // namespace

std::set<Capability> declaredAndLacking(const spirv::Module &module, const Target &target) {
  std::set<Capability> lacking;
  for (Capability capability : allCapabilities())
    if (isDeclared(module, capability) && !mayDeclare(target, capability) &&
        isOwnDeclaration(capability))
      lacking.insert(capability);
  for (const Dependent &row : dependents)
    if (!target.has(row.needs) && declares(module, row.declared))
      lacking.insert(row.needs);
  for (const Instruction &declaration : module.capabilities)
    if (const std::optional<Capability> implied = impliedAndLacking(declaration, target))
      lacking.insert(*implied);
  for (const auto &[extension, needs] : dependentExtensions)
    if (!target.has(needs) && std::ranges::any_of(module.extensions, names(extension)))
      lacking.insert(needs);
  return lacking;
}

StorageClass memoryOf(const Input &input, Id pointer) {
  return input.typeOf(pointer).storage == spv::StorageClassWorkgroup ? StorageClass::Workgroup
                                                                     : StorageClass::Buffer;
}

std::optional<Capability> lackedBy(const Input &input, const Target &target,
                                   const Instruction &instruction) {
  if (isAtomic(instruction.opcode) && input.accessedBy(instruction).scalar == Scalar::integer(64)) {
    const Capability needed = capabilityForAtomics(memoryOf(input, idAt(instruction, 0)));
    if (!target.has(needed))
      return mayDeclare(target, needed) ? needed : Capability::Int64Atomics;
  } else if (const auto subgroup = decodeSubgroup(input, instruction)) {
    const Scalar type = subgroup->operation.type;
    if (target.hasScalar(type) && !target.hasSubgroupOperations(type))
      return Capability::SubgroupExtendedTypes;
  }
  return std::nullopt;
}

std::set<Capability> lackedBy(const Input &input, const Target &target) {
  std::set<Capability> lacking = declaredAndLacking(input.module, target);
  for (const spirv::Function &function : input.module.functions)
    forEachInBody(function, [&](const Instruction &instruction) {
      if (const std::optional<Capability> needed = lackedBy(input, target, instruction))
        lacking.insert(*needed);
    });
  return lacking;
}

void fitCapabilities(spirv::Builder &builder, const Target &target) {
  spirv::Module &module = builder.module;
  dropUnusedFeatures(module);
  dropUnusedFloatControls(module);
  std::erase_if(module.capabilities, [&](const Instruction &declaration) {
    return impliedAndLacking(declaration, target).has_value();
  });
  for (const Dependent &row : dependents)
    if (!target.has(row.needs) &&
        std::erase_if(module.capabilities, isDeclarationOf(row.declared)) != 0 && row.implies)
      builder.requireCapability(*row.implies);
  for (Capability capability : allCapabilities()) {
    const CapabilityFacts &facts = factsOf(capability);
    if (!mayDeclare(target, capability)) {
      if (std::erase_if(module.capabilities, isDeclarationOf(spirv::declarationOf(capability))) !=
              0 &&
          target.has(facts.implies))
        builder.requireCapability(facts.implies);
    } else if (facts.subject.kind == Subject::Kind::Arithmetic &&
               hasType(module, facts.subject.type)) {
      builder.requireCapability(capability); // A type that was only stored is computed with now.
    }
  }
  fitExtensions(builder, target);
}

} // namespace spvfit::rewriter

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "spvfit/Vulkan/Writer.h"

#include "ShaderWriter.h"
#include "spvfit/LLVM/Legalize.h"
#include "spvfit/LLVM/Passes.h"
#include "spvfit/SPIRV/Cleanup.h"
#include "LLVM/ForVulkan/Specialize.h"

using namespace llvm;

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace spvfit {
namespace {

void declareEntryPoint(spirv::Module &module, const KernelInfo &kernel,
                       const WrittenFunction &function) {
  spirv::Operands operands{spv::ExecutionModelGLCompute, function.id};
  spirv::appendString(operands, kernel.name);
  operands.insert(operands.end(), function.interface.begin(), function.interface.end());
  module.entryPoints.push_back({spv::OpEntryPoint, {}, {}, operands});

  const auto [x, y, z] = kernel.requiredWorkgroupSize.value_or(WorkgroupSize{1, 1, 1});
  module.executionModes.push_back(
      {spv::OpExecutionMode, {}, {}, {function.id, spv::ExecutionModeLocalSize, x, y, z}});
}

/// SPIR-V allows nothing before them.
void moveVariablesFirst(BasicBlock &entry) {
  const BasicBlock::iterator firstOther = entry.getFirstNonPHIOrDbgOrAlloca();
  for (Instruction &instruction : make_early_inc_range(make_range(firstOther, entry.end())))
    if (isa<AllocaInst>(instruction))
      instruction.moveBefore(firstOther);
}

/// Whether it, or a function that it calls, computes with f32 and has not waived special values.
bool needsSpecialValues(const Function &function, const DenseMap<const Function *, bool> &callees) {
  return any_of(instructions(function), [&](const Instruction &instruction) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    if (call != nullptr && !isa<IntrinsicInst>(call))
      return callees.lookup(call->getCalledFunction());
    if (!isa<FPMathOperator>(instruction) || isa<PHINode, SelectInst>(instruction) ||
        !instruction.getOperand(0)->getType()->getScalarType()->isFloatTy())
      return false;
    const FastMathFlags flags = instruction.getFastMathFlags();
    return !flags.noNaNs() || !flags.noInfs() || !flags.noSignedZeros();
  });
}

void preserveSpecialValues(spirv::Builder &builder, Id entryPoint) {
  constexpr unsigned coreSinceMinor = 4;
  builder.requireCapability(spv::CapabilitySignedZeroInfNanPreserve);
  if (builder.module.minorVersion < coreSinceMinor)
    builder.requireExtension("SPV_KHR_float_controls");
  builder.module.executionModes.push_back(
      {spv::OpExecutionMode,
       {},
       {},
       {entryPoint, spv::ExecutionModeSignedZeroInfNanPreserve, 32U}});
}

/// The builtin overrides the LocalSize of every entry point in the module.
void declareWorkgroupSize(ShaderDeclarations &declarations) {
  spirv::Builder &builder = declarations.builder;
  spirv::Operands axes;
  for (uint32_t axis = 0; axis < 3; ++axis)
    axes.emplace_back(declarations.specializationConstant(axis, 1));
  const Id size = builder.declareDistinct(spv::OpSpecConstantComposite,
                                          builder.vectorType(builder.wordType(), 3), axes);
  builder.decorate(size, spv::DecorationBuiltIn, {spv::BuiltInWorkgroupSize});
}

} // namespace

Result<spirv::Words> writeVulkanSpirv(Module &module, const Reflection &reflection,
                                      const Target &target) {
  spirv::Module output;
  output.minorVersion = target.environment().spirvMinor;
  output.memoryModel.push_back(
      {spv::OpMemoryModel, {}, {}, {spv::AddressingModelLogical, spv::MemoryModelGLSL450}});
  spirv::Builder builder(output);
  builder.requireCapability(spv::CapabilityShader);
  ShaderDeclarations declarations(builder, target, reflection);
  if (reflection.specializesWorkgroupSize)
    declareWorkgroupSize(declarations);

  runPipeline(module, "function(lower-switch,unreachableblockelim),globaldce");
  const Result<std::vector<Function *>> functions = functionsBottomUp(module);
  if (!functions)
    return functions.error();
  WrittenFunctions written;
  DenseMap<const Function *, bool> keepSpecialValues;
  for (Function *function : *functions) {
    moveVariablesFirst(function->getEntryBlock());
    const Function *owner = kernelOf(*function);
    const auto kernel = std::ranges::find(
        reflection.kernels, owner != nullptr ? owner->getName().str() : "", &KernelInfo::name);
    const KernelInfo *info = kernel != reflection.kernels.end() ? &*kernel : nullptr;
    const Result<WrittenFunction> result =
        ShaderWriter(*function, info, declarations, written).run();
    if (!result)
      return result.error();
    written[function] = *result;
    if (owner == function)
      declareEntryPoint(output, *info, *result);
    const bool keeps = target.has(Capability::SignedZeroInfNanPreserve) &&
                       needsSpecialValues(*function, keepSpecialValues);
    keepSpecialValues[function] = keeps;
    if (keeps && owner == function)
      preserveSpecialValues(builder, result->id);
  }
  removeLeftovers(output);
  spirv::narrowLoads(builder, [](const spirv::Instruction &) { return true; });
  return output.serialize();
}

} // namespace spvfit
